"""docs/api.md and docs/api-reference.md say what the host does."""

import re
from pathlib import Path
from typing import get_args

from google.protobuf.json_format import Parse

from facedown.table import actions
from facedown.table.events import CloseReason
from facedown.table.kinds import TABLE_KINDS
from facedown.v1 import prompt_pb2, table_pb2
from facedown.wire.errors import CODES
from facedown.wire.moves import read_move, read_prompt
from tests.examples import api_reference
from tests.support.api import Api, Seated
from tests.support.processes import wait_until
from tests.support.tools import require

GUIDE = (api_reference.ROOT / "docs/api.md").read_text()


def section(title):
    return GUIDE.split(f"\n## {title}\n")[1].split("\n## ")[0]


def blocks(language):
    return re.findall(rf"```{language}\n(.*?)```", GUIDE, re.S)


async def test_the_game_with_grpcurl_is_played_to_its_end(processes, redis_url, monkeypatch):
    for program in ("grpcurl", "jq", "openssl"):
        require(program)
    address = processes.worker(redis_url).address
    monkeypatch.setenv("SERVER", address)
    [script] = blocks("bash")
    shell = processes.start(
        script + 'jq -r . <<< "$TABLE"', program=(require("bash"), "-euo", "pipefail", "-c")
    )
    wait_until(lambda: shell.poll() is not None or "ERROR" in shell.output, "the game's end")
    assert shell.poll() == 0, shell.output

    *story, table_id = shell.output.splitlines()
    async with Api(address) as api:
        last = (await api.history(Seated(table_id, "", {})))[-1]
    assert last.table.state == table_pb2.TABLE_STATE_FINISHED
    assert last.table.players[0].entropy
    assert story[-1] == last.happenings[-1].text


async def test_the_choice_shown_allows_the_move_shown_and_has_a_real_ones_slots(api):
    choice, move = map(Parse, blocks("json"), (prompt_pb2.Choice(), prompt_pb2.Move()))
    prompt = read_prompt(prompt_pb2.Prompt(choices=[choice]), "p1")
    assert f"`{prompt.check(read_move(move)).text}`" in GUIDE
    [real] = (await api.now(await api.table(), "p1")).prompt.choices
    assert [slot.name for slot in choice.slots] == [slot.name for slot in real.slots]


def test_every_error_reason_is_listed_with_its_code():
    listed = dict(re.findall(r"^\| `(\w+)` \| `(\w+)` \|", section("Errors"), re.M))
    assert listed == {reason: code.name for reason, code in CODES.items()}


def test_every_happening_of_the_table_is_listed():
    source = "".join(module.read_text() for module in Path(actions.__file__).parent.glob("*.py"))
    told = re.findall(r'Happening\(\s*"([\w-]+)"', source)
    listed = re.findall(
        r"^\| `([\w-]+)` \| (?:yes |If it has one )?\|", section("The table's happenings"), re.M
    )
    assert set(listed) == set(told) == TABLE_KINDS


def test_every_close_reason_is_listed():
    assert set(get_args(CloseReason)) <= set(re.findall(r"`(\w+)`", section("Clocks and absence")))


def test_the_reference_is_current():
    current = api_reference.PAGE.read_text() == api_reference.reference()
    assert current, "run: python -m tests.examples.api_reference"
