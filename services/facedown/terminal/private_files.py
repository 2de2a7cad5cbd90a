"""The user's state folder. It holds tokens, keys and cards, so all in it is private."""

import os
from functools import partial
from pathlib import Path

from platformdirs import user_state_path


def private_folder(name: str) -> Path:
    """Made if need be."""
    folder = user_state_path("facedown") / name
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder


def file_name(label: str) -> str:
    """The label may come from the host, so it must not be able to name another folder."""
    return "".join(char for char in label if char.isalnum() or char == "-")


def write_private(file: Path, text: str) -> None:
    """Replaces the file atomically."""
    file.parent.mkdir(mode=0o700, exist_ok=True)
    draft = file.with_suffix(".new")
    with open(draft, "w", encoding="utf-8", opener=partial(os.open, mode=0o600)) as opened:
        opened.write(text)
    draft.replace(file)
