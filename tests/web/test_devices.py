"""One player on several devices: codes, keys, signing out, and its data."""

import io
import json
import re

import zxingcpp
from PIL import Image
from playwright.sync_api import expect

from tests.web.people import LAN_NAME, PHONE


def seated(visitor, host):
    """Ann has p1 in the browser, and is to move."""
    table = host.table("cockroach", 3)
    ann = visitor().join(table.route, "Ann")
    table.join("Bob")
    table.join("Cy")
    expect(ann.dock).to_contain_text("Your turn")
    return table, ann


def sign_in(person, code):
    person.open("#/player").page.get_by_label("Link code or recovery code").fill(code)
    person.click("Sign in")


def linked(device, first):
    first.open("#/player").click("Link a device")
    sign_in(device, first.dialog.locator(".code").inner_text().lower())
    first.click("Close")
    device.is_told("You are signed in as Ann.")
    return device


def back_to_ann(table):
    table.play_until(lambda: table.waiting() == ["p1"])


def move(person, table):
    """Makes whatever move Ann is asked for, and has the others play until she is asked again."""
    person.catch_up(table)
    if person.dock.locator('[data-slot="card"]').count():
        person.offer("p2")  # which is true, and so comes back to her
    else:
        person.send(lambda: person.choose("accept"))
    back_to_ann(table)


def test_a_second_device_sets_a_key_only_when_it_moves(visitor, host, hosting, tmp_path):
    table, laptop = seated(visitor, host)
    move(laptop, table)
    first_key = table.player("p1")["publicKey"]
    phone = linked(visitor(viewport=PHONE), laptop)
    phone.page.get_by_role("link", name="Return").click()
    expect(phone.notices).to_contain_text("Another device signs your moves")
    assert "rekeyed" not in table.kinds()

    move(phone, table)
    assert table.player("p1")["publicKey"] != first_key
    expect(phone.notices).to_be_empty()
    expect(laptop.open(table.route).notices).to_contain_text("replaced at event")
    move(laptop, table)
    assert table.player("p1")["publicKey"] == first_key
    table.close()

    expect(phone.dock).to_contain_text("cannot vouch for its entropy")
    assert "your entropy is in" not in phone.dock.inner_text()
    for device in (laptop, phone):
        printed, _ = device.audit(hosting, tmp_path)
        assert "key of p1 was changed" in printed
    laptop.page.get_by_role("link", name="Replay").click()
    expect(laptop.page.get_by_role("list", name="Remarks")).to_contain_text("was changed")


def scanned(person):
    """What a camera reads in the dialog's QR code."""
    picture = Image.open(io.BytesIO(person.dialog.get_by_role("img", name="QR code").screenshot()))
    return zxingcpp.read_barcode(picture).text


def test_a_scanned_code_moves_a_player_to_another_device_with_the_table_that_it_owns(visitor):
    laptop, phone = visitor().open(), visitor(viewport=PHONE)
    laptop.page.get_by_role("button", name="New table").first.click()
    laptop.click("Open the table")
    laptop.click("QR code")
    assert scanned(laptop) == laptop.page.url
    laptop.click("Close")
    laptop.click("Menu")
    laptop.click("Play on another device")
    phone.page.goto(scanned(laptop))
    phone.click("Sign in")
    phone.click("Fill the free seats with bots")
    expect(phone.page.locator(".seat.mine")).to_have_attribute("data-seat", "p1")
    expect(laptop.dialog).to_contain_text("The other device is signed in.")

    ticket = laptop.stored(f"facedown:table:{laptop.table_id()}")["seating"]
    drawn = "".join(request.post_data for request in laptop.requests if request.url.endswith("/qr-code"))
    assert not any(ticket[secret] in drawn for secret in ("privateKey", "entropy", "token"))


def test_a_seat_s_link_carries_the_owner_s_token_of_a_table_that_no_player_owns(visitor, host):
    table = host.table("cockroach", 3, ["Ann"])
    ann, key = visitor().resume(table, "p1"), f"facedown:table:{table.id}"
    ann.store(key, ann.stored(key) | {"owner": table.owner})
    ann.click("Menu")
    ann.click("Play on another device")
    tablet = visitor().open(ann.dialog.get_by_label("Seat link").input_value().removeprefix(host.url))
    tablet.click("Fill the free seats with bots")
    expect(tablet.story).to_contain_text("The game starts")


def test_a_seat_s_link_carries_its_key_and_a_page_that_cannot_sign_drops_it(visitor, host):
    table, ann = seated(visitor, host)
    ann.click("Menu")
    ann.click("Play on another device")
    route = ann.dialog.get_by_label("Seat link").input_value().removeprefix(host.url)
    key = ann.ticket(table)["privateKey"]
    assert route.startswith("#") and key in route

    tablet = visitor().open(route)
    move(tablet, table)
    assert "rekeyed" not in table.kinds() and tablet.page.url == host.url + table.route
    assert not any(key in request.url + (request.post_data or "") for request in tablet.requests)

    plain_http = visitor(f"http://{LAN_NAME}:{host.port}/").open(route)
    move(plain_http, table)
    assert "publicKey" not in table.player("p1")
    expect(plain_http.story).to_contain_text("Ann no longer signs")

    expect(visitor().open(route[:-3]).page.get_by_role("alert")).to_contain_text("cut short")


def test_signing_out_other_devices_leaves_this_one_playing(visitor, host):
    table, laptop = seated(visitor, host)
    phone = linked(visitor(), laptop).open(table.route)
    expect(phone.page.locator(".seat.mine")).to_be_visible()
    settings = laptop.context.new_page()
    laptop.open(table.route).catch_up(table)
    old_token = laptop.ticket(table)["token"]

    settings.goto(host.url + "#/player")
    for _ in range(2):
        settings.get_by_role("button", name="Sign out other devices").last.click()

    expect(phone.notices.get_by_role("alert")).to_have_text("This device has been signed out. Sign in")
    expect(phone.dock).to_contain_text("You are watching")
    expect(laptop.story).to_contain_text("Ann signs their other devices out")
    move(laptop, table)
    assert laptop.ticket(table)["token"] != old_token and "rekeyed" not in table.kinds()
    table.close()
    expect(laptop.dock).to_contain_text(re.compile("✓ The deal.*your entropy"))


def test_a_recovery_code_brings_back_a_player_that_has_signed_out(visitor, host):
    table, ann = seated(visitor, host)
    ann.open("#/player").click("Sign out this device")
    expect(ann.dialog).to_contain_text("lost for good")
    ann.click("Cancel")
    ann.click("Make a recovery code")
    code = ann.dialog.get_by_role("textbox", name="Recovery code").input_value()
    ann.click("Close")
    ann.confirm_twice("Sign out this device")
    expect(ann.page.get_by_role("heading", name="Sign in", exact=True)).to_be_visible()
    assert "fd_" not in json.dumps(ann.ticket(table))
    expect(ann.open(table.route).dock).to_contain_text("You are watching")

    sign_in(ann, "AAAA-BBBB-CCCC")
    expect(ann.page.locator(".toast.error")).to_contain_text("code")
    sign_in(ann, code)
    ann.page.get_by_role("link", name="Return").click()
    move(ann, table)
    assert "rekeyed" not in table.kinds()


def test_a_player_is_exported_and_deleted(visitor, host, tmp_path):
    table, ann = seated(visitor, host)
    ann.say("my secret recipe")
    expect(ann.story).to_contain_text("my secret recipe")
    exported = ann.open("#/player").save("Export", tmp_path).read_text()
    assert table.id in exported and "my secret recipe" in exported

    ann.confirm_twice("Delete this player")
    ann.is_told("Your player is deleted.")
    assert ann.stored(f"facedown:table:{table.id}") is None
    assert "Ann" not in ann.page.evaluate("JSON.stringify(localStorage)")
    expect(ann.open(table.route).story).to_contain_text("A player has been deleted")
    ann.page.reload()
    expect(ann.story.locator('[data-kind="chat"]')).to_have_text("Player 1: erased")
