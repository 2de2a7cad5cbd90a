"""Lost replies, lost connections, refusals and lost histories."""

import re

import pytest
from playwright.sync_api import expect

from tests.support.api import ADMIN_TOKEN
from tests.support.processes import free_port
from tests.web.hosts import Host, as_stream

NAMES = ["Ann", "Bob", "Cy"]


def offered_to_bob(host):
    table = host.table("cockroach", 3, NAMES)
    table.act("p1", f"offer p2 {table.view('p1')['hand'][0].removeprefix('RANK_')} as K")
    return table


def lose_the_reply(route):
    route.fetch()
    route.abort()


def test_a_move_whose_reply_is_lost_is_sent_again_and_played_once(visitor, host):
    table = offered_to_bob(host)
    bob = visitor(has_sockets=False).resume(table, "p2")
    bob.page.route("**/Act", lose_the_reply, times=1)
    bob.send(lambda: bob.choose("peek"))
    first, second = (request.post_data for request in bob.requests if request.url.endswith("/Act"))
    assert first == second
    assert [each["kind"] for each in table.happenings()].count("peeked") == 1
    expect(bob.dock).to_contain_text("Pass it on")
    expect(bob.page.get_by_role("alert")).to_have_count(0)


def test_a_reload_while_joining_finds_the_same_seat(visitor, host):
    table, ann = host.table("cockroach", 3, ["Bob"]), visitor()
    ann.page.route("**/JoinTable", lambda route: route.fetch(), times=1)
    ann.open(table.route).click("Take a seat")
    expect(ann.seat("p2")).to_contain_text("Guest")
    ann.page.reload()
    expect(ann.page.locator(".seat.mine")).to_have_attribute("data-seat", "p2")
    assert table.join("Cy") == "p3"
    expect(ann.story).to_contain_text("The game starts")


def test_a_lost_connection_and_a_restarted_worker_leave_the_story_whole(visitor, hosting, shared_redis):
    host = Host(free_port())
    settings = {"http_port": host.port, "public_url": "https://club.test/cards", "create_needs_admin": True}
    worker = hosting.worker(shared_redis, **settings)
    bob = visitor(host.url).open()
    bob.page.get_by_role("button", name="Play against bots").first.click()
    bob.dialog.get_by_label("Bots", exact=False).first.select_option("0")
    bob.dialog.get_by_label("Admin token").fill(ADMIN_TOKEN)
    bob.click("Open the table")
    expect(bob.page.get_by_label("Invite link")).to_have_value(
        f"https://club.test/cards/#/table/{bob.table_id()}"
    )
    ann = host.call("JoinTable", table_id=bob.table_id(), name="Ann")["token"]

    def say(text):
        host.call("Chat", ann, table_id=bob.table_id(), text=text)

    bob.context.set_offline(True)
    expect(bob.page.get_by_text("The connection is lost")).to_be_visible()
    say("one")
    bob.context.set_offline(False)
    expect(bob.story).to_contain_text("Ann: one")

    worker.terminate()
    assert worker.wait(60) == 0
    assert "fd_" not in worker.output and "error" not in worker.output
    expect(bob.page.get_by_text("The connection is lost")).to_be_visible()
    hosting.worker(shared_redis, **settings)
    say("two")
    expect(bob.story.locator('[data-kind="chat"]')).to_have_text(["Ann: one", "Ann: two"])
    expect(bob.page.get_by_text("The connection is lost")).to_be_hidden()
    expect(bob.page.locator(".seat.mine")).to_have_attribute("data-seat", "p1")


def test_a_refused_move_says_why(visitor, host):
    table = offered_to_bob(host)
    bob = visitor(has_sockets=False).resume(table, "p2")

    def overtake(route):
        table.act("p2", "peek")
        route.continue_()

    bob.page.route("**/Act", overtake)
    with bob.page.expect_response("**/Act") as acting:
        bob.click("It is not")
    assert acting.value.headers["trailer-facedown-reason"] == "STALE_PROMPT"
    expect(bob.dock.get_by_role("alert")).to_have_text(f"Refused: {acting.value.json()['message']}")


def test_a_seat_can_be_left_taken_up_again_and_moved(visitor, host):
    table = host.table("cockroach", 3, NAMES)
    cy = visitor().sit(table, "p3")
    cy.click("Menu")
    cy.confirm_twice("Leave the table")
    cy.page.get_by_role("link", name="Return").click()
    cy.click("I am back")
    expect(cy.story).to_contain_text("Cy leaves.Cy is back.")

    table.tokens["p3"] = host.call("ReissueToken", table.owner, table_id=table.id, seat="p3")["token"]
    expect(cy.dock).to_contain_text("You are watching")
    expect(cy.notices).to_contain_text("The owner has replaced your seat's token")
    cy.page.reload()
    expect(cy.notices).to_contain_text("The owner has replaced your seat's token")
    cy.sit(table, "p3").click("Menu")
    expect(cy.notices).to_be_empty()
    cy.click("Play on another device")
    expect(cy.dialog.get_by_label("Seat token")).to_have_value(table.tokens["p3"])


@pytest.mark.parametrize(
    ("route", "words"), [("#/table/" + "a" * 24, "no table"), ("#/nowhere", "no such page")]
)
def test_a_wrong_link_says_so(visitor, route, words):
    expect(visitor().open(route).page.get_by_role("alert")).to_contain_text(words)


def test_a_lost_history_is_shown_and_stays_in_the_receipt(visitor, host, tmp_path):
    table = host.table("cockroach", 3, NAMES)
    ann = visitor(has_sockets=False).resume(table, "p1")
    lost = {"error": {"code": "data_loss"}, "metadata": {"facedown-reason": ["HISTORY_LOST"]}}
    ann.page.route("**/Watch", lambda route: route.fulfill(body=as_stream(end=lost)), times=1)
    ann.page.reload()
    expect(ann.page.get_by_role("alert")).to_contain_text("no longer has part of the game")
    expect(ann.page.get_by_text("The connection is lost")).to_be_hidden()
    ann.page.reload()
    expect(ann.page.get_by_role("alert")).to_contain_text("no longer has part of the game")
    ann.click("Menu")
    seqs = re.findall(
        r'^\{"update":\{"seq":(\d+)', ann.save("Save receipt", tmp_path).read_text(), re.MULTILINE
    )
    assert seqs == ["1", "2", "3", "4"] * 2
