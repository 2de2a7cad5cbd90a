"""From a table's creation to its deal: seats are taken, and entropy is revealed or left out."""

from facedown.engine import Generator, Happening, Seat, Step
from facedown.table import access, fairness
from facedown.table.entries import Text
from facedown.table.events import Created, Joined
from facedown.table.refusals import Refusal
from facedown.table.seating import Player, unnamed
from facedown.table.state import Table


def create(table: Table, created: Created, at: int) -> Step:
    if fairness.commitment(table.secret).hex() != created.commitment:
        raise Refusal("WRONG_COMMITMENT", "The secret does not match the commitment.")
    if created.bots > created.seats:
        raise Refusal("BAD_OPTIONS", f"{created.seats} seats cannot take {created.bots} bots.")
    reserved = list(created.reserved_for or ())
    if len(set(reserved)) < len(reserved):
        raise Refusal("BAD_OPTIONS", "Only one seat can be kept for a player.")
    if len(reserved) > (free := created.seats - created.bots):
        raise Refusal("BAD_OPTIONS", f"{len(reserved)} seats cannot be kept where {free} are free.")
    if created.rated and (created.bots or created.stand_in):
        raise Refusal("BAD_OPTIONS", "A rated table has no bots, not even to stand in for someone.")
    if created.rated and (created.seats < 2 or not created.strict_deal):
        raise Refusal("BAD_OPTIONS", "A rated table has at least two seats, and a strict deal.")
    table.created_at = table.since = at
    table.seating.reserved, table.has_bots = reserved, bool(created.stand_in)
    story = [Happening("created", f"A table of {table.game_type.title} opens, with {created.seats} seats.")]
    return _advance(table, at, story + _seat_bots(table, table.seating.free[free:], created.bot))


def fill(table: Table, bot: str, at: int) -> Step:
    table.require_open()
    if table.created.rated:
        raise Refusal("NOT_ALLOWED", "A rated table has no bots.")
    if table.created.reserved_only:
        raise Refusal("NOT_ALLOWED", "This table is only for the players that it was made for.")
    return _advance(table, at, _seat_bots(table, table.seating.free, bot))


def check_may_join(table: Table, player_id: str | None, at: int) -> None:
    table.require_live()
    table.require_open()
    seating = table.seating
    if table.created.rated and not player_id:
        raise Refusal("NOT_ALLOWED", "This table is rated, so it takes a player's token to join it.")
    if table.created.reserved_only and player_id not in (table.created.reserved_for or ()):
        raise Refusal("TABLE_FULL", "This table is only for the players that it was made for.")
    if player_id in seating.removed:
        raise Refusal("NOT_ALLOWED", "You were removed from this table, and cannot join it again.")
    if player_id and (seating.seat_of(player_id) or player_id in seating.erased):
        raise Refusal("NOT_ALLOWED", "That player has a seat here already, or has been deleted.")
    is_all_kept = at < table.reserved_until and len(seating.free) <= len(seating.reserved)
    if is_all_kept and player_id not in seating.reserved:
        seconds = (table.reserved_until - at) // 1000 + 1
        raise Refusal("TABLE_FULL", f"The free seats are kept for other players, for another {seconds} s.")


def join(table: Table, seat: Seat, joined: Joined, text: Text | None, at: int) -> Step:
    check_may_join(table, joined.player_id, at)
    if seat != table.seating.free[0]:
        raise Refusal("BAD_REQUEST", "A player takes the first free seat.")
    if bool(joined.player_id) != bool(joined.text_hash) or (joined.text_hash and joined.name):
        raise Refusal("BAD_REQUEST", "A player's name is kept out of its event, and no other name is.")
    name = joined.name if not joined.text_hash else text.words if text else unnamed(seat)
    table.seating.players[seat] = Player(
        name,
        joined.token_hash,
        entropy_hash=bytes.fromhex(joined.entropy_hash or ""),
        player_id=joined.player_id or "",
        generation=joined.generation or 0,
        public_key=access.key_of(joined.public_key),
        allow_missing_reveal=bool(joined.allow_missing_reveal),
    )
    if joined.player_id in table.seating.reserved:
        table.seating.reserved.remove(joined.player_id)
    return _advance(table, at, [Happening("joined", f"{name} takes {seat}.", seat, word=name)])


def reveal(table: Table, seat: Seat, entropy: bytes, at: int) -> Step:
    player = table.seating.person(seat)
    if table.state == "open":
        raise Refusal(
            "WRONG_STATE", "Reveal entropy once the table is full, so that no later seat can use it."
        )
    if player.entropy_left_out:
        raise Refusal("WRONG_STATE", f"It is too late: the entropy of {seat} has been left out of the deal.")
    if not player.owes_entropy:
        raise Refusal("WRONG_STATE", f"{seat} has no entropy left to reveal.")
    if fairness.commitment(entropy) != player.entropy_hash:
        raise Refusal("WRONG_ENTROPY", f"That entropy does not have the hash that {seat} joined with.")
    player.entropy = entropy
    return _advance(table, at, [Happening("revealed", f"{seat} reveals its entropy.", seat)])


def stop_waiting(table: Table, at: int) -> Step:
    if table.state != "revealing" or not table.allows_missing_reveal:
        raise Refusal("NOT_ALLOWED", "Entropy is left out, which this table does not allow.")
    if at < table.due[0]:
        raise Refusal("NOT_ALLOWED", f"Entropy is left out {table.due[0] - at} ms before it was due.")
    owing = [seat for seat in table.seating.seats if table.seating.players[seat].owes_entropy]
    return leave_out(table, owing, at, [])


def leave_out(table: Table, seats: list[Seat], at: int, story: list[Happening]) -> Step:
    for seat in seats:
        table.seating.players[seat].entropy_left_out = True
        text = f"{seat} did not reveal its entropy, so the deal does without it."
        story.append(Happening("entropy-left-out", text, seat))
    return _advance(table, at, story)


def _seat_bots(table: Table, seats: list[Seat], bot: str) -> list[Happening]:
    table.seating.seat_bots(seats, bot)
    table.has_bots |= bool(seats)
    return [
        Happening("joined", f"A bot takes {seat}.", seat, word=table.seating.players[seat].name)
        for seat in seats
    ]


def _advance(table: Table, at: int, story: list[Happening]) -> Step:
    """Start the game if the table is full and no entropy is owed."""
    if table.seating.free:
        return Step(story)
    table.seating.reserved.clear()
    players = [table.seating.players[seat] for seat in table.seating.seats]
    if any(player.owes_entropy for player in players):
        if table.state == "open":
            table.state, table.since = "revealing", at
        return Step(story)
    generator = Generator(fairness.seed(table.secret, [player.entropy for player in players]))
    table.game = table.game_type(len(players), table.options, generator, table.created.rules)
    table.state = "playing"
    step = table.game.start()
    if table.game.over:
        table.finish(table.game, step.result)
    return Step([*story, Happening("started", "The game starts."), *step.happenings], step.result)
