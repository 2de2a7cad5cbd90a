"""What the disputes hand over about a player, and what they forget."""

import pytest

from facedown.disputes.personal_data import DisputesOfPlayers
from facedown.disputes.report_store import Reports
from facedown.disputes.store import Disputes
from facedown.v1.audit_service_pb2 import VERDICT_STATUS_PASSED
from tests.disputes.steps import read, rule, seated_players
from tests.support.api import ADMIN_TOKEN
from tests.support.audit_calls import dispute, rewrite


@pytest.fixture
async def quarrel(api, jobs):
    """Two players who have each chatted and filed a dispute."""
    table, players = await seated_players(api, "Ann", "Bo", "Zebedee")
    await api.as_seat("Chat", table, "p3", text="Ring 555-0199")
    await api.as_seat("Chat", table, "p1", text="No thanks")
    own = await dispute(api, table, "p3", note="My secret grudge")
    other = await dispute(api, table, "p1", note="Too much chat")
    await jobs()
    return table, players[2].player.id, own, other


def left_of_zebedee(store):
    keys = [*store.keys("*:disputes:*"), *store.keys("*:reports:*")]
    stored = b"".join(value for key in keys for value in store.hvals(key))
    return [text for text in (b"Zebedee", b"555-0199", b"grudge") if text in stored]


async def test_erasure_takes_its_note_name_and_chat_from_every_report_for_good(
    api, jobs, store, log, quarrel
):
    table, player_id, own, other = quarrel
    await rule(api, own, upheld=True)
    slow_job = await Reports(log.servers).before(table.id, [other.id])
    assert len(left_of_zebedee(store)) == 3

    for _ in range(2):
        await DisputesOfPlayers(log).erase_player(player_id, ["a" * 24, table.id])

    assert not left_of_zebedee(store) and not (await Disputes(log.servers).get(own.id)).request
    assert not await Reports(log.servers).keep(other.id, slow_job.reports[other.id], None, slow_job)
    await dispute(api, table, "p3", note="A grudge that was on its way")
    await api.call("CloseTable", table.owner, table_id=table.id)
    await jobs()
    assert not left_of_zebedee(store)
    assert (await read(api, own, ADMIN_TOKEN)).dispute.ruling.upheld
    kept = await read(api, other, table.tokens["p1"])
    assert kept.dispute.note == "Too much chat" and kept.report.verdict.status == VERDICT_STATUS_PASSED
    assert "Ann (p1): No thanks" in [line.named_text for line in kept.report.story]


async def test_a_damaged_log_does_not_keep_a_player_from_being_erased(store, log, quarrel):
    table, player_id, _, _ = quarrel
    rewrite(store, table, 2, {"at": "never"})
    await DisputesOfPlayers(log).erase_player(player_id, [table.id])
    assert not left_of_zebedee(store)


async def test_the_next_to_take_its_seat_loses_nothing(api, jobs, log):
    table, [gone] = await seated_players(api, "Zebedee")
    await DisputesOfPlayers(log).erase_player(gone.player.id, [table.id])
    await api.as_seat("LeaveTable", table, "p1")
    for name in ("Ann", "Bo", "Cy"):
        await api.join(table, name=name)
    filed = await dispute(api, table, "p1", note="Mine")

    await DisputesOfPlayers(log).erase_player(gone.player.id, [table.id])

    assert (await read(api, filed, table.tokens["p1"])).dispute.note == "Mine"
    assert await DisputesOfPlayers(log).export_player(gone.player.id, [table.id]) == []


async def test_an_export_has_its_own_disputes_and_no_other_seat_s_cards_during_play(api, jobs, log, quarrel):
    table, player_id, own, _ = quarrel
    await rule(api, own, note="No.")

    async def exported():
        [found] = await DisputesOfPlayers(log).export_player(player_id, [table.id, "a" * 24])
        seats = {seat for line in found["report"]["story"] for seat in line.get("audience", ())}
        return found["dispute"]["note"], found["dispute"]["ruling"]["note"], seats

    assert await exported() == ("My secret grudge", "No.", {"p3"})
    await api.call("CloseTable", table.owner, table_id=table.id)
    await jobs()
    assert await exported() == ("My secret grudge", "No.", {"p1", "p2", "p3"})
