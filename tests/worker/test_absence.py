"""Who counts as away, and who plays for such a seat."""

import json

from facedown.table.events import Left
from facedown.table.new_events import NewEvent, new_move
from facedown.worker.clocks import when_due
from tests.support.api import kinds
from tests.support.audit_calls import export
from tests.support.scribe import Scribe, verdict_of
from tests.worker.test_clocks import until


def let_lapse(scribe):
    due = scribe.table.due[0]
    scribe.write(when_due(scribe.table, due, 0), due)


def play_until_only_p1_is_asked(scribe):
    while others := scribe.table.asked.keys() - {"p1"}:
        answer(scribe, min(others))


def answer(scribe, seat):
    scribe.write(
        new_move("player", seat, scribe.table.check_move(seat, scribe.table.game.prompt(seat).default))
    )


def test_a_seat_that_makes_every_real_move_is_here_however_many_windows_lapse():
    scribe = Scribe("cosmic", options={"hands": 2})
    in_a_row = most = 0
    while not scribe.table.over:
        play_until_only_p1_is_asked(scribe)
        if (asked := scribe.table.asked.get("p1")) and asked.turn.kind == "turn":
            answer(scribe, "p1")
            in_a_row = 0
        elif asked:
            let_lapse(scribe)
            most = max(most, in_a_row := in_a_row + 1)
        assert scribe.table.seating.players["p1"].presence == "here"
    assert most >= 3 and verdict_of(scribe.record).status == "passed"


def test_a_seat_that_lets_a_turn_lapse_too_is_away():
    scribe = Scribe("cosmic", options={"hands": 2})
    lapsed = []
    while scribe.table.seating.players["p1"].presence == "here":
        play_until_only_p1_is_asked(scribe)
        lapsed.append(scribe.table.asked["p1"].turn.kind)
        let_lapse(scribe)
    assert len(lapsed) == max(3, lapsed.index("turn") + 1)


def test_without_a_stand_in_the_default_moves_are_played():
    scribe = Scribe("cockroach")
    scribe.write(NewEvent("player", Left(), "p1"))
    let_lapse(scribe)
    assert (scribe.events[-1]["cause"], scribe.events[-1]["v"]) == ("clock", 1)


async def test_a_bot_stands_in_and_the_log_says_so(start_worker):
    api = await start_worker(away_millis=10)
    table = await api.table(stand_in=True)
    await api.as_seat("LeaveTable", table, "p1")

    history = await until(api, table, "offered")

    assert "stood-in" in kinds(history) and "timed-out" not in kinds(history)
    await api.call("CloseTable", table.owner, table_id=table.id)
    record = await export(api, table, table.tokens["p2"])
    move = json.loads(json.loads(record.splitlines()[6])["event"])
    assert (move["seat"], move["cause"], move["action"]["stand_in"]) == ("p1", "bot", True)
    assert ("stood-in", ["p1"]) in [(remark.kind, remark.seats) for remark in verdict_of(record).remarks]
