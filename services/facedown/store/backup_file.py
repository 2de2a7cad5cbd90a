"""A backup: a zip file of JSON, which any Redis can take and any zip tool can open."""

import re
import zipfile
import zlib
from itertools import pairwise
from typing import IO, Annotated, Literal, Self, TypeVar

from pydantic import BaseModel, ConfigDict, Field, ValidationError, model_validator

from facedown.records.json_lines import LARGEST_FILE, Unreadable, first_fault, header_of, text_of
from facedown.records.record import entries_of
from facedown.store.names import is_stream_id
from facedown.table.entries import Entry
from facedown.table.refusals import BrokenLog

M = TypeVar("M", bound=BaseModel)

MANIFEST = "backup.json"
VERSION = 2  # 1 holds only tables, all of whose events are of version 1


class Manifest(BaseModel):
    """What a backup holds. Besides these fields, it has each section's name with its number of streams."""

    model_config = ConfigDict(hide_input_in_errors=True, extra="allow")

    format: Literal["facedown-backup"] = "facedown-backup"
    version: int
    id: str  # random, so that a restore that was stopped can tell its own half-done work
    at: int
    keys: dict[str, Annotated[str, Field(pattern=r"^[0-9a-f]{64}$")]] = Field(repr=False)  # see HostKeys
    admin_token: str = Field(default="", repr=False)  # of `facedown serve`'s data folder

    @model_validator(mode="after")
    def _has_its_keys(self) -> Self:
        if "pepper" not in self.keys or self.keys.get("current") not in self.keys:
            raise ValueError("the host's keys are incomplete")
        return self


class BackupWriter(zipfile.ZipFile):
    def __init__(self, file: IO[bytes]) -> None:
        super().__init__(file, "w", zipfile.ZIP_DEFLATED)
        self.version = 1  # whoever adds what an older release cannot restore raises it

    def finish(self, manifest: Manifest) -> None:
        self.writestr(MANIFEST, manifest.model_dump_json())


class Backup:
    """Every method raises Unreadable."""

    def __init__(self, file: IO[bytes]) -> None:
        try:
            self._zip = zipfile.ZipFile(file)
        except (zipfile.BadZipFile, ValueError, NotImplementedError, OSError):
            raise Unreadable("It is not a Facedown backup, or its end is cut off.") from None
        header_of(self._text(MANIFEST), "backup", VERSION)
        self.manifest = self.parsed(MANIFEST, Manifest)

    def ids(self, section: str) -> list[str]:
        """Of the streams in a section, each of which is the file SECTION/ID.jsonl."""
        names = (re.fullmatch(rf"{section}/(.*)\.jsonl", name) for name in self._zip.namelist())
        ids = sorted({name[1] for name in names if name and is_stream_id(name[1])})
        if len(ids) != (expected := (self.manifest.model_extra or {}).get(section, 0)):
            raise Unreadable(f"It has {len(ids)} of its {expected!r:.20} {section}.")
        return ids

    def entries(self, section: str, stream_id: str) -> list[Entry]:
        name = f"{section}/{stream_id}.jsonl"
        text = self._text(name)
        try:
            entries = list(entries_of(text))
        except (Unreadable, BrokenLog) as fault:
            raise Unreadable(f"Its {name} is damaged. {fault}") from None
        if not entries or any(one.seq >= other.seq for one, other in pairwise(entries)):
            raise Unreadable(f"Its {name} is damaged: it has no events, or they are out of order.")
        return entries

    def parsed(self, name: str, model: type[M]) -> M:
        try:
            return model.model_validate_json(self._text(name))
        except ValidationError as error:
            raise Unreadable(f"Its {name} is damaged: {first_fault(error)}.") from None

    def _text(self, name: str) -> str:
        try:
            with self._zip.open(name) as member:
                return text_of(member.read(LARGEST_FILE + 1))
        except KeyError:
            raise Unreadable(f"It is not a whole Facedown backup: it has no {name}.") from None
        except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError, OSError):
            raise Unreadable(f"Its {name} is damaged.") from None
