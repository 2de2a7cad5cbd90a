"""Commands as real processes, on a pipe or on a pseudo-terminal."""

import os
import pty
import re
import subprocess
import termios
import threading
from contextlib import suppress

from tests.support.playing import until
from tests.support.processes import FACEDOWN

DEFAULTS = "default\n" * 500


def table_in(output):
    return re.search(r"at table (\w+)", output)[1]


class Terminal(subprocess.Popen):
    """A process on a pseudo-terminal.

    That is its controlling terminal, or a Ctrl-C typed while it prints would be neither a key nor a signal.
    """

    def __init__(self, line, environment):
        self.keys, its_end = pty.openpty()
        termios.tcsetwinsize(its_end, (40, 100))
        environment |= {"TERM": "xterm", "PROMPT_TOOLKIT_NO_CPR": "1"}
        signals = "env", "--default-signal=HUP,INT"  # even if the tests run under nohup, in the background
        super().__init__(
            ["setsid", "--ctty", *signals, *FACEDOWN, *line.split()],
            stdin=its_end,
            stdout=its_end,
            stderr=its_end,
            env=environment,
        )
        os.close(its_end)
        self.written = b""
        threading.Thread(target=self._read, daemon=True).start()

    def _read(self):
        with suppress(OSError):
            while data := os.read(self.keys, 65536):
                self.written += data

    async def shows(self, pattern):
        def found():
            return re.search(
                pattern, re.sub(r"\x1b\[[0-9;?]*[a-zA-Z]", "", self.written.decode(errors="replace"))
            )

        await until(found)
        return found()

    def type(self, keys):
        os.write(self.keys, keys.encode())
