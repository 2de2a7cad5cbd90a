"""Games that the page has no drawing for."""

import re

import pytest
from playwright.sync_api import expect

from tests.plugins import games
from tests.plugins.games import HOSTILE
from tests.support.plugins import LIARS_DICE, Site
from tests.support.processes import free_port
from tests.web import dice_game
from tests.web.hosts import Host, Table
from tests.web.people import PHONE


@pytest.fixture(scope="module")
def host(hosting, shared_redis, tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        site = Site(tmp_path_factory.mktemp("plugins") / "site", patch)
        (site.folder / "some_games.py").symlink_to(games.__file__)
        site.install("some-games", LIARS_DICE | {"seat": "some_games:seat", "swap": "some_games:swap"})
        hosting.worker(shared_redis, http_port=(port := free_port()))
        yield Host(port)


def test_liar_s_dice_is_played_audited_and_replayed(visitor, hosting, tmp_path):
    ann = visitor(viewport=PHONE)
    dice_game.sit_down(ann)
    expect(ann.seat("p2").get_by_role("img", name="a card, face down")).to_have_count(2)
    expect(ann.dock).to_contain_text("Claim that all the cups together hold")
    expect(ann.dock).to_contain_text("Dice under all the cups, your own included.")
    assert ann.fits_the_screen()

    dice_game.play_out(ann)

    expect(ann.page.get_by_role("list", name="Places").get_by_role("listitem")).to_have_count(3)
    ann.click("Story")
    expect(ann.story).to_contain_text("Ann bids 1 of face 6.")
    expect(ann.page.locator(".check.good")).to_contain_text("cannot work out this game's deal")
    assert "The receipt of p1 agrees" in ann.audit(hosting, tmp_path)[0]
    table_id = ann.table_id()
    ann.open(f"#/replay/{table_id}")
    ann.page.get_by_role("slider").fill("3")
    expect(
        ann.seat("p2").get_by_role("group", name="Cup").get_by_role("img", name=re.compile(r"^\d$"))
    ).to_have_count(2)


def test_a_game_with_no_board_is_drawn_from_its_view_with_any_options_as_text(visitor, host):
    ann = visitor().open()
    ann.page.get_by_role("region", name="Seat").get_by_role("button", name="New table").click()
    ann.dialog.get_by_text("More options").click()
    for label, value in (("Seats", "2"), ("Bots", "1"), ("Stakes", "High")):
        ann.dialog.get_by_label(re.compile(f"^{label}")).select_option(label=value)
    for label, value in (("Motto", HOSTILE[:28]), ("Rake", "0.25"), ("Jokers", '["red", "black"]')):
        ann.dialog.get_by_label(label).fill(value)
    ann.dialog.get_by_label("Open hands").check()
    ann.click("Open the table")

    expect(ann.page.locator(".centre")).to_contain_text("Deck size7")
    expect(ann.seat("p2").get_by_role("group", name="Shown")).to_be_visible()
    expect(ann.dock.locator('[data-verb="show"]')).to_have_text(HOSTILE)
    ann.send(lambda: ann.choose("show"))
    expect(ann.page.locator("h2.outcome")).to_contain_text("win")
    options = host.call("GetTable", table_id=ann.table_id())["table"]["options"]["other"]
    typed = {"stakes": "high", "motto": HOSTILE[:28], "rake": 0.25, "jokers": ["red", "black"]}
    assert options == typed | {"limit": None, "open_hands": True}


def test_cards_of_the_hand_are_picked_in_the_hand_and_others_beside_it(visitor, host):
    made = host.call("CreateTable", game="swap", seats=2, turn_seconds=0)
    table = Table(host, made["table"]["id"], made["ownerToken"], "swap")
    ann_s_seat, _ = table.join("Ann"), table.join("Bob")
    ann = visitor().resume(table, ann_s_seat)
    expect(ann.dock.locator(".card")).to_have_text(["6", "7", "8", "7", "9"])
    expect(ann.dock.locator('[data-slot="give"] .hand button:enabled')).to_have_text(["7", "8"])
    ann.pick("give", "8")
    ann.pick("take", "9")
    ann.send(ann.confirm)
