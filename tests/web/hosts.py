"""A host's HTTP port, called with nothing but JSON."""

import json
import urllib.error
import urllib.request
from dataclasses import dataclass

ORIGIN = "http://127.0.0.1"


@dataclass
class Reply:
    status: int
    headers: dict
    body: bytes

    def json(self):
        return json.loads(self.body)


def fetch(url, body=None, headers=(), method=None, tls=None):
    opener = urllib.request.build_opener(
        urllib.request.ProxyHandler({}), urllib.request.HTTPSHandler(context=tls)
    )
    try:
        response = opener.open(urllib.request.Request(url, body, dict(headers), method=method), timeout=90)
    except urllib.error.HTTPError as error:
        response = error
    with response:
        return Reply(response.status, response.headers, response.read())


def as_stream(*messages, end=None):
    """The body of a Connect stream."""
    frames = [(0, message) for message in messages] + [(2, end or {})]
    encoded = [(flags, json.dumps(message).encode()) for flags, message in frames]
    return b"".join(bytes([flags]) + len(data).to_bytes(4) + data for flags, data in encoded)


class Host:
    def __init__(self, port):
        self.port, self.url = port, f"{ORIGIN}:{port}/"

    def post(self, rpc, token="", **fields):
        service = "" if "/" in rpc else "TableService/"
        headers = {"content-type": "application/json"} | (
            {"authorization": f"Bearer {token}"} if token else {}
        )
        return fetch(f"{self.url}facedown.v1.{service}{rpc}", json.dumps(fields).encode(), headers)

    def call(self, rpc, token="", **fields):
        reply = self.post(rpc, token, **fields)
        assert reply.status == 200, reply.body
        return reply.json()

    def table(self, game, seats, names=(), options=None, **fields):
        """A new table without clocks, where `names` have sat down."""
        fields = {"turn_seconds": 0, "options": {game: options or {}}} | fields
        made = self.call("CreateTable", game=game, seats=seats, **fields)
        table = Table(self, made["table"]["id"], made["ownerToken"], game)
        for name in names:
            table.join(name)
        return table


class Table:
    """Plays the seats that no browser plays."""

    def __init__(self, host, table_id, owner, game):
        self.host, self.id, self.owner, self.game = host, table_id, owner, game
        self.route = f"#/table/{table_id}"
        self.tokens = {}

    def call(self, rpc, seat=None, **fields):
        return self.host.call(rpc, self.tokens.get(seat, ""), table_id=self.id, **fields)

    def close(self):
        self.host.call("CloseTable", self.owner, table_id=self.id)

    def player(self, seat):
        return next(each for each in self.call("GetTable")["table"]["players"] if each["seat"] == seat)

    def kinds(self):
        return [each["kind"] for each in self.happenings()]

    def join(self, name, **fields):
        joined = self.call("JoinTable", name=name, **fields)
        self.tokens[joined["seat"]] = joined["token"]
        return joined["seat"]

    def now(self, seat=None):
        return self.call("GetTable", seat)["update"]

    def view(self, seat=None):
        return self.now(seat)["view"][self.game]

    def waiting(self):
        return [each["seat"] for each in self.now().get("waiting", [])]

    def verbs(self, seat):
        return [choice["verb"] for choice in self.now(seat).get("prompt", {}).get("choices", [])]

    def act(self, seat, text=None):
        """Answers the seat's prompt: unless told, with a call if there is a bet, else with the default."""
        prompt = self.now(seat)["prompt"]
        usual = "call" if prompt["choices"][0]["verb"] == "call" else prompt["defaultMove"]
        self.call("Act", seat, prompt_id=prompt["id"], text=text or usual)

    def play_until(self, condition, last=None):
        """Plays for every seat, `last` after the others, until the condition holds."""
        while not condition():
            waiting = self.waiting()
            assert waiting, "the game ended first"
            self.act(min(waiting, key=lambda seat: seat == last))

    def play_out(self):
        self.play_until(lambda: self.now().get("over"))

    def happenings(self, seat=None):
        updates = self.call("GetHistory", seat, page_size=1000)["updates"]
        return [each for update in updates for each in update.get("happenings", [])]
