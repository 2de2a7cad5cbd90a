"""Runs a session on the right screen: interactive on a terminal, and otherwise piped."""

import asyncio
import os
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager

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
    with screen.showing(), _ending_on_signals(session):
        await first_of(session.follow(), session.follow_rulings(), screen.listen(), session.ended.wait())
    session.show = console.print
    if session.source.latest.over and session.source.latest.HasField("view"):
        console.print(drawing.table(session.scene))


@contextmanager
def _ending_on_signals(session: Session) -> Iterator[None]:
    """A closed window or a `kill` is then like `quit`, which may have a seat to free."""
    loop = asyncio.get_running_loop()
    signals = [each for each in (signal.SIGHUP, signal.SIGTERM) if signal.getsignal(each) != signal.SIG_IGN]
    for each in signals:
        loop.add_signal_handler(each, session.ended.set)
    try:
        yield
    finally:
        for each in signals:
            loop.remove_signal_handler(each)
