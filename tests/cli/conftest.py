import asyncio
import shlex

import pytest

from tests.cli.terminals import Terminal


@pytest.fixture
def facedown(api, processes):
    async def run(line, stdin="", status=0, server=api.address, **settings):
        ran = await asyncio.to_thread(
            processes.run, *shlex.split(line), stdin=stdin, server=server, **settings
        )
        assert ran.returncode == status, ran.stdout + ran.stderr
        assert "Traceback" not in ran.stderr
        return ran.stdout + ran.stderr

    return run


@pytest.fixture
def terminal(processes):
    def start(line):
        processes.started.append(Terminal(line, processes.environment({})))
        processes.started[-1].descendants = []
        return processes.started[-1]

    return start
