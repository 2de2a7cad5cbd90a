"""`https_proxy` is for other machines."""

import asyncio

import pytest

from facedown.client import AsyncClient, Timing, Unreachable


@pytest.fixture
async def asked(monkeypatch):
    """The first lines that a proxy is sent. It passes nothing on."""
    lines = []

    async def refuse(reader, writer):
        lines.append(await reader.readline())
        writer.close()

    async with await asyncio.start_server(refuse, "127.0.0.1", 0) as proxy:
        for name in ("no_proxy", "no_grpc_proxy", "grpc_proxy"):
            monkeypatch.delenv(name, raising=False)
        monkeypatch.setenv("https_proxy", f"http://127.0.0.1:{proxy.sockets[0].getsockname()[1]}")
        yield lines


@pytest.mark.parametrize("host", ["127.0.0.1", "localhost", "dns:///localhost"])
async def test_this_machine_is_called_directly(api, asked, host):
    async with AsyncClient(f"{host}:{api.worker.port}") as client:
        assert (await client.create_table("cockroach", 3)).table.id
    assert not asked


async def test_another_is_called_through_the_proxy(asked):
    async with AsyncClient("localhost.invalid:1", timing=Timing(patience=0)) as client:
        while not asked:
            with pytest.raises(Unreachable):
                await client.create_table("cockroach", 3)
    assert asked[0].startswith(b"CONNECT localhost.invalid:1")
