"""The players that this user is signed in as: one for each name at each host."""

import json
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from getpass import getuser
from pathlib import Path
from typing import Self

from filelock import AsyncFileLock

from facedown.client import AsyncClient, Refused
from facedown.terminal.errors import UserError
from facedown.terminal.private_files import file_name, private_folder, write_private


def login_name() -> str:
    try:
        return getuser()[:40]
    except (KeyError, OSError):
        return ""


def one_at_a_time() -> AsyncFileLock:
    """Held while a player or a seat is found, so that two terminals do not both make or take it."""
    return AsyncFileLock(private_folder("players") / "lock")


@dataclass(frozen=True)
class SavedPlayer:
    """The recovery code is not kept: with it, a device that has been signed out could sign in again."""

    player_id: str
    names: list[str]  # those that choose it: the one that it was saved under, and its own
    addresses: list[str]  # of its host; the token is sent to no other
    token: str = field(repr=False)

    @classmethod
    def all(cls, addresses: Sequence[str]) -> Iterator[Self]:
        """A damaged one is passed over."""
        for file in sorted(private_folder("players").glob("*.json")):
            with suppress(OSError, ValueError, TypeError):
                saved = cls(**json.loads(file.read_text()))
                if set(saved.addresses) & set(addresses):
                    yield saved

    @classmethod
    def named(cls, name: str, addresses: Sequence[str]) -> list[Self]:
        """There may be several, if one address has served several hosts."""
        found = (saved for saved in cls.all(addresses) if name in saved.names)
        return sorted(found, key=lambda saved: saved.names.index(name))

    @property
    def file(self) -> Path:
        return private_folder("players") / f"{file_name(self.player_id)}.json"

    def save(self) -> Self:
        write_private(self.file, json.dumps(asdict(self)))
        return self

    def forget(self) -> None:
        self.file.unlink(missing_ok=True)


class SignedOut(UserError):
    def __init__(self, player: SavedPlayer) -> None:
        super().__init__(
            f"This device is no longer signed in as {player.names[-1]}. To sign in again, get a code on "
            "another device with 'facedown profile link'. To start afresh: facedown profile sign-out"
        )
        self.player = player


async def signed_in(client: AsyncClient, name: str) -> SavedPlayer | None:
    """The saved player of that name which this host knows. Raises SignedOut if its token has ended."""
    for saved in SavedPlayer.named(name, client.connection.addresses):
        if await is_at_host(client, saved):
            try:
                await client.get_player(saved.token)
            except Refused as refusal:
                if refusal.reason == "WRONG_TOKEN":
                    raise SignedOut(saved) from None
                raise
            return saved
    return None


async def is_at_host(client: AsyncClient, saved: SavedPlayer) -> bool:
    try:
        return not (await client.get_player(player_id=saved.player_id)).player.deleted
    except Refused as refusal:
        if refusal.reason in ("UNKNOWN_PLAYER", "UNIMPLEMENTED"):
            return False
        raise
