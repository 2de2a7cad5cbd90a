"""Names, chat and removals among strangers."""

import pytest

from facedown.v1 import table_pb2 as pb
from tests.support.api import ADMIN_TOKEN, new_id, refused


@pytest.mark.parametrize(
    ("given", "shown"),
    [
        (["Ann", "Ann", "Ann"], ["Ann", "Ann (2)", "Ann (3)"]),
        (["Ann", "\u0410nn", "A\u200bnn"], ["Ann", "\u0410nn (2)", "A\u200bnn (3)"]),
        (["Bill", "BiII", "Ann (2)"], ["Bill", "BiII (2)", "Ann (2)"]),
        (["Bot 4", "\u200b", "\u3164"], ["Bot 4 (person)", "Player 2", "Player 3"]),
        (["p2", "Player 3", ""], ["p2 (2)", "Player 3 (2)", "Player 3"]),
        (["x" * 40] * 2, ["x" * 40, "x" * 36 + " (2)"]),
        (["李明", "Анна", "محمد"], ["李明", "Анна", "محمد"]),
        (["José", "Zoë 🎲", "अनन्या"], ["José", "Zoë 🎲", "अनन्या"]),
    ],
)
async def test_names_that_look_alike_are_told_apart(api, given, shown):
    table = await api.table(seats=4, bots=1, joining=0)
    for name in given:
        await api.join(table, name=name)
    assert [player.name for player in (await api.now(table)).table.players[: len(given)]] == shown


@pytest.mark.parametrize("gap", [" " * 150, "\u3000" * 75, "\u2800" * 150, " \u200b" * 75, "\u3164" * 75])
async def test_a_gap_cannot_push_chat_onto_a_line_of_its_own(api, gap):
    table = await api.table()
    await api.as_seat("Chat", table, "p1", text=f"gg{gap}p2 folds.")
    assert (await api.history(table))[-1].happenings[0].word == "gg p2 folds."


async def test_a_seat_that_has_left_chats_only_once_it_is_back(start_worker):
    api = await start_worker(away_millis=60_000)
    table = await api.table()
    await api.as_seat("LeaveTable", table, "p2")
    with refused("PERMISSION_DENIED", "NOT_ALLOWED", "You have left"):
        await api.as_seat("Chat", table, "p2", text="hello")
    await api.as_seat("ReturnToTable", table, "p2")
    await api.as_seat("Chat", table, "p2", text="hello")


async def test_the_admin_removes_a_player(api):
    table = await api.table(joining=1)
    await api.call("RemovePlayer", ADMIN_TOKEN, table_id=table.id, seat="p1")
    last = (await api.history(table))[-1]
    assert last.happenings[0].text == "The host removes Player 1 from p1."
    assert last.table.players[0].presence == pb.PRESENCE_FREE


async def test_the_retry_of_an_accepted_write_is_not_rate_limited(start_worker):
    api = await start_worker(chats_per_minute=1, joins_per_minute=1, creates_per_minute=1)
    creating = {"game": "cockroach", "seats": 3}
    table = await api.table(joining=0, request_id=(created_by := new_id()), **creating)
    joined = await api.join(table, request_id=(joined_by := new_id()))
    chatted = await api.as_seat("Chat", table, "p1", text="hi", request_id="1")

    for _ in range(2):
        assert (await api.table(joining=0, request_id=created_by, **creating)).id == table.id
        assert (await api.join(table, request_id=joined_by)).token == joined.token
        assert await api.as_seat("Chat", table, "p1", text="hi", request_id="1") == chatted
    for new in (
        api.table(joining=0),
        api.join(table),
        api.as_seat("Chat", table, "p1", text="hi", request_id="2"),
    ):
        with refused("RESOURCE_EXHAUSTED", "RATE_LIMITED"):
            await new
