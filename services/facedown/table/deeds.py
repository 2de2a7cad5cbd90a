"""Released names that have moved."""

from facedown.renamed import forwards

__getattr__ = forwards(
    __name__,
    {
        "CAUSES": "facedown.table.actions:CAUSES",
        "SEATLESS": "facedown.table.actions:SEATLESS",
        "LAPSED": "facedown.table.actions:LAPSED",
        "WHY_CLOSED": "facedown.table.actions:WHY_CLOSED",
        "Deed": "facedown.table.actions:NewEvent",
        "move_deed": "facedown.table.actions:new_move",
        "carry_out": "facedown.table.actions:carry_out",
    },
)
