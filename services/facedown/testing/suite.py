"""Runs every check at every table, and looks for a short way to show each fault."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from traceback import extract_tb
from typing import NamedTuple, TypeAlias

from facedown.engine import BadSetup
from facedown.engine.games import AnyGame, game_named
from facedown.testing import data_checks, other_process, rule_checks, secrecy, state_checks
from facedown.testing.playouts import EndlessGame, GameFault, Playout
from facedown.testing.secrecy import TURNED_UP
from facedown.testing.tables import Table, tables_for
from facedown.testing.twins import SHOWN_BY

Check: TypeAlias = Callable[[Playout], None]

LEAST_GAMES = 20  # for each check, over all tables
TRIES_TO_SHORTEN = 200
MOVES_TO_SHORTEN = 3000  # over all tries
SHORT_ENOUGH = 2  # moves
ENDLESS_SHOWN = 12  # moves

# Each check, and the sentence that says what it covered.
CHECKS: dict[str, tuple[Check, str]] = {
    "ending": (rule_checks.random_play_ends, "{games:,} random games ended, in {moves:,} moves."),
    "defaults": (rule_checks.default_moves_end, "Default moves alone ended {games:,} games."),
    "choices": (
        rule_checks.choices_are_legal,
        "{fillings:,} fillings were legal and read back. Tried in full: {in full:,} of {choices:,} choices.",
    ),
    "prompts": (rule_checks.prompts_hold, "Prompts changed only with their ids, over {moves:,} moves."),
    "refusals": (state_checks.refusals_change_nothing, "{refusals:,} refused moves changed nothing."),
    "replay": (state_checks.replays_agree, "{games:,} games were the same when replayed from their lines."),
    "processes": (other_process.processes_agree, "{games:,} games were the same in a new process."),
    "checkpoints": (state_checks.checkpoints_agree, "{checkpoints:,} saved games went on as the original."),
    "data": (data_checks.data_is_plain, "Views, positions and results are JSON, and the caller's own."),
    "messages": (data_checks.data_fits_the_api, "All that {games:,} games told their seats fits the API."),
    "secret-deal": (
        secrecy.secrecy_from_the_deal,
        "{twins:,} twins from Setup.hands were compared for {moves:,} moves, each until a card was shown.",
    ),
    "secret-play": (secrecy.secrecy_by_redealing, "{twins:,} twins were re-dealt, all through the game."),
}
MOST_GAMES = {"processes": 3}  # of a check whose games are slow to begin
WITHOUT_TWINS = {
    "secret-deal": "No twin could be made: start() must deal Setup.hands, written as position() has them.",
    "secret-play": "redeal_unseen() deals no other cards, so a leak after the first card shown goes unseen.",
}


class Finding(NamedTuple):
    """`status` is "ok", "FAILED", or "skipped" if the game gives no means to check."""

    check: str
    status: str
    text: str
    scenario: str = ""

    def __str__(self) -> str:
        text = self.text.replace("\n", "\n" + " " * 21)
        return f"{self.status:8}{self.check:13}{text}" + (f"\n\n{self.scenario}" if self.scenario else "")


def check_game(
    game: str | type[AnyGame], tables: Sequence[Table] = (), games: int = 0, seed: str = "0"
) -> list[Finding]:
    """Raises GameFault, an AssertionError, unless the game passes. The arguments are those of `findings`."""
    found = list(findings(game, tables, games, seed))
    if failed := [str(each) for each in found if each.status == "FAILED"]:
        raise GameFault("\n".join(failed))
    return found


def findings(
    game: str | type[AnyGame],
    tables: Sequence[Table] = (),
    games: int = 0,
    seed: str = "0",
    checks: Sequence[str] = tuple(CHECKS),
) -> Iterator[Finding]:
    """One for each check, which plays `games` games at each table. Raises BadSetup for a wrong argument."""
    game_type = game_named(game) if isinstance(game, str) else game
    if unknown := [name for name in checks if name not in CHECKS]:
        raise BadSetup(f"There is no check {unknown[0]!r}. The checks: {', '.join(CHECKS)}.")
    if games < 0:
        raise BadSetup("The number of games cannot be negative.")
    tables = tables or tables_for(game_type)
    if not tables:
        raise BadSetup(f"{game_type.title} refuses its own default options at every table that was tried.")
    for table in tables:
        game_type.check_table(table.seats, game_type.read_options(table.options, table.preset))
    count = games * len(tables) or max(LEAST_GAMES, len(tables))
    unchecked = 0
    for name in checks:
        numbers = range(count)[: MOST_GAMES.get(name)]
        runs = (Playout(game_type, tables[n % len(tables)], f"{seed} {name} {n}") for n in numbers)
        finding = _finding(name, runs, tables)
        unchecked += finding.status == "skipped"
        if finding.status == "skipped" and unchecked == len(WITHOUT_TWINS):
            finding = Finding(name, "FAILED", "Secrecy cannot be checked at all: neither way gives a twin.")
        yield finding
        if name == "ending" and finding.status == "FAILED":  # the other checks would meet the same fault
            return


def _finding(name: str, runs: Iterator[Playout], tables: Sequence[Table]) -> Finding:
    check, sentence = CHECKS[name]
    tally: Counter[str] = Counter()
    for run in runs:
        if fault := _fault_in(check, run):
            if isinstance(fault, EndlessGame):
                del run.lines[ENDLESS_SHOWN:]
            elif name not in MOST_GAMES:
                run, fault = _shortest(check, run, fault, tables)
            return Finding(name, "FAILED", str(fault), run.scenario())
        tally.update(run.tally, games=1)
    if name in WITHOUT_TWINS and not tally["twins"]:
        return Finding(name, "skipped", WITHOUT_TWINS[name])
    lines = [sentence.format_map(tally)]
    if name == "secret-deal" and not tally["twins for a seat"]:
        lines.append("All were a spectator's: no twin could be made for a seat.")
    if tally[TURNED_UP]:
        lines.append(
            f"{tally[TURNED_UP]:,} twins were set aside, since the public view differed at the deal. "
            "Unless the rules turn up a card there, that is a leak: set `reveals` to find out."
        )
    if ways := sorted(key.removeprefix(SHOWN_BY) for key in tally if key.startswith(SHOWN_BY)):
        source = "as `reveals` allows" if run.game_type.reveals is not None else "taken to be the rule"
        lines.append(f"Hidden cards were shown, {source}, by: {', '.join(ways)}.")
    return Finding(name, "ok", "\n".join(lines))


def _fault_in(check: Check, run: Playout) -> GameFault | None:
    try:
        check(run)
    except GameFault as fault:
        return fault
    except Exception as error:  # the game's code may raise anything
        place = extract_tb(error.__traceback__)[-1]
        return GameFault(f"{error!r} was raised at {place.filename}:{place.lineno}.")
    return None


def _shortest(
    check: Check, run: Playout, fault: GameFault, tables: Sequence[Table]
) -> tuple[Playout, GameFault]:
    """Other seeds are tried, each for fewer moves than the best so far."""
    seed, moves = run.seed, 0
    for number in range(TRIES_TO_SHORTEN):
        if len(run.lines) <= SHORT_ENOUGH or moves > MOVES_TO_SHORTEN:
            break
        table = run.table if number % 2 else tables[0]
        other = Playout(run.game_type, table, f"{seed}.{number}", len(run.lines) - 1)
        if shorter := _fault_in(check, other):
            run, fault = other, shorter
        moves += other.tally["moves"]
    return run, fault
