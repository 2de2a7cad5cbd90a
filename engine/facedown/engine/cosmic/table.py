"""Released names that have moved to `between_hands`."""

from facedown.renamed import forwards

__getattr__ = forwards(
    __name__,
    {
        "Place": "facedown.engine.cosmic.between_hands:SeatStart",
        "Table": "facedown.engine.cosmic.between_hands:HandStart",
        "close_hand": "facedown.engine.cosmic.between_hands:close_hand",
        "name_of": "facedown.engine.cosmic.between_hands:name_of",
        "open_hand": "facedown.engine.cosmic.between_hands:open_hand",
    },
)
