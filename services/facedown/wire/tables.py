"""A table, and the games on offer, as messages."""

from google.protobuf.timestamp_pb2 import Timestamp

from facedown.audit.verdicts import outcome_message
from facedown.engine import Seat
from facedown.engine.games import AnyGame
from facedown.table.seating import Player
from facedown.table.state import Table
from facedown.v1 import games_pb2
from facedown.v1 import table_pb2 as pb
from facedown.wire.games import options_message


def timestamp(millis: int) -> Timestamp:
    return Timestamp(seconds=millis // 1000, nanos=millis % 1000 * 1_000_000)


def table_message(table: Table) -> pb.Table:
    created = table.created
    return pb.Table(
        id=table.id,
        game=created.game,
        state=pb.TableState.Value(f"TABLE_STATE_{table.state.upper()}"),
        players=[_player_message(seat, table.seating.players.get(seat)) for seat in table.seating.seats],
        options=options_message(created.game, table.options.model_dump()),
        commitment=bytes.fromhex(created.commitment),
        secret=table.secret if table.over else b"",
        host_key=bytes.fromhex(created.host_key),
        turn_seconds=created.clocks.turn // 1000,
        window_seconds=created.clocks.window // 1000,
        listed=created.listed,
        open_record=created.open_record,
        rules_version=created.rules,
        create_time=timestamp(table.created_at),
        close_reason=table.close_reason or "",
        owner_player_id=created.owner or "",
        strict_deal=bool(created.strict_deal),
        stand_in=bool(created.stand_in),
        rated=bool(created.rated),
        reserved_only=bool(created.reserved_only),
        tournament_id=created.tournament or "",
        reserved_for=table.seating.reserved,
        reserved_until=timestamp(table.reserved_until) if table.seating.reserved else None,
        outcome=outcome_message(table.outcome),
    )


def _player_message(seat: Seat, player: Player | None) -> pb.Player:
    if player is None:
        return pb.Player(seat=seat, presence=pb.PRESENCE_FREE)
    return pb.Player(
        seat=seat,
        name=player.name,
        presence=pb.Presence.Value(f"PRESENCE_{player.presence.upper()}"),
        bot=player.bot,
        entropy_hash=player.entropy_hash,
        entropy=player.entropy,
        player_id=player.player_id,
        public_key=player.public_key,
        allow_missing_reveal=player.allow_missing_reveal,
        entropy_left_out=player.entropy_left_out,
    )


def game_message(game: type[AnyGame], bots: list[str]) -> games_pb2.Game:
    def options(preset: str = "") -> games_pb2.GameOptions:
        return options_message(game.name, game.read_options({}, preset).model_dump())

    message = games_pb2.Game(
        name=game.name,
        title=game.title,
        summary=game.summary,
        min_seats=game.seat_counts[0],
        max_seats=game.seat_counts[-1],
        rules_version=game.rules_for(game.read_options({})),
        default_options=options(),
        presets=[
            games_pb2.Preset(name=name, description=preset.description, options=options(name))
            for name, preset in game.presets.items()
        ],
        glossary=[games_pb2.Term(**term._asdict()) for term in game.glossary],
        bots=bots,
    )
    message.options_schema.update(game.options_type.model_json_schema())
    return message
