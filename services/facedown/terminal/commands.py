"""What a typed line does. A line that starts with no command is a move."""

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from difflib import get_close_matches

from rich.text import Text

from facedown.client import AsyncSeat, BadMove, Passing, Refused
from facedown.client.passing import is_window
from facedown.terminal import drawing
from facedown.terminal.sitting import Sitting
from facedown.terminal.text import labelled
from facedown.v1.table_pb2 import TABLE_STATE_OPEN
from facedown.wire.games import read_options

Handler = Callable[[Sitting, str], Awaitable[None]]

LONGEST_DELAY = 60  # seconds


class Cannot(Exception):
    """With a sentence for the player."""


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


async def obey(sitting: Sitting, line: str) -> None:
    try:
        if found := command_in(line):
            if found.for_owner and not sitting.owner_token:
                raise Cannot("Only whoever made the table can do that.")
            await found.run(sitting, "".join(line.split(maxsplit=1)[1:]).strip())
        elif line.strip():
            await _move(sitting, line.strip())
        elif (prompt := sitting.prompt) and is_window(prompt):
            await _move(sitting, prompt.default_move)
    except (Cannot, Refused) as refusal:
        sitting.say(str(refusal), "red")


def _seat(sitting: Sitting) -> AsyncSeat:
    if sitting.seat is None:
        raise Cannot("You are only watching. 'help' lists what you can type.")
    return sitting.seat


def _keep_window(sitting: Sitting) -> None:
    if (prompt := sitting.prompt) and is_window(prompt):
        sitting.hold()


async def _move(sitting: Sitting, move: str) -> None:
    seat, near = _seat(sitting), get_close_matches(move.split()[0][:40].lower(), COMMANDS, 1, 0.75)
    hint = f"Did you mean the command '{near[0]}'?" if near else ""
    if seat.prompt is None:
        raise Cannot(f"You are not asked for a move now. {hint or 'To chat, start with: say'}")
    _keep_window(sitting)
    try:
        await seat.act(move)
    except BadMove as refusal:
        if hint and refusal.reason == "MALFORMED_MOVE":
            raise Cannot(f"{refusal.message.partition(' Did you mean')[0]} {hint}") from None
        raise


@command("help", "this list")
async def _help(sitting: Sitting, _: str) -> None:
    _keep_window(sitting)
    sitting.say("Type a move as the green lines show it, or:")
    mine = (each for each in COMMANDS.values() if sitting.owner_token or not each.for_owner)
    sitting.show(labelled(*((Text(f"  {each.usage}", "bold"), each.summary) for each in mine)))


@command("rules [NAME|all]", "how to play, with the powers and Edicts in sight; or one of them, or all")
async def _rules(sitting: Sitting, asked: str) -> None:
    _keep_window(sitting)
    scene, name = sitting.scene, "-".join(asked.lower().split())
    terms = list(scene.game.glossary)
    if not name or not terms:
        sitting.say(drawing.picture_of(scene.table.game).primer or scene.game.summary)
        options = read_options(scene.table.game, scene.table.options).items()
        simple = (f"{option}={value}" for option, value in options if not isinstance(value, list | dict))
        sitting.say(f"This table: {', '.join(simple)}.", "dim")
        in_sight = str(scene.update.view)  # its text form quotes each value
        terms = [term for term in terms if f'"{term.name}"' in in_sight]
    elif name != "all":
        near = get_close_matches(name[:40], [term.name for term in terms], 1, 0.5)
        terms = [term for term in terms if name in term.name] or [term for term in terms if term.name in near]
        if not terms:
            raise Cannot("No power or Edict has that name. 'rules all' lists them.")
    sitting.show(labelled(*((Text(term.title, "bold"), term.rule) for term in terms)))


@command("table", "draw the table again")
async def _table(sitting: Sitting, _: str) -> None:
    sitting.show(sitting.panel())


@command("say TEXT", "chat")
async def _say(sitting: Sitting, text: str) -> None:
    await _seat(sitting).chat(text)


@command("default", "play the move that the clock would play")
async def _default(sitting: Sitting, _: str) -> None:
    if (prompt := _seat(sitting).prompt) is None:
        raise Cannot("You are not asked for a move now.")
    await _move(sitting, prompt.default_move)


@command("hold", "keep this window open, or the next one, until you answer it")
async def _hold(sitting: Sitting, _: str) -> None:
    _seat(sitting)
    sitting.say("Holding this window." if sitting.hold() else "The next window will be held.", "dim")


@command("autopass SECONDS|off|now", "when windows are passed for you; 'now' is a tell")
async def _autopass(sitting: Sitting, setting: str) -> None:
    seat, setting = _seat(sitting), setting.lower()
    if setting in ("off", "on", "now"):
        seat.passing = None if setting == "off" else Passing(at_once=setting == "now")
    elif setting.replace(".", "", 1).isdecimal() and float(setting) <= LONGEST_DELAY:
        seat.passing = Passing(float(setting))
    elif setting:
        raise Cannot(f"Write: autopass SECONDS (up to {LONGEST_DELAY}), autopass off, or autopass now.")
    sitting.mind_window()
    if seat.passing is None:
        sitting.say("Every window waits for you, until its clock runs out.")
    elif seat.passing.at_once:
        sitting.say(
            "With nothing to play, you pass at once. That is a tell: a wait shows that you could play."
        )
    else:
        sitting.say(f"Windows are passed after {seat.passing.delay:g} s, whatever you hold.")


@command("invite", "the command that a friend types")
async def _invite(sitting: Sitting, _: str) -> None:
    sitting.invite()


@command("back", "take up your seat again after being away")
async def _back(sitting: Sitting, _: str) -> None:
    await _seat(sitting).come_back()


@command("dispute [HAND] NOTE", "have the host replay a hand and report on it")
async def _dispute(sitting: Sitting, words: str) -> None:
    first, _, rest = words.partition(" ")
    hand, note = (int(first), rest) if first.isdecimal() and len(first) < 9 else (0, words)
    dispute = await _seat(sitting).dispute(note, hand)
    sitting.say(f"Hand {dispute.hand} is disputed, as {dispute.id}. The host's signature is in your receipt.")
    sitting.say(f"Read the answer with: report {dispute.id}")


@command("report ID", "the answer to a dispute")
async def _report(sitting: Sitting, dispute_id: str) -> None:
    _keep_window(sitting)
    found = await sitting.client.get_dispute(dispute_id, _seat(sitting).ticket.token)
    if not found.HasField("report"):
        raise Cannot("The report is not written yet. Try again in a moment.")
    report = found.report
    refused = (f"Refused: {each.move} ({each.message})" for each in report.refused_moves)
    for line in (*(each.text for each in report.story), *report.ledger, *refused, report.verdict.summary):
        sitting.say(f"  {line}")


@command("bots", "fill the free seats with bots", for_owner=True)
async def _bots(sitting: Sitting, bot: str) -> None:
    await sitting.client.fill_with_bots(sitting.source.table.id, sitting.owner_token, bot)


@command("remove SEAT", "free a seat before the game starts", for_owner=True)
async def _remove(sitting: Sitting, seat: str) -> None:
    if seat.lower() == sitting.me:
        raise Cannot("That is your own seat. To give it up, type: leave")
    await sitting.client.remove_player(sitting.source.table.id, sitting.owner_token, seat.lower())


@command("reissue SEAT", "give a new token to a friend who lost their seat", for_owner=True)
async def _reissue(sitting: Sitting, seat: str) -> None:
    if seat.lower() == sitting.me:
        raise Cannot("That is your own seat, and its token works.")
    token = (
        await sitting.client.reissue_token(sitting.source.table.id, sitting.owner_token, seat.lower())
    ).token
    sitting.say_command("Send this to that player alone:", f"{sitting.invitation} --token {token}")


@command("close", "end the table with no result", for_owner=True)
async def _close(sitting: Sitting, _: str) -> None:
    await sitting.client.close_table(sitting.source.table.id, sitting.owner_token)
    await sitting.ended.wait()


@command("leave", "give up your seat; in a game, your default moves are played")
async def _leave(sitting: Sitting, _: str) -> None:
    if seat := sitting.seat:
        people = [player for player in seat.table.players if player.name and not player.bot]
        if seat.table.state == TABLE_STATE_OPEN and sitting.owner_token and len(people) == 1:
            return await _close(sitting, "")
        sitting.has_left = True
        done = await seat.leave()
        while seat.table.state != TABLE_STATE_OPEN and seat.latest.seq < done.seq:  # it may end the table
            await asyncio.sleep(0.05)
    return await _quit(sitting, "")


@command("quit", "close this terminal and keep your seat, as Ctrl-C does")
async def _quit(sitting: Sitting, _: str) -> None:
    sitting.ended.set()
