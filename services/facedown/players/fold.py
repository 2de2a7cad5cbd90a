"""A player's state, and how each action changes it."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import TypeAlias

from facedown.players import events
from facedown.players.events import SanctionKind
from facedown.players.sanctions import Act, in_force

MOST_DEVICES, MOST_LINK_CODES = 50, 5  # one more ends the oldest
LINK_CODE_LASTS = 600_000  # ms


@dataclass(frozen=True, slots=True)
class Device:
    number: int
    at: int
    method: events.Method
    token_hashes: tuple[str, ...]  # a guest's device gets a second when it links an account


@dataclass(frozen=True, slots=True)
class LinkCode:
    hash: str
    device: int
    ends: int


@dataclass(frozen=True, slots=True)
class Player:
    name: str
    created_at: int
    recovery_hash: str
    account: str  # empty for a guest
    devices: tuple[Device, ...] = ()
    last_device: int = 0
    link_codes: tuple[LinkCode, ...] = ()
    generation: int = 0
    unrotated_since: int | None = None  # of a sign-out or a ban, until its tables' tokens have ended
    tables: Mapping[str, int] = field(default_factory=dict)  # when each was noted; some may have ended
    muted: frozenset[str] = frozenset()  # the ids of the players whose chat it does not want
    blocked: frozenset[str] = frozenset()
    acts: tuple[Act, ...] = ()  # of the admin, oldest first
    knows_recovery_code: bool = False
    events: int = 1

    def sanction(self, kind: SanctionKind, now: int) -> Act | None:
        return in_force(self.acts, kind, now)

    def device(self, token_hash: str) -> Device | None:
        return next((device for device in self.devices if token_hash in device.token_hashes), None)

    def link_code(self, link_hash: str, now: int) -> LinkCode | None:
        return next((code for code in self.link_codes if code.hash == link_hash and now < code.ends), None)


@dataclass(frozen=True, slots=True)
class Tombstone:
    """A deleted player. It stays for good, so that no retry makes the player again."""

    at: int
    account: str = ""  # yet to be set free
    tables: tuple[str, ...] | None = None  # yet to be erased; None until they are listed
    is_erased: bool = False


State: TypeAlias = Player | Tombstone


def apply(state: State | None, action: events.Action, at: int) -> State | None:
    """None if the action cannot follow that state."""
    match state, action:
        case None, events.Created():
            player = Player(action.name, at, action.recovery_hash, action.account)
            return _with_device(player, action.token_hash, "created", at) if action.token_hash else player
        case Player() as player, events.Deleted():
            return Tombstone(at, player.account)
        case Player() as player, _:
            return _changed(replace(player, events=player.events + 1), action, at)
        case _, events.Erasing():
            return Tombstone(action.deleted_at, tables=tuple(action.tables))
        case Tombstone() as tombstone, events.Erased():
            return replace(tombstone, is_erased=True)
    return None


def _changed(player: Player, action: events.Action, at: int) -> State | None:
    match action:
        case events.SignedIn():
            return _signed_in(player, action, at)
        case events.SignedOut(others=True):
            kept = tuple(device for device in player.devices if device.number == action.device)
            generation = player.generation + 1
            return replace(player, devices=kept, link_codes=(), generation=generation, unrotated_since=at)
        case events.SignedOut():
            return _with_only(player, [each for each in player.devices if each.number != action.device])
        case events.Linked():
            return replace(player, account=action.account, recovery_hash="")
        case events.LinkCodeMade():
            code = LinkCode(action.link_hash, action.device, at + LINK_CODE_LASTS)
            return replace(player, link_codes=(*player.link_codes, code)[-MOST_LINK_CODES:])
        case events.RecoveryCodeReplaced():
            return replace(player, recovery_hash=action.recovery_hash, knows_recovery_code=True)
        case events.Renamed():
            return replace(player, name=action.name)
        case events.TableNoted():
            tables = {**player.tables, action.table: at}
            for table_id in action.ended:
                tables.pop(table_id, None)
            return replace(player, tables=tables)
        case events.Rotated():
            return replace(player, unrotated_since=None) if action.generation == player.generation else player
        case events.Ignored(how="muted"):
            return replace(player, muted=_toggled(player.muted, action))
        case events.Ignored():
            return replace(player, blocked=_toggled(player.blocked, action))
        case events.Sanctioned():
            return _sanctioned(player, action, at)
        case events.Erasing():  # a rebuild may read on from a head that has since been forgotten
            return apply(None, action, at)
    return None


def _toggled(ids: frozenset[str], action: events.Ignored) -> frozenset[str]:
    return ids | {action.player} if action.on else ids - {action.player}


def _sanctioned(player: Player, action: events.Sanctioned, at: int) -> Player:
    """A ban suspends its devices' tokens, and ends those at its live tables."""
    player = replace(player, acts=(*player.acts, Act(action, at)))
    if action.sanction == "mute" or action.lifts:
        return player
    return replace(player, link_codes=(), generation=player.generation + 1, unrotated_since=at)


def _signed_in(player: Player, action: events.SignedIn, at: int) -> Player:
    if action.device:
        devices = (
            replace(each, token_hashes=(*each.token_hashes, action.token_hash))
            if each.number == action.device
            else each
            for each in player.devices
        )
        return replace(player, devices=tuple(devices))
    if action.method == "recovery_code":
        player = replace(player, knows_recovery_code=True)
    unused = tuple(code for code in player.link_codes if code.hash != action.link_hash)
    return _with_device(replace(player, link_codes=unused), action.token_hash, action.method, at)


def _with_device(player: Player, token_hash: str, method: events.Method, at: int) -> Player:
    device = Device(player.last_device + 1, at, method, (token_hash,))
    return _with_only(replace(player, last_device=device.number), [*player.devices, device][-MOST_DEVICES:])


def _with_only(player: Player, devices: list[Device]) -> Player:
    """A link code ends with the device that made it."""
    numbers = {device.number for device in devices}
    codes = tuple(code for code in player.link_codes if code.device in numbers)
    return replace(player, devices=tuple(devices), link_codes=codes)
