"""Disputes by players, and by tokens that the owner has replaced."""

from facedown.disputes import calls
from tests.disputes.steps import (
    audiences,
    backed_up,
    listed,
    newest_first,
    read,
    report,
    restore,
    rule,
    seated_players,
)
from tests.support.api import ADMIN_TOKEN, refused
from tests.support.audit_calls import call, command, dispute
from tests.support.player_calls import new_player, second_device


async def file_with(api, table, token, **fields):
    return (await call(api, "FileDispute", token, table_id=table.id, **fields)).dispute


async def reissue(api, table, seat):
    """Gives the token that it replaces."""
    old = table.tokens[seat]
    table.tokens[seat] = (await api.call("ReissueToken", table.owner, table_id=table.id, seat=seat)).token
    return old


async def test_a_player_disputes_on_one_device_and_reads_the_ruling_on_another(api, jobs):
    table, (_, bo, cy) = await seated_players(api, "Ann", "Bo", "Cy")
    filed = await file_with(api, table, bo.token, request_id="once")
    assert (filed.seat, filed.player_id, filed.names["p2"]) == ("p2", bo.player.id, "Bo")
    assert await dispute(api, table, "p2", request_id="once") == filed
    await jobs()
    await rule(api, filed, upheld=True)

    phone = await second_device(api, bo.token)
    answer = await read(api, filed, phone)

    assert answer.dispute.ruling.upheld and audiences(answer.report) == {"p2"}
    assert await listed(api, phone, table_id=table.id) == [filed.id]
    with refused("NOT_FOUND", "UNKNOWN_DISPUTE"):
        await read(api, filed, cy.token)
    with refused("PERMISSION_DENIED", "NOT_ALLOWED"):
        await file_with(api, table, (await new_player(api, "Di")).token)


async def test_a_robbed_seat_disputes_once_the_table_has_ended_and_not_before(api, jobs, processes):
    table = await api.table()
    early = await dispute(api, table, "p2")
    robbed = await reissue(api, table, "p2")
    await jobs()
    for attempt in (file_with(api, table, robbed), read(api, early, robbed)):
        with refused("UNAUTHENTICATED", "WRONG_TOKEN"):
            await attempt
    await report(api, early, ADMIN_TOKEN)
    await api.call("CloseTable", table.owner, table_id=table.id)

    filed = await file_with(api, table, robbed, note="The owner took my seat.")
    await jobs()

    assert (filed.seat, filed.by_replaced_token, early.by_replaced_token) == ("p2", True, False)
    remarks = {each.kind: each for each in (await report(api, filed, robbed)).verdict.remarks}
    assert (remarks["reissued"].seq, remarks["reissued"].seats) == (5, ["p2"]) and "inspected" in remarks
    assert await listed(api, robbed, table_id=table.id) == newest_first([early, filed])
    shown = await command(processes, "disputes", "show", filed.id, server=api.address, token=robbed)
    assert "filed with a token that the table's owner had replaced" in shown.stdout
    assert "Remark at event 5: The owner gave p2 a new token." in shown.stdout


async def test_whoever_took_the_seat_can_neither_read_that_dispute_nor_prevent_it(
    api, monkeypatch, store, log
):
    monkeypatch.setattr(calls, "MOST_DISPUTES", 1)
    table = await api.table()
    robbed, second, third = [await reissue(api, table, "p2") for _ in range(3)]
    await api.call("CloseTable", table.owner, table_id=table.id)
    thief_s = await dispute(api, table, "p2", request_id="same")
    assert (await backed_up(log)).manifest.version == 1
    await file_with(api, table, second, request_id="same")
    with refused("RESOURCE_EXHAUSTED", "LIMIT_REACHED"):
        await file_with(api, table, third)

    filed = await file_with(api, table, robbed, request_id="same", note="Robbed!")
    await restore(log, store, backup := await backed_up(log))

    assert backup.manifest.version == 2 and (await read(api, filed, robbed)).dispute == filed
    assert await listed(api, table.tokens["p2"], table_id=table.id) == [thief_s.id]
    for token in (table.tokens["p2"], second):
        with refused("NOT_FOUND", "UNKNOWN_DISPUTE"):
            await read(api, filed, token)
