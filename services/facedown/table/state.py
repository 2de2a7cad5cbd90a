"""What a table is at one point of its log."""

import hmac
from collections import deque
from collections.abc import Mapping
from typing import Literal, TypeAlias

from facedown.engine import Happening, IllegalMove, LegalMove, Move, Result, Seat, UnreadableMove
from facedown.engine.choices import shown
from facedown.engine.games import BUILT_IN, GAMES, AnyGame
from facedown.engine.outcome import Place, checked
from facedown.renamed import renamed_attribute, renamed_parameters
from facedown.table import fairness
from facedown.table.deadlines import Asked, earliest
from facedown.table.events import CloseReason, Created, newer_log
from facedown.table.move_cache import check_line
from facedown.table.refusals import Refusal
from facedown.table.seating import Seating

State: TypeAlias = Literal["open", "revealing", "playing", "finished", "closed"]
Index: TypeAlias = Literal["deadlines", "lobby", "listed-revealing", "listed-playing", "live", "audits"]

# The index that has a listed table in each state.
LISTED: dict[State, Index] = {"open": "lobby", "revealing": "listed-revealing", "playing": "listed-playing"}

OWNER = "owner"
MEMORY = 300  # how many of the latest happenings a bot is given


class Table:
    """Changed only by `facedown.table.fold`. It can be copied between any two events."""

    charter = renamed_attribute("created")
    asides = renamed_attribute("social_events")

    @renamed_parameters(charter="created")
    def __init__(self, created: Created) -> None:
        self.created = created  # the action of event 1: the game, its options and the clocks
        self.id = created.table
        self.secret = bytes.fromhex(created.secret)
        self.game_type = _game_of(created)
        self.options = self.game_type.read_options(created.options)
        self.game_type.check_table(created.seats, self.options)
        self.seating = Seating(created.seats)
        self.owner_token_hash, self.owner_generation = created.owner_token_hash, created.generation or 0
        self.version = 1  # the highest format of its events
        self.state: State = "open"
        self.over = False  # finished or closed
        self.close_reason: CloseReason | None = None
        self.game: AnyGame | None = None
        self.outcome: list[Place] | None = None  # once the game has been played to its end
        self.asked: dict[Seat, Asked] = {}
        self.story: deque[Happening] = deque(maxlen=MEMORY)  # kept only for bots
        self.has_bots = False
        self.social_events = 0  # chat lines, leavings and returns, which a worker limits
        self.seq, self.hash, self.signature = 0, fairness.GENESIS, b""
        self.at = self.created_at = 0
        self.since = 0  # when the clock of an open or revealing table started
        # The next deadline of a live table, and its seat. With no seat, the table is then closed.
        self.due: tuple[int, Seat | None] = 0, None

    def end(self, state: Literal["finished", "closed"]) -> None:
        self.state, self.over = state, True

    def finish(self, game: AnyGame, result: Result | None) -> None:
        """The game is over, and this is the result of its last step."""
        self.outcome = checked(game.final_places(result or {}), game.seats)
        self.end("finished")

    def holder(self, token_hash: str) -> str | None:
        """The seat whose token this is, or OWNER. One ended by a reissue counts again after the end."""
        for seat, player in self.seating.players.items():
            if hmac.compare_digest(player.token_hash, token_hash):
                return seat
            if self.over and token_hash in player.former_token_hashes:
                return seat
        return OWNER if hmac.compare_digest(self.owner_token_hash, token_hash) else None

    @property
    def reserved_until(self) -> int:
        return self.created_at + (self.created.reserved_millis or 0)

    @property
    def allows_missing_reveal(self) -> bool:
        senders = [player for player in self.seating.players.values() if player.entropy_hash]
        return not self.created.strict_deal and all(player.allow_missing_reveal for player in senders)

    def allows_stand_in(self, seat: Seat) -> bool:
        return bool(self.created.stand_in) or self.seating.players[seat].was_banned

    def next_due(self) -> tuple[int, Seat | None]:
        clocks = self.created.clocks
        if self.state == "playing":
            return earliest(self.asked) or (self.at + clocks.idle, None)
        return self.since + (clocks.fill if self.state == "open" else clocks.reveal), None

    def indexes(self, state: State | None = None) -> dict[Index, int]:
        """The sorted sets that hold this table, or would in another state, with its score in each."""
        state = state or self.state
        if state in ("finished", "closed"):
            return {"audits": self.at}
        scores: dict[Index, int] = {"deadlines": self.due[0], "live": self.created_at}
        if self.created.listed:
            scores[LISTED[state]] = self.created_at
        return scores

    def index_changes(self, was: State | None) -> Mapping[Index, int | None]:
        """The scores to set for the last event, which found the table in this state. None removes one."""
        if was == self.state:
            return {"deadlines": self.due[0]}
        return dict.fromkeys(self.indexes(was) if was else ()) | self.indexes()

    def require_open(self) -> None:
        if self.state != "open":
            raise Refusal("TABLE_FULL", "Every seat is taken, and seats no longer change hands.")

    def require_live(self) -> None:
        if self.over:
            raise Refusal(
                "TABLE_ENDED", "The game is over." if self.state == "finished" else "The table is closed."
            )

    def running_game(self) -> AnyGame:
        if self.game is None or self.over:
            self.require_live()
            awaited = "more players" if self.state == "open" else "every seat's entropy"
            raise Refusal("WRONG_STATE", f"The game has not started: the table waits for {awaited}.")
        return self.game

    def check_prompt(self, seat: Seat, prompt_id: str) -> None:
        if seat in self.asked and self.asked[seat].prompt_id == prompt_id:
            return
        self.running_game()
        if not prompt_id:
            raise Refusal("BAD_REQUEST", "A move needs the id of the prompt that it answers.")
        for other, asked in self.asked.items():
            if asked.prompt_id == prompt_id:
                raise Refusal("NOT_YOUR_PROMPT", f"That prompt is for {other}, and you are {seat}.")
        now = "You have a newer one" if seat in self.asked else f"The table waits for {', '.join(self.asked)}"
        raise Refusal("STALE_PROMPT", f"That prompt is no longer open. {now}.")

    def check_move(self, seat: Seat, move: Move | str) -> LegalMove:
        game = self.running_game()
        try:
            return check_line(game, seat, move) if isinstance(move, str) else game.check(seat, move)
        except IllegalMove as fault:
            malformed = isinstance(fault, UnreadableMove)
            raise Refusal("MALFORMED_MOVE" if malformed else "ILLEGAL_MOVE", str(fault)) from None


def _game_of(created: Created) -> type[AnyGame]:
    """A refusal here is no fault of the log: a process with the game, or its newer rules, can fold it."""
    game, name = GAMES.get(created.game), shown(created.game)
    if game is None:
        remedy = GAMES.fault_of(created.game) or "Install the package that has that game, beside Facedown."
        raise Refusal("GAME_NOT_INSTALLED", f"This table plays {name}, which is not installed here. {remedy}")
    if created.rules <= game.latest_rules:
        return game
    if created.game in BUILT_IN:
        raise newer_log()
    raise Refusal(
        "GAME_NOT_INSTALLED",
        f"This table plays {name} by version {created.rules} of its rules, and only version "
        f"{game.latest_rules} is installed here. Upgrade the package that has that game.",
    )
