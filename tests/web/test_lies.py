"""The page against the dishonest hosts that the Python client is tried on."""

from base64 import b64encode

from google.protobuf.json_format import MessageToDict, ParseDict
from playwright.sync_api import expect

from facedown.v1.table_pb2 import Update
from tests.dishonest_hosts import LIES, P1_ENTROPY, P1_JOIN, WARNINGS
from tests.support.weak_keys import WEAK_KEYS
from tests.web.hosts import as_stream

# What the page says for each of the list's reasons.
WORDS = {
    "WRONG_SECRET": ["secret is not the one that it committed to"],
    "COMMITMENT_CHANGED": ["changed its commitment"],
    "KEY_CHANGED": ["changed its signing key"],
    "BAD_SIGNATURE": ["signature of event", "did not sign"],
    "HISTORY_LOST": ["skipped or repeated"],
    "WRONG_DEAL": ["first cards do not follow"],
    "ENTROPY_IGNORED": ["your entropy"],
    "ENTROPY_CHANGED": ["the entropy of p", "without a seat's entropy", "its entropy has changed"],
    "SEAT_KEY_CHANGED": ["swapped your key", "swapped the key of"],
    "WEAK_KEY": ["Anyone can sign"],
    "rekeyed": ["key was replaced"],
}


def test_the_page_catches_every_listed_lie(visitor, host):
    table = host.table("cockroach", 3)
    table.join(**{key: each if key == "name" else b64encode(each).decode() for key, each in P1_JOIN.items()})
    table.join("Cy")
    ann = visitor(has_sockets=False).join(table.route, "Ann")
    expect(ann.dock).to_contain_text("The shuffle waits for Bob.")
    table.call("RevealEntropy", "p1", entropy=b64encode(P1_ENTROPY).decode())
    table.close()
    expect(ann.dock).to_contain_text("✓ ")
    ticket = ann.ticket(table)
    history = host.call("GetHistory", ticket["token"], table_id=table.id)["updates"]
    honest = [ParseDict(update, Update()) for update in history]

    def shown(updates, name):
        body = as_stream(*({"update": MessageToDict(update)} for update in updates))
        ann.page.route("**/Watch", lambda route: route.fulfill(body=body), times=1)
        ann.open("#/nowhere").store(f"facedown:table:{table.id}", {"seating": ticket | {"receipt": name}})
        expect(ann.page.get_by_role("alert")).to_contain_text("no such page")
        ann.open(table.route)
        return ann.dock.locator(".check").text_content(), ann.notices.inner_text()

    verdict, notices = shown(honest, "honest")
    assert "your entropy is in the shuffle, your first cards" in verdict and not notices
    for lie in LIES + WARNINGS:
        verdict, notices = shown(lie.told(honest), lie.name)
        assert verdict.startswith("✗" if lie in LIES else "✓"), lie.name
        assert any(words in notices for words in WORDS[lie.reason]), (lie.name, notices)


def test_the_page_tells_sound_keys_from_weak_ones(visitor):
    keys = [P1_JOIN["public_key"].hex(), *WEAK_KEYS.values()]
    check = """async (keys) => keys.map((await import("./client/curve.js")).isSoundKey)"""
    assert visitor().open().page.evaluate(check, keys) == [True] + [False] * len(WEAK_KEYS)
