"""On a terminal: the story scrolls by, and under it the table stays drawn above the line being typed."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager

from prompt_toolkit import ANSI, PromptSession
from prompt_toolkit.completion import WordCompleter
from prompt_toolkit.patch_stdout import StdoutProxy
from prompt_toolkit.shortcuts import CompleteStyle
from rich.console import Console, RenderableType

from facedown.terminal.commands import COMMANDS, run_line
from facedown.terminal.session import Session
from facedown.terminal.tasks import first_of
from facedown.terminal.text import safe_text

STORY_LINES = 4  # the table is drawn briefly if it would leave fewer lines for the story


class InteractiveScreen:
    def __init__(self, session: Session, console: Console) -> None:
        self._session, self._console = session, console
        self._lines: asyncio.Queue[str] = asyncio.Queue()
        self._editor: PromptSession[str] = PromptSession(
            self._draw,
            completer=WordCompleter(self._words, ignore_case=True, WORD=True),
            complete_style=CompleteStyle.READLINE_LIKE,
            placeholder=[("dim", "a move, 'help' or 'rules'")],
            erase_when_done=True,
            refresh_interval=0.25,
        )
        self._editor.default_buffer.on_text_changed += lambda buffer: session.typing(bool(buffer.text))
        session.on_change, session.is_interactive = self._editor.app.invalidate, True

    @contextmanager
    def showing(self) -> Iterator[None]:
        with StdoutProxy(sleep_between_writes=0.02, raw=True) as above:
            self._session.show = lambda shown: print(self._render(shown), end="", file=above)
            yield

    async def listen(self) -> None:
        """Reads and runs lines in separate tasks, so that Ctrl-C works while the server is silent."""
        await first_of(self._read(), self._run_lines())

    async def _read(self) -> None:
        try:
            while True:
                self._lines.put_nowait(await self._editor.prompt_async())
        except (EOFError, KeyboardInterrupt):
            return

    async def _run_lines(self) -> None:
        while True:
            line = safe_text(await self._lines.get())
            if line.strip():
                self._session.say(f"> {line}", "dim")
            await run_line(self._session, line)
            self._session.typing(bool(self._editor.default_buffer.text))
            self._editor.app.invalidate()

    def _draw(self) -> ANSI:
        lines = self._render(self._session.panel()).splitlines()
        room = max(1, self._console.height - 2)
        if len(lines) > room - STORY_LINES:
            lines = self._render(self._session.panel(brief=True)).splitlines()
        return ANSI("\n".join([*lines[-room:], "> "]))

    def _render(self, shown: RenderableType) -> str:
        with self._console.capture() as capture:
            self._console.print(shown, crop=False, width=self._console.width - 1)
        return capture.get()

    def _words(self) -> list[str]:
        prompt = self._session.prompt
        verbs = [
            safe_text(word) for choice in (prompt.choices if prompt else ()) for word in choice.verb.split()
        ]
        words = {*verbs, *COMMANDS, *(term.name for term in self._session.game.glossary)}
        return [f"{word} " for word in sorted(words)]
