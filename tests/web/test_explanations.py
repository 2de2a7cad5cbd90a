"""What the page says of a hand of Cosmic Poker: its guide, ranks, plays, ledger and story."""

import json
import re
from random import Random

import pytest
from playwright.sync_api import expect

from facedown.engine.cosmic.cards import DECK, in_order
from facedown.engine.cosmic.plays import UNITS
from facedown.engine.cosmic.ranking import default_five, rank, strength
from tests.engine.cosmic import playouts
from tests.support.processes import wait_until
from tests.web.people import Person
from tests.web.staging import SIXES, Game

GAMES = 50


@pytest.fixture(scope="module")
def regular(browser, host):
    return Person(browser, host.url).open()


@pytest.fixture
def ann(regular):
    regular.faults.clear()
    yield regular.prefer(passing="never", guided={"cosmic": True})
    assert regular.faults == []


@pytest.fixture(scope="module")
def glossary(host):
    (cosmic,) = (each for each in host.call("DescribeGames")["games"] if each["name"] == "cosmic")
    return {term["name"]: term for term in cosmic["glossary"]}


@pytest.fixture(scope="module")
def random_hands():
    """Each with its public `story`, its `settlement`, and every seat's true `gains`."""
    hands = []
    for seed in range(GAMES):
        game, story = playouts.new_game(seed * 7, variants=seed % 2 == 1), []
        # The first hand's antes are paid by now, and its story is not kept, so it only sets the stacks.
        chips = pot = None
        for seat, move in playouts.turns(game, Random(seed)):
            step = game.play(seat, move)
            story += [each._asdict() for each in step.happenings if each.is_for(None)]
            if not step.result:
                continue
            settlement = game.public_view()["settlement"] | {"handNumber": step.result["hand"]}
            if chips:
                gains = {seat: now - chips[seat] for seat, now in step.result["chips"].items()}
                hands.append({"story": story, "settlement": settlement, "gains": gains, "pot": pot})
            chips, pot = step.result["chips"], game.state.dead_money
            story = story[
                max((at for at, each in enumerate(story) if each["kind"] == "hand-began"), default=0) :
            ]
    return hands


def over(ann, module, body, items):
    """Gives what the JavaScript `body` makes of each `item`, with the module's exports as `it`."""
    script = f"""async (text) => {{
        const it = await import("./games/{module}.js");
        return JSON.stringify(JSON.parse(text).map((item) => {body}));
    }}"""
    return json.loads(ann.page.evaluate(script, json.dumps(items)))


def test_the_ledger_accounts_for_every_chip(ann, random_hands):
    ledgers = over(
        ann, "cosmic-accounts", "it.accounts(item.story, it.withReturns(item.settlement))", random_hands
    )
    for hand, ledger in zip(random_hands, ledgers, strict=True):
        nets = {each["seat"]: each["got"] - each["paid"] for each in ledger["seats"]}
        assert dict.fromkeys(hand["gains"], 0) | nets == hand["gains"]
        assert ledger["carriedIn"] == hand["pot"]
    early = {move["rule"] for ledger in ledgers for move in ledger["early"]}
    assert early >= {"sniveler", "uncalled", "plague", "victory-boon", "rebirth", "mobius-tubes"}


def test_every_play_is_told_in_words(ann, random_hands):
    told = [each for hand in random_hands for each in hand["story"]]
    sentences = over(ann, "cosmic-words", "it.retell(item)", told)
    plays = set()
    for happening, sentence in zip(told, sentences, strict=True):
        assert not re.search(r"\bits\b|undefined", sentence)
        if happening["kind"] in ("declared", "played"):
            assert re.fullmatch(r"p\d (uses|plays) [a-z-]+ to [^?()]+\.", sentence)
            plays.add(happening["word"])
    assert plays == {unit.name for unit in UNITS.values() if unit.usage is not None}


def test_the_page_ranks_a_five_as_the_rules_do(ann):
    random, deck = Random(1), [card for card, copies in DECK.items() for _ in range(copies)]
    hands = [random.sample(deck, random.choice([1, 4, 5, 5, 8, 16])) for _ in range(3000)]
    for hand, found in zip(hands, over(ann, "cosmic-ranks", "it.highestFive(item)", hands), strict=True):
        best = default_five(in_order(hand), low_ball=False)
        assert found["rank"] == rank(best)
        assert "C" in best or strength(tuple(found["five"]), False) == strength(best, False)


def test_the_rank_follows_the_cards_that_are_picked(host, ann, glossary):
    game = Game(host, ann, glossary["mind"])
    game.deal({"6": 8, "8": 8}, wanted=lambda mine, _: mine.count("6") == 4).reach("show")
    picked = ann.dock.locator(".rank")
    expect(picked).to_have_text("four of a kind")
    ann.dock.locator('[data-option="8"][aria-pressed="true"]').first.click()
    expect(picked).to_have_text("three of a kind")
    ann.pick("cards", "6")
    expect(picked).to_have_text("full house")


def test_victory_boon_suggests_the_highest_five_where_the_lowest_wins(host, ann, glossary):
    game = Game(host, ann, glossary["victory-boon"])
    deck, powers = {"victory-boon": 4, "6": 10, "8": 2}, ["loser", "mind"]
    game.deal(deck, powers=powers, wanted=lambda mine, _: mine.count("6") >= 5)
    (loser,) = (each["seat"] for each in game.table.view()["seats"] if each["power"] == "loser")
    game.table.act(loser, "power loser")
    game.play().begin("show")
    expect(ann.dock.locator('.held[aria-pressed="true"] .index')).to_have_text(["6"] * 5)


def test_macron_s_all_in_stakes_every_chip(host, ann, glossary):
    game = Game(host, ann, glossary["macron"]).deal().begin("bet")
    ann.click("All-in")
    game.finish().tells("ANN bets 396, for 99 chips.ANN is all-in")


def test_a_declared_play_is_put_in_words(host, ann, glossary):
    game = Game(host, ann, glossary["magnet"]).deal()
    game.table.play_until(lambda: game.verb in game.table.verbs(game.me))
    game.table.act(game.me, f"power magnet {game.other} fold")
    ann.resume(game.table, game.other)
    for place in (ann.dock, ann.page.locator(".centre")):
        expect(place).to_contain_text(f"{game.me} uses Magnet to make {game.other} fold.")


def test_an_uncalled_bet_is_returned_and_only_the_rest_is_won(host, ann):
    table = host.table("cosmic", 2, ["p1", "p2"], {"hands": 2, "powers": {"names": []}})
    table.play_until(lambda: "bet" in table.verbs("p1"))
    table.act("p1", "bet 99")
    table.act("p2", "fold")
    ann.resume(table, "p2").page.get_by_role("button", name="Hand 1: p1 wins 2").click()

    lines = [re.compile(r"^99 chips\s*to p1 returned, uncalled"), re.compile(r"^2 chips\s*to p1 last one in")]
    for ledger in (ann.page.locator(".ledger"), ann.dialog):
        expect(ledger.locator(".payments li")).to_contain_text(lines)
        expect(ledger.locator("h3")).to_have_text("Main pot: 2")
        expect(ledger.locator("tbody > tr > *")).to_have_text(
            ["p1", "100", "101", "+1", "p2", "1", "0", "\N{MINUS SIGN}1"]
        )
    ann.click("Close")
    expect(ann.story).to_contain_text("p1 has their uncalled 99-chip stake returned, and wins the 2-chip pot")


def test_a_seat_that_was_paid_nothing_does_not_win(host, ann, glossary):
    game = Game(host, ann, glossary["stellar-gas"]).deal().play().reach_phase("closing").look()
    expect(ann.page.locator(".recap")).to_contain_text("Stellar Gas keeps the winnings for the next hand")
    assert game.table.view()["settlement"]["winners"]
    expect(ann.page.locator(".seat", has_text="wins")).to_have_count(0)


def test_chips_that_no_later_hand_can_take_are_left_over_and_shared(host, ann, glossary):
    game = Game(host, ann, glossary["stellar-gas"]).deal(hands=1).play()
    game.table.play_until(lambda: game.table.view()["phase"] == "over")
    shares = ann.page.locator(".ledger .payments li", has_text="left over and shared")
    expect(shares).to_contain_text([re.compile(r"^1 chip\s*to p\d")] * 2)
    expect(ann.page.locator(".ledger")).not_to_contain_text("game over", ignore_case=True)


def test_the_guide_explains_each_step_of_one_hand(host, ann):
    table = host.table("cosmic", 2, ["Ann", "Bob"], {"powers": {}, "deck": {"counts": SIXES}})
    guide = ann.prefer(guided={}).resume(table, "p1").page.get_by_role("note", name="Guide")
    tips = {"opening": "best five", "bet1": "Check is free", "draw": "Swap weak cards", "show": "in secret"}
    for phase, tip in tips.items():
        table.play_until(lambda phase=phase: table.view()["phase"] == phase)
        expect(guide).to_contain_text(tip)
    table.play_until(lambda: table.view()["handNumber"] == 2)
    expect(guide).to_contain_text("That was a hand")
    ann.send(lambda: ann.choose("pass"))
    expect(guide).to_have_count(0)

    ann.click("Menu")
    ann.click("Guide me through this hand")
    ann.click("Skip")
    ann.page.reload()
    ann.catch_up(table)
    expect(guide).to_have_count(0)


def test_the_story_keeps_every_line(host, ann):
    table = host.table("cosmic", 6, options={"hands": 10, "powers": {}, "maxBet": 2}, bots=6)
    wait_until(lambda: table.now().get("over"))
    ann.open(table.route).catch_up(table)
    earlier = ann.story.get_by_role("button", name="Show earlier lines")
    expect(earlier).to_be_visible()
    while earlier.count():
        earlier.click()
    expect(ann.story.locator('[data-kind="hand-began"]')).to_contain_text(
        [f"Hand {n + 1} " for n in range(10)]
    )
