"""Released names that have moved."""

from facedown.renamed import forwards

__getattr__ = forwards(
    __name__,
    {
        "CAUSES": "facedown.table.actions:CAUSES",
        "SEATLESS": "facedown.table.actions:SEATLESS",
        "LAPSED": "facedown.table.closing:LAPSED",
        "WHY_CLOSED": "facedown.table.closing:WHY_CLOSED",
        "Deed": "facedown.table.new_events:NewEvent",
        "move_deed": "facedown.table.new_events:new_move",
        "carry_out": "facedown.table.actions:carry_out",
    },
)
