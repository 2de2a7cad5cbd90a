"""Bots that play one game after another through `facedown.client`, and keep diaries."""

import asyncio
import itertools
import time
from contextlib import AsyncExitStack, suppress
from functools import partial
from random import Random

from facedown.client import AsyncClient, FacedownError, Timing, TooLate, status_error
from facedown.client.play_stream import AsyncPlayStream
from facedown.engine.sampling import random_move
from facedown.wire.moves import read_prompt
from tests.faults import errands
from tests.faults.checker import Acknowledged, Diary, Life
from tests.support.api import ADMIN_TOKEN
from tests.support.processes import PATIENCE
from tests.support.sockets import SocketConnection

TURN_SECONDS = 60  # so that a busy machine does not make a bot late
THINKING = 0.2  # seconds at most, until the last fault is over
LONGEST_ERRAND = 2  # seconds for which a seat puts its move off
CHAT_SHARE = 0.3  # a repeated move is stale, but nothing except its request id stops a repeated chat line
SIGN_OUT_SHARE = 0.15  # of a player's moves, before which it signs a device in and out again
DISPUTE_SHARE = 0.1  # of a seat's moves, with which it files a dispute
OPTIONS = {"cockroach": {"losing_count": 3}, "cosmic": {"hands": 2}}


class Chair:
    """A place in the room, at which one table after another is played."""

    def __init__(self, game, manner):
        self.game, self.manner = game, manner
        self.table_id = ""
        self.heard = {}  # for each seat, when the last event that it was shown was made


class Players:
    def __init__(self, addresses, receipts, seed, thinking, turn_seconds):
        self.diaries, self.lives, self.errors = {}, {}, []
        self.chairs, self._games, self.turn_seconds = [], [], turn_seconds
        self._addresses, self._receipts, self._random = addresses, receipts, Random(seed)
        self._lines = itertools.count(1)
        self._thinking, self._last_round = thinking, False

    async def __aenter__(self):
        self._receipts.mkdir()
        return self

    def add_chairs(self, *manners):
        """For each game, one of each manner."""
        chairs = [Chair(game, manner) for game in OPTIONS for manner in manners]
        self.chairs += chairs
        self._games += [asyncio.create_task(self._keep_playing(chair)) for chair in chairs]

    async def __aexit__(self, *_):
        for games in self._games:
            games.cancel()
        await asyncio.wait(self._games)

    async def finish(self):
        self._last_round = True
        async with asyncio.timeout(PATIENCE):
            await asyncio.gather(*self._games)
            async with self._client() as client:
                for player_id in [each for each, life in self.lives.items() if life.is_deleted]:
                    while (await client.get_player(ADMIN_TOKEN, player_id=player_id)).details.erasing:
                        await asyncio.sleep(0.1)

    async def play_on(self):
        """Waits until every seat has been shown an event that is yet to be made, and gives the seconds."""
        start, waiting = time.time(), self.chairs
        async with asyncio.timeout(PATIENCE):
            while waiting := [each for each in waiting if min(each.heard.values(), default=0) <= start]:
                for games in self._games:
                    assert not games.done(), games.exception()
                await asyncio.sleep(0.03)
        return time.time() - start

    async def _keep_playing(self, chair):
        while not self._last_round:
            try:
                async with AsyncExitStack() as stack:
                    clients = [await stack.enter_async_context(self._client()) for _ in range(3)]
                    await self._play_table(chair, clients)
            except* FacedownError as failures:
                self.errors += [f"{chair.table_id}: {each.reason}: {each}" for each in _leaves(failures)]

    def _client(self):
        addresses = self._random.sample(self._addresses, len(self._addresses))
        return AsyncClient(addresses, timing=Timing(patience=PATIENCE))

    async def _play_table(self, chair, clients):
        clocks = {"turn_seconds": self.turn_seconds, "window_seconds": self.turn_seconds}
        made = await clients[0].create_table(chair.game, 4, bots=1, options=OPTIONS[chair.game], **clocks)
        chair.table_id, chair.heard = made.table.id, {"p1": 0, "p2": 0, "p3": 0}
        self.diaries[chair.table_id] = []
        if chair.manner == "stream":
            return await self._play_stream(chair, clients[0], clients[0].play_stream())
        if chair.manner == "socket":
            sockets = SocketConnection(self._random.sample(self._addresses, len(self._addresses)))
            return await self._play_stream(chair, clients[0], AsyncPlayStream(sockets, chair.table_id))
        play = self._play_player if chair.manner == "players" else self._play_seat
        async with asyncio.TaskGroup() as seats:
            for number, client in enumerate(clients):
                seats.create_task(play(chair, client, self._receipts / f"{made.table.id}-{number}"))
        return None

    async def _play_player(self, chair, client, receipt):
        """A new player, which signs its moves. The first at each table is deleted afterwards."""
        made = await client.create_player(f"Guest {next(self._lines)}")
        life = self.lives[made.player.id] = Life(["created", "table_noted"])
        sign_in_and_out = partial(errands.sign_in_and_out, client, made, life, errors=self.errors)
        diary = await self._play_seat(chair, client, receipt, made.token, sign_in_and_out)
        if diary.seat == "p1":
            await client.delete_player(made.token)
            life.is_deleted = diary.is_erased = True

    async def _play_seat(self, chair, client, receipt, player="", sign_in_and_out=None):
        """With Watch and Act."""
        seat = await client.join(chair.table_id, receipt=receipt, passing=None, player=player)
        diary, signing_out = self._open_diary(chair, seat.seat), None
        diary.signs = bool(player)
        async with asyncio.TaskGroup() as beside:
            async for update in seat.updates():
                _note(chair, diary, update)
                if not (prompt := seat.prompt):
                    continue
                if not diary.acknowledged or self._random.random() < DISPUTE_SHARE:
                    note = f"complaint {next(self._lines)}"
                    beside.create_task(errands.dispute(client, seat, diary, note, self._verdicts()))
                if player and (not signing_out or self._is_due_again(signing_out)):
                    signing_out = beside.create_task(sign_in_and_out(seat))
                    await asyncio.wait([signing_out], timeout=LONGEST_ERRAND)
                if self._random.random() < CHAT_SHARE:  # it may have to wait for its player's primary
                    chatting = beside.create_task(self._chat(seat.chat, diary))
                    await asyncio.wait([chatting], timeout=LONGEST_ERRAND)
                with suppress(TooLate):
                    move = await self._think(diary, prompt)
                    _note_result(diary, await seat.act(move), move)
        return diary

    def _is_due_again(self, signing_out):
        return signing_out.done() and self._random.random() < SIGN_OUT_SHARE

    def _verdicts(self):
        """Of up to two rulings. The release has neither rulings nor players."""
        return [self._random.random() < 0.5 for _ in range(self._random.randrange(3) if self.lives else 0)]

    async def _play_stream(self, chair, client, stream):
        """Three seats on one Play stream, over gRPC or a WebSocket."""
        seats, sent, answered = {}, {}, set()
        for _ in range(3):
            joined = await client.join_table(chair.table_id)
            number = stream.subscribe(chair.table_id, joined.token, after_seq=0)
            seats[number] = joined.token, self._open_diary(chair, joined.seat)
        async for batch in stream:
            for error in batch.errors:
                raise status_error(error.status)
            for result in batch.results:
                if not result.HasField("status"):
                    _note_result(seats[result.subscription][1], result, sent[result.request_id])
                elif not isinstance(refusal := status_error(result.status), TooLate):
                    raise refusal
            for each in batch.updates:
                (token, diary), prompt = seats[each.subscription], each.update.prompt
                _note(chair, diary, each.update)
                if prompt.id and prompt.id not in answered and not each.behind:
                    answered.add(prompt.id)
                    if self._random.random() < CHAT_SHARE:
                        await self._chat(partial(client.chat, chair.table_id, token), diary)
                    move = await self._think(diary, prompt)
                    sent[stream.move(each.subscription, prompt.id, move)] = move

    def _open_diary(self, chair, seat):
        self.diaries[chair.table_id].append(diary := Diary(seat))
        return diary

    async def _chat(self, chat, diary):
        line = f"line {next(self._lines)}"
        with suppress(TooLate):
            _note_result(diary, await chat(line), line)

    async def _think(self, diary, prompt):
        """A random move, as text."""
        await asyncio.sleep(0 if self._last_round else self._random.uniform(0, self._thinking))
        asked = read_prompt(prompt, diary.seat)
        return asked.check(random_move(asked.choices, self._random.randrange)).text


def _leaves(error):
    """Task groups are nested, and so are their errors."""
    if not isinstance(error, ExceptionGroup):
        return [error]
    return [leaf for each in error.exceptions for leaf in _leaves(each)]


def _note(chair, diary, update):
    diary.shown.append((update.seq, update.hash.hex()))
    chair.heard[diary.seat] = update.time.ToMilliseconds() / 1000


def _note_result(diary, result, words):
    diary.acknowledged.append(Acknowledged(result.seq, result.hash.hex(), words))
