"""Changes to who can act for a seat or the owner: their tokens and keys."""

from facedown.engine import Happening, Seat
from facedown.table import keys
from facedown.table.events import Erased, Reissued, Rekeyed, Rotated
from facedown.table.refusals import Refusal
from facedown.table.seating import unnamed
from facedown.table.state import Table
from facedown.table.texts import is_quoting

# The kinds of action after which a token may no longer hold its seat.
ENDS_A_TOKEN = ("left", "removed", "reissued", "rotated", "erased", "banned")


def key_of(key_hex: str | None) -> bytes:
    key = bytes.fromhex(key_hex or "")
    if key and not keys.is_valid(key):
        raise Refusal("BAD_REQUEST", "That is no Ed25519 public key: it is of small order, or not canonical.")
    return key


def reissue(table: Table, seat: Seat, reissued: Reissued) -> Happening:
    player = table.seating.person(seat)
    if player.player_id or player.public_key:
        raise Refusal("NOT_ALLOWED", f"{seat} has a player or a key, so its token cannot be reissued.")
    player.former_token_hashes += (player.token_hash,)
    player.token_hash = reissued.token_hash
    return Happening("reissued", f"The owner gives {seat} a new token; the old one no longer works.", seat)


def rekey(table: Table, seat: Seat, rekeyed: Rekeyed) -> Happening:
    player = table.seating.person(seat)
    player.public_key = key_of(rekeyed.public_key)
    player.rekeys += 1
    change = "signs its moves with a new key" if player.public_key else "no longer signs its moves"
    return Happening("rekeyed", f"{seat} {change}.", seat)


def generation_at(table: Table, player_id: str) -> int | None:
    """The oldest generation among the player's tokens here. None if it has no seat and is not the owner."""
    seat = table.seating.seat_of(player_id)
    held = [table.seating.players[seat].generation] if seat else []
    held += [table.owner_generation] if table.created.owner == player_id else []
    return None if player_id in table.seating.erased else min(held, default=None)


def has_token(table: Table, player_id: str) -> bool:
    seat = table.seating.seat_of(player_id)
    is_owner = table.created.owner == player_id
    return bool((seat and table.seating.players[seat].token_hash) or (is_owner and table.owner_token_hash))


def rotate(table: Table, rotated: Rotated) -> Happening:
    generation = generation_at(table, rotated.player_id)
    if generation is None or generation >= rotated.generation:
        raise Refusal("NOT_ALLOWED", "That player has no older token at this table.")
    seat, was_banned = table.seating.seat_of(rotated.player_id), not has_token(table, rotated.player_id)
    if seat and (player := table.seating.players[seat]).generation < rotated.generation:
        player.token_hash, player.generation = rotated.token_hash, rotated.generation
    if table.created.owner == rotated.player_id and table.owner_generation < rotated.generation:
        table.owner_token_hash, table.owner_generation = rotated.owner_token_hash, rotated.generation
    news = "is no longer banned" if was_banned else "signs its other devices out"
    return Happening("rotated", f"{seat or 'The owner'} {news}.", seat or "")


def erase(table: Table, erased: Erased) -> Happening:
    seat = table.seating.seat_of(erased.player_id)
    if seat and table.seating.players[seat].presence != "left":
        raise Refusal("NOT_ALLOWED", f"The player of {seat} is erased, but has not left.")
    table.seating.erased.add(erased.player_id)
    if seat:
        table.seating.players[seat].name, table.seating.players[seat].token_hash = unnamed(seat), ""
    if table.created.owner == erased.player_id:
        table.owner_token_hash = ""
    kept = [happening for happening in table.story if not is_quoting(happening)]
    table.story.clear()
    table.story.extend(kept)
    return Happening("erased", "A player has been deleted, with its name and chat.", seat or "")
