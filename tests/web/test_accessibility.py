"""A tour of the pages and dialogs. Those of results and moderation are toured in their own tests."""

import re

import pytest

from tests.support.api import ADMIN_TOKEN
from tests.web.people import PHONE
from tests.web.tours import Tour


@pytest.fixture(scope="module", autouse=True)
def jobs(hosting, shared_redis):
    hosting.start("jobs", "--redis", shared_redis)


def test_nothing_serious_is_found_on_any_page(visitor, host):
    ann = visitor(viewport=PHONE).open()
    tour = Tour(ann)
    ann.open("#/player")
    tour.check("signing in", "Link code")
    table = host.table("cockroach", 3, ["Bob"], listed=True)
    ann.open(table.route)
    tour.check("joining", "Take a seat")
    ann.join(table.route, "Ann")
    tour.check("waiting", "Send your friends")
    table.join("Cy")
    tour.check("cockroach", "The game starts")
    tour.dialog("Rules", "Cockroach Poker")
    ann.click("Menu")
    tour.dialog("Play on another device", "Scan this")
    tour.check("menu", "Your seat")
    ann.click("Close")
    ann.click("Dispute")
    ann.dialog.get_by_label("What went wrong?").fill("Bob is slow")
    tour.check("dispute", "File the dispute")
    tour.dialog("File the dispute", "Refused moves")

    cosmic = host.table("cosmic", 3, ["Ann", "Bob", "Cy"])
    ann.resume(cosmic, "p1")
    tour.check("cosmic", "is dealt")
    cosmic.close()
    tour.check("ending", "The table is closed")
    ann.dock.get_by_role("link", name="Replay").click()
    tour.check("replay", "Audit passed")
    tour.dialog("Share", "Anyone with this link")

    host.table("cosmic", 4, ["Dee"], listed=True)
    ann.open("#/")
    tour.check("lobby", re.compile("recovery code.*Your earlier tables"))
    tour.dialog("New table…", "More options")
    tour.dialog("Get a recovery code", "Keep it somewhere safe")
    ann.open("#/player")
    tour.check("player", "Devices")
    ann.open("#/find/cosmic")
    tour.check("finding a game", "Start looking")
    ann.click("Start looking")
    tour.check("looking", "the only one waiting")
    ann.open("#/tournaments")
    tour.check("tournaments", "Open to anyone")
    ann.click("New tournament…")
    tour.check("new tournament", "Open the tournament")
    ann.click("Open the tournament")
    tour.check("tournament", "Start now")
    ann.open("#/replay")
    tour.check("choosing a file", "Drop a record")
    ann.open("#/nowhere")
    tour.check("error", "no such page")
    ann.open("#/admin").page.get_by_label("Admin token").fill(ADMIN_TOKEN)
    ann.click("Sign in")
    tour.check("admin", "Live tables")
    tour.dialog("Rule", "Finding")
    ann.page.get_by_role("link", name="Moderation").click()
    tour.check("moderation", "Reports")
    assert tour.findings == []
