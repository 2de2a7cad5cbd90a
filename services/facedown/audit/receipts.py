"""Released names that have moved."""

from facedown.renamed import forwards

__getattr__ = forwards(
    __name__,
    {
        "VERSION": "facedown.receipts.receipt:VERSION",
        "Pinned": "facedown.receipts.receipt:Pinned",
        "Receipt": "facedown.receipts.receipt:Receipt",
    },
)
