"""Runs a session on the right screen: interactive on a terminal, and otherwise piped."""

import os
import sys

from rich.console import Console

from facedown.terminal import drawing
from facedown.terminal.interactive import InteractiveScreen
from facedown.terminal.piped import PipedScreen
from facedown.terminal.session import Session
from facedown.terminal.tasks import first_of


def on_terminal() -> bool:
    return bool(sys.stdin and sys.stdin.isatty() and sys.stdout.isatty()) and os.getenv("TERM") != "dumb"


async def run_session(session: Session, console: Console) -> None:
    """Until the table ends or the player goes."""
    screen = InteractiveScreen(session, console) if on_terminal() else PipedScreen(session, console)
    with screen.showing():
        await first_of(session.follow(), screen.listen(), session.ended.wait())
    if session.source.latest.over and session.source.latest.HasField("view"):
        console.print(drawing.table(session.scene))
