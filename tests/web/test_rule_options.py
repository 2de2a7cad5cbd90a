"""Cosmic Poker's variants in the browser: the form for them, and the moves that they add."""

import pytest
from playwright.sync_api import expect

from tests.web.staging import BYSTANDERS, SIXES, Game


@pytest.fixture
def staged(host, visitor):
    def stage(name):
        (cosmic,) = (each for each in host.call("DescribeGames")["games"] if each["name"] == "cosmic")
        (term,) = (each for each in cosmic["glossary"] if each["name"] == name)
        ann = visitor().open()
        ann.prefer(passing="never")  # or a slow machine misses the window
        return Game(host, ann, term)

    return stage


def test_the_form_sets_switches_and_handicaps(host, visitor):
    ann = visitor().open()
    ann.page.get_by_role("region", name="Cosmic Poker").get_by_role("button", name="New table").click()
    rules = ann.dialog.get_by_label("Rules").first
    expect(rules).to_have_value("even")
    expect(rules.get_by_role("option").first).to_have_text("Even")
    rules.select_option("as-written")
    ann.dialog.get_by_text("More options").click()
    expect(ann.dialog.get_by_label("Seeker may also ask")).to_be_checked()
    ann.dialog.get_by_label("Cavalry takes half").uncheck()
    for power, chips in (("Clone", "30"), ("Anti-Matter", "-20")):
        ann.dialog.get_by_label("Add a handicap").select_option(label=power)
        ann.dialog.get_by_role("spinbutton", name=power).fill(chips)
    ann.dialog.get_by_label("dealt afresh").check()
    ann.click("Open the table")
    expect(ann.page.get_by_role("alert")).to_contain_text("a power that a seat keeps")
    ann.dialog.get_by_label("dealt afresh").uncheck()
    ann.click("Open the table")

    options = host.call("GetTable", tableId=ann.table_id())["table"]["options"]["cosmic"]
    assert options["handicap"] == {"chips": {"clone": 30, "anti-matter": -20}}
    assert options["seekerAsksMore"] and not options.keys() & {"cavalryTakesHalfPot", "redealPowers"}


def test_seeker_asks_each_wider_question(staged):
    powers = ["seeker", *BYSTANDERS, "loser", "chosen", "clone", "filch"]
    game = staged("seeker").deal({"6": 100}, seats=8, powers=powers, seekerAsksMore=True)
    exactly = {"bound": "exactly"}
    questions = [
        ("above or below a number", {"side": "below"}, [7], "holds an Attack below 7", "yes"),
        ("between two numbers", {}, [7, 9], "holds an Attack from 7 to 9", "no"),
        ("compared with me", {"comparison": "ties"}, [], "has a five that ties with Seeker's", "yes"),
        ("holds so many cards: a card", exactly, [8], "holds exactly 8 of the 6s", "yes"),
        ("holds so many cards: a kind", exactly | {"kind": "edict"}, [1], "holds exactly 1 Edict", "no"),
        (
            "holds so many cards: above or below a number",
            exactly | {"side": "above"},
            [8, 5],
            "holds exactly 8 Attacks above 5",
            "yes",
        ),
        (
            "holds so many cards: between two numbers",
            exactly,
            [0, 1, 6],
            "holds exactly 0 Attacks from 1 to 6",
            "no",
        ),
    ]
    for other, (form, picks, numbers, question, answer) in zip(game.others, questions, strict=True):
        game.begin().ann.dock.get_by_role("combobox", name="Which way").select_option(label=form)
        for field, number in zip(game.ann.dock.get_by_role("spinbutton").all(), numbers, strict=True):
            field.fill(str(number))
        game.finish(target=[] if other == game.others[-1] else other, **picks)  # the last is picked for us
        game.tells(rf"Seeker to ask whether {other} {question}\.[^?]*\? {answer}")


def test_philanthropist_gives_to_a_seat_that_has_folded(staged):
    game = staged("philanthropist").deal(SIXES, seats=3, philanthropistGivesFreely=True)
    game.table.play_until(lambda: "fold" in game.table.verbs(game.other))
    game.table.act(game.other, "fold")
    game.play(target=game.other).reach_phase("opening", 2).tells("BOB carries 1 card")


def test_filch_takes_all_that_aura_revealed(staged):
    game = staged("filch").deal(SIXES, seats=3, powers=["filch", "aura", "mind"], keepAnyRevealed=True)
    aura = next(each["seat"] for each in game.table.view()["seats"] if each["power"] == "aura")
    game.reach_phase("interval").table.act(aura, "power aura")
    # Mind's eight cards and Aura's five, where the final fives have only ten.
    game.play(cards=["6"] * 13).reach_phase("opening", 2).tells("ANN carries 13 cards")
