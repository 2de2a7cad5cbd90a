"""Windows pass by themselves, after a delay that says nothing of the hand."""

import asyncio
import time

import pytest

from facedown.client import Passing
from facedown.client.passing import is_window
from facedown.terminal.commands import run_line
from facedown.terminal.session import Session
from facedown.v1 import prompt_pb2 as pb
from tests.support.playing import against_bots, collect, default_bot, running, until

PLAIN = {"powers": [], "deck": {"6": 20, "8": 20}}  # nobody has anything to play
SOON = Passing(0.05)


def prompt(kind, *verbs):
    return pb.Prompt(
        kind=kind, choices=[{"verb": verb} for verb in verbs], structured_default={"verb": "pass"}
    )


@pytest.mark.parametrize("kind", [pb.PROMPT_KIND_WINDOW, pb.PROMPT_KIND_REACTION])
def test_only_the_tell_makes_the_delay_depend_on_the_hand(kind):
    prompts = prompt(kind, "pass"), prompt(kind, "pass", "edict unzap"), prompt(pb.PROMPT_KIND_TURN, "pass")
    assert [Passing(2).wait(each) for each in prompts] == [2, 2, None]
    assert [Passing(2, at_once=True).wait(each) for each in prompts] == [0, 2, None]


async def test_windows_are_passed_and_turns_are_not(client):
    seat = await against_bots(client, "cosmic", PLAIN, passing=SOON)
    async with running(collect(seat.updates(), [])):
        await until(lambda: seat.prompt and not is_window(seat.prompt))
        assert (seat.latest.view.cosmic.phase, seat.passes_in) == ("bet1", None)


@pytest.mark.parametrize("options", [PLAIN, {"powers": [], "deck": {"keeper": 40}}])
async def test_a_bot_s_pass_waits_whether_or_not_it_could_play(client, options):
    made = await client.create_table("cosmic", 2, options=options)
    seat = await client.join(made.table.id, passing=Passing(0.3))
    other = await client.join(made.table.id, passing=Passing(0))
    began = time.monotonic()
    async with running(seat.play(default_bot)), running(collect(other.updates(), [])):
        await until(lambda: other.latest.view.cosmic.phase not in ("", "opening"))
    assert time.monotonic() - began >= 0.3


async def test_a_held_window_waits_until_it_is_released(client):
    seat = await against_bots(client, "cosmic", PLAIN, passing=SOON)
    updates = seat.updates()
    while not seat.prompt:
        await anext(updates)
    seat.hold()
    async with running(collect(updates, [])):
        await asyncio.sleep(0.3)
        assert is_window(seat.prompt)
        seat.release()
        await until(lambda: seat.latest.view.cosmic.phase == "bet1")


@pytest.fixture
async def session(client):
    seat = await against_bots(client, "cosmic", PLAIN, passing=SOON)
    return Session(client, (await client.describe_games())[1], seat, "", show=lambda _: None)


async def is_still_in_the_opening(session):
    await until(lambda: session.prompt)
    await asyncio.sleep(0.3)
    return session.source.latest.view.cosmic.phase == "opening" and session.prompt


async def test_typing_holds_a_window_in_the_terminal(session):
    session.typing(True)
    async with running(session.follow()):
        assert await is_still_in_the_opening(session)
        session.typing(False)
        await until(lambda: session.source.latest.view.cosmic.phase == "bet1")


async def test_hold_keeps_the_next_window_through_a_refusal_until_enter(session):
    await run_line(session, "hold")
    async with running(session.follow()):
        await until(lambda: session.prompt)
        await run_line(session, "edict sanity")
        session.typing(False)
        assert await is_still_in_the_opening(session)
        await run_line(session, "")
        await until(lambda: session.source.latest.view.cosmic.phase == "bet1")


async def test_the_terminal_does_not_keep_an_absent_player_present(client):
    made = await client.create_table("cosmic", 2, options=PLAIN, turn_seconds=1)
    seat, other = [await client.join(made.table.id, passing=Passing(0)) for _ in range(2)]
    session = Session(client, (await client.describe_games())[1], seat, "", show=lambda _: None)
    async with running(session.follow()), running(other.play(default_bot)):
        await until(lambda: any(each.kind == "away" and each.seat == "p1" for each in seat.story))
