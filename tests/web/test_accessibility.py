"""Every page and dialog, held to axe; and those off the table, to the sizes that a phone needs."""

import re

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.support.api import ADMIN_TOKEN
from tests.web.people import DESKTOP, PHONE

# Text under 12 px, controls under 44 px, and anything wider than the screen. A link in a sentence is exempt.
TOO_SMALL = """() => {
    const root = [...document.querySelectorAll("dialog[open]")].at(-1) ?? document.body;
    const shown = [...root.querySelectorAll("*")]
        .filter((each) => each.checkVisibility() && !each.closest(".spoken, [aria-hidden]"));
    const hasText = (each) => [...each.childNodes].some((node) => node.data?.trim());
    const isSmall = ({ width, height }) => Math.min(width, height) < 43.5;
    return [
        ...shown.filter((each) => hasText(each) && parseFloat(getComputedStyle(each).fontSize) < 12),
        ...shown.filter((each) => each.matches("a:not(.text), button, select, summary, input")
            && isSmall((each.closest("label.check") ?? each).getBoundingClientRect())),
        ...shown.filter((each) => each.getBoundingClientRect().right > innerWidth + 1),
    ].map((each) => each.outerHTML.slice(0, 120));
}"""


SERIOUS = """async () => (await axe.run({ resultTypes: ["violations"] })).violations
    .filter(({ impact }) => ["serious", "critical"].includes(impact))
    .flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html.slice(0, 120)}`))"""


class Tour:
    """Collects what is wrong with each thing that a person is shown on a phone."""

    def __init__(self, person):
        self.person, self.findings = person, []
        person.open().page.evaluate(Axe().axe_script)

    def check(self, name, words):
        page = self.person.page
        expect(page.locator("body")).to_contain_text(words)
        expect(page.locator(".still-waiting")).to_have_count(0)
        found = page.evaluate(SERIOUS)
        if page.locator(".room").count() and not page.locator("dialog").count():
            page.set_viewport_size(DESKTOP)  # where a table is laid out quite differently
            found += page.evaluate(SERIOUS)
            page.set_viewport_size(PHONE)
        else:
            found += page.evaluate(TOO_SMALL)
        self.findings += [(name, each) for each in found]

    def dialog(self, button, words):
        self.person.click(button)
        expect(self.person.dialog).to_contain_text(words)
        self.person.dialog.evaluate(
            "(dialog) => dialog.querySelectorAll('details').forEach((each) => (each.open = true))"
        )
        self.check(button, words)
        self.person.page.keyboard.press("Escape")


@pytest.fixture(scope="module", autouse=True)
def jobs(hosting, shared_redis):
    hosting.start("jobs", "--redis", shared_redis)


def test_nothing_serious_is_found_on_any_page(visitor, host):
    ann = visitor(viewport=PHONE)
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
