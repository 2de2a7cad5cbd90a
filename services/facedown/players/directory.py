"""Who holds a token, and which tables a player has. It answers the worker's `Players`."""

from typing import NamedTuple, get_args

from facedown.players import events
from facedown.players.cache import PlayerCache
from facedown.players.codes import Codes, is_player_id, player_of_token
from facedown.players.fold import Device, Player, State, Tombstone
from facedown.players.store import AccountStreams, PlayerStreams
from facedown.store.names import index_key, shard_of
from facedown.table.refusals import Refusal
from facedown.table_store.log import Stage, TableLog
from facedown.worker.credentials import Caller
from facedown.worker.identities import Identity

TRUSTED_FOR = 1  # seconds for which a cached fold may accept a token
NEVER_MADE = 3_600_000  # ms after its note, at which a table that has no log counts as ended
MOST_EVENTS = 200_000  # after which a player can only sign in and out, export and be deleted


class Conduct(NamedTuple):
    """What must be known of a player before it is seated with strangers."""

    player_id: str
    may_play: bool  # it is neither banned nor deleted
    blocked: frozenset[str] = frozenset()  # the ids of those whom it has blocked

    def avoids(self, other: "Conduct") -> bool:
        """Whether either has blocked the other."""
        return other.player_id in self.blocked or self.player_id in other.blocked


class Directory:
    def __init__(self, log: TableLog, pepper: bytes, most_tables: int) -> None:
        self._log, self._most_tables = log, most_tables
        self.codes = Codes(pepper)
        self.streams, self.accounts = PlayerStreams(log.servers), AccountStreams(log.servers)
        self.cache = PlayerCache(self.streams)

    async def identify(self, token: str) -> Identity:
        player_id, token_hash = player_of_token(token), self.codes.token_hash(token)
        state = await self.cache.read(player_id, TRUSTED_FOR)
        now = self.now(player_id)
        if not (isinstance(state, Player) and state.device(token_hash)) or state.sanction("ban", now):
            state = await self.cache.read(player_id)  # another worker may just have let it in
        player, _ = signed_in(state, token_hash, now)
        return Identity(player_id, player.name, player.generation, bool(player.sanction("mute", now)))

    async def refusal(self, player_id: str, sanction: events.SanctionKind) -> Refusal | None:
        for max_age in TRUSTED_FOR, 0:  # a cached fold may accept, but never refuse
            state, now = await self.cache.read(player_id, max_age), self.now(player_id)
            if isinstance(state, Tombstone):
                return wrong_token()
            if not (act := state and (state.sanction("ban", now) or state.sanction(sanction, now))):
                return None
        return act.refusal() if act else None

    async def note_table(self, player_id: str, table_id: str) -> None:
        player = living(await self.cache.read(player_id))
        if table_id in player.tables or await self._has_ended(table_id):
            return
        player = await self._note(player_id, table_id, set())
        if table_id not in player.tables:
            player = await self._note(
                player_id, table_id, player.tables.keys() - await self.live_tables(player)
            )
        if table_id not in player.tables:
            most = self._most_tables
            raise Refusal("LIMIT_REACHED", f"A player may be at {most} tables that have not ended.")

    async def generation(self, player_id: str) -> int | None:
        state = await self.cache.read(player_id)
        return state.generation if isinstance(state, Player) else None

    async def conduct(self, player_id: str, max_age: float = TRUSTED_FOR) -> Conduct:
        """As it was at most `max_age` seconds ago."""
        state = await self.cache.read(player_id, max_age)
        if not isinstance(state, Player):
            return Conduct(player_id, may_play=False)
        return Conduct(player_id, not state.sanction("ban", self.now(player_id)), state.blocked)

    def now(self, player_id: str) -> int:
        return self.streams.clock(player_id).now()

    async def live_tables(self, player: Player) -> list[str]:
        """Those that it has noted and that have not ended, the latest first."""
        noted = list(player.tables.items())[::-1]
        # One at a time, since each read that overlaps another would open a connection.
        return [table_id for table_id, at in noted if not await self._has_ended(table_id, at)]

    async def subject(self, player_id: str, caller: Caller) -> tuple[str, State]:
        """The player that a call is about: the caller, or any that the admin names."""
        if player_id and caller.is_admin:
            return player_id, known(await self.cache.read(player_id))
        own_id = claimed_id(caller)
        token_hash = self.codes.token_hash(caller.player_token)
        player, _ = signed_in(await self.cache.read(own_id), token_hash, self.now(own_id))
        if player_id not in ("", own_id):
            raise Refusal("NOT_ALLOWED", "This needs that player's token, or the admin token.")
        return own_id, player

    async def _note(self, player_id: str, table_id: str, ended: set[str]) -> Player:
        """Notes nothing if the player is at its limit even without those that have ended."""

        def decide(state: State | None, _: int) -> events.TableNoted | None:
            player = living(state)
            if table_id in player.tables or len(player.tables.keys() - ended) >= self._most_tables:
                return None
            require_room(player)
            return events.TableNoted(table=table_id, ended=sorted(player.tables.keys() & ended))

        return living(await self.cache.write(player_id, decide))

    async def _has_ended(self, table_id: str, noted_at: int | None = None) -> bool:
        """Asks the indexes, which is far cheaper than a fold. If they are lost, it errs towards False."""
        shard = shard_of(table_id)
        stages = (("ZSCORE", index_key(shard, stage), table_id) for stage in get_args(Stage))
        exists = ("EXISTS", self._log.key(table_id, "log"))
        has_log, *scores = await self._log.servers.run(shard, exists, *stages, confirm=False)
        is_old = noted_at is not None and noted_at + NEVER_MADE < self._log.clock(table_id).now()
        return any(scores) or (is_old and not has_log)


def claimed_id(caller: Caller) -> str:
    """The id in the caller's token, which is yet to be checked."""
    if not caller.player_token:
        raise Refusal(
            "NOT_ALLOWED" if caller.is_admin else "WRONG_TOKEN" if caller.token_hash else "MISSING_TOKEN",
            "This needs a player's token, sent as 'authorization: Bearer TOKEN'.",
        )
    if not is_player_id(player_id := player_of_token(caller.player_token)):
        raise wrong_token()
    return player_id


def signed_in(state: State | None, token_hash: str, now: int) -> tuple[Player, Device]:
    player = living(state)
    if (device := player.device(token_hash)) is None:
        raise wrong_token()
    require_free_of("ban", player, now)
    return player, device


def require_free_of(sanction: events.SanctionKind, player: Player, now: int) -> None:
    if act := player.sanction(sanction, now):
        raise act.refusal()


def living(state: State | None) -> Player:
    if not isinstance(state, Player):
        raise wrong_token()
    return state


def known(state: State | None) -> State:
    if state is None:
        raise Refusal("UNKNOWN_PLAYER", "There is no player with that id.")
    return state


def require_room(player: Player) -> None:
    if player.events >= MOST_EVENTS:
        raise Refusal("LIMIT_REACHED", f"A player's history is full at {MOST_EVENTS:,} events.")


def wrong_token() -> Refusal:
    return Refusal("WRONG_TOKEN", "That player's token is not known here, or has ended. Sign in again.")
