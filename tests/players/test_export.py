"""ExportPlayer."""

import json

from facedown.players import export
from tests.support import audit_calls
from tests.support.api import ADMIN_TOKEN, outcome, refused
from tests.support.player_calls import exported, new_players, play_out, player_call, second_device, table_of


def of_kind(lines, kind, *fields):
    return [tuple(line[field] for field in fields) for line in lines if line.get("kind") == kind]


async def test_an_export_has_all_that_the_player_did_and_nothing_of_others(api, jobs, monkeypatch):
    ann, bo, cy = await new_players(api)
    await second_device(api, ann.token)
    table = await table_of(api, ann, bo, cy)
    await api.as_seat("Chat", table, "p1", text="good luck")
    await api.as_seat("Chat", table, "p2", text="and to you")
    assert await outcome(api.act(table, "p1", "resign")) == "MALFORMED_MOVE"
    await play_out(api, table)
    await audit_calls.dispute(api, table, "p1", note="I was robbed")
    await jobs()
    header, *lines = await exported(api, ann.token)

    assert header == {"format": "facedown-player", "version": 1, "player": ann.player.id}
    types = [each for (each,) in of_kind(lines, "event", "type")]
    assert types == ["created", "link_code_made", "signed_in", "table_noted"]
    assert of_kind(lines, "seat", "table", "seat", "state") == [(table.id, "p1", "finished")]
    assert of_kind(lines, "name", "text") + of_kind(lines, "chat", "text") == [("Annabel",), ("good luck",)]
    record = (await audit_calls.export(api, table, ADMIN_TOKEN)).splitlines()[1:]
    events = [json.loads(json.loads(line)["event"]) for line in record]
    own = [each for each in events if each.get("seat") == "p1" and each["action"]["type"] == "moved"]
    assert own and of_kind(lines, "move", "seq", "move") == [
        (each["seq"], each["action"]["move"]) for each in own
    ]
    assert ("resign",) in of_kind(lines, "refused_move", "move")
    [(dispute, report)] = of_kind(lines, "dispute", "dispute", "report")
    assert dispute["note"] == "I was robbed" and report
    rest = json.dumps([line for line in lines if line["kind"] != "dispute"])
    assert not [each for each in ("and to you", "Boris", "_hash", ann.token) if each in rest]

    for limit, value in ("PAGE_BYTES", 400), ("PAGE_EVENTS", 1):
        with monkeypatch.context() as patch:
            patch.setattr(export, limit, value)
            assert (await player_call(api, "ExportPlayer", ann.token)).next_page_token
            assert await exported(api, ADMIN_TOKEN, player_id=ann.player.id) == [header, *lines]
    with refused("INVALID_ARGUMENT", "BAD_REQUEST"):
        await player_call(api, "ExportPlayer", ann.token, page_token="0.x")


async def test_an_export_shows_the_admin_no_card_of_a_live_table(api, jobs):
    ann, bo, cy = await new_players(api)
    table = await table_of(api, ann, bo, cy)
    await outcome(api.act(table, "p1", "resign"))
    await api.act(table, "p1")
    await audit_calls.dispute(api, table, "p1")
    await jobs()
    own, admins = await exported(api, ann.token), await exported(api, ADMIN_TOKEN, player_id=ann.player.id)
    assert [line.get("kind") for line in own[3:]] == ["seat", "name", "move", "refused_move", "dispute"]
    assert [line.get("kind") for line in admins[3:]] == ["seat", "name", "dispute"]
    assert "report" in own[-1] and "report" not in admins[-1]
