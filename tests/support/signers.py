"""A scribe's table in format 2: three players who sign their moves."""

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from facedown.table import events, fairness
from facedown.table.entries import Text
from facedown.table.new_events import NewEvent, new_move
from tests.support.scribe import Scribe

PLAYER_IDS = {"p1": "a" * 24, "p2": "b" * 24, "p3": "c" * 24}


def public(key):
    return key.public_key().public_bytes_raw()


def signature(key, table_id, seat, asked_hash, text):
    return key.sign(
        b"\0".join([b"facedown move", table_id.encode(), seat.encode(), asked_hash + text.encode()])
    )


class Signers(Scribe):
    """Cockroach Poker. All have joined (events 2 to 4) and all but p3 revealed. p1 keeps a receipt."""

    def __init__(self, **created_keys):
        super().__init__("cockroach", joining=False, **created_keys)
        self.keys, self.entropies = {}, {seat: self.random.randbytes(32) for seat in PLAYER_IDS}
        for seat, entropy in self.entropies.items():
            name = Text(f"Zoë {seat}", self.random.randbytes(16))
            joined = events.Joined(
                name="",
                text_hash=fairness.text_hash(*name),
                token_hash=self.random.randbytes(32).hex(),
                entropy_hash=fairness.commitment(entropy).hex(),
                player_id=PLAYER_IDS[seat],
                generation=0,
                public_key=self.new_key(seat),
                allow_missing_reveal=True,
            )
            self.write(NewEvent("player", joined, seat, text=name))
        self.noted[0] |= {
            "version": 2,
            "entropy": self.entropies["p1"].hex(),
            "player_id": PLAYER_IDS["p1"],
            "public_key": public(self.keys["p1"]).hex(),
        }
        self.reveal("p1").reveal("p2")

    def new_key(self, seat):
        self.keys[seat] = Ed25519PrivateKey.from_private_bytes(self.random.randbytes(32))
        return public(self.keys[seat]).hex()

    def reveal(self, seat):
        self.write(NewEvent("player", events.Revealed(entropy=self.entropies[seat].hex()), seat))
        return self

    def stop_waiting(self):
        self.write(NewEvent("clock", events.EntropyLeftOut()), self.table.due[0])
        return self

    def chat(self, seat, words):
        text = Text(words, self.random.randbytes(16))
        self.write(
            NewEvent("player", events.Chatted(text="", text_hash=fairness.text_hash(*text)), seat, text=text)
        )

    def move(self, spell=str):
        """The default move, as its seat's own."""
        [(seat, asked)] = self.table.asked.items()
        move = self.table.check_move(seat, self.table.game.prompt(seat).default)
        sent = spell(move.text)
        if seat == "p1":
            self.noted.append({"sent": {"prompt_id": asked.prompt_id, "text": sent}})
        if not self.table.seating.players[seat].public_key:
            return self.write(new_move("player", seat, move))
        moved = events.Moved(
            move=move.text,
            sent=None if sent == move.text else sent,
            asked_hash=asked.hash.hex(),
            signature=signature(self.keys[seat], self.table.id, seat, asked.hash, sent).hex(),
        )
        return self.write(NewEvent("player", moved, seat))

    def close(self):
        self.write(NewEvent("owner", events.Closed(reason="owner")))
        return self
