"""A file's bytes as text, however an editor or a shell saved them."""

import json


class NotText(ValueError):
    """The bytes are not Unicode text."""


def decode(data: bytes) -> str:
    """UTF-8, UTF-16 or UTF-32, with or without a byte order mark, as text whose lines end in one newline.

    Without a mark, the first character must be ASCII, as it is in any TOML or JSON.
    """
    try:
        text = data.decode(json.detect_encoding(data))
    except UnicodeDecodeError as error:
        line = error.object[: error.start].decode(error.encoding).count("\n") + 1
        raise NotText(f"Line {line} is not {error.encoding.upper()} text. Save the file as UTF-8.") from None
    if "\0" in text:
        raise NotText("The file is not text: it holds a zero byte.")
    return text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
