"""Released names that have moved."""

from facedown.renamed import forwards

__getattr__ = forwards(
    __name__,
    {
        "PARTS": "facedown.receipts.updates:PARTS",
        "SeatWitness": "facedown.receipts.witness:SeatWitness",
    },
)
