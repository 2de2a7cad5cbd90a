"""What happens when a table's deadline has passed."""

from random import Random

import structlog

from facedown.bots import Situation, bot_named
from facedown.engine import LegalMove, Seat
from facedown.engine.happenings import seen_by
from facedown.table.deeds import LAPSED, Deed, move_deed
from facedown.table.events import Closed, Extended
from facedown.table.state import Table
from facedown.worker import metrics

logger = structlog.get_logger()
_random = Random()  # a bot's whims are logged as its moves, and never worked out again


def when_due(table: Table, now: int, steady_since: int) -> Deed | None:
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
        return move_deed("bot", seat, _bot_move(table, seat, player.bot))
    if player is None or player.is_present_person:
        grace = table.charter.clocks.grace
        started = table.asked[seat].since if seat else table.at
        # Late, or run down while this worker could not be reached: the player may have had no way to move.
        if now > due + grace or (started < steady_since and due < steady_since + grace):
            return Deed("clock", Extended())
    if seat is None:
        return Deed("clock", Closed(reason=LAPSED[table.state]))
    return move_deed("clock", seat, _default_move(table, seat))


def _default_move(table: Table, seat: Seat) -> LegalMove:
    return table.check_move(seat, table.running_game().prompt(seat).default)


def _bot_move(table: Table, seat: Seat, bot: str) -> LegalMove:
    game = table.running_game()
    happenings = seen_by(seat, table.story)
    situation = Situation(
        game.name, table.charter.options, seat, game.view(seat), game.prompt(seat), happenings, _random
    )
    try:
        return game.check(seat, bot_named(game.name, bot)(situation))
    except Exception as error:
        logger.error("a bot failed, and plays its default move", table=table.id, bot=bot, exc_info=error)
        return _default_move(table, seat)
