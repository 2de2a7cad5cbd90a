"""A file's bytes as text, however an editor or a shell saved them."""

import codecs

# UTF-32's little-endian mark begins with UTF-16's, so it is tried first.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
)


class NotText(ValueError):
    """The bytes are not Unicode text."""


def decode(data: bytes) -> str:
    """UTF-8 or UTF-16, with or without a byte order mark, as text whose lines end in one newline."""
    encoding = _encoding(data)
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError as error:
        line = data[: error.start].decode(encoding).count("\n") + 1
        raise NotText(f"Line {line} is not {encoding.upper()} text. Save the file as UTF-8.") from None
    if "\0" in text:
        raise NotText("The file is not text: it holds a zero byte.")
    return text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def _encoding(data: bytes) -> str:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return encoding
    # Text in UTF-8 has no zero bytes. In UTF-16, each ASCII character has one, always on the same side.
    even, odd = data[0:4096:2].count(0), data[1:4096:2].count(0)
    if max(even, odd) * 8 <= len(data[:4096]):
        return "utf-8"
    return "utf-16-be" if even > odd else "utf-16-le"
