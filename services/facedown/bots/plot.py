"""Standings as a picture. Needs the `plot` extra."""

from collections.abc import Sequence
from pathlib import Path
from statistics import fmean

from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from facedown.bots.standings import Estimate, Standings

FORMATS = (".svg", ".png", ".pdf")


def plot(standings: Standings, seats: int, title: str, file: Path) -> None:
    """A row for each power, or for each bot if no powers were dealt. A dashed line marks par."""
    rows = standings.powers or standings.bots
    chips = [row.chips for row in rows if row.chips]
    figure = Figure(figsize=(9, 1.6 + 0.26 * len(rows)), layout="constrained")
    figure.suptitle(title)
    panels = figure.subplots(1, 2 if chips else 1, sharey=True, squeeze=False)[0]
    panels[0].set_yticks(range(len(rows)), [row.name for row in rows])
    panels[0].set_ylim(len(rows) - 0.4, -0.6)
    panels[0].xaxis.set_major_formatter(PercentFormatter(1))
    label = "Finishes first" if standings.measure == "first" else "Loses"
    _draw(panels[0], [row.rate for row in rows], 1 / seats, label)
    if chips:
        par = fmean([each.mean for each in chips], [row.games for row in rows])
        _draw(panels[1], chips, par if standings.powers else None, "Chips at the end")
    with rc_context({"svg.fonttype": "none", "svg.hashsalt": "facedown"}):
        figure.savefig(file, dpi=120)


def _draw(panel: Axes, estimates: Sequence[Estimate], par: float | None, label: str) -> None:
    for row, each in enumerate(estimates):
        if each.low is not None and each.high is not None:
            panel.hlines(row, each.low, each.high, color="tab:blue")
    panel.plot([each.mean for each in estimates], range(len(estimates)), "o", color="tab:blue", markersize=4)
    if par is not None:
        panel.axvline(par, color="grey", linestyle="--", linewidth=1)
    panel.set_xlim(left=0)
    panel.set_xlabel(f"{label}, with 95% intervals")
    panel.grid(alpha=0.25)
