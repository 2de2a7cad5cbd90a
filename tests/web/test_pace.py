"""Fuses, Hold, late clicks, and what waits to be read. The page's clock moves only when a test says."""

import re

import pytest
from playwright.sync_api import expect

WINDOW, REACTION, TARGET, GUARD, READING, RETRY = 2500, 4000, 8000, 500, 5000, 200  # ms


@pytest.fixture
def ann(visitor):
    return visitor().stop_the_clock().open()


@pytest.fixture
def dealt(host, ann):
    def deal(card, people=2, bots=0, **clocks):
        """A table at its first window, with Ann as p1 and no card in the deck but this one."""
        options = {"powers": {}, "deck": {"counts": {card: 60}}}
        names = ["Ann", "Bob", "Cy"][:people]
        table = host.table("cosmic", people + bots, names, options, bots=bots, **clocks)
        ann.resume(table, "p1")
        return table

    return deal


def passing(person):
    return person.dock.locator('[data-verb="pass"]')


def hold(person):
    return person.dock.get_by_role("button", name="Hold")


def is_passed_after(person, millis):
    if millis:
        expect(passing(person).locator(".fuse")).to_be_attached()
        person.page.clock.run_for(millis - 1)
        assert passing(person).is_visible()
    person.send(lambda: person.page.clock.run_for(1))


def waits(person):
    expect(passing(person)).to_be_visible()
    person.page.clock.run_for(2 * TARGET)
    assert passing(person).is_visible() and not person.dock.locator(".fuse").count()


def middle(locator):
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


@pytest.mark.parametrize(
    ("setting", "card", "delay"),
    [
        ("delay", "6", WINDOW),
        ("delay", "rebirth", WINDOW),
        ("at-once", "rebirth", WINDOW),
        ("at-once", "6", 0),
    ],
)
def test_among_people_only_the_tell_shortens_the_fuse(ann, dealt, setting, card, delay):
    ann.prefer(passing=setting)
    table = dealt(card)
    is_passed_after(ann, delay)
    assert table.waiting() == ["p2"]


def test_alone_with_bots_a_window_with_nothing_to_play_is_passed_at_once(ann, dealt):
    dealt("6", people=1, bots=1)
    expect(ann.dock.locator(".hand .card")).to_have_count(8)
    assert not passing(ann).count() and not hold(ann).count()
    is_passed_after(ann, 0)
    expect(ann.dock).to_contain_text("Your bet")


def test_alone_with_bots_a_window_with_something_to_play_waits(ann, dealt):
    table = dealt("keeper", people=1, bots=1, bot_millis=60_000)
    waits(ann)
    assert "p1" in table.waiting()


@pytest.mark.parametrize(("target", "delay"), [("p1", TARGET), ("p3", REACTION)])
def test_the_target_of_a_play_has_longer_though_it_cannot_answer(ann, dealt, target, delay):
    table = dealt("cosmic-zap", people=3)
    table.act("p2", f"edict cosmic-zap {target}")
    expect(ann.dock).to_contain_text("You cannot answer it")
    is_passed_after(ann, delay)


def test_hold_outlasts_a_reload_a_reaction_and_a_second_tab(ann, dealt):
    table = dealt("cosmic-zap", people=3, window_seconds=7200)
    hold(ann).click()
    expect(hold(ann).get_by_role("timer")).to_have_text(re.compile(r"\d"))
    ann.page.reload()
    waits(ann)

    tab = ann.another_tab().open(table.route)
    expect(hold(tab)).to_have_attribute("aria-pressed", "true")
    waits(ann)

    table.act("p2", "edict cosmic-zap p3")
    expect(ann.dock).to_contain_text("You cannot answer it")
    ann.send(passing(ann).click)
    table.act("p3")
    expect(ann.dock).to_contain_text("Opening")
    waits(ann)
    assert table.waiting() == ["p1", "p2", "p3"]

    ann.send(passing(ann).click)
    for each in (ann, tab):
        expect(hold(each)).to_have_attribute("aria-pressed", "false")


def test_a_window_is_still_passed_if_its_fuse_ends_while_the_page_catches_up(ann, dealt):
    ann.context.route_web_socket("**/Play", lambda socket: socket.close())
    ann.page.reload()
    table, delayed = dealt("6"), []
    ann.page.route("**/Watch", lambda route: delayed.append(route))
    ann.page.evaluate("dispatchEvent(new Event('offline'))")
    expect(ann.notices).to_contain_text("The connection is lost")
    table.act("p2")
    with ann.page.expect_request("**/Watch"):
        ann.page.clock.run_for(RETRY)
    ann.page.clock.run_for(WINDOW)
    assert not passing(ann).count(), "a button is shown that would do nothing"
    delayed[0].continue_()
    is_passed_after(ann, WINDOW)


def test_nothing_is_passed_once_a_turn_has_been_taken_on_another_device(ann, dealt):
    table = dealt("6")
    ann.send(passing(ann).click)
    table.act("p2")
    expect(ann.dock).to_contain_text("Your bet")
    table.act("p1", "check")
    table.act("p2", "check")
    expect(ann.dock).to_contain_text("Interval")
    waits(ann)


def test_nothing_is_passed_for_a_player_whose_clock_ran_out(ann, dealt):
    """Or a player who has walked off would never count as away."""
    table = dealt("6", turn_seconds=1, window_seconds=0)
    ann.send(passing(ann).click)
    table.act("p2")
    expect(ann.dock).to_contain_text("Interval")
    waits(ann)
    assert table.waiting() == ["p1", "p2"]


def test_a_late_click_on_hold_holds_the_next_window(ann, dealt):
    table = dealt("6")
    table.act("p2")
    place = middle(hold(ann))
    is_passed_after(ann, WINDOW)
    expect(ann.dock).to_contain_text("Your bet")
    ann.page.mouse.click(*place)
    expect(hold(ann)).to_have_attribute("aria-pressed", "true")
    assert table.waiting() == ["p1"]


def test_a_double_click_on_pass_does_not_skip_the_draw(ann, dealt):
    ann.prefer(passing="never")
    table = dealt("6")
    table.play_until(lambda: table.view()["phase"] == "interval" and table.waiting() == ["p1"], last="p1")
    ann.catch_up(table)
    ann.prefer(guardsClicks=True)
    ann.send(passing(ann).click)
    keep = ann.dock.get_by_role("button", name="Keep all my cards")
    ann.page.mouse.click(*middle(keep))
    assert keep.is_visible()
    ann.page.clock.run_for(GUARD)
    ann.send(lambda: ann.page.mouse.click(*middle(keep)))


def test_a_pass_that_was_meant_for_a_window_does_not_waive_a_reaction(ann, dealt):
    ann.prefer(guardsClicks=True)
    table = dealt("cosmic-zap")
    expect(passing(ann)).to_be_enabled()
    table.act("p2", "edict cosmic-zap p1")
    expect(ann.dock).to_contain_text("You cannot answer it")
    ann.page.mouse.click(*middle(passing(ann)))
    assert passing(ann).is_visible()


def test_a_fold_asks_first_only_when_a_check_is_free(ann, dealt):
    table = dealt("6")
    table.play_until(lambda: "check" in table.verbs("p1"))
    ann.choose("fold")
    expect(ann.dock).to_contain_text("Checking is free")
    ann.send(lambda: ann.click("Check"))
    table.act("p2", "bet 5")
    ann.send(lambda: ann.choose("fold"))
    expect(ann.story).to_contain_text("Ann checks.Bob bets 5.Ann folds.")


def test_a_result_stays_until_it_has_been_read_while_the_table_plays_on(ann, dealt):
    table = dealt("6")
    table.play_until(lambda: "bet" in table.verbs("p1"))
    table.act("p1", "bet 9")
    table.act("p2", "fold")
    table.play_until(lambda: "check" in table.verbs("p1"))
    result = ann.page.locator(".recap")
    expect(ann.page.locator(".banner")).to_contain_text("Hand 2")
    ann.send(lambda: ann.choose("check"))
    expect(result).to_contain_text("Hand 1: Ann wins 2: all others folded.You gain 1.")

    table.play_until(lambda: "draw" in table.verbs("p1"))
    ann.catch_up(table)
    ann.page.clock.run_for(READING)
    expect(result).to_be_visible()
    ann.send(ann.confirm)
    expect(result).to_have_count(0)


LOOKING_AWAY = """() => {
    Object.defineProperty(document, "hidden", { value: true });
    window.told = [];
    OscillatorNode.prototype.start = () => told.push("note");
    OscillatorNode.prototype.stop = () => {};
    window.Notification = class {
        static permission = "granted";
        static requestPermission = async () => "granted";
        constructor(title, { body }) { told.push(`${title}: ${body}`); }
        close() { told.push("closed"); }
    };
}"""


def test_a_hidden_tab_tells_of_a_turn(ann, host):
    table = host.table("cockroach", 3, ["Bob", "Ann", "Cy"])
    ann.resume(table, "p2").page.evaluate(LOOKING_AWAY)
    expect(ann.page).to_have_title("Cockroach Poker · Facedown")
    ann.click("Menu")
    ann.dialog.get_by_label("Play a sound").check()
    ann.dialog.get_by_label("Show a notification").click()
    expect(ann.dialog.get_by_label("Show a notification")).to_be_checked()
    ann.page.evaluate("told.length = 0")

    table.act("p1", f"offer p2 {table.view('p1')['hand'][0].removeprefix('RANK_')} as K")
    expect(ann.page).to_have_title("● Your turn · Cockroach Poker · Facedown")
    table.act("p2", "peek")
    table.act("p2", "pass p3 as K")
    expect(ann.page).to_have_title("Cockroach Poker · Facedown")
    *notes, notification, then = ann.page.evaluate("told")[:4]
    assert (notes, then) == (["note", "note"], "closed")
    assert notification.startswith("Your turn at Cockroach Poker: Bob says it is a king.")
