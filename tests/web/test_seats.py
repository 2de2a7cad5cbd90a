"""People who leave, miss the shuffle, have a seat kept, or want a rematch."""

import re

from playwright.sync_api import expect

from tests.support.processes import free_port, wait_until
from tests.web.hosts import Host
from tests.web.people import PHONE


def test_leaving_while_the_table_fills_frees_the_seat(visitor, host):
    table = host.table("cockroach", 3)
    ann = visitor().join(table.route, "Ann")
    ann.click("Leave the table")
    expect(ann.page.get_by_role("heading", name="Pull up a chair")).to_be_visible()
    assert table.join("Bob") == "p1"
    ann.join(table.route, "Ann")
    table.join("Cy")
    expect(ann.story).to_contain_text("The game starts")
    expect(ann.notices).to_be_empty()


def test_a_seat_that_missed_the_shuffle_is_told_and_plays_on(visitor, hosting, shared_redis, tmp_path):
    hasty = Host(free_port())
    hosting.worker(shared_redis, http_port=hasty.port, reveal_seconds=1)
    table = hasty.table("cockroach", 3)
    ann = visitor(hasty.url, viewport=PHONE).join(table.route, "Ann")
    ann.page.goto("about:blank")
    table.join("Bob")
    table.join("Cy")
    wait_until(table.waiting)
    expect(ann.open(table.route).notices).to_contain_text("Your entropy was left out")
    ann.offer("p2")
    table.close()
    expect(ann.dock).to_contain_text(re.compile("✓ The deal was checked in part.*did without the entropy of"))
    assert "your entropy is in" not in ann.dock.inner_text()
    assert "did without the entropy of p1" in ann.audit(hosting, tmp_path)[0]


def test_a_seat_can_refuse_a_missing_reveal(visitor, host):
    table = host.table("cockroach", 3)
    ann = visitor().open(table.route)
    ann.page.get_by_text("The shuffle", exact=True).click()
    ann.page.get_by_label("Let the game start").uncheck()
    ann.click("Take a seat")
    expect(ann.dock).to_contain_text("If it is not open then, the table closes.")
    assert "allowMissingReveal" not in table.player("p1")


def test_the_others_hear_of_a_rematch_and_their_seats_are_kept(visitor, host):
    table = host.table("cosmic", 2)
    ann, bob = visitor().join(table.route, "Ann"), visitor().join(table.route, "Bob")
    table.close()
    ann.click("Rematch")
    expect(bob.dock).to_contain_text("Ann is at a rematch. Your seat is kept.")
    expect(ann.seat("p2")).to_contain_text("Kept for Bob")
    stranger = visitor().open(f"#/table/{ann.table_id()}")
    expect(stranger.dock).to_contain_text("Every free seat is kept")
    bob.click("Join the rematch")
    expect(ann.story).to_contain_text("The game starts")


def test_a_bot_stands_in_until_the_player_is_back(visitor, host):
    table = host.table("cockroach", 3, stand_in=True)
    ann = visitor().join(table.route, "Ann")
    table.join("Bob")
    table.join("Cy")
    expect(ann.dock).to_contain_text("Your turn")
    ann.click("Menu")
    ann.confirm_twice("Leave the table")
    ann.page.get_by_role("link", name="Return").click()
    expect(ann.story).to_contain_text("A bot stands in for Ann.Ann slides")
    expect(ann.notices).to_contain_text("a bot plays for you")
    ann.click("I am back")
    expect(ann.notices).to_be_empty()


def test_chat_stays_in_a_bubble_however_it_wraps(visitor, host):
    table = host.table("cockroach", 3, ["Ann", "Bob", "Cy"])
    ann = visitor(viewport=PHONE).resume(table, "p1")
    table.call("Chat", "p2", text="gg" + " ." * 75 + " Cy loses.")
    for place in (ann.page.locator(".latest"), ann.story):
        bubble = place.locator(".speech")
        expect(bubble).to_have_text(re.compile("^Bob: gg.*Cy loses.$"))
        expect(bubble).not_to_have_css("background-color", "rgba(0, 0, 0, 0)")
        assert ann.fits_the_screen()
        ann.page.get_by_role("button", name="Chat").click()
