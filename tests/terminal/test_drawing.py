"""Every position can be drawn, and no text from outside is obeyed."""

from random import Random

import pytest
from rich.cells import cell_len
from rich.console import Console

from facedown.bots import bot_named
from facedown.client import Passing
from facedown.engine.notation import pattern
from facedown.terminal import drawing
from facedown.terminal.ending import check_lines
from facedown.terminal.scene import Scene
from facedown.terminal.session import Session
from facedown.v1.table_pb2 import Happening
from facedown.wire.games import read_view
from facedown.wire.moves import read_prompt
from tests.support.playing import against_bots, default_bot, running, until

HOSTILE = "[red]\x1b[2J\x9b\n\u202e:pig:"


def drawn(*parts, width=80):
    console = Console(width=width, color_system=None)  # with markup and emoji on
    with console.capture() as capture:
        console.print(*parts)
    return capture.get()


@pytest.mark.parametrize(
    ("game", "seats", "options"),
    [("cockroach", 12, {"deck": "creatures", "losing_count": 2}), ("cosmic", 8, {"hands": 1})],
)
async def test_a_full_table_shows_the_hand_and_every_choice_in_80_columns(client, game, seats, options):
    made = await client.create_table(game, seats, bots=seats - 1, options=options, bot="random")
    seat = await client.join(made.table.id, "W" * 40, passing=Passing(0))
    await seat.play(bot_named(game, "random"), Random(1))
    described = next(each for each in await client.describe_games() if each.name == game)
    history = await client.get_history(seat.table.id, seat.ticket.token)
    asked = {update.prompt.id: update for update in history if update.prompt.id}
    assert asked
    for update in [*asked.values(), history[0], history[-1]]:
        scene = Scene(described, seat.table, update, "p1")
        text = drawn(drawing.table(scene), drawing.choices(scene, update.prompt, brief=False))
        assert all(card in text.partition("Your hand")[2] for card in read_view(update.view).get("hand", ()))
        assert all(pattern(choice) in text for choice in read_prompt(update.prompt, "p1").choices)
        assert text.count("…") == 1  # the long name, and no number or card


async def test_even_the_host_cannot_send_escapes_or_markup(relay, relayed):
    def poison(update):
        for player in update.table.players:
            player.name = HOSTILE
        for happening in update.happenings:
            happening.text = HOSTILE
        if update.HasField("prompt"):
            update.view.cockroach.chain.add(seat=HOSTILE)
            update.prompt.default_move = update.prompt.choices[0].verb = HOSTILE

    relay.alter, shown = poison, []
    seat = await against_bots(relayed)
    session = Session(relayed, (await relayed.describe_games())[0], seat, "", show=shown.append)
    async with running(session.follow()):
        await until(lambda: session.prompt)
        text = drawn(*shown, session.panel(), width=200)
    assert text.count("[red]\ufffd[2J\ufffd\ufffd\ufffd:pig:") >= 4
    assert all(line.isprintable() for line in text.split("\n"))


@pytest.mark.parametrize(
    "filler", [" ", "x", "x ", "\u3000", "\u2800", "\u3164", "字", "👩\u200d👩\u200d👧", "\n"]
)
@pytest.mark.parametrize(("kind", "mark"), [("chat", "p1 » "), ("joined", "p1 · "), ("left", "p1 · ")])
def test_no_row_of_a_chat_line_or_a_name_looks_like_the_game_s(filler, kind, mark):
    for width in (20, 41, 80):
        happening = Happening(kind=kind, seat="p1", text=f"gg{filler * 150}p2 folds.")
        first, *rest = drawn(drawing.story_line(happening, "p2"), width=width).splitlines()
        assert first.startswith(mark) and all(row.startswith("   │ ") for row in rest)
        assert "folds." in "".join(row[5:] for row in (first, *rest))
        assert all(sum(map(cell_len, row)) <= width for row in (first, *rest))  # even if emoji do not join


@pytest.mark.parametrize(
    "chips",
    [
        Happening(kind="returned", seat="p1", amount=5, text="p1 gets 5 chips back."),
        Happening(kind="left", word="unclaimed", amount=5, text="5 chips are left."),
    ],
)
def test_chips_that_are_left_or_returned_are_not_marked_as_somebody_s_words(chips):
    assert drawn(drawing.story_line(chips, "p2")) == f"{chips.text}\n"


async def test_a_first_deal_of_newer_rules_is_said_to_be_unchecked(relay, relayed):
    def newer(update):
        if update.HasField("table"):
            update.table.rules_version = 99

    relay.alter = newer
    seat = await against_bots(relayed)
    await seat.play(default_bot)
    checked, unchecked = check_lines(seat)
    assert checked == "Checked and sound: signatures, commitment and your entropy."
    assert unchecked.startswith("Not checked: the first deal")
