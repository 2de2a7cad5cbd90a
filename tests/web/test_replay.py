"""Disputes, replays and the admin's page."""

import base64
import gzip
import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.support.api import ADMIN_TOKEN
from tests.web.people import PHONE

NOTE = "<b>I called</b> in time"
FOREIGN_RECORD = Path(__file__).parents[1] / "audit/records/cockroach.jsonl"


@pytest.fixture(scope="module", autouse=True)
def jobs(hosting, shared_redis):
    hosting.start("jobs", "--redis", shared_redis)


def sign_in(person, token):
    person.page.get_by_label("Admin token").fill(token)
    person.click("Sign in")


def drop(person, content, name="game.jsonl", kind=""):
    """Drops a file, or with no name a text. Gives whether the page has kept the browser from opening it."""
    return person.page.evaluate(
        """([bytes, name, type]) => {
            const dataTransfer = new DataTransfer();
            if (name) dataTransfer.items.add(new File([Uint8Array.from(bytes)], name, { type }));
            else dataTransfer.setData(type, String.fromCharCode(...bytes));
            const how = { dataTransfer, bubbles: true, cancelable: true };
            const isTaken = (kind) => !document.body.dispatchEvent(new DragEvent(kind, how));
            return isTaken("dragover") && isTaken("drop");
        }""",
        [list(content), name, kind],
    )


def cards_at(person, seat):
    return person.seat(seat).locator(".open .card")


def test_a_disputed_hand_is_reported_and_stepped_through(visitor, host):
    table = host.table("cosmic", 3, ["Ann", "Bob", "Cy"], {"hands": 2, "powers": {}})
    table.play_until(lambda: table.view()["handNumber"] == 2)
    dealt = table.now()["seq"]
    late = {"table_id": table.id, "prompt_id": "late", "text": "call"}
    assert host.post("Act", table.tokens["p1"], **late).status == 400
    ann = visitor().open()
    ann.prefer(passing="never")
    ann.resume(table, "p1").click("Dispute")
    ann.dialog.get_by_label("What went wrong?").fill(NOTE)
    ann.click("File the dispute")
    expect(ann.dialog).to_contain_text("holds only what you had been shown")
    expect(ann.dialog).to_contain_text(re.compile("Refused moves.*call.*Ann.{0,5} is dealt"))
    assert ann.dialog.inner_text().count("is dealt") == 1
    ann.click("Close")

    admin = visitor().open("#/admin")
    sign_in(admin, "not-the-admin-token")
    expect(admin.page.get_by_role("alert")).to_contain_text("needs the admin token")
    sign_in(admin, ADMIN_TOKEN)
    expect(admin.page.locator(f'[data-table="{table.id}"]')).to_contain_text("Ann, Bob and Cy")
    expect(admin.page.get_by_role("region", name="Disputes")).to_contain_text(NOTE)
    seq = table.now()["seq"]
    admin.click("Report")
    expect(admin.dialog).to_contain_text("the table will be told")
    admin.click("Without cards")
    expect(admin.dialog).to_contain_text(re.compile(r"Ann \(p1\).*only what a spectator was shown"))
    assert "is dealt" not in admin.dialog.inner_text()
    assert table.now()["seq"] == seq
    admin.page.keyboard.press("Escape")
    admin.click("Report")
    admin.click("With all cards")
    expect(admin.dialog).to_contain_text(re.compile("Bob.{0,5} is dealt"))
    expect(ann.story).to_contain_text("The host has looked")

    table.play_out()
    ann.dock.get_by_role("link", name="Replay").click()
    expect(ann.page.locator(".verdict")).to_contain_text("Audit passed")
    expect(ann.page.locator(".findings")).to_contain_text(f"Ann disputes hand 2: {NOTE}")
    ann.click("Go to the hand")
    expect(ann.page.locator(".room")).to_have_attribute("data-seq", str(dealt))
    expect(ann.page.locator(".ledger")).to_contain_text("Main pot: 3")
    expect(cards_at(ann, "p2")).to_have_count(8)
    expect(ann.story).to_contain_text("Cy is dealt")

    ann.page.get_by_label("See as").select_option(label="Bob")
    expect(cards_at(ann, "p3")).to_have_count(0)
    expect(ann.dock.locator(".hand .card")).to_have_count(8)
    assert "Bob is dealt" in ann.story.inner_text() and "Cy is dealt" not in ann.story.inner_text()
    ann.click("Forward")
    expect(ann.story).to_contain_text(re.compile("Hand 2 of 2.*The host has looked"))
    moment = ann.page.locator(".room").get_attribute("data-seq")
    ann.click("Share")
    link = ann.dialog.get_by_role("textbox").input_value()
    admin.page.goto(link)
    expect(admin.page.locator(".room")).to_have_attribute("data-seq", moment)
    expect(admin.page.locator(".seat.mine")).to_have_attribute("data-seat", "p2")
    admin.page.keyboard.press("ArrowLeft")
    expect(admin.page.locator(".room")).to_have_attribute("data-seq", str(dealt))

    stranger = visitor()
    stranger.page.goto(link)
    expect(stranger.page.locator(".room")).to_have_attribute("data-seq", moment)
    stranger.click("Last event")
    expect(stranger.page).to_have_url(re.compile(f"at={table.now()['seq']}&"))
    stranger.page.reload()
    expect(stranger.page.locator(".verdict")).to_contain_text("Audit passed")
    assert NOTE not in stranger.page.inner_text("body")
    stranger.page.goto(link[:-1])
    expect(stranger.page.get_by_role("alert")).to_contain_text("cut short")
    expect(stranger.open(f"#/replay/{table.id}").page.get_by_role("alert")).to_contain_text("press Share")


def test_the_admin_rules_on_a_dispute_and_the_filer_is_told(visitor, host):
    table = host.table("cockroach", 3, ["Bob", "Cy"])
    ann = visitor(viewport=PHONE).join(table.route, "Ann")
    ann.click("Dispute")
    ann.dialog.get_by_label("What went wrong?").fill("  ")
    ann.click("File the dispute")
    expect(ann.dialog).to_contain_text("File without a note")
    ann.click("Cancel")
    ann.dialog.get_by_label("What went wrong?").fill("Bob is slow")
    ann.click("File the dispute")
    expect(ann.dialog).to_contain_text("yet to rule")
    ann.click("Close")

    admin = visitor().open("#/admin?disputes=open")
    sign_in(admin, ADMIN_TOKEN)
    row = admin.page.get_by_role("listitem").filter(has_text="Bob is slow")
    expect(row).to_contain_text("Ann (p3) · Cockroach Poker")
    expect(admin.page.get_by_text("Ann (p3)")).to_have_count(1)
    row.get_by_role("button", name="Rule").click()
    admin.dialog.get_by_label("Why").fill(NOTE)
    admin.click("Give the ruling")
    expect(row).to_have_count(0)
    expect(ann.notices).to_contain_text(f"Dismissed. {NOTE}")
    ann.click("Read")
    ann.click("Close")
    expect(ann.notices).to_be_empty()

    ann.open("#/")
    admin.click("Ruled")
    row.get_by_role("button", name="Rule again").click()
    admin.dialog.get_by_label("Finding").select_option("true")
    admin.dialog.get_by_label("Void").check()
    admin.click("Give the ruling")
    expect(row).to_contain_text("Upheld, and the result is void")
    ann.page.reload()
    ann.click("Read")
    expect(ann.dialog).to_contain_text(re.compile("Upheld, and the result is void.*Before that.*Dismissed"))


def test_a_record_file_is_audited_and_replayed(visitor, host, tmp_path):
    table = host.table("cockroach", 3, ["Ann", "Bob", "Cy"], {"losingCount": 2}, open_record=True)
    table.play_out()
    eve = visitor(viewport=PHONE).open(table.route)
    record = eve.save("Save record", tmp_path).read_bytes()
    assert b"Bob" in record

    drop(eve, record)
    eve.click("Open the record")
    expect(eve.page.locator(".verdict:not(.file)")).to_contain_text("Audit passed")
    key = base64.b64decode(table.call("GetTable")["table"]["hostKey"]).hex()
    expect(eve.page.locator(".file")).to_contain_text(re.compile(f"game.jsonl.*Signed by this host.*{key}"))
    eve.click("✓ Audit passed, with remarks…")
    expect(eve.page.get_by_role("list", name="Remarks")).to_contain_text("unsigned moves of")
    eve.click("Story")
    expect(eve.seat("p2")).to_contain_text("Holds")
    eve.click("Last event")
    expect(eve.dock).to_contain_text("loses")
    assert eve.fits_the_screen()

    drop(eve, record.replace(b"Bob", b"Rob"))
    expect(eve.page.get_by_role("button", name="Audit failed")).to_be_in_viewport(ratio=1)
    expect(eve.page.locator(".verdict:not(.file)")).to_contain_text(
        re.compile("Audit failed.*Event 3", re.IGNORECASE)
    )
    expect(eve.page.locator(".file")).not_to_contain_text("Signed by")
    drop(eve, FOREIGN_RECORD.read_bytes())
    expect(eve.page.locator(".file")).to_contain_text(re.compile("Signed by another host.*Anyone can sign"))
    expect(eve.notices).to_contain_text("signed by another host")
    drop(eve, b"a shopping list")
    expect(eve.page.get_by_role("alert")).to_be_visible()

    packed = {"name": "game.jsonl.gz", "mimeType": "application/gzip", "buffer": gzip.compress(record)}
    eve.open("#/").page.get_by_label("Drop a record file").set_input_files(packed)
    expect(eve.page.locator(".verdict:not(.file)")).to_contain_text("Audit passed")


def test_nothing_that_is_dropped_on_a_live_table_leaves_it_unasked(visitor, host):
    table = host.table("cockroach", 3, ["Ann", "Bob", "Cy"])
    ann = visitor().resume(table, "p1")
    assert drop(ann, b"\x89PNG", "cat.png", "image/png")
    expect(ann.page.get_by_role("alert")).to_have_text("cat.png is not a record of a game.")
    assert drop(ann, b"https://cats.test/", "", "text/uri-list")
    assert drop(ann, FOREIGN_RECORD.read_bytes())
    ann.click("Cancel")
    assert ann.page.url == host.url + table.route
    assert not any(request.url.endswith("/ReplayRecord") for request in ann.requests)
