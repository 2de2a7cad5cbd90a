"""Staying at a table that has ended, to hear of a rematch or to ask for one."""

import asyncio
from collections.abc import Callable
from contextlib import aclosing, suppress

from prompt_toolkit import PromptSession
from prompt_toolkit.patch_stdout import patch_stdout

from facedown.client import AsyncSeat, FacedownError
from facedown.terminal.commands import COMMANDS, command_in, run_line
from facedown.terminal.session import Session
from facedown.terminal.tasks import first_of
from facedown.v1.table_pb2 import TABLE_STATE_CLOSED, TABLE_STATE_OPEN, Table

HINT = "Type 'rematch' to play again, or 'quit'."


def news_of(rematch: Table, player_id: str) -> str:
    if rematch.state == TABLE_STATE_CLOSED:
        return "The rematch has been closed."
    if rematch.state != TABLE_STATE_OPEN:
        return "The rematch is full."
    seated = sum(bool(player.name and not player.bot) for player in rematch.players)
    kept = " A seat is kept for you." * (player_id in rematch.reserved_for)
    return f"A rematch is open, with {seated} waiting.{kept}"


async def wants_rematch(session: Session, seat: AsyncSeat) -> bool:
    """Until the player answers. Rulings are still shown, and commands such as `dispute` still work."""
    asked = asyncio.Event()
    with patch_stdout(raw=True):
        session.say(HINT, "bold")
        await first_of(_read(session, asked), _tell(seat, session.say), session.follow_rulings())
    return asked.is_set()


async def _read(session: Session, asked: asyncio.Event) -> None:
    editor: PromptSession[str] = PromptSession("> ")
    with suppress(EOFError, KeyboardInterrupt):
        while (line := (await editor.prompt_async()).strip()).lower().removeprefix("/") != "rematch":
            if (found := command_in(line)) in (COMMANDS["quit"], COMMANDS["leave"]):
                return
            if found:
                await run_line(session, line)
            else:
                session.say(HINT)
        asked.set()


async def _tell(seat: AsyncSeat, say: Callable[[str, str], None]) -> None:
    """Never ends: a player can still ask for a rematch when the host no longer tells of one."""
    told = ""
    with suppress(FacedownError):
        async with aclosing(seat.watch_rematch()) as tables:
            async for table in tables:
                if told != (told := news_of(table, seat.ticket.player_id)):
                    say(f"{told} {HINT}" if table.state == TABLE_STATE_OPEN else told, "bold yellow")
    await asyncio.Event().wait()
