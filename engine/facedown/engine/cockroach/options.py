"""What a table, or a scenario, may choose."""

from typing import Literal

from pydantic import Field

from facedown.engine.game import Options, Preset, Setup


class CockroachOptions(Options):
    deck: Literal["standard", "jokers", "creatures"] = Field(
        default="standard",
        description="Eight each of 13 ranks; those and four jokers; or eight each of 8 creatures.",
    )
    lead: Literal["clockwise", "taker"] = Field(
        default="clockwise",
        description="Who begins the next round: the next seat clockwise, or the seat that took the card.",
    )
    empty_hand: Literal["skip", "lose"] = Field(
        default="skip",
        description="Whether a seat that must begin a round with no cards is skipped, or loses.",
    )
    losing_count: int = Field(default=4, ge=2, le=8, description="How many face-up cards of one rank lose.")


class CockroachSetup(Setup):
    face_up: list[str] = Field(default_factory=list)


PRESETS = {
    "boxed": Preset(
        "The boxed game: creatures, the taker leads, and an empty hand loses.",
        {"deck": "creatures", "lead": "taker", "empty_hand": "lose"},
    ),
    "as-written": Preset("Two whole packs: all 108 cards are dealt, jokers too.", {"deck": "jokers"}),
}
