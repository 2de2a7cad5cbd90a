"""The ratios that Facedown is held to."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from statistics import median
from typing import Literal

from bench.trials import Figures

Row = dict[str, float | str]


@dataclass(frozen=True)
class Target:
    measure: str
    figure: str
    ours: str
    theirs: str
    bound: Literal["at least", "at most"]
    ratio: float
    aim: float | None = None  # a harder ratio, which is hoped for

    def judged(self, results: Mapping[str, Sequence[Figures]]) -> Row:
        """The ratio of the two medians decides. The ratios of single rounds show how steady it is."""
        ours, theirs = ([each[self.figure] for each in results[name]] for name in (self.ours, self.theirs))
        ratio = median(ours) / median(theirs)
        singles = [our / their for our, their in zip(ours, theirs, strict=True)]
        return {
            "facedown": median(ours),
            "other": median(theirs),
            "ratio": ratio,
            "lowest": min(singles),
            "highest": max(singles),
            "target": f"{self.bound} {self.ratio:g}",
            "aim": self.aim or "",
            "met": ratio >= self.ratio if self.bound == "at least" else ratio <= self.ratio,
        }


TARGETS = (
    Target(
        "actions a CPU second, a WebSocket a seat, against boardgame.io in memory",
        "actions_per_cpu_s", "facedown-websocket", "boardgame-memory", "at least", 1.5, aim=2,
    ),
    Target(
        "actions a CPU second, a WebSocket a seat and signed moves, against boardgame.io in memory",
        "actions_per_cpu_s", "facedown-websocket-signed", "boardgame-memory", "at least", 1.1, aim=1.5,
    ),
    Target(
        "CPU an action, Cosmic Poker against Cockroach Poker",
        "cpu_us", "facedown-websocket-cosmic", "facedown-websocket", "at most", 1.3,
    ),
    Target(
        "actions a CPU second, a Play stream a seat, against boardgame.io in memory",
        "actions_per_cpu_s", "facedown-streams", "boardgame-memory", "at least", 1.1, aim=1.3,
    ),
    Target(
        "actions a CPU second, a Play stream a seat, against boardgame.io with FlatFile",
        "actions_per_cpu_s", "facedown-streams", "boardgame-flatfile", "at least", 4,
    ),
    Target(
        "actions a CPU second, all seats on one stream, against boardgame.io in memory",
        "actions_per_cpu_s", "facedown-batched", "boardgame-memory", "at least", 2.2, aim=3,
    ),
    Target(
        "CPU an action, Act and Watch, against the empty server",
        "cpu_us", "facedown-unary", "empty-unary", "at most", 1.5,
    ),
    Target(
        "p50 to the other seats' updates, at one table, against FlatFile",
        "p50_ms", "facedown-streams, one table", "boardgame-flatfile, one table", "at most", 0.6,
    ),
    Target(  # updates grow during a game, and one table plays whole games even in a short window
        "bytes an update, against boardgame.io",
        "update_bytes", "facedown-streams, one table", "boardgame-flatfile, one table", "at most", 0.35,
    ),
    Target(
        "Cockroach Poker's rules alone, against boardgame.io's reducer",
        "moves_per_cpu_s", "cockroach-facedown", "cockroach-boardgame", "at least", 5,
    ),
    Target(
        "Cosmic Poker's rules alone, powers on, against PokerKit's single draw",
        "moves_per_cpu_s", "cosmic-facedown", "draw-pokerkit", "at least", 2,
    ),
)  # fmt: skip
