"""A whole game in Firefox, which is driven by Marionette."""

import pytest
from marionette_driver import By, Wait, errors
from marionette_driver.marionette import Marionette

from tests.support.processes import PATIENCE, free_port
from tests.support.tools import require

REDRAWN = (
    errors.NoSuchElementException,
    errors.StaleElementException,
    errors.ElementClickInterceptedException,
)

# The page gives up a socket that takes four seconds to open, as it may in a Firefox that has just started.
STRETCH_TIMEOUTS = """
    const wait = window.setTimeout.bind(window);
    window.setTimeout = (act, millis) => wait(act, millis >= 4000 ? 60_000 : millis);
"""


class Firefox(Marionette):
    def until(self, condition):
        return Wait(self, PATIENCE, interval=0.05, ignored_exceptions=REDRAWN).until(lambda _: condition())

    def all(self, selector):
        return self.find_elements(By.CSS_SELECTOR, selector)

    def text(self, selector):
        return self.until(lambda: self.find_element(By.CSS_SELECTOR, selector).get_property("textContent"))

    def click(self, selector):
        self.until(lambda: self.find_element(By.CSS_SELECTOR, selector).click() or True)


@pytest.fixture
def firefox(tmp_path):
    program = require("firefox-esr", "firefox")
    browser = Firefox(
        app="fxdesktop", bin=program, port=free_port(), headless=True, gecko_log=str(tmp_path / "log")
    )
    try:
        browser.start_session()
        yield browser
    finally:
        browser.cleanup()


def move(firefox, table):
    seq = table.now()["seq"]
    firefox.until(lambda: firefox.all(f'.room[data-seq="{seq}"]'))
    if firefox.all('.dock [data-slot="card"]'):
        firefox.click('.dock [data-slot="card"] button')
        firefox.click('.dock [data-slot="target"] [data-option="p2"]')
        firefox.click('.dock [data-slot="claim"] [data-option="K"]')
        firefox.click(".dock [data-confirm]")
    else:
        firefox.click('.dock [data-verb="accept"]')
    firefox.until(lambda: table.now()["seq"] > seq)


def test_a_game_is_played_signed_checked_and_replayed(firefox, host):
    table = host.table("cockroach", 3, options={"losingCount": 2})
    firefox.navigate(host.url + table.route)
    firefox.execute_script("""localStorage.setItem("facedown:preferences", '{"guardsClicks": false}')""")
    firefox.execute_script(STRETCH_TIMEOUTS, sandbox=None)
    firefox.click(".joining button")
    firefox.text(".seat.mine")
    table.join("Bob")
    table.join("Cy")
    firefox.until(table.waiting)
    move(firefox, table)
    fetched = firefox.execute_script('return performance.getEntriesByType("resource").map((e) => e.name)')
    called = {url.rpartition("/")[2] for url in fetched}
    assert "JoinTable" in called and "Act" not in called  # the move went on the socket
    firefox.refresh()
    while waiting := table.waiting():
        if waiting == ["p1"]:
            move(firefox, table)
        else:
            table.act(waiting[0])

    assert "your first cards are the shuffle's and the host signed the game" in firefox.text(".dock .check")
    assert not firefox.all(".notices .notice")
    firefox.click('.dock a[href^="#/replay"]')
    assert "Audit passed" in firefox.text(".findings")
    assert "unsigned moves of p2, p3" in firefox.text(".remarks")
