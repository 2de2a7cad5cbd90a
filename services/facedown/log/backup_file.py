"""A backup: a zip file of records and JSON, which any Redis can take and any zip tool can open."""

import re
import zipfile
import zlib
from itertools import pairwise
from typing import IO, Literal, Self, TypeVar

from pydantic import BaseModel, ConfigDict, Field, ValidationError, model_validator

from facedown.log.disputes import Dispute
from facedown.log.json_lines import LARGEST_FILE, Unreadable, first_fault, header_of, text_of
from facedown.log.records import Record, record_text
from facedown.log.refused import Refused
from facedown.table.events import Digest, Entry
from facedown.table.refusals import BrokenLog

M = TypeVar("M", bound=BaseModel)

MANIFEST = "backup.json"


class Manifest(BaseModel):
    model_config = ConfigDict(hide_input_in_errors=True)

    format: Literal["facedown-backup"] = "facedown-backup"
    version: Literal[1] = 1
    id: str  # random, so that a restore that was stopped can tell its own half-done work
    at: int
    tables: int
    keys: dict[str, Digest] = Field(repr=False)  # as the host's "keys" hash
    admin_token: str = Field(default="", repr=False)  # of `facedown serve`'s data folder

    @model_validator(mode="after")
    def _has_its_keys(self) -> Self:
        if "pepper" not in self.keys or self.keys.get("current") not in self.keys:
            raise ValueError("the host's keys are incomplete")
        return self


class Papers(BaseModel):
    """What a table has besides its log."""

    archived: bool  # its log had been dropped from Redis
    refused: Refused
    disputes: list[Dispute]
    reports: dict[str, str]  # by dispute


class BackupWriter(zipfile.ZipFile):
    def __init__(self, file: IO[bytes]) -> None:
        super().__init__(file, "w", zipfile.ZIP_DEFLATED)

    def add_table(self, table_id: str, entries: list[Entry], papers: Papers) -> None:
        self.writestr(f"tables/{table_id}.jsonl", record_text(table_id, entries))
        self.writestr(f"tables/{table_id}.json", papers.model_dump_json())

    def finish(self, manifest: Manifest) -> None:
        self.writestr(MANIFEST, manifest.model_dump_json())


class Backup:
    """Every method raises Unreadable."""

    def __init__(self, file: IO[bytes]) -> None:
        try:
            self._zip = zipfile.ZipFile(file)
        except (zipfile.BadZipFile, ValueError, NotImplementedError, OSError):
            raise Unreadable("It is not a Facedown backup, or its end is cut off.") from None
        header_of(self._text(MANIFEST), "backup", 1)
        self.manifest = self._parsed(MANIFEST, Manifest)
        names = (re.fullmatch(r"tables/([a-z2-7]{24})\.jsonl", name) for name in self._zip.namelist())
        self.table_ids = sorted({name[1] for name in names if name})
        if len(self.table_ids) != self.manifest.tables:
            raise Unreadable(f"It has {len(self.table_ids)} of its {self.manifest.tables} tables.")

    def table(self, table_id: str) -> tuple[list[Entry], Papers]:
        name = f"tables/{table_id}.jsonl"
        text, papers = self._text(name), self._parsed(f"tables/{table_id}.json", Papers)
        try:
            entries = list(Record(text))
        except (Unreadable, BrokenLog) as fault:
            raise Unreadable(f"Its {name} is damaged. {fault}") from None
        if not entries or any(one.seq >= other.seq for one, other in pairwise(entries)):
            raise Unreadable(f"Its {name} is damaged: it has no events, or they are out of order.")
        if any(dispute.table_id != table_id for dispute in papers.disputes):
            raise Unreadable(f"It files another table's dispute under {table_id}.")
        return entries, papers

    def _parsed(self, name: str, model: type[M]) -> M:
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
