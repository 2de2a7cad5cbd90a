"""Released names that have moved."""

from facedown.renamed import forwards

__getattr__ = forwards(
    __name__,
    {
        "LARGEST_FILE": "facedown.records.json_lines:LARGEST_FILE",
        "UNSUSPICIOUS": "facedown.records.json_lines:ALWAYS_UNPACKED",
        "TIGHTEST": "facedown.records.json_lines:HIGHEST_RATIO",
        "LONGEST_LINE": "facedown.records.json_lines:LONGEST_LINE",
        "GZIP": "facedown.records.json_lines:GZIP",
        "Unreadable": "facedown.records.json_lines:Unreadable",
        "CutOff": "facedown.records.json_lines:CutOff",
        "Line": "facedown.records.json_lines:JsonLine",
        "text_of": "facedown.records.json_lines:text_of",
        "lines_of": "facedown.records.json_lines:lines_of",
        "header_of": "facedown.records.json_lines:header_of",
        "first_fault": "facedown.records.json_lines:first_fault",
    },
)
