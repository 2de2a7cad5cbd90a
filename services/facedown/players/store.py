"""What Redis holds of players: their streams, those of outside accounts, and where link codes lead."""

import hashlib
from collections.abc import Mapping

import disarm
from pydantic import BaseModel, TypeAdapter

from facedown.players import events, fold
from facedown.players.fold import LINK_CODE_LASTS, Player, State, Tombstone
from facedown.store.indexes import Scored, newest, with_score
from facedown.store.model_streams import ModelStreams
from facedown.store.names import shard_of, stream_key
from facedown.table.entries import Entry
from facedown.table.refusals import BrokenLog

BY_AGE, BY_NAME, ROTATIONS, ERASURES = "players", "player-names", "player-rotations", "player-erasures"
SANCTIONED = "player-sanctions"  # by when the last of a player's sanctions ends
FOR_GOOD = 10**13  # added to the time of a sanction that has no end


class PlayerStreams(ModelStreams[State, events.Action]):
    prefix = "player-"
    indexes = (BY_AGE, BY_NAME, ROTATIONS, ERASURES, SANCTIONED)
    actions = TypeAdapter(events.Action)
    restarts = (events.Erasing,)

    def apply(self, state: State | None, action: events.Action, at: int) -> State:
        if (after := fold.apply(state, action, at)) is None:
            raise BrokenLog(0, f"'{action.type}' cannot follow the events before it.")
        return after

    def fold(self, state: State | None, entry: Entry) -> State:
        try:
            return super().fold(state, entry)
        except BrokenLog as fault:
            raise BrokenLog(entry.seq, fault.why) from None

    def scores(self, state: State | None) -> Mapping[str, int | None]:
        scores: dict[str, int | None] = dict.fromkeys(self.indexes)
        if isinstance(state, Player):
            scores[BY_AGE], scores[BY_NAME] = state.created_at, _name_score(state.name)
            scores[ROTATIONS] = state.unrotated_since
            latest = {act.action.sanction: act for act in state.acts}.values()
            ends = (act.ends or FOR_GOOD + act.at for act in latest if not act.action.lifts)
            scores[SANCTIONED] = max(ends, default=None)
        elif isinstance(state, Tombstone) and not state.is_erased:
            scores[ERASURES] = state.at
        return scores

    async def all_tables(self, player_id: str) -> list[str]:
        """Every table that the stream notes, ended or not."""
        actions = [self.action_of(entry)[0] async for entry in self.entries(player_id)]
        return list(dict.fromkeys(each.table for each in actions if isinstance(each, events.TableNoted)))

    async def newest(self, name: str, most: int, before: Scored | None) -> list[Scored]:
        """Of the players whose name looks like this one, or of all if it is empty."""
        if not name:
            return await newest(self.servers, BY_AGE, most, before)
        found = await with_score(self.servers, BY_NAME, _name_score(name), BY_AGE)
        return sorted((each for each in found if before is None or each < before), reverse=True)[:most]

    async def point(self, link_hash: str, player_id: str) -> None:
        """Say whose stream to ask about a link code. It outlasts the code, for a retry of its use."""
        command = ("SET", stream_key(link_hash, "link-code"), player_id, "PX", 2 * LINK_CODE_LASTS)
        await self.servers.run(shard_of(link_hash), command)

    async def pointed_at(self, link_hash: str) -> str:
        command = ("GET", stream_key(link_hash, "link-code"))
        [player_id] = await self.servers.run(shard_of(link_hash), command, confirm=False)
        return player_id.decode() if player_id else ""


class Assigned(BaseModel):
    player: str  # empty once that player is deleted


class AccountStreams(ModelStreams[str, Assigned]):
    """An outside account's state is the id of its player. It counts only if that player's stream agrees."""

    prefix = "account-"
    actions = TypeAdapter(Assigned)
    restarts = (Assigned,)

    def apply(self, state: str | None, action: Assigned, at: int) -> str:
        return action.player

    async def assign(self, account: str, old: str, new: str) -> None:
        """Does nothing if its player is no longer `old`."""
        head = await self.write(account, lambda has, _: Assigned(player=new) if (has or "") == old else None)
        await self.forget_before(account, head)


def _name_score(name: str) -> int:
    """The same for names that look alike. A score holds 48 bits exactly."""
    return int.from_bytes(hashlib.sha256(disarm.skeleton_key(name).encode()).digest()[:6])
