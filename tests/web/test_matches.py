"""Finding a game, and playing a tournament, in the page."""

import re

import pytest
from playwright.sync_api import expect

from tests.support.processes import free_port, wait_until
from tests.web.hosts import Host, fetch
from tests.web.people import PHONE


@pytest.fixture(scope="module")
def host(hosting, shared_redis):
    port = free_port()
    hosting.start("jobs", "--redis", shared_redis)
    hosting.worker(shared_redis, http_port=port, show_up_seconds=8)
    return Host(port)


def guest(host, name):
    return host.call("PlayerService/CreatePlayer", name=name)["token"]


def match_for(host, token):
    """The table that a search for two seats of Cosmic Poker ends with."""
    request = b'{"game":"cosmic","seats":2}'
    headers = {"content-type": "application/connect+json", "authorization": f"Bearer {token}"}
    reply = fetch(
        f"{host.url}facedown.v1.ClubService/Matchmake", bytes(1) + len(request).to_bytes(4) + request, headers
    )
    return re.search(rb'"tableId":"(\w+)"', reply.body)[1].decode()


def test_the_page_finds_a_game_and_goes_back_to_the_queue_after_a_no_show(visitor, host):
    ann = visitor(viewport=PHONE).open()
    ann.page.get_by_role("region", name="Cosmic Poker").get_by_role("link", name="Find a game").click()
    ann.page.get_by_label("Seats").select_option("2")
    for button in "Start looking", "Stop looking", "Start looking":
        ann.click(button)
    expect(ann.page.get_by_role("status")).to_have_text("You are the only one waiting.")
    match_for(host, guest(host, "Absent"))
    expect(ann.page.get_by_text("back at the front of the queue")).to_be_visible()
    assert ann.fits_the_screen()
    table_id = match_for(host, bob := guest(host, "Bob"))
    host.call("JoinTable", bob, table_id=table_id)
    expect(ann.page.locator("body")).to_contain_text("Hand 1 of 12")
    assert ann.table_id() == table_id


def test_a_tournament_takes_its_players_from_table_to_table(visitor, host):
    bob = guest(host, "<b>Bob")
    fields = {"game": "cosmic", "seats": 2, "rounds": 2, "title": "<i>Cup", "rated": True, "pause_seconds": 0}
    cup = {
        "tournament_id": host.call("ClubService/CreateTournament", bob, listed=True, **fields)["tournament"][
            "id"
        ]
    }
    host.call("ClubService/JoinTournament", bob, **cup)
    ann = visitor(viewport=PHONE).open()
    ann.page.get_by_role("link", name="Tournaments").click()
    ann.page.get_by_role("link", name="Open", exact=True).click()
    ann.page.get_by_label("Your name").fill("Ann")
    ann.click("Sign up")
    expect(ann.page.get_by_text("You are in.")).to_be_visible()
    host.call("ClubService/StartTournament", bob, **cup)

    played = [None]
    for _ in range(2):
        wait_until(lambda: host.call("ClubService/GetTournament", bob, **cup).get("tableId") not in played)
        played.append(table_id := host.call("ClubService/GetTournament", bob, **cup)["tableId"])
        seat = host.call("JoinTable", bob, table_id=table_id)["token"]
        ann.page.wait_for_url(re.compile(table_id))
        expect(ann.page.locator("body")).to_contain_text("Hand 1 of 12")
        for token in seat, ann.stored(f"facedown:table:{table_id}")["seating"]["token"]:
            host.call("LeaveTable", token, table_id=table_id)
    expect(ann.dock).to_contain_text("Finished. You are number 1.")
    ann.page.get_by_role("link", name="Standings").click()
    rows = ann.page.get_by_role("region", name="Standings").locator("tbody tr")
    expect(rows).to_have_text(["1Ann2011", "2<b>Bob0200"])
    expect(ann.page.get_by_role("heading", name="<i>Cup")).to_be_visible()
    assert ann.fits_the_screen()

    ann.open("#/tournaments").click("New tournament…")
    ann.click("Open the tournament")
    expect(ann.page.get_by_role("button", name="Start now")).to_be_disabled()
    ann.confirm_twice("Cancel the tournament")
    expect(ann.page.get_by_role("heading", name="Cancelled")).to_be_visible()
