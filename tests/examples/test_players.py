"""The example players, run by the commands of their README from a copy that has no generated code."""

import asyncio
import hashlib
import re
import runpy
import shutil
import signal
from contextlib import suppress
from pathlib import Path

import pytest
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey

from facedown.client import AsyncClient, Timing, TooLate
from facedown.engine import Move
from facedown.engine.games import GAMES
from facedown.v1 import prompt_pb2, table_pb2
from facedown.v1.audit_service_pb2 import ReplayRecordRequest, ReplayRecordResponse
from facedown.wire.moves import move_fields, read_move
from tests.examples import drill
from tests.support.processes import free_port
from tests.support.tools import require

pytestmark = pytest.mark.timeout(900)  # the first test compiles the players

ROOT = Path(__file__).parents[2]
COMMANDS = dict(
    re.findall(r"^\| \[(\w+)\]\(\w+\) \| `(.+?)` \|", (ROOT / "examples/README.md").read_text(), re.M)
)
TOOLS = {"go": "go", "typescript": "npm", "java": "mvn", "python": "python"}
OPTIONS = {"cosmic": {"hands": 4, "max_bet": 4}}  # so that nobody is out before the restarts
RESTARTS = {2: signal.SIGKILL, 3: signal.SIGTERM}  # after the fifth seat's second and third moves


@pytest.fixture(scope="module")
def copy(tmp_path_factory):
    folder = tmp_path_factory.mktemp("project")
    built = shutil.ignore_patterns("gen", "dist", "node_modules", "target", "*.py[ic]", "*_pb2*")
    for part in ("examples", "proto"):
        shutil.copytree(ROOT / part, folder / part, ignore=built)
    return folder


@pytest.fixture
def start_player(copy, processes):
    def start(language, server, table):
        require(TOOLS[language])
        script = f'cd "$1" && SERVER=$2 TABLE=$3 && {COMMANDS[language]}'
        return processes.start(
            copy / "examples" / language, server, table, program=("sh", "-c", script, "sh")
        )

    return start


async def succeeds(player):
    while player.poll() is None:
        await asyncio.sleep(0.1)
    assert player.returncode == 0, player.output


def printed(player):
    return player.output.replace("\x1b[0m", "").splitlines()  # Maven resets the terminal's colours


async def told(client, ticket, seat):
    """Every sentence that the record says a seat was sent."""
    request = ReplayRecordRequest(table_id=ticket.table_id, viewer=seat)
    pages = client.connection.stream(lambda: request, ReplayRecordResponse, ticket.token)
    return [each.text async for page in pages for step in page.steps for each in step.update.happenings]


def move_of(act):
    """A signed move is text, which is read here as the notation lays out the drill's choice."""
    if not act.text:
        return act.move
    if act.text == "pass":
        return drill.DEFAULT
    written = re.fullmatch(r"juggle((?: [7K])*)(?: take((?: \d)+))? for (\d) from((?: p\d \d)+)", act.text)
    cards, taken, [amount], levy = (part.split() for part in written.groups(""))
    shares = dict(zip(levy[::2], map(int, levy[1::2]), strict=True))
    values = {"cards": tuple(cards), "take": tuple(taken), "amount": int(amount), "levy": shares}
    return prompt_pb2.Move(**move_fields(Move("juggle", values)))


def check_legal(move):
    values = read_move(move).values
    assert (move.verb, list(values)) == ("juggle", [slot.name for slot in drill.EVERY_SLOT.slots])
    for slot in drill.EVERY_SLOT.slots:
        slot.check(values[slot.name], values)


@pytest.mark.parametrize("game", GAMES)
async def test_four_languages_finish_a_game_across_restarts(game, start_player, processes, redis_url):
    worker = processes.worker(redis_url, port := free_port())
    address = worker.address

    def restart(how):
        nonlocal worker
        worker.send_signal(how)
        worker.wait()
        worker = processes.worker(redis_url, port)

    async def hold_up_the_game(seat):
        """The game cannot run past a seat of the test's own, so each restart falls in its middle."""
        moves = 0
        async for _ in seat.updates():
            if seat.prompt:
                with suppress(TooLate):
                    await seat.act(seat.prompt.default_move)
                if how := RESTARTS.get(moves := moves + 1):
                    await asyncio.to_thread(restart, how)
        assert moves > max(RESTARTS)

    async with AsyncClient(address, timing=Timing(patience=120)) as client:
        options = OPTIONS.get(game)
        table_id = (await client.create_table(game, 5, turn_seconds=0, options=options)).table.id
        own = await client.join(table_id, passing=None)
        players = {language: start_player(language, address, table_id) for language in TOOLS}
        await asyncio.gather(hold_up_the_game(own), *map(succeeds, players.values()))
        assert own.table.state == table_pb2.TABLE_STATE_FINISHED
        assert all(player.entropy for player in own.table.players)
        seats = {player.name.lower(): player.seat for player in own.table.players}
        assert [player.seat for player in own.table.players if player.public_key] == [
            seat for name, seat in seats.items() if name in ("go", "python")
        ]
        for language, player in players.items():
            story = await told(client, own.ticket, seats[language])
            assert [line for line in printed(player) if line in story] == story != []  # a build may print too

    record = processes.folder / "record.jsonl"
    exported = processes.run("export", table_id, "--server", address, "--token", own.ticket.token)
    assert exported.returncode == 0, exported.stderr
    record.write_text(exported.stdout)
    audited = processes.run("audit", record)
    assert audited.returncode == 0, audited.stdout + audited.stderr


@pytest.mark.parametrize("language", ["go", "typescript", "java"])
async def test_a_player_retries_resumes_and_fills_every_kind_of_slot(language, start_player):
    with drill.running_drill() as host:
        await succeeds(start_player(language, host.address, "the-table"))

    joins, reveals, acts, watches = map(host.requests.get, ("JoinTable", "RevealEntropy", "Act", "Watch"))
    for first, again, *_ in (joins, reveals, acts):
        assert first == again and first.request_id
    assert joins[0].commitment == drill.COMMITMENT
    assert joins[0].entropy_hash == hashlib.sha256(reveals[0].entropy).digest()

    rounds = [f"round-{number}" for number in range(drill.ROUNDS)]
    assert [act.prompt_id for act in acts[1:]] == ["stale", *rounds, "undone", "undone"]
    assert len({act.request_id for act in acts[1:]}) == len(acts[1:])
    for act in acts[:-2]:
        check_legal(move_of(act))
    assert move_of(acts[-1]) == drill.DEFAULT
    if language == "go":
        key = Ed25519PublicKey.from_public_bytes(joins[0].public_key)
        for act in acts:
            asked = b"facedown move\0the-table\0p1\0" + drill.asked_hash(act.prompt_id)
            key.verify(act.signature, asked + act.text.encode())

    starts = [(each.after_seq, each.after_hash) if each.HasField("after_seq") else "now" for each in watches]
    assert starts == [(0, b""), (3, drill.head(3)), "now"]
    for method, headers in host.headers:
        assert headers["facedown-table"] == "the-table"
        assert method in ("GetTable", "JoinTable") or headers["authorization"] == f"Bearer {drill.TOKEN}"


async def test_the_player_that_signs_stops_if_the_table_shows_another_key(start_player):
    with drill.running_drill() as host:
        host.swapped_key = b"k" * 32
        player = start_player("go", host.address, "the-table")
        assert await asyncio.to_thread(player.wait) == 1
    assert "does not show this seat's key" in player.output
    assert not host.requests["RevealEntropy"]


def test_the_python_player_fills_every_kind_of_slot():
    choose = runpy.run_path(ROOT / "examples/python/player.py")["choose"]
    for _ in range(drill.ROUNDS):
        check_legal(choose(drill.KNOWN_AND_NEWER))
    assert choose(drill.ONLY_NEWER) == drill.DEFAULT
