"""Each of Cosmic Poker's powers and Edicts, played by clicking."""

import re

import pytest
from playwright.sync_api import expect

from tests.web.people import Person
from tests.web.staging import BYSTANDERS, MIXED, SIXES, WITH_COMPROMISES, Game

EFFECTS = {}


def effect(name):
    """Registers the test of a power or an Edict."""

    def register(test):
        EFFECTS[name] = test
        return test

    return register


@pytest.fixture(scope="module")
def glossary(host):
    [game] = [game for game in host.call("DescribeGames")["games"] if game["name"] == "cosmic"]
    return {term["name"]: term for term in game["glossary"]}


@pytest.fixture(scope="module")
def ann(browser, host):
    person = Person(browser, host.url).open()
    person.prefer(passing="never")
    return person


@effect("anti-matter")
def anti_matter(game):
    game.deal().reach("show")
    expect(game.ann.dock).to_contain_text("Lowest five")
    game.show().settles("The lowest five wins")


@effect("aura")
def aura(game):
    game.deal().play().tells(f"BOB holds {', '.join(game.hands[1])}")
    expect(game.ann.seat(game.other).locator(".card")).to_have_count(8)


@effect("cavalry")
def cavalry(game):
    game.deal({"6": 20, "40": 20}, wanted=lambda mine, his: mine.count("40") >= 5 > his.count("40"))
    gift = game.hands[0][:2]
    game.play(cards=gift).tells(f"BOB gets {', '.join(gift)} from ANN")


@effect("changeling")
def changeling(game):
    game.deal().play().tells("ANN and BOB swap powers")
    expect(game.ann.seat(game.other)).to_contain_text("Changeling")


@effect("chosen")
def chosen(game):
    game.deal().play(cards=game.hands[0][:3]).tells("Chosen to trade 3 cards for new ones.*ANN draws 3 cards")


@effect("chronos")
def chronos(game):
    game.deal(SIXES).reach("draw").finish(cards=["6", "6"]).begin()
    game.ann.pick("cards", "6")
    expect(game.ann.dock).to_contain_text("pick 1 more")
    expect(game.ann.dock.locator("[data-confirm]")).to_be_disabled()
    game.finish(cards="6").tells("Chronos.*ANN draws 2 cards")


@effect("clone")
def clone(game):
    game.deal(SIXES).play(cards=["6", "6"]).reach_phase("opening", 2).tells("ANN carries 2 cards")


@effect("connoisseur")
def connoisseur(game):
    """With Space Junk, its draw is one choice for each number of discards."""
    game.deal(
        {"6": 40, "space-junk": 20}, wanted=lambda mine, his: "space-junk" in mine and his.count("6") > 2
    )
    game.begin("edict space-junk").finish().reach_phase("draw")
    game.table.act(game.other, "draw 6 6 6")
    game.reach("draw").ann.pick("cards", "6")
    game.ann.pick("take", "6", "6", "6")
    expect(game.ann.dock).to_contain_text("1 too many")
    game.finish(cards="6").tells("ANN takes 3 cards from the discard pile.*ANN draws 1 card")
    expect(game.ann.dock.locator(".hand .card")).to_have_count(16 - 1 - 2 + 4)


def with_a_compromise(game):
    game.deal(
        WITH_COMPROMISES, ante=10, wanted=lambda mine, his: 1 <= mine.count("C") <= 4 and his.count("C") <= 3
    )
    return game.show("C", "6", "6", "6", "6")


@effect("empath")
def empath(game):
    with_a_compromise(game).settles(r"ANN gets 5 from the pot \(Empath\)")
    expect(game.ann.page.locator(".ledger")).to_contain_text(re.compile("10 chipsto the next hand"))


@effect("filch")
def filch(game):
    game.deal(SIXES).play(cards=["6"] * 3).reach_phase("opening", 2).tells("ANN carries 3 cards")


@effect("insect")
def insect(game):
    game.deal().play().tells("ANN copies Mind from BOB")
    game.begin("power mind").finish().tells("ANN sees that BOB has")


@effect("loser")
def loser(game):
    game.deal().play().tells("The lowest five will win")
    expect(game.ann.page.locator(".centre")).to_contain_text("lowest five wins")


@effect("macron")
def macron(game):
    game.deal().begin("bet").ann.dock.get_by_role("spinbutton").fill("20")
    game.finish().tells("ANN bets 20, for 5 chips")


@effect("magnet")
def magnet(game):
    game.deal(seats=3).begin()
    game.ann.seat(game.other).click()
    game.finish(order="fold").tells("BOB folds")


@effect("mind")
def mind(game):
    game.deal().play().tells(f"ANN sees that BOB has {', '.join(game.hands[1])}")
    expect(game.ann.dock.locator(".sight .card")).to_have_count(8)


@effect("mutant")
def mutant(game):
    game.deal(seats=3).begin().ann.pick("cards", game.hands[0][0])
    for _ in range(2):
        game.ann.click(f"{game.other}: more")
    expect(game.ann.dock).to_contain_text("1 too many")
    game.finish(cards=game.hands[0][1:3]).tells("ANN gets 2 cards from BOB.*ANN draws 1 card")


@effect("pacifist")
def pacifist(game):
    with_a_compromise(game).settles("ANN gets 20 from the pot")


@effect("philanthropist")
def philanthropist(game):
    mine = game.deal().hands[0]
    game.play(cards=mine[0]).holds(mine[1:])


@effect("reincarnator")
def reincarnator(game):
    game.deal(powers=["reincarnator", "mind", "aura"])
    game.reach("fold").ann.choose("fold")
    game.ann.send(lambda: game.ann.click("Fold anyway"))
    game.reach_phase("opening", 2).tells("ANN is reincarnated as (Mind|Aura)")


@effect("seeker")
def seeker(game):
    game.deal({"6": 100}, seats=7, powers=["seeker", *BYSTANDERS, "loser", "chosen", "clone"])
    questions = [
        ("holds a card", {}, "", "holds a 6", "yes"),
        ("holds a card several times", {}, "9", "holds at least 9 of the 6s", "no"),
        ("holds a kind", {"kind": "edict"}, "", "holds an Edict", "no"),
        ("holds a kind several times", {"kind": "attack"}, "8", "holds at least 8 Attacks", "yes"),
        ("above a number", {}, "0", "holds an Attack above 0", "yes"),
        ("makes a rank", {"rank": "full-house"}, "", "can make full house or better", "yes"),
    ]
    for other, (form, picks, number, question, answer) in zip(game.others, questions, strict=True):
        game.begin().ann.click(form)
        if number:
            game.ann.dock.get_by_role("spinbutton").fill(number)
        game.finish(**picks, **({} if other == game.others[-1] else {"target": other}))
        game.tells(rf"Seeker to ask whether {other} {question}\.[^?]*\? {answer}")


@effect("sniveler")
def sniveler(game):
    game.deal({"6": 60, "8": 4, "40": 1}, wanted=lambda mine, _: "40" not in mine and "8" not in mine)
    game.play(card="40").table.act(game.other, "pass")
    game.tells("ANN whines for a 40.*ANN takes the pot of 2")


@effect("sniveler, for money")
def sniveler_for_money(game):
    game.deal({"6": 60, "40": 1}, 2, ["sniveler", "symbiote"], lambda mine, _: "40" not in mine)
    game.table.play_until(lambda: "bet" in game.table.verbs(game.other))
    game.table.act(game.other, "bet 120")
    game.begin().ann.click("money")
    game.finish().table.act(game.other, "give")
    game.tells("ANN gets 21 chips from BOB")


@effect("sniveler, answered")
def sniveler_answered(game):
    game.deal({"6": 30, "40": 4}, wanted=lambda mine, his: "40" in his and "40" not in mine)
    game.table.act(game.me, "power sniveler 40")
    game.table.act(game.other, "pass")
    game.ann.resume(game.table, game.other)
    expect(game.ann.dock).to_contain_text(f"{game.me} whines for a 40")
    game.ann.send(lambda: game.ann.choose("give"))
    game.tells("ANN gets 40 from BOB")


@effect("sorcerer")
def sorcerer(game):
    game.deal(seats=3).play(target=game.other, cards=game.hands[0][:2])
    game.tells("ANN gets 2 cards from BOB.*BOB gets 2 cards from ANN")


@effect("symbiote")
def symbiote(game):
    game.deal().begin("bet").ann.dock.get_by_role("spinbutton").fill("150")
    game.finish().tells("ANN bets 150")


@effect("trader")
def trader(game):
    game.deal().play().holds(game.hands[1])


@effect("vacuum")
def vacuum(game):
    """Ann shows two pair, which loses to the three of a kind that any eight of these cards hold."""
    game.deal(MIXED, 4, ["vacuum", *BYSTANDERS], lambda mine, *_: min(map(mine.count, MIXED)) == 2, ante=10)
    *payers, winner = game.others
    for seat in payers:
        game.table.play_until(lambda seat=seat: "fold" in game.table.verbs(seat))
        game.table.act(seat, "fold")
    game.show("6", "6", "8", "8", "10")
    game.reach("levy").ann.dock.get_by_role("spinbutton", name=payers[0]).fill("7")
    expect(game.ann.dock).to_contain_text("2 too many")
    for _ in range(2):
        game.ann.click(f"{payers[1]}: less")
    game.finish().tells(f"{winner} gets 7 from {payers[0]}.*{winner} gets 3 from {payers[1]}")


@effect("vulch")
def vulch(game):
    game.deal({"6": 20, "rebirth": 20}, wanted=lambda _, his: "rebirth" in his).table.act(
        game.other, "edict rebirth"
    )
    game.holds([*game.hands[0], "rebirth"])
    game.begin("edict rebirth").finish().tells("ANN picks up Rebirth from BOB.*ANN takes back their stake")


@effect("cosmic-zap")
def cosmic_zap(game):
    game.deal(powers=["trader", "changeling"])
    [power] = [verb for verb in game.table.verbs(game.other) if verb.startswith("power")]
    game.table.act(game.other, f"{power} {game.me}")
    expect(game.look().ann.dock).to_contain_text("You can answer it")
    game.play().tells("The power of BOB is off")
    expect(game.ann.seat(game.other)).to_contain_text("zapped")


@effect("unzap")
def unzap(game):
    game.deal({"unzap": 20, "cosmic-zap": 20}, powers=BYSTANDERS, wanted=lambda _, his: "cosmic-zap" in his)
    game.table.act(game.other, f"edict cosmic-zap {game.me}")
    game.play().tells("ANN plays Unzap.*cancelled")
    expect(game.ann.seat(game.me)).not_to_contain_text("zapped")


@effect("flare-zap")
def flare_zap(game):
    """It is only ever a zero."""
    game.deal({"flare-zap": 20}).look()
    expect(game.ann.dock.locator(".playable")).to_have_count(0)
    game.show().reach_phase("showdown").tells("ANN shows (Flare Zap, ){4}Flare Zap: five of a kind")


@effect("emotion-control")
def emotion_control(game):
    game.deal().play().settles(r"ANN gets 1 from the pot \(Emotion Control\)")


@effect("stellar-gas")
def stellar_gas(game):
    game.deal().play().settles(r"The next hand gets \d from the pot \(Stellar Gas\)")


@effect("mobius-tubes")
def mobius_tubes(game):
    game.deal().play().tells("ANN takes back their stake of 1.*BOB takes back their stake of 1")


@effect("warp-break")
@effect("rebirth")
def taking_back(game):
    game.deal(ante=7).reach().ann.dock.locator(".held.playable").first.click()
    game.finish().tells("ANN takes back their stake of 7")


@effect("force-field")
def force_field(game):
    game.deal().play().tells("BOB will not draw")


@effect("plague")
def plague(game):
    game.deal().play().tells("BOB pays 3 into the pot")


@effect("plague, suffered")
def plague_suffered(game):
    deck = dict.fromkeys(("plague", "C", "6", "40"), 10)
    mine = game.deal(deck, wanted=lambda mine, his: "plague" in his and set(mine) == set(deck)).hands[0]
    game.table.act(game.other, f"edict plague {game.me}")
    for card in ("40", "C", "plague"):
        mine.remove(card)
    game.reach("discard").finish(attack="40").holds(mine)


@effect("victory-boon")
def victory_boon(game):
    game.deal(ante=9).play().table.act(game.other, "pass")
    game.begin("show").finish().tells("ANN gets a boon of 6")


@effect("space-junk")
def space_junk(game):
    game.deal({"space-junk": 20, "6": 10, "40": 10}, wanted=lambda _, his: {"6", "40"} <= set(his))
    game.play().reach_phase("draw").table.act(game.other, "draw 6 40")
    mine = game.reach("draw").table.view(game.me)["hand"]
    game.finish(cards=mine[0], take="40").holds([*mine[1:], "40"])


@effect("finder")
def finder(game):
    game.deal({"finder": 20, "40": 20}, wanted=lambda _, his: "40" in his)
    game.play(card="40").tells("ANN gets 40 from BOB")


@effect("keeper")
def keeper(game):
    game.deal(wanted=lambda mine, _: mine.count("keeper") > 1).play()
    game.reach("draw").finish(cards="keeper").tells("ANN keeps 1 Edict")


@effect("sanity")
def sanity(game):
    game.deal(wanted=lambda mine, _: mine.count("sanity") > 1).play().look()
    expect(game.ann.page.locator(".centre")).to_contain_text("Sanity")
    expect(game.ann.dock.locator(".playable")).to_have_count(0)


def test_no_effect_is_left_out(glossary):
    assert len(glossary) == 41
    assert set(glossary) <= set(EFFECTS)


@pytest.mark.parametrize("name", EFFECTS)
def test_by_clicking(name, host, ann, glossary):
    ann.faults.clear()
    EFFECTS[name](Game(host, ann, glossary[name.partition(",")[0]]))
    assert ann.faults == []
