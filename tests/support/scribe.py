"""A host with no server: it plays seeded games into records and receipts, and can be made to cheat."""

import base64
import json
from functools import cache
from random import Random

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from google.protobuf.json_format import MessageToDict

from facedown.audit.checks import Audit
from facedown.engine.games import GAMES
from facedown.engine.sampling import random_move
from facedown.receipts.receipt import Receipt
from facedown.receipts.witness import SeatWitness
from facedown.records.record import Record, record_text
from facedown.table import events, fairness, fold
from facedown.table.new_events import NewEvent, new_move
from facedown.table.state import Table
from facedown.wire.moves import move_fields
from facedown.wire.updates import Updates

START = 1_767_268_800_000
CLOCKS = events.Clocks(
    turn=60_000,
    window=15_000,
    bot=300,
    away=1000,
    fill=3_600_000,
    reveal=60_000,
    idle=604_800_000,
    grace=5000,
)
SHORT = {"cockroach": {"losing_count": 2}, "cosmic": {"hands": 2, "chips": 500, "max_bet": 10}}


class Scribe:
    """All is drawn from `seed`. The people join and reveal at once; p1 keeps a receipt."""

    def __init__(self, game, seed=0, seats=3, bots=0, options=None, joining=True, **created_keys):
        self.random = random = Random(f"{game} {seed}")
        self.key = Ed25519PrivateKey.from_private_bytes(random.randbytes(32))
        secret = random.randbytes(32)
        options = GAMES[game].read_options(SHORT.get(game, {}) if options is None else options)
        created = events.Created(
            table=base64.b32encode(random.randbytes(15)).decode().lower(),
            game=game,
            rules=GAMES[game].rules_for(options),
            seats=seats,
            options=options.model_dump(),
            bots=bots,
            bot="random",
            clocks=CLOCKS,
            listed=False,
            open_record=False,
            secret=secret.hex(),
            commitment=fairness.commitment(secret).hex(),
            host_key=self.key.public_key().public_bytes_raw().hex(),
            owner_token_hash=random.randbytes(32).hex(),
            **created_keys,
        )
        self.table, self.entries, self.now = Table(created), [], START
        entropies = {seat: random.randbytes(32) for seat in self.table.seating.seats[: seats - bots]}
        pins = {"table": created.table, "commitment": created.commitment, "host_key": created.host_key}
        self.noted = [{"format": "facedown-receipt", "version": 1, "seat": "p1", **pins}]
        self.noted[0]["entropy"] = entropies["p1"].hex()
        self.write(NewEvent("owner", created))
        if joining:
            self.seat(entropies)

    def seat(self, entropies):
        for seat, entropy in entropies.items():
            hashes = {
                "token_hash": self.random.randbytes(32).hex(),
                "entropy_hash": fairness.commitment(entropy).hex(),
            }
            self.write(NewEvent("player", events.Joined(name=f"Seat {seat[1:]}", **hashes), seat))
        for seat, entropy in entropies.items():
            self.write(NewEvent("player", events.Revealed(entropy=entropy.hex()), seat))

    def write(self, new, at=None):
        self.now = at or self.now + self.random.randrange(200, 900)
        change = fold.write(self.table, new, self.now)
        if change.needs_signature:
            self.table.signature = self.sign(change.entry.seq, change.entry.hash)
        signed = change.entry._replace(signature=self.table.signature)
        self.entries.append(signed.with_text(new.text) if new.text else signed)
        self.noted.append({"update": MessageToDict(Updates(self.table, change.happenings).message_for("p1"))})

    def sign(self, seq, head):
        return self.key.sign(fairness.head_statement(self.table.id, seq, head))

    def move(self, preferred=()):
        seat = self.random.choice(list(self.table.asked))
        choices = self.table.game.prompt(seat).choices
        choices = [choice for choice in choices if choice.verb in preferred] or choices
        staying = [choice for choice in choices if choice.verb != "fold"]  # so that hands reach a showdown
        drawn = random_move(
            staying if self.random.random() < 0.8 and staying else choices, self.random.randrange
        )
        self.play(seat, drawn)

    def play(self, seat, move):
        move = self.table.check_move(seat, move)
        if seat == "p1":
            answer = {"text": move.text.upper()} if self.table.seq % 2 else {"move": move_fields(move)}
            self.noted.append({"sent": {"prompt_id": self.table.asked[seat].prompt_id, **answer}})
        self.write(new_move("bot" if self.table.seating.players[seat].bot else "player", seat, move))

    def time_out(self):
        """Of the next person whose clock runs out."""
        while self.table.seating.players[self.table.due[1]].bot:
            self.move()
        due, seat = self.table.due
        default = self.table.check_move(seat, self.table.game.prompt(seat).default)
        self.write(new_move("clock", seat, default), due + 3)

    def play_out(self):
        while not self.table.over:
            self.move()
        return self

    @property
    def record(self):
        return record_text(self.table.id, self.entries)

    @property
    def receipt(self):
        return json_lines(self.noted)

    @property
    def events(self):
        return [json.loads(entry.data) for entry in self.entries]

    def judged(self):
        """The verdict on the record with p1's receipt, and what it says of that."""
        witness = SeatWitness([Receipt(self.receipt)])
        return Audit(self.table.id, [witness]).run(self.entries), witness.summary()

    def forged(self, stored):
        """A record of these events, with a valid chain and the host's own signatures."""
        secret, head, entries = bytes.fromhex(stored[0]["action"]["secret"]), fairness.GENESIS, []
        for seq, event in enumerate(stored, 1):
            data = json.dumps(event | {"seq": seq}, separators=(",", ":"), ensure_ascii=False).encode()
            head = fairness.link(secret, head, data)
            is_signed = "result" in event or seq == len(stored)
            entries.append(events.Entry(seq, data, head, self.sign(seq, head) if is_signed else b""))
        return record_text(self.table.id, entries)


@cache
def played(game):
    """A short game with a chat line, a time-out and a bot. Do not change it."""
    scribe = Scribe(game, seats=4 if game == "cockroach" else 3, bots=1)
    scribe.move()
    scribe.write(NewEvent("player", events.Chatted(text='Schöne "Grüße" ♠'), "p2"))
    scribe.time_out()
    return scribe.play_out()


@cache
def uncalled_bet():
    """One hand, in which p1 bets 99 over two antes of 1, and p2 folds. Do not change it."""
    scribe = Scribe("cosmic", seats=2, options={"hands": 1, "powers": []})
    for line in ("p1 pass", "p2 pass", "p1 bet 99", "p2 fold", "p1 pass"):
        scribe.play(*line.split(" ", 1))
    return scribe


def json_lines(values):
    return "".join(json.dumps(value) + "\n" for value in values)


def verdict_of(record, *receipts, keys=()):
    parsed = Record(record)
    witnesses = [SeatWitness(list(map(Receipt, receipts)))] if receipts else []
    return Audit(parsed.table_id, witnesses, keys).run(parsed)
