"""Released names that have moved."""

from facedown.renamed import forwards

__getattr__ = forwards(
    __name__,
    {
        "VERSION": "facedown.records.record:VERSION",
        "Seq": "facedown.records.record:Seq",
        "Signature": "facedown.records.record:Signature",
        "header_line": "facedown.records.record:header_line",
        "entry_line": "facedown.records.record:entry_line",
        "record_text": "facedown.records.record:record_text",
        "Record": "facedown.records.record:Record",
    },
)
