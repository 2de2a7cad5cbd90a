"""All that a decision needs is on one screen, large enough to read and to touch."""

import re

import pytest
from playwright.sync_api import expect

from tests.web import layout
from tests.web.people import DESKTOP, PHONE, TOUCH, Person
from tests.web.staging import SIXES, Game

# Powers with long names, which do nothing unless they are used.
IDLE = ["philanthropist", "changeling", "sorcerer", "sniveler", "chronos", "cavalry", "magnet", "seeker"]


def names(seats):
    return [f"{'W' * 38}{number:02}" for number in range(seats)]


@pytest.fixture(scope="module")
def regular(browser, host):
    return Person(browser, host.url).open()


@pytest.fixture
def ann(regular):
    regular.faults.clear()
    regular.page.set_viewport_size(DESKTOP)
    yield regular.prefer(passing="delay", guided={"cosmic": True})
    assert regular.faults == []


def seated(ann, table, seat):
    """With Hold on, so that the page passes nothing. No fuse burns before the key is pressed."""
    ann.prefer(passing="never").resume(table, seat).page.keyboard.press("h")
    ann.prefer(passing="delay").page.evaluate("dispatchEvent(new Event('storage'))")
    expect(ann.dock.locator(".hold")).to_have_attribute("aria-pressed", "true")
    return ann


@pytest.mark.parametrize("seats", range(2, 9))
def test_cosmic_poker(host, ann, seats):
    options = {"hands": 2, "powers": {"names": IDLE}}
    table = host.table("cosmic", seats, names(seats), options, turn_seconds=600, window_seconds=600)
    me = f"p{seats}"
    seated(ann, table, me)

    def reach(verb):
        table.play_until(lambda: verb in table.verbs(me), last=me)
        ann.catch_up(table)
        layout.check(ann)

    table.play_until(lambda: "bet" in table.verbs("p1"))
    table.act("p1", "bet 10")
    reach("raise")
    ann.choose("raise")
    layout.check(ann)
    reach("draw")
    table.play_until(lambda: table.view()["phase"] == "showdown")
    reach("pass")
    table.play_until(lambda: table.view()["phase"] == "closing")
    reach("pass")
    reach("check")  # in the next hand, under the result of this one
    expect(ann.page.locator(".recap")).to_be_visible()
    while not table.now().get("over"):
        seat = table.waiting()[0]
        table.act(seat, "fold" if "fold" in table.verbs(seat) else None)
    ann.catch_up(table)
    layout.check(ann)


@pytest.mark.parametrize("seats", range(3, 13))
def test_cockroach_poker(host, ann, seats):
    table = host.table("cockroach", seats, names(seats), {"losing_count": 8}, turn_seconds=600)

    def offer(seat, target):
        hand = [card.removeprefix("RANK_") for card in table.view(seat)["hand"]]
        rank = hand[len(hand) * 5 % 7 % len(hand)]  # of various ranks, so that the piles are many
        table.act(seat, f"offer {target} {rank} as {rank}")

    for turn in range(40 // seats * seats):
        seat, target = f"p{turn % seats + 1}", f"p{(turn + 1) % seats + 1}"
        offer(seat, target)
        table.act(target, "reject")
    ann.resume(table, "p1").catch_up(table)
    layout.check(ann)
    offer("p1", "p3")
    table.act("p3", "reject")
    offer("p2", "p1")
    ann.catch_up(table)
    layout.check(ann)
    ann.choose("peek")
    expect(ann.dock).to_contain_text("Pass it on")
    layout.check(ann)


@pytest.fixture
def eight(host, ann):
    """Stages a power or an Edict at a table of eight."""
    (cosmic,) = (each for each in host.call("DescribeGames")["games"] if each["name"] == "cosmic")

    def stage(name, **how):
        (term,) = (each for each in cosmic["glossary"] if each["name"] == name)
        powers = list(dict.fromkeys([name, *IDLE]))[:8]
        deck = dict.fromkeys(["C", *map(str, range(4, 21))], 6)
        return Game(host, ann.prefer(passing="never"), term).deal(
            **{"deck": deck} | how, seats=8, powers=powers
        )

    return stage


@pytest.mark.parametrize("power", ["mutant", "sniveler", "cavalry", "magnet"])
def test_the_largest_forms(eight, power):
    layout.check(eight(power).begin().ann)


def test_each_of_seeker_s_questions(eight):
    ann = eight("seeker", seekerAsksMore=True).begin().ann
    forms = ann.dock.get_by_role("combobox", name="Which way")
    expect(forms.get_by_role("option")).to_have_count(12)
    for index in range(12):
        forms.select_option(index=index)
        layout.check(ann)


def test_vacuum_s_levy(eight):
    """Two pair loses to the three of a kind that any eight of these cards hold."""
    deck = {"6": 30, "8": 30, "10": 30}
    game = eight("vacuum", deck=deck, wanted=lambda mine, *_: min(map(mine.count, deck)) == 2)
    game.reach_phase("show").table.act(game.me, "show 6 6 8 8 10")
    layout.check(game.reach("levy").ann)


def test_all_that_aura_shows(eight):
    game = eight("aura").play().look()
    expect(game.ann.page.locator(".seat .card")).to_have_count(7 * 8)
    layout.check(game.reach("draw").ann)


def test_a_hand_of_sixteen(eight):
    game = eight("connoisseur")
    layout.check(game.reach("draw").ann)
    layout.check(game.reach("show").ann)


def test_warnings_and_the_guide_leave_room_for_the_decision(host, ann):
    table = host.table("cosmic", 8, names(8), {"powers": {"names": IDLE}})
    seated(ann.prefer(guided={}), table, "p1")
    expect(ann.page.get_by_role("note", name="Guide")).to_be_visible()
    layout.check(ann)
    ann.click("Skip")

    ann.context.set_offline(True)
    expect(ann.notices).to_contain_text("The connection is lost")
    layout.check(ann)
    ann.context.set_offline(False)
    table.call("LeaveTable", "p1")
    expect(ann.notices.get_by_role("button", name="I am back")).to_be_visible()
    layout.check(ann)


def test_a_replay_has_its_verdict_on_the_screen(host, ann):
    table = host.table("cosmic", 8, names(8), {"hands": 1, "powers": {"names": IDLE}}, open_record=True)
    table.play_out()
    ann.open(f"#/replay/{table.id}?at=40").page.set_viewport_size(PHONE)
    expect(ann.page.get_by_role("button", name="Audit passed")).to_be_in_viewport(ratio=1)
    layout.check(ann)
    ann.click("Last event")
    layout.check(ann)


def test_a_hand_is_played_by_touch(host, visitor):
    options = {"hands": 1, "powers": {"names": ["mind", *IDLE[:2]]}, "deck": {"counts": SIXES}}
    table = host.table("cosmic", 3, ["p1", "p2", "p3"], options)
    (me,) = (each["seat"] for each in table.view()["seats"] if each["power"] == "mind")
    other = next(seat for seat in table.tokens if seat != me)
    ann = visitor(**TOUCH).open().prefer(passing="never", guardsClicks=True).resume(table, me)

    def tap(name):
        ann.page.get_by_role("button", name=name).first.tap()

    def reach(verb):
        table.play_until(lambda: verb in table.verbs(me), last=me)
        ann.catch_up(table)

    tap(f"About {me}")
    expect(ann.dialog).to_contain_text("Looks at another seat's cards")
    tap("Close")
    reach("draw")
    tap("Attack 6")
    ann.send(lambda: tap("Replace 1 card"))
    reach("power mind")
    tap("Use Mind")
    tap(f"Pick {other}")
    ann.send(lambda: tap("Use Mind"))
    reach("show")
    expect(ann.dock.locator(".sight .card")).to_have_count(8)

    table.call("Chat", other, text="Well?")
    expect(ann.page.get_by_role("button", name="Chat")).to_have_text("Chat1 unread")
    tap("Chat")
    expect(ann.story.get_by_text("Well?")).to_be_in_viewport()
    ann.page.get_by_role("textbox", name="Chat").fill("Sixes")
    tap("Send")
    expect(ann.story).to_contain_text(f"{me}: Sixes")
    assert layout.faults(ann) == []
    ann.send(lambda: tap("Show these"))  # the controls stay under the chat
    tap("Chat")
    table.play_out()
    expect(ann.dock.get_by_role("heading")).to_have_text(re.compile("win"))
