"""What `facedown play` shows with no argument: the games, the listed tables and this user's seats."""

from collections.abc import Iterable
from contextlib import suppress

from rich.console import Console
from rich.text import Text

from facedown.client import Refused
from facedown.terminal.saved_players import SignedOut
from facedown.terminal.saved_seats import SavedSeat
from facedown.terminal.seat_finder import SeatFinder
from facedown.terminal.text import labelled, safe_text
from facedown.v1.table_pb2 import PRESENCE_FREE

LONGEST_LIST = 20  # tables


async def list_what_there_is(finder: SeatFinder, saved_seats: Iterable[SavedSeat], console: Console) -> None:
    """`saved_seats` are those at this host."""

    def show(heading: str, entries: dict[str, str]) -> None:
        if entries:
            rows = ((Text(f"  {safe_text(key)}", "bold"), safe_text(text)) for key, text in entries.items())
            console.print(heading, labelled(*rows))

    client = finder.client
    games = {
        game.name: f"{game.summary} {game.min_seats} to {game.max_seats} seats. "
        f"Presets: {', '.join(preset.name for preset in game.presets) or 'none'}. "
        f"Bots: {', '.join(game.bots)}."
        for game in await client.describe_games()
    }
    show("Start a table with 'facedown play GAME':", games)
    listed = {
        table.id: f"{table.game}, {sum(each.presence == PRESENCE_FREE for each in table.players)} free"
        + f", {len(table.reserved_for)} of them kept" * bool(table.reserved_for)
        + ", rated" * table.rated
        for table in (await client.list_tables()).tables[:LONGEST_LIST]
    }
    show("Join one with 'facedown play TABLE':", listed)
    mine = {}
    with suppress(SignedOut):
        if player := await finder.known_player():
            mine = {f"{each.table_id} {each.seat}": each.game for each in await client.list_seats(player)}
    for saved in saved_seats:
        if not saved.record.exists():
            with suppress(Refused):
                found = await client.get_table(saved.ticket.table_id, saved.ticket.token)
                if not found.update.over:
                    mine[f"{found.table.id} {found.seat}"] = f"{found.table.game}, as {saved.name}"
    show("Go back to a seat with 'facedown play TABLE':", mine)
