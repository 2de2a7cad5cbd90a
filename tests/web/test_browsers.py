"""Where the page may find itself: on https, on a home network, or frozen by a phone."""

import re
from contextlib import ExitStack, contextmanager, suppress

import psutil
import trustme
from playwright.sync_api import expect

from tests.support.processes import free_port, wait_until
from tests.web.people import LAN_NAME

RACE_THE_CLOCK = """() => {
    const { now } = Date;
    let ahead = 0;
    window.leap = 60_000;
    Date.now = () => now() + (ahead += window.leap);
}"""


def seat_ann(ann, host):
    table = host.table("cockroach", 3)
    ann.join(table.route, "Ann")
    table.join("Bob")
    table.join("Cy")
    expect(ann.dock).to_contain_text("Your turn")
    return table


def move(ann, table):
    ann.catch_up(table)
    seq, cards = table.now()["seq"], ann.dock.locator('[data-slot="card"] button')
    if cards.count():
        cards.first.click()
        ann.pick("target", "p2")
        ann.pick("claim", "K")
        ann.confirm()
    else:
        ann.choose("accept")
    wait_until(lambda: table.now()["seq"] > seq)


def play(ann, host):
    """Two moves with a reload between, and the replay. Gives the page's checks and the audit's remarks."""
    table = seat_ann(ann, host)
    move(ann, table)
    table.play_until(lambda: table.waiting() == ["p1"])
    ann.page.reload()
    move(ann, table)
    table.close()
    expect(ann.dock).to_contain_text("your first cards are the shuffle's")
    expect(ann.dock).to_contain_text("Get a recovery code")
    expect(ann.notices).to_be_empty()
    checked = ann.dock.text_content()
    ann.dock.get_by_role("link", name="Replay").click()
    expect(ann.page.locator(".findings")).to_contain_text("Audit passed")
    return checked, ann.page.locator(".remarks").text_content()


def test_over_https_moves_are_signed(visitor, host, hosting, shared_redis, tmp_path):
    port, both = free_port(), tmp_path / "both.pem"
    trustme.CA().issue_cert(LAN_NAME).private_key_and_cert_chain_pem.write_to_path(both)
    hosting.worker(shared_redis, http_port=port, tls_cert=both, tls_key=both)
    ann = visitor(f"https://{LAN_NAME}:{port}/", ignore_https_errors=True)
    checked, remarks = play(ann, host)
    assert "the host signed the game" in checked and "unsigned moves of p2, p3" in remarks


def test_over_plain_http_from_another_machine_the_game_is_played_unsigned(visitor, host):
    ann = visitor(f"http://{LAN_NAME}:{host.port}/")
    checked, remarks = play(ann, host)
    assert not ann.page.evaluate("isSecureContext")
    assert "cannot check signatures" in checked and "unsigned moves of p1, p2, p3" in remarks
    ann.click("Share")
    ann.click("Copy")
    ann.is_told("The link is copied.")


@contextmanager
def frozen(browser):
    """Stops the processes of this browser's pages, as a phone does when it is locked."""
    processes = browser.new_browser_cdp_session().send("SystemInfo.getProcessInfo")["processInfo"]
    renderers = {each["id"] for each in processes if each["type"] == "renderer"}
    pages = [each for each in psutil.Process().children(recursive=True) if each.pid in renderers]
    assert pages
    with ExitStack() as thawing:
        for page in pages:
            with suppress(psutil.NoSuchProcess):
                page.suspend()
                thawing.callback(resume, page)
        yield


def resume(process):
    with suppress(psutil.NoSuchProcess):
        process.resume()


def test_a_page_that_was_frozen_catches_up_and_plays_on(visitor, browser, host):
    table = host.table("cockroach", 3)
    ann = visitor().join(table.route, "Ann")
    with frozen(browser):
        table.join("Bob")
        table.join("Cy")
        table.call("Chat", "p2", text="Are you there?")
        assert "entropy" not in table.player("p1")
    expect(ann.dock).to_contain_text("Your turn")
    assert "entropy" in table.player("p1")
    move(ann, table)
    with frozen(browser):
        table.play_until(lambda: table.waiting() == ["p1"])

    # After a long sleep the page cannot trust its connection, and makes another.
    ann.catch_up(table)
    with ann.page.expect_websocket():
        ann.page.evaluate(RACE_THE_CLOCK)
    ann.page.evaluate("() => { window.leap = 0; }")
    move(ann, table)
    expect(ann.story.locator('[data-kind="chat"]')).to_have_text([re.compile("Are you there")])
    expect(ann.notices).to_be_empty()
