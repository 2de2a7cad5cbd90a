"""A sitting from its first line to its last."""

import os
import sys

from rich.console import Console

from facedown.terminal import drawing
from facedown.terminal.live import Live
from facedown.terminal.piped import Piped
from facedown.terminal.sitting import Sitting
from facedown.terminal.tasks import first_of


def on_terminal() -> bool:
    return bool(sys.stdin and sys.stdin.isatty() and sys.stdout.isatty()) and os.getenv("TERM") != "dumb"


async def sit(sitting: Sitting, console: Console) -> None:
    """Until the table ends or the player goes."""
    screen = Live(sitting, console) if on_terminal() else Piped(sitting, console)
    with screen.showing():
        await first_of(sitting.follow(), screen.listen(), sitting.ended.wait())
    if sitting.source.latest.over and sitting.source.latest.HasField("view"):
        console.print(drawing.table(sitting.scene))
