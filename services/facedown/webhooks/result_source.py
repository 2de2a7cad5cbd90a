"""Messages for the entries of a game's stream of results."""

from google.protobuf.json_format import MessageToDict

from facedown.club.results.entries import Numbered, Result
from facedown.club.results.messages import result_message
from facedown.club.results.stream import Results, stream_of
from facedown.webhooks.messages import Message, new_message
from facedown.webhooks.outbox import Outbox, State, Step
from facedown.webhooks.sources import AT_A_TIME, wanted

STEP_BACK = 1000  # entries, when a failover has lost the one at the cursor


class ResultSource:
    """Its cursor is an entry's number and, where that is known, its hash."""

    def __init__(self, results: Results, game: str) -> None:
        self._results, self._game, self._name = results, game, f"results {game}"

    async def turn(self, outbox: Outbox, state: State) -> bool:
        if not (cursor := state.cursor(self._name)):
            return await outbox.add([], Step(self._name, cursor, str(await self._start(state.since))))
        number, _, last_hash = cursor.partition(" ")
        page = await self._results.after(self._game, int(number) - bool(last_hash), AT_A_TIME)
        if last_hash and not (page and page.pop(0).hash.hex() == last_hash):
            length = await self._results.length(stream_of(self._game))
            back = max(min(int(number), length) - STEP_BACK, 0)
            return await outbox.add([], Step(self._name, cursor, str(back)))
        if not page:
            return False
        step = Step(self._name, cursor, f"{page[-1].seq} {page[-1].hash.hex()}")
        return await outbox.add(wanted(list(map(_message, page)), state), step)

    async def _start(self, since: int) -> int:
        """A cursor from before that time."""
        seq = await self._results.length(stream_of(self._game))
        while seq:
            seq = max(seq - AT_A_TIME, 0)
            if all(each.item.at < since for each in await self._results.after(self._game, seq, 1)):
                break
        return seq


def _message(entry: Numbered) -> Message:
    seq, digest, item = entry
    if isinstance(item, Result):
        result = result_message(seq, item, shows_table=True)
        data = MessageToDict(
            result, preserving_proto_field_name=True, always_print_fields_with_no_presence=True
        )
        del data["voided"]  # other messages tell that
        data["seq"] = seq
        for seat, finisher in zip(data["seats"], item.seats, strict=True):
            seat.pop("player", None)
            seat["player_id"] = finisher.player
        return new_message("result.added", item.table, item.at, data)
    data = {"seq": seq, "table_id": item.table, "game": item.game}
    return new_message("result.voided" if item.voided else "result.restored", digest.hex(), item.at, data)
