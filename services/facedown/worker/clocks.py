"""Decides what follows a table's deadline: a time-out, a bot's move, an extension, a start or a close."""

from random import Random

import structlog

from facedown.bots import Situation, bot_named
from facedown.engine import LegalMove, Seat
from facedown.engine.happenings import seen_by
from facedown.table.closing import LAPSED
from facedown.table.events import Closed, EntropyLeftOut, Extended, Moved
from facedown.table.moving import needs_excuse
from facedown.table.new_events import NewEvent, new_move
from facedown.table.state import Table
from facedown.worker import metrics

logger = structlog.get_logger()
_random = Random()  # needs no seed: a bot's moves are logged, and a replay never runs the bot


def when_due(table: Table, now: int, steady_since: int) -> NewEvent | None:
    """`steady_since` is when this worker's unbroken contact with Redis began."""
    if table.over:
        return None
    due, seat = table.due
    if now < due:
        return None
    now = max(now, table.at)
    metrics.CLOCK_LAG.observe((now - due) / 1000)
    player = table.seating.players[seat] if seat else None
    if seat and player and player.bot:
        return new_move("bot", seat, _bot_move(table, seat, player.bot))
    if player is None or player.is_present_person:
        grace = table.created.clocks.grace
        started = table.asked[seat].since if seat else table.at
        # Late, or run down while this worker could not be reached: the player may have had no way to move.
        if now > due + grace or (started < steady_since and due < steady_since + grace):
            return NewEvent("clock", Extended())
    if seat is None:
        if table.state == "revealing" and table.allows_missing_reveal:
            return NewEvent("clock", EntropyLeftOut())
        return NewEvent("clock", Closed(reason=LAPSED[table.state]))
    if table.allows_stand_in(seat) and not table.seating.players[seat].is_present_person:
        move = _bot_move(table, seat, table.created.bot)
        return NewEvent("bot", Moved(move=move.text, stand_in=True), seat, move)
    move = _default_move(table, seat)
    return NewEvent("clock", Moved(move=move.text, excused=needs_excuse(table, seat) or None), seat, move)


def _default_move(table: Table, seat: Seat) -> LegalMove:
    return table.check_move(seat, table.running_game().prompt(seat).default)


def _bot_move(table: Table, seat: Seat, bot: str) -> LegalMove:
    game = table.running_game()
    happenings = seen_by(seat, table.story)
    situation = Situation(
        game.name, table.created.options, seat, game.view(seat), game.prompt(seat), happenings, _random
    )
    try:
        return game.check(seat, bot_named(game.name, bot)(situation))
    except Exception as error:
        logger.error("a bot failed, and plays its default move", table=table.id, bot=bot, exc_info=error)
        return _default_move(table, seat)
