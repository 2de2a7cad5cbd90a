"""What each action does to a table. All checks come first, so a refused action changes nothing."""

from dataclasses import dataclass
from functools import lru_cache

from facedown.engine import Generator, Happening, LegalMove, Seat, Step
from facedown.renamed import renamed_parameters
from facedown.table import events, fairness
from facedown.table.deadlines import deadline
from facedown.table.events import Action, Cause, CloseReason
from facedown.table.refusals import Refusal
from facedown.table.seating import LAPSES, Player
from facedown.table.state import State, Table

CAUSES: dict[str, tuple[Cause, ...]] = {
    "created": ("owner",),
    "joined": ("player",),
    "revealed": ("player",),
    "moved": ("player", "bot", "clock"),
    "chatted": ("player",),
    "left": ("player",),
    "returned": ("player",),
    "filled": ("owner",),
    "removed": ("owner",),
    "reissued": ("owner",),
    "extended": ("clock",),
    "inspected": ("admin",),
    "closed": ("owner", "admin", "clock"),
}

SEATLESS = ("created", "filled", "extended", "inspected", "closed")

# Why a table is closed when its own clock runs out in each state.
LAPSED: dict[State, CloseReason] = {"open": "unfilled", "revealing": "unrevealed", "playing": "idle"}

WHY_CLOSED: dict[CloseReason, str] = {
    "owner": "its owner closed it",
    "admin": "the host closed it",
    "unfilled": "it was not filled in time",
    "unrevealed": "a seat did not reveal its entropy",
    "deserted": "everybody has left",
    "idle": "nobody has played for too long",
}


@dataclass(slots=True)
class NewEvent:
    """An event before it has its number and time: an action, its cause, and the seat that it is about."""

    cause: Cause
    action: Action
    seat: Seat = ""
    checked: LegalMove | None = None  # the move, if the caller has checked it already


def new_move(cause: Cause, seat: Seat, move: LegalMove) -> NewEvent:
    return NewEvent(cause, _moved(move.text), seat, move)


@lru_cache(4096)
def _moved(text: str) -> events.Moved:
    return events.Moved(move=text)


@renamed_parameters(deed="new")
def carry_out(table: Table, new: NewEvent, at: int) -> Step:
    table.require_live()
    action, seat = new.action, new.seat
    if new.cause not in CAUSES[action.type] or (table.seq == 0) != (action.type == "created"):
        raise Refusal("NOT_ALLOWED", f"The {new.cause} cannot cause an event '{action.type}' here.")
    if seat and action.type in SEATLESS:
        raise Refusal("NOT_ALLOWED", f"An event '{action.type}' is about no seat.")
    match action:
        case events.Moved():
            return _move(table, new, action, at)
        case events.Created():
            return _create(table, action, at)
        case events.Joined():
            return _join(table, seat, action, at)
        case events.Revealed():
            return _reveal(table, seat, bytes.fromhex(action.entropy), at)
        case events.Chatted():
            name = table.seating.person(seat).name
            table.social_events += 1
            return _announce("chat", f"{name} ({seat}): {action.text}", seat, action.text)
        case events.Left():
            return _leave(table, seat, at)
        case events.Returned():
            return _return(table, seat)
        case events.Filled():
            _require_open(table)
            return _advance(table, at, _seat_bots(table, table.seating.free, action.bot))
        case events.Removed():
            _require_open(table)
            name = table.seating.player(seat).name
            del table.seating.players[seat]
            return _announce("removed", f"The owner removes {name} from {seat}.", seat, name)
        case events.Reissued():
            table.seating.person(seat).token_hash = action.token_hash
            return _announce(
                "reissued", f"The owner gives {seat} a new token; the old one no longer works.", seat
            )
        case events.Extended():
            return _extend(table, at)
        case events.Inspected():
            return _announce("inspected", "The host has looked at this table's hidden cards.")
        case events.Closed():
            _check_closing(table, new.cause, action.reason, at)
            return _close(table, action.reason, [])


def _announce(kind: str, text: str, seat: Seat = "", word: str = "") -> Step:
    return Step([Happening(kind, text, seat, word=word)])


def _require_open(table: Table) -> None:
    if table.state != "open":
        raise Refusal("TABLE_FULL", "Every seat is taken, and seats no longer change hands.")


def _create(table: Table, created: events.Created, at: int) -> Step:
    if fairness.commitment(table.secret).hex() != created.commitment:
        raise Refusal("WRONG_COMMITMENT", "The secret does not match the commitment.")
    if created.bots > created.seats:
        raise Refusal("BAD_OPTIONS", f"{created.seats} seats cannot take {created.bots} bots.")
    table.created_at = table.since = at
    story = [Happening("created", f"A table of {table.game_type.title} opens, with {created.seats} seats.")]
    last = table.seating.free[created.seats - created.bots :]
    return _advance(table, at, story + _seat_bots(table, last, created.bot))


def _seat_bots(table: Table, seats: list[Seat], bot: str) -> list[Happening]:
    table.seating.seat_bots(seats, bot)
    table.has_bots |= bool(seats)
    return [
        Happening("joined", f"A bot takes {seat}.", seat, word=table.seating.players[seat].name)
        for seat in seats
    ]


def _join(table: Table, seat: Seat, joined: events.Joined, at: int) -> Step:
    _require_open(table)
    if seat != table.seating.free[0]:
        raise Refusal("BAD_REQUEST", "A player takes the first free seat.")
    entropy_hash = bytes.fromhex(joined.entropy_hash or "")
    table.seating.players[seat] = Player(joined.name, joined.token_hash, entropy_hash=entropy_hash)
    return _advance(table, at, [Happening("joined", f"{joined.name} takes {seat}.", seat, word=joined.name)])


def _reveal(table: Table, seat: Seat, entropy: bytes, at: int) -> Step:
    player = table.seating.person(seat)
    if table.state == "open":
        raise Refusal(
            "WRONG_STATE", "Reveal entropy once the table is full, so that no later seat can use it."
        )
    if not player.owes_entropy:
        raise Refusal("WRONG_STATE", f"{seat} has no entropy left to reveal.")
    if fairness.commitment(entropy) != player.entropy_hash:
        raise Refusal("WRONG_ENTROPY", f"That entropy does not have the hash that {seat} joined with.")
    player.entropy = entropy
    return _advance(table, at, [Happening("revealed", f"{seat} reveals its entropy.", seat)])


def _advance(table: Table, at: int, story: list[Happening]) -> Step:
    """Start the game if the table is full and all entropy is in."""
    if table.seating.free:
        return Step(story)
    players = [table.seating.players[seat] for seat in table.seating.seats]
    if any(player.owes_entropy for player in players):
        if table.state == "open":
            table.state, table.since = "revealing", at
        return Step(story)
    generator = Generator(fairness.seed(table.secret, [player.entropy for player in players]))
    table.game = table.game_type(len(players), table.options, generator, table.created.rules)
    table.state = "playing"
    return _played(table, [*story, Happening("started", "The game starts.")], table.game.start())


def _played(table: Table, story: list[Happening], step: Step) -> Step:
    if table.running_game().over:
        table.end("finished")
    return Step(story + step.happenings, step.result) if story else step


def _move(table: Table, new: NewEvent, moved: events.Moved, at: int) -> Step:
    seat, game = new.seat, table.running_game()
    player = table.seating.player(seat)
    move = new.checked or table.check_move(seat, moved.move)
    if bool(player.bot) != (new.cause == "bot"):
        raise Refusal("NOT_ALLOWED", f"The {new.cause} cannot move for {seat}.")
    story = []
    if new.cause == "clock":
        _check_time_out(table, seat, move, at)
        story = _lapse(seat, player)
    elif player.presence != "here":
        story = _return(table, seat).happenings
    else:
        player.lapses = 0
    return _played(table, story, game.play(seat, move))


def _check_time_out(table: Table, seat: Seat, move: LegalMove, at: int) -> None:
    game, due = table.running_game(), table.asked[seat].deadline
    if due is None:
        raise Refusal("NOT_ALLOWED", f"{seat} is timed out, but has no clock.")
    if at < due:
        raise Refusal("NOT_ALLOWED", f"{seat} is timed out {due - at} ms before its deadline.")
    if at > due + table.created.clocks.grace and table.seating.players[seat].is_present_person:
        raise Refusal("NOT_ALLOWED", f"{seat} is timed out {at - due} ms late, which calls for an extension.")
    if move != game.check(seat, game.prompt(seat).default):
        raise Refusal("NOT_ALLOWED", f"The time-out of {seat} does not play its default move.")


def _lapse(seat: Seat, player: Player) -> list[Happening]:
    story = [Happening("timed-out", f"{seat} is out of time.", seat)]
    player.lapses += 1
    if player.lapses >= LAPSES and player.presence == "here":
        player.presence = "away"
        story.append(
            Happening("away", f"{seat} is away: its default moves are played until it returns.", seat)
        )
    return story


def _leave(table: Table, seat: Seat, at: int) -> Step:
    player = table.seating.person(seat)
    table.social_events += 1
    step = _announce("left", f"{player.name} leaves {seat}.", seat, player.name)
    if table.state == "open":
        del table.seating.players[seat]
        return step
    player.presence = "left"
    if table.seating.deserted:
        return _close(table, "deserted", step.happenings)
    if asked := table.asked.get(seat):
        soon = at + table.created.clocks.away
        asked.deadline = min(asked.deadline or soon, soon)
    return step


def _return(table: Table, seat: Seat) -> Step:
    player = table.seating.person(seat)
    if player.presence == "here":
        raise Refusal("WRONG_STATE", f"{seat} is already here.")
    table.social_events += 1
    player.presence, player.lapses = "here", 0
    if asked := table.asked.get(seat):
        # Counted from when it was asked, so that leaving and returning buys no time.
        asked.deadline = deadline(table.created.clocks, player, asked.turn, asked.since)
    return _announce("returned", f"{player.name} is back at {seat}.", seat, player.name)


def _extend(table: Table, at: int) -> Step:
    if at < table.due[0]:
        raise Refusal("NOT_ALLOWED", "The clocks are extended, but none had run out.")
    table.since = at
    for seat, asked in table.asked.items():
        asked.since = at
        asked.deadline = deadline(table.created.clocks, table.seating.players[seat], asked.turn, at)
    return _announce("extended", "The host was out of reach, so the clocks start again.")


def _check_closing(table: Table, cause: Cause, reason: CloseReason, at: int) -> None:
    due, seat = table.due
    if reason != (LAPSED[table.state] if cause == "clock" else cause):
        raise Refusal("NOT_ALLOWED", f"The {cause} cannot close this table as '{reason}'.")
    if cause == "clock" and (seat or at < due):
        raise Refusal("NOT_ALLOWED", "The table is closed before its deadline.")


def _close(table: Table, reason: CloseReason, story: list[Happening]) -> Step:
    why = WHY_CLOSED[reason]
    if reason == "unrevealed":
        owing = [seat for seat, player in table.seating.players.items() if player.owes_entropy]
        why += f" ({', '.join(owing)})"
    table.end("closed")
    table.close_reason = reason
    return Step([*story, Happening("closed", f"The table is closed: {why}.", word=reason)])
