"""The suite passes sound games, and shows each kind of fault by a short scenario."""

import pytest

from facedown.engine import Choice, Pick, Range, Split
from facedown.engine.cockroach import Cockroach
from facedown.engine.games import GAMES
from facedown.engine.scenario import play_scenario
from facedown.engine.scenario_file import read_scenario
from facedown.testing import GameFault, Table, check_game, findings, playouts
from facedown.testing.fillings import fillings
from facedown.testing.tables import tables_for
from tests.testing import faulty_games as faulty

SHORT = [Table(4, {"losing_count": 2})]
SECRECY = ["secret-deal", "secret-play"]


def failures(game, checks, tables=SHORT):
    return [each for each in findings(game, tables, 6, checks=checks) if each.status == "FAILED"]


@pytest.mark.parametrize("base", [Cockroach, faulty.Released], ids=["with hooks", "without"])
@pytest.mark.parametrize(
    ("leak", "where"),
    [
        (faulty.SortsSeatsByCard, "in the view"),
        (faulty.ShowsNeighboursHand, "in the view"),
        (faulty.KeepsTheCardInTheChain, "in the view"),
        (faulty.LooksAloud, "happening"),
        (faulty.LetsTheTargetLook, "happening"),
        (faulty.DealsAloud, "happening"),
        (faulty.SaysWhoLies, "happening"),
        (faulty.DefaultKnows, "in the prompt"),
        (faulty.TurnCountsKings, "in the waiting seats"),
        (faulty.RefusalNamesTheCard, "in the refusal"),
    ],
)
def test_a_leak_is_found(base, leak, where):
    found = failures(type("Leaky", (leak, base), {}), SECRECY)
    assert found and all(where in each.text for each in found)
    assert all(len(read_scenario(each.scenario).moves) <= 3 for each in found)


@pytest.mark.parametrize("leak", [faulty.LooksWithTheSender, faulty.ShowsMoreThanTheCard])
def test_a_listed_reveal_does_not_cover_a_leak(leak):
    assert "happening" in failures(leak, ["secret-play"])[0].text


def test_a_leak_in_a_result_is_found():
    assert "in the result" in failures(faulty.ResultListsHands, SECRECY)[0].text


def test_a_leak_is_found_among_moves_that_do_show_cards():
    [found] = failures(faulty.DiscardsAloud, ["secret-play"], [Table(4, {"hands": 2})])
    assert "happening" in found.text


def test_the_scenario_of_a_leak_shows_it(monkeypatch):
    leaky = type("Leaky", (faulty.LooksAloud, Cockroach), {})
    monkeypatch.setitem(GAMES, "cockroach", leaky)
    for found in failures(leaky, SECRECY):
        last = play_scenario(found.scenario).happenings[-1]
        assert last.is_for(None) and last.text in found.text


@pytest.mark.parametrize(
    ("game", "check", "words"),
    [
        (faulty.Endless, "ending", "has not ended"),
        (faulty.EndsWithoutResult, "ending", "has no result"),
        (faulty.CountsPlacesFromZero, "ending", "skip places only after a tie"),
        (faulty.Raises, "ending", "faulty_games.py:"),
        (faulty.DefaultsStall, "defaults", "has not ended"),
        (faulty.RefusesOneFilling, "choices", "Not that one"),
        (faulty.AmbiguousNotation, "choices", "reads back as another move"),
        (faulty.OffersTheImpossible, "choices", "cannot be filled in"),
        (faulty.ReusesTurnIds, "prompts", "which it has answered"),
        (faulty.FinesRefusals, "refusals", "face_up"),
        (faulty.HasItsOwnLuck, "replay", "gives another game"),
        (faulty.GoesThroughASet, "processes", "go through a set"),
        (faulty.ForgetsTheOffer, "checkpoints", "saved and restored"),
        (faulty.SharesItsHand, "data", "changes the game"),
        (faulty.HasASetInItsView, "data", "not JSON serializable"),
        (faulty.TellsNobody, "data", "No seat is told"),
        (faulty.TellsOfADebt, "messages", "cannot be sent"),
        (faulty.ListsItsCards, "messages", "cannot be sent"),
        (faulty.OffersTooMuch, "messages", "cannot be sent"),
        (faulty.SpeaksForTheTable, "messages", "Only the table"),
    ],
)
def test_a_fault_is_found(game, check, words, monkeypatch):
    monkeypatch.setattr(playouts, "LONGEST_GAME", 500)
    [found] = failures(game, [check])
    assert words in found.text
    assert len(read_scenario(found.scenario).moves) <= 15


def test_a_game_without_hooks_passes_and_is_told_how_far_it_was_checked():
    *_, deal, play = check_game(faulty.Released, SHORT, games=2)
    assert deal.status == "ok" and "taken to be the rule" in deal.text and "took" in deal.text
    assert play.status == "skipped" and "redeal_unseen" in play.text


def test_a_game_that_gives_no_twins_at_all_fails():
    with pytest.raises(GameFault, match="Secrecy cannot be checked at all"):
        check_game(faulty.IgnoresHands, SHORT, games=1)


def test_liars_dice_passes(liars_dice):
    assert {each.status for each in check_game("liars-dice", games=1)} == {"ok"}


def test_the_tables_have_every_preset_and_switch():
    tables = tables_for(Cockroach)
    assert {table.seats for table in tables} == {3, 4, 12}
    assert {table.preset for table in tables} == {"", "boxed", "as-written"}
    assert [table.options for table in tables if table.options] == [
        {"deck": "jokers"},
        {"deck": "creatures"},
        {"lead": "taker"},
        {"empty_hand": "lose"},
    ]


@pytest.mark.parametrize(
    ("slots", "count"),
    [
        ((Pick("cards", "card", ("K", "K", "7"), 0, 3),), 3 * 2),
        ((Range("amount", 2, 5), Pick("target", "seat", ("p1", "p2"))), 4 * 2),
        ((Split("shares", 3, {"p1": 2, "p2": 3, "p3": 0}),), 3),
        ((Pick("a", "card", ("K", "7"), 0, 2), Pick("b", "card", ("2", "3"), 0, 2, "a")), 1 + 2 * 3 + 4),
    ],
)
def test_each_filling_comes_once(slots, count):
    for backwards in (False, True):
        moves = list(fillings(Choice("go", slots), backwards))
        checked = {repr([slot.check(m.values[slot.name], m.values) for slot in slots]) for m in moves}
        assert len(moves) == len(checked) == count
