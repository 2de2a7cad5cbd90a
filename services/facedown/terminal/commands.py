"""What a typed line does. A line that starts with no command is a move."""

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from difflib import get_close_matches
from typing import cast, get_args

from rich.console import Group
from rich.text import Text

from facedown.client import AsyncSeat, BadMove, Passing, Refused
from facedown.client.moderation_calls import Category
from facedown.client.passing import is_window
from facedown.terminal import drawing
from facedown.terminal.disputes import report_lines, ruling_line
from facedown.terminal.errors import UserError
from facedown.terminal.session import Session
from facedown.terminal.text import joined, labelled
from facedown.v1.table_pb2 import TABLE_STATE_OPEN, Player
from facedown.wire.games import read_options

Handler = Callable[[Session, str], Awaitable[None]]

LONGEST_DELAY = 60  # seconds


@dataclass(frozen=True)
class Command:
    usage: str
    summary: str
    run: Handler
    for_owner: bool


COMMANDS: dict[str, Command] = {}
ALIASES = {"?": "help", "chat": "say", "exit": "quit", "rule": "rules", "powers": "rules"}


def command(usage: str, summary: str, for_owner: bool = False) -> Callable[[Handler], Handler]:
    def register(run: Handler) -> Handler:
        COMMANDS[usage.split()[0]] = Command(usage, summary, run, for_owner)
        return run

    return register


def command_in(line: str) -> Command | None:
    word = next(iter(line.lower().split()), "").removeprefix("/")
    return COMMANDS.get(ALIASES.get(word, word))


async def run_line(session: Session, line: str) -> None:
    try:
        if found := command_in(line):
            if found.for_owner and not session.owner_token:
                raise UserError("Only whoever made the table can do that.")
            await found.run(session, "".join(line.split(maxsplit=1)[1:]).strip())
        elif line.strip():
            await _move(session, line.strip())
        elif (prompt := session.prompt) and is_window(prompt):
            await _move(session, prompt.default_move)
    except (UserError, Refused) as refusal:
        session.say(str(refusal), "red")


def _seat(session: Session) -> AsyncSeat:
    if session.seat is None:
        raise UserError("You are only watching. 'help' lists what you can type.")
    return session.seat


def _hold_open_window(session: Session) -> None:
    if (prompt := session.prompt) and is_window(prompt):
        session.hold()


async def _move(session: Session, move: str) -> None:
    seat, near = _seat(session), get_close_matches(move.split()[0][:40].lower(), COMMANDS, 1, 0.75)
    hint = f"Did you mean the command '{near[0]}'?" if near else ""
    if seat.prompt is None:
        raise UserError(f"You are not asked for a move now. {hint or 'To chat, start with: say'}")
    _hold_open_window(session)
    try:
        await seat.act(move)
    except BadMove as refusal:
        if hint and refusal.reason == "MALFORMED_MOVE":
            raise UserError(f"{refusal.message.partition(' Did you mean')[0]} {hint}") from None
        raise


@command("help", "this list")
async def _help(session: Session, _: str) -> None:
    _hold_open_window(session)
    session.say("Type a move as the green lines show it, or:")
    mine = (each for each in COMMANDS.values() if session.owner_token or not each.for_owner)
    session.show(labelled(*((Text(f"  {each.usage}", "bold"), each.summary) for each in mine)))


@command("rules [NAME|all]", "how to play, with the powers and Edicts in sight; or one of them, or all")
async def _rules(session: Session, asked: str) -> None:
    _hold_open_window(session)
    scene, name = session.scene, "-".join(asked.lower().split())
    terms = list(scene.game.glossary)
    if not name or not terms:
        session.say(drawing.display_of(scene.table.game).primer or scene.game.summary)
        options = read_options(scene.table.game, scene.table.options).items()
        simple = (f"{option}={value}" for option, value in options if not isinstance(value, list | dict))
        session.say(f"This table: {', '.join(simple)}.", "dim")
        in_sight = str(scene.update.view)  # its text form quotes each value
        terms = [term for term in terms if f'"{term.name}"' in in_sight]
    elif name != "all":
        near = get_close_matches(name[:40], [term.name for term in terms], 1, 0.5)
        terms = [term for term in terms if name in term.name] or [term for term in terms if term.name in near]
        if not terms:
            raise UserError("No power or Edict has that name. 'rules all' lists them.")
    session.show(labelled(*((Text(term.title, "bold"), term.rule) for term in terms)))


@command("table", "draw the table again")
async def _table(session: Session, _: str) -> None:
    session.show(session.panel())


@command("say TEXT", "chat")
async def _say(session: Session, text: str) -> None:
    await _seat(session).chat(text)


@command("default", "play the move that the clock would play")
async def _default(session: Session, _: str) -> None:
    if (prompt := _seat(session).prompt) is None:
        raise UserError("You are not asked for a move now.")
    await _move(session, prompt.default_move)


@command("hold", "keep this window open, or the next one, until you answer it")
async def _hold(session: Session, _: str) -> None:
    _seat(session)
    session.say("Holding this window." if session.hold() else "The next window will be held.", "dim")


@command("autopass SECONDS|off|now", "when windows are passed for you; 'now' is a tell")
async def _autopass(session: Session, setting: str) -> None:
    seat, setting = _seat(session), setting.lower()
    if setting in ("off", "on", "now"):
        seat.passing = None if setting == "off" else Passing(at_once=setting == "now")
    elif setting.replace(".", "", 1).isdecimal() and float(setting) <= LONGEST_DELAY:
        seat.passing = Passing(float(setting))
    elif setting:
        raise UserError(f"Write: autopass SECONDS (up to {LONGEST_DELAY}), autopass off, or autopass now.")
    session.hold_or_release()
    if seat.passing is None:
        session.say("Every window waits for you, until its clock runs out.")
    elif seat.passing.at_once:
        session.say(
            "With nothing to play, you pass at once. That is a tell: a wait shows that you could play."
        )
    else:
        session.say(f"Windows are passed after {seat.passing.delay:g} s, whatever you hold.")


@command("invite", "the command that a friend types")
async def _invite(session: Session, _: str) -> None:
    session.invite()


@command("players", "each seat's player id, and whether it signs its moves")
async def _players(session: Session, _: str) -> None:
    scene = session.scene
    people = (each for each in scene.table.players if each.name and not each.bot)
    facts = {
        each.seat: [each.player_id or "no player", "signs" if each.public_key else "does not sign"]
        for each in people
    }
    session.show(labelled(*((scene.seat_label(seat), joined(told)) for seat, told in facts.items())))


def _other_person(session: Session, seat: str) -> Player:
    others = {each.seat: each for each in session.scene.table.players if each.name and not each.bot}
    others.pop(session.me, None)
    if seat.lower() not in others:
        raise UserError(f"Name another person's seat: {' or '.join(others) or 'there is none here'}.")
    return others[seat.lower()]


@command("mute SEAT", "hide that person's chat")
async def _mute(session: Session, seat: str) -> None:
    await session.ignoring.set_muted(session.client, whom := _other_person(session, seat), True)
    session.say(f"The chat of {whom.seat} is hidden from you. They are not told.")


@command("unmute SEAT", "show it again")
async def _unmute(session: Session, seat: str) -> None:
    await session.ignoring.set_muted(session.client, whom := _other_person(session, seat), False)
    state = "still hidden, since you have blocked them" if session.ignoring.has(whom) else "shown again"
    session.say(f"The chat of {whom.seat} is {state}.")


# These are no commands of their own, since a game may well have a move called "block".
@command("player SEAT block|unblock|report WHY", "never be matched with them; or tell the host")
async def _player(session: Session, words: str) -> None:
    seat, act, why, note = [*words.split(maxsplit=3), "", "", "", ""][:4]
    whom, client, token = _other_person(session, seat), session.client, session.ignoring.token
    if not (token and whom.player_id):
        raise UserError(
            f"That needs a player, which {whom.seat + ' lacks' if token else 'you lack'}. Use: mute"
        )
    if act in ("block", "unblock"):
        await client.set_blocked(token, whom.player_id, act == "block")
        await session.ignoring.load(client)
        session.say(f"The player of {whom.seat} is {act}ed. They are not told.")
    elif act == "report" and why in get_args(Category):
        await client.report_player(
            token, whom.player_id, cast(Category, why), note, table_id=session.source.table.id
        )
        session.say("The host has your report, and can read what that player wrote here.")
    else:
        reasons = "|".join(get_args(Category))
        raise UserError(f"Write: player {whom.seat} block, or unblock, or report {reasons} [NOTE]")


@command("back", "take up your seat again after being away")
async def _back(session: Session, _: str) -> None:
    await _seat(session).come_back()


@command("dispute [HAND] NOTE", "have the host replay a hand and report on it")
async def _dispute(session: Session, words: str) -> None:
    first, _, rest = words.partition(" ")
    hand, note = (int(first), rest) if first.isdecimal() and len(first) < 9 else (0, words)
    dispute = await _seat(session).dispute(note, hand)
    session.say(f"Hand {dispute.hand} is disputed, as {dispute.id}. The host's signature is in your receipt.")
    session.say("The host's ruling will be shown here. To read the replay, type: report")
    session.has_disputes = True


@command("report [ID]", "the report and ruling on a dispute, or on your last")
async def _report(session: Session, dispute_id: str) -> None:
    _hold_open_window(session)
    seat = _seat(session)
    if not (dispute_id := dispute_id or next((each.id for each in await seat.disputes()), "")):
        raise UserError("You have disputed nothing at this table.")
    found = await session.client.get_dispute(dispute_id, seat.ticket.token)
    if found.HasField("report"):
        session.show(Group(*report_lines(found.report)))
    else:
        session.say("The report is not written yet. Try again in a moment.", "red")
    session.show(ruling_line(found.dispute))


@command("bots [NAME]", "fill the free seats with bots", for_owner=True)
async def _bots(session: Session, bot: str) -> None:
    await session.client.fill_with_bots(session.source.table.id, session.owner_token, bot.lower())


@command("remove SEAT", "free a seat before the game starts", for_owner=True)
async def _remove(session: Session, seat: str) -> None:
    if seat.lower() == session.me:
        raise UserError("That is your own seat. To give it up, type: leave")
    await session.client.remove_player(session.source.table.id, session.owner_token, seat.lower())


@command("reissue SEAT", "a new token for a lost seat that has no player and no key", for_owner=True)
async def _reissue(session: Session, seat: str) -> None:
    if seat.lower() == session.me:
        raise UserError("That is your own seat, and its token works.")
    token = (
        await session.client.reissue_token(session.source.table.id, session.owner_token, seat.lower())
    ).token
    session.say_command("Send this to that player alone:", f"{session.invitation} --token {token}")


@command("close", "end the table with no result", for_owner=True)
async def _close(session: Session, _: str) -> None:
    await session.client.close_table(session.source.table.id, session.owner_token)
    await session.ended.wait()


@command("leave", "give up your seat; in a game, the host plays for you")
async def _leave(session: Session, _: str) -> None:
    if seat := session.seat:
        people = [player for player in seat.table.players if player.name and not player.bot]
        if seat.table.state == TABLE_STATE_OPEN and session.owner_token and len(people) == 1:
            return await _close(session, "")
        session.has_left = True
        done = await seat.leave()
        while (
            seat.table.state != TABLE_STATE_OPEN and seat.latest.seq < done.seq
        ):  # leaving may end the table
            await asyncio.sleep(0.05)
    return await _quit(session, "")


@command("quit", "close this terminal, as Ctrl-C does; your seat is kept once the table is full")
async def _quit(session: Session, _: str) -> None:
    session.ended.set()
