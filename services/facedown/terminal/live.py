"""On a terminal: the story scrolls by, and under it the table stays drawn above the line being typed."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager

from prompt_toolkit import ANSI, PromptSession
from prompt_toolkit.completion import WordCompleter
from prompt_toolkit.patch_stdout import StdoutProxy
from prompt_toolkit.shortcuts import CompleteStyle
from rich.console import Console, RenderableType

from facedown.terminal.commands import COMMANDS, obey
from facedown.terminal.sitting import Sitting
from facedown.terminal.tasks import first_of
from facedown.terminal.text import harmless

STORY_LINES = 4  # that the table leaves in sight, if it can


class Live:
    def __init__(self, sitting: Sitting, console: Console) -> None:
        self._sitting, self._console = sitting, console
        self._lines: asyncio.Queue[str] = asyncio.Queue()
        self._session: PromptSession[str] = PromptSession(
            self._draw,
            completer=WordCompleter(self._words, ignore_case=True, WORD=True),
            complete_style=CompleteStyle.READLINE_LIKE,
            placeholder=[("dim", "a move, 'help' or 'rules'")],
            erase_when_done=True,
            refresh_interval=0.25,
        )
        self._session.default_buffer.on_text_changed += lambda buffer: sitting.typing(bool(buffer.text))
        sitting.on_change, sitting.has_keys = self._session.app.invalidate, True

    @contextmanager
    def showing(self) -> Iterator[None]:
        with StdoutProxy(sleep_between_writes=0.02, raw=True) as above:
            self._sitting.show = lambda shown: print(self._render(shown), end="", file=above)
            yield

    async def listen(self) -> None:
        """Lines are obeyed apart from their reading, so that Ctrl-C works while the server is silent."""
        await first_of(self._read(), self._obey())

    async def _read(self) -> None:
        try:
            while True:
                self._lines.put_nowait(await self._session.prompt_async())
        except (EOFError, KeyboardInterrupt):
            return

    async def _obey(self) -> None:
        while True:
            line = harmless(await self._lines.get())
            if line.strip():
                self._sitting.say(f"> {line}", "dim")
            await obey(self._sitting, line)
            self._sitting.typing(bool(self._session.default_buffer.text))
            self._session.app.invalidate()

    def _draw(self) -> ANSI:
        lines = self._render(self._sitting.panel()).splitlines()
        room = max(1, self._console.height - 2)
        if len(lines) > room - STORY_LINES:
            lines = self._render(self._sitting.panel(brief=True)).splitlines()
        return ANSI("\n".join([*lines[-room:], "> "]))

    def _render(self, shown: RenderableType) -> str:
        with self._console.capture() as capture:
            self._console.print(shown, crop=False, width=self._console.width - 1)
        return capture.get()

    def _words(self) -> list[str]:
        prompt = self._sitting.prompt
        verbs = [
            harmless(word) for choice in (prompt.choices if prompt else ()) for word in choice.verb.split()
        ]
        words = {*verbs, *COMMANDS, *(term.name for term in self._sitting.game.glossary)}
        return [f"{word} " for word in sorted(words)]
