"""Checks of prompts and of the end. Each plays one game, and raises GameFault."""

from itertools import islice

from facedown.engine import Choice, IllegalMove, Move, Prompt, Seat, outcome
from facedown.engine.sampling import fill
from facedown.testing.differences import require_same
from facedown.testing.fillings import fillings
from facedown.testing.playouts import GameFault, Playout, require
from facedown.testing.probes import answer

MOST_FILLINGS = 1000  # of one choice; of a larger one, the two ends and a sample are tried
FILLINGS_A_GAME = 1000  # after these, every choice is treated as a large one


def random_play_ends(run: Playout, defaults: bool = False) -> None:
    step = run.start()
    require(run.game.waiting, "start() asks no seat for a move.")
    for seat, move in run.turns(defaults):
        step = run.play(seat, move)
    if run.game.over:
        if step.result is None:
            raise GameFault("The game waits for nobody, but its last step has no result.")
        places = run.game.final_places(step.result)
        try:
            outcome.checked(places, run.game.seats)
        except ValueError as fault:
            raise GameFault(f"{fault} It gave {places}.") from None
        for seat in run.game.seats:
            late = run.wild_move(seat)
            require(answer(run.game, seat, late).startswith("refused"), f"{seat} can move after the end.")


def default_moves_end(run: Playout) -> None:
    """The clock plays them, so a table that everyone has left must not go on for ever."""
    random_play_ends(run, defaults=True)


def choices_are_legal(run: Playout) -> None:
    run.start()
    met: set[str] = set()
    for seat, move in run.turns():
        prompt = run.game.prompt(seat)
        _survives_notation(run, seat, prompt.default)
        for choice in prompt.choices:
            is_new = repr(choice) not in met
            met.add(repr(choice))
            for filling in _to_try(run, choice) if is_new else [fill(choice, run.random.randrange)]:
                _survives_notation(run, seat, filling)
        run.play(seat, move)


def _to_try(run: Playout, choice: Choice) -> list[Move]:
    most = MOST_FILLINGS if run.tally["fillings"] < FILLINGS_A_GAME else 10
    every = list(islice(fillings(choice), most + 1))
    require(every, f"A choice cannot be filled in at all: {choice}")
    run.tally["choices"] += 1
    if len(every) <= most:
        run.tally["in full"] += 1
        return every
    sample = [fill(choice, run.random.randrange) for _ in range(10)]
    return [every[0], next(fillings(choice, backwards=True)), *sample]


def _survives_notation(run: Playout, seat: Seat, move: Move) -> None:
    """The log stores a move as its line, so a line that reads back otherwise would change the game."""
    legal = run.legal(seat, move)
    run.tally["fillings"] += 1
    sloppy = [f"  {legal.text.upper().replace(' ', ' , ')} "] if run.random.random() < 0.2 else []
    for line in (legal.text, *sloppy):
        try:
            read = run.game.check(seat, line)
        except IllegalMove as refusal:
            raise GameFault(f"{seat} is offered {line!r}, but that line is refused: {refusal}") from None
        require_same(legal, read, f"The line {line!r} of {seat} reads back as another move.")


def prompts_hold(run: Playout) -> None:
    run.start()
    first_seen: dict[tuple[Seat, int], Prompt | None] = {}
    for seat, move in run.turns():
        run.game._prompts.clear()  # or the cache would hide a stale prompt
        for asked, turn in run.game.waiting.items():
            prompt = run.game.prompt(asked)
            first = first_seen.setdefault((asked, turn.id), prompt)
            require(first, f"{asked} is asked again with the id {turn.id}, which it has answered.")
            require_same(first, prompt, f"The prompt of {asked} has changed, but not the id of its Turn.")
        first_seen[seat, run.game.waiting[seat].id] = None
        run.play(seat, move)
