"""What the host asks of a rated table. The fold holds it to the rest: players only, and no closing."""

from pydantic import BaseModel

from facedown.engine.games import AnyGame
from facedown.settings import Settings
from facedown.table.events import Clocks
from facedown.table.refusals import Refusal


def within_bounds(seconds: int, settings: Settings) -> int:
    return max(settings.rated_min_seconds, min(seconds, settings.rated_max_seconds))


def check_rated(game: type[AnyGame], options: BaseModel, clocks: Clocks, settings: Settings) -> None:
    if not any(options == game.read_options({}, preset) for preset in ("", *game.presets)):
        presets = f", or a preset's: {', '.join(game.presets)}" if game.presets else ""
        raise Refusal("BAD_OPTIONS", f"A rated table has the game's default options{presets}.")
    for clock in clocks.turn // 1000, clocks.window // 1000:
        if clock != within_bounds(clock, settings):
            bounds = f"{settings.rated_min_seconds} to {settings.rated_max_seconds} seconds"
            raise Refusal("BAD_OPTIONS", f"At a rated table, a turn and a window each have {bounds}.")
