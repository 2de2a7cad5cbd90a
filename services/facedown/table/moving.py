"""A move: a person's, a bot's, or the default that a clock plays."""

from facedown.engine import Happening, LegalMove, Seat, Step
from facedown.table import fairness, keys, presence
from facedown.table.events import Moved
from facedown.table.new_events import NewEvent
from facedown.table.refusals import Refusal
from facedown.table.seating import LAPSES, Player
from facedown.table.state import Table


def move(table: Table, new: NewEvent, moved: Moved, at: int) -> Step:
    seat, cause, game = new.seat, new.cause, table.running_game()
    player = table.seating.player(seat)
    legal = new.checked or table.check_move(seat, moved.move)
    if bool(player.bot or moved.stand_in) != (cause == "bot") or (moved.excused and cause != "clock"):
        raise Refusal("NOT_ALLOWED", f"The {cause} cannot move for {seat}.")
    if cause == "player" and player.public_key:
        _check_signed_parts(table, seat, moved, legal)
    elif moved.signature or moved.asked_hash or moved.sent is not None:
        raise Refusal("WRONG_SIGNATURE", f"The move is signed, but it is the host's or {seat} has no key.")
    story = []
    if cause == "clock":
        _check_time_out(table, seat, legal, at)
        story = _lapse(table, seat, player, bool(moved.excused))
    elif moved.stand_in:
        story = _stand_in(table, seat, player, at)
    elif player.presence != "here":
        story = [presence.come_back(table, seat)]
    else:
        player.lapses, player.missed_a_turn = 0, False
    step = game.play(seat, legal)
    if game.over:
        table.finish(game, step.result)
    return Step(story + step.happenings, step.result) if story else step


def is_signed_by_seat(table: Table, seat: Seat, moved: Moved) -> bool:
    """Too slow for every fold: a worker asks before it writes the move, and the audit when it reads it."""
    text = moved.move if moved.sent is None else moved.sent
    statement = fairness.move_statement(table.id, seat, bytes.fromhex(moved.asked_hash or ""), text)
    signature = bytes.fromhex(moved.signature or "")
    return keys.verifies(table.seating.players[seat].public_key, statement, signature)


def needs_excuse(table: Table, seat: Seat) -> bool:
    """Whether this time-out would make a seat away that has let only windows lapse."""
    player = table.seating.players[seat]
    only_windows = table.asked[seat].turn.kind != "turn" and not player.missed_a_turn
    return only_windows and player.presence == "here" and player.lapses + 1 >= LAPSES


def _check_signed_parts(table: Table, seat: Seat, moved: Moved, legal: LegalMove) -> None:
    if not moved.signature:
        raise Refusal("WRONG_SIGNATURE", f"{seat} has a key, so its moves must be sent as text, and signed.")
    if moved.asked_hash != table.asked[seat].hash.hex():
        raise Refusal("WRONG_SIGNATURE", f"The move of {seat} is signed for another prompt.")
    if moved.sent is not None and table.check_move(seat, moved.sent).text != legal.text:
        raise Refusal("WRONG_SIGNATURE", f"The move is not the one that {seat} signed.")


def _check_time_out(table: Table, seat: Seat, legal: LegalMove, at: int) -> None:
    game, due = table.running_game(), _passed_deadline(table, seat, at)
    if at > due + table.created.clocks.grace and table.seating.players[seat].is_present_person:
        raise Refusal("NOT_ALLOWED", f"{seat} is timed out {at - due} ms late, which calls for an extension.")
    if legal != game.check(seat, game.prompt(seat).default):
        raise Refusal("NOT_ALLOWED", f"The time-out of {seat} does not play its default move.")


def _passed_deadline(table: Table, seat: Seat, at: int) -> int:
    if (due := table.asked[seat].deadline) is None:
        raise Refusal("NOT_ALLOWED", f"{seat} is timed out, but has no clock.")
    if at < due:
        raise Refusal("NOT_ALLOWED", f"{seat} is timed out {due - at} ms before its deadline.")
    return due


def _lapse(table: Table, seat: Seat, player: Player, is_excused: bool) -> list[Happening]:
    story = [Happening("timed-out", f"{seat} is out of time.", seat)]
    if is_excused:
        if not needs_excuse(table, seat):
            raise Refusal("NOT_ALLOWED", f"This time-out of {seat} cannot be excused.")
        return story
    player.lapses += 1
    player.missed_a_turn |= table.asked[seat].turn.kind == "turn"
    if player.lapses >= LAPSES and player.presence == "here":
        player.presence = "away"
        meanwhile = "a bot plays for it" if table.allows_stand_in(seat) else "its default moves are played"
        story.append(Happening("away", f"{seat} is away: {meanwhile} until it returns.", seat))
    return story


def _stand_in(table: Table, seat: Seat, player: Player, at: int) -> list[Happening]:
    if not table.allows_stand_in(seat) or player.presence == "here":
        raise Refusal("NOT_ALLOWED", f"No bot may stand in for {seat}.")
    _passed_deadline(table, seat, at)
    is_new, player.has_stand_in = not player.has_stand_in, True
    return [Happening("stood-in", f"A bot stands in for {seat}.", seat, word=table.created.bot)] * is_new
