"""Adds the stored records that are missing: python -m tests.audit.make_records

A record that is there is never made again, since every later release has to replay it as it is.
"""

import gzip
import json
from pathlib import Path

from facedown.engine.cosmic.options import PRESETS
from facedown.engine.cosmic.plays import UNITS
from facedown.engine.games import GAMES
from facedown.table import events
from facedown.table.new_events import NewEvent
from tests.support.scribe import Scribe, played
from tests.support.signers import PLAYER_IDS, Signers

FOLDER = Path(__file__).parent / "records"
WITH_RECEIPTS = ("cockroach", "cosmic", "cockroach-players")
PASSIVE = {unit.verb for unit in UNITS.values() if unit.usage is None}
VERBS = {verb for game in GAMES.values() for verb in game.lexicon.verbs} - PASSIVE


def every_event():
    """A whole game of Cockroach Poker with each kind of event in it, but for a closing."""
    scribe = Scribe("cockroach", seats=4, options={"deck": "creatures", "lead": "taker"}, joining=False)
    guest = events.Joined(name="Guest", token_hash="ab" * 32)
    for new in (NewEvent("player", guest, "p1"), NewEvent("owner", events.Removed(), "p1")):
        scribe.write(new)
    for seat in ("p1", "p2"):
        scribe.write(NewEvent("player", guest, seat))
    scribe.write(NewEvent("owner", events.Filled(bot="random")))
    scribe.write(NewEvent("clock", events.Extended()), scribe.table.due[0] + 60_000)
    scribe.write(NewEvent("admin", events.Inspected()))
    scribe.write(NewEvent("owner", events.Reissued(token_hash="cd" * 32), "p2"))
    scribe.write(NewEvent("player", events.Left(), "p2"))
    for _ in range(6):
        scribe.time_out()
    scribe.write(NewEvent("player", events.Returned(), "p2"))
    return scribe.play_out()


def every_event_of_format_2():
    scribe = Signers(owner=PLAYER_IDS["p1"], generation=0, stand_in=True).stop_waiting()
    scribe.move(spell=str.upper)
    scribe.chat("p2", "Schöne Grüße")
    scribe.write(NewEvent("player", events.Rekeyed(public_key=scribe.new_key("p2")), "p2"))
    hashes = {"token_hash": "ab" * 32, "owner_token_hash": "cd" * 32}
    scribe.write(NewEvent("player", events.Rotated(player_id=PLAYER_IDS["p1"], generation=1, **hashes)))
    scribe.write(NewEvent("player", events.Left(), "p3"))
    scribe.write(NewEvent("player", events.Erased(player_id=PLAYER_IDS["p3"])))
    scribe.entries[3] = scribe.entries[3].with_text(None)
    while not scribe.table.over:
        if "p3" in scribe.table.asked:
            move = scribe.table.check_move("p3", scribe.table.game.prompt("p3").default)
            scribe.write(
                NewEvent("bot", events.Moved(move=move.text, stand_in=True), "p3"), scribe.table.due[0]
            )
        else:
            scribe.move()
    return scribe


def banned():
    scribe = Signers().stop_waiting()
    scribe.write(NewEvent("admin", events.Banned(player_id=PLAYER_IDS["p1"])))
    scribe.write(NewEvent("admin", events.Closed(reason="admin")))
    return scribe


def closed():
    scribe = Scribe("cosmic", seed="closed")
    scribe.write(NewEvent("owner", events.Closed(reason="owner")))
    return scribe


def every_effect():
    """Games of Cosmic Poker in which each power is held, and each kind of move is made."""
    game = GAMES["cosmic"]
    verbs, powers = VERBS & set(game.lexicon.verbs), set(game.read_options({}).powers)
    for seed in range(100):
        # Powers that are yet to be held or used are the likeliest to be dealt.
        unused = [name for name in game.read_options({}).powers if name in powers or f"power {name}" in verbs]
        pool = list(dict.fromkeys([*unused, "vacuum", "philanthropist", "clone", "loser", "vulch", "aura"]))
        scribe = Scribe("cosmic", seed, seats=6, options={"hands": 3, "max_bet": 20, "powers": pool})
        before = len(verbs) + len(powers)
        powers -= {seat["power"] for seat in scribe.table.game.position()["seats"]}
        while not scribe.table.over:
            scribe.move(preferred=verbs)
            verbs.discard(game.lexicon.verb(json.loads(scribe.entries[-1].data)["action"]["move"])[0])
        if len(verbs) + len(powers) < before:
            yield f"cosmic-{seed}.jsonl.gz", scribe
        if not verbs and not powers:
            return
    raise SystemExit(f"No game had: {', '.join(verbs | powers)}")


def rules_2():
    """Games of Cosmic Poker as written, with the powers that this changes: dealt once, and for each hand."""
    powers = ["aura", "cavalry", "clone", "filch", "philanthropist", "reincarnator", "seeker", "vulch"]
    options = {**PRESETS["as-written"].options, "hands": 3, "max_bet": 20, "powers": powers}
    for name, more in ("as-written", {"handicap": {"clone": 30}}), ("redealt", {"redeal_powers": True}):
        yield f"cosmic-{name}.jsonl.gz", Scribe("cosmic", name, seats=8, options=options | more).play_out()


def main():
    games = {f"{game}.jsonl": played(game) for game in GAMES}
    games |= {
        "cockroach-every-event.jsonl": every_event(),
        "cockroach-players.jsonl": every_event_of_format_2(),
        "cockroach-banned.jsonl": banned(),
        "cosmic-closed.jsonl": closed(),
        **dict(every_effect()),
        **dict(rules_2()),
    }
    for name, scribe in games.items():
        if not (file := FOLDER / name).exists():
            data = scribe.record.encode()
            file.write_bytes(gzip.compress(data, mtime=0) if name.endswith(".gz") else data)
    for name in WITH_RECEIPTS:
        if not (file := FOLDER / f"{name}.receipt.gz").exists():
            file.write_bytes(gzip.compress(games[f"{name}.jsonl"].receipt.encode(), mtime=0))


if __name__ == "__main__":
    main()
