"""A player for any Facedown game: python player.py SERVER TABLE

The client takes part in the entropy, signs the moves, retries by request id and resumes its stream.
"""

import random
import sys
from contextlib import suppress

from facedown.client import Client, FacedownError, TooLate
from facedown.v1.prompt_pb2 import Move, Prompt


def choose(prompt: Prompt) -> Move:
    """A random legal move, from the prompt alone. Put your strategy here."""
    # A slot with no kind has one that is newer than this program.
    choices = [each for each in prompt.choices if all(slot.HasField("kind") for slot in each.slots)]
    if not choices:
        return prompt.structured_default
    choice = random.choice(choices)
    move = Move(verb=choice.verb)
    for slot in choice.slots:
        value = move.values.add(slot=slot.name)
        match slot.WhichOneof("kind"):
            case "pick":
                within = [len(earlier.picks) for earlier in move.values if earlier.slot == slot.pick.within]
                count = random.randint(slot.pick.least, min([slot.pick.most, *within]))
                value.picks.extend(random.sample(list(slot.pick.options), count))
            case "range":
                value.amount = random.randint(slot.range.least, slot.range.most)
            case "split":
                owed = slot.split.total
                for cap in slot.split.caps:
                    owed -= value.shares.add(seat=cap.seat, amount=min(owed, cap.amount)).amount
    return move


def play(server: str, table: str) -> None:
    with Client(server) as client:
        player = client.create_player("Python").token  # keep it, to be the same player next time
        seat = client.join(table, player=player, passing=None)  # `choose` answers windows too
        for update in seat.updates():
            for happening in update.happenings:
                print(happening.text)
            if seat.prompt:
                with suppress(TooLate):
                    seat.act(choose(seat.prompt))


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit("usage: python player.py SERVER TABLE")
    try:
        play(*sys.argv[1:])
    except FacedownError as error:
        sys.exit(f"{error.reason}: {error}")
