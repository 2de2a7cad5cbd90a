"""What a table, or a scenario, may choose."""

import pkgutil
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import Field, field_validator, model_validator

from facedown.engine.cosmic.cards import DECK, is_edict
from facedown.engine.game import Options, Preset, Setup
from facedown.engine.notation import unknown

# Read from the names of the files, since the powers themselves import these options.
POWER_NAMES = sorted(
    file.name.replace("_", "-") for file in pkgutil.iter_modules([str(Path(__file__).with_name("powers"))])
)

MOST_CHIPS = 1_000_000
MOST_HANDS = 10_000
MOST_REVISIONS = 20
VERSION_1_OPTIONS = {"chips", "ante", "min_bet", "max_bet", "hands", "revisions", "powers", "deck"}

Copies = Annotated[int, Field(ge=0, le=100)]
Chips = Annotated[int, Field(ge=0, le=10 * MOST_CHIPS)]
Handicap = Annotated[int, Field(ge=-MOST_CHIPS, le=MOST_CHIPS)]


def _since_rules_2(description: str, default: object = False, **more: Any) -> Any:
    """An option that is left out of a dump while it is off: version 1 refuses keys that it does not know."""
    return Field(default, description=description, exclude_if=lambda value: not value, **more)


class CosmicOptions(Options):
    chips: int = Field(default=100, ge=1, le=MOST_CHIPS, description="Each seat's starting chips.")
    ante: int = Field(default=1, ge=0, le=MOST_CHIPS, description="What each seat pays to be dealt in.")
    min_bet: int = Field(default=2, ge=1, le=MOST_CHIPS, description="The smallest bet.")
    max_bet: int | None = Field(
        default=None,
        ge=1,
        le=MOST_CHIPS,
        description="A cap on the size of each bet or raise. Without it, there is no limit.",
    )
    hands: int = Field(default=12, ge=1, le=MOST_HANDS, description="How many hands are played.")
    revisions: int = Field(
        default=3, ge=0, le=MOST_REVISIONS, description="Changes of five allowed in the showdown."
    )
    powers: list[str] = Field(
        default=list(POWER_NAMES),
        max_length=len(POWER_NAMES),
        description="The powers that may be dealt: none at all, or at least one for each seat.",
    )
    deck: dict[str, Copies] = Field(
        default=DECK, description="The whole deck: copies of each face, with at least 8 cards for each seat."
    )
    redeal_powers: bool = _since_rules_2("The powers are dealt afresh for each hand.")
    handicap: dict[str, Handicap] = _since_rules_2(
        "By power, how many chips fewer its seat starts with. A negative number is a head start.",
        default={},
        json_schema_extra={"propertyNames": {"enum": POWER_NAMES}},
    )
    seeker_asks_more: bool = _since_rules_2(
        "Seeker may also ask about ranges and exact counts, and compare a seat's five with its own."
    )
    reincarnator_is_replaced: bool = _since_rules_2(
        "Reincarnator gives up its power for the one that it draws."
    )
    keep_any_revealed: bool = _since_rules_2(
        "Clone and Filch may take any card revealed in the hand, not only from the final fives."
    )
    philanthropist_gives_freely: bool = _since_rules_2(
        "Philanthropist may give to a seat that has folded, and from its final five."
    )
    cavalry_takes_half_pot: bool = _since_rules_2(
        "Cavalry takes half of the pot that it helped to win, not half of the winner's share."
    )
    vulch_takes_any_edict: bool = _since_rules_2(
        "Vulch also picks up the Edicts of a seat that has copied it, and that seat picks up Vulch's."
    )
    stellar_gas_deals_in: bool = _since_rules_2(
        "A winner that Stellar Gas leaves without chips is dealt in to play for that pot."
    )
    plague_adds_to_stake: bool = _since_rules_2(
        "Plague's chips stay the seat's own in the pot, to be taken back or refunded with its stake."
    )

    @field_validator("powers")
    @classmethod
    def _known_powers(cls, powers: list[str]) -> list[str]:
        for name in powers:
            if name not in POWER_NAMES:
                raise unknown(name, "a power", POWER_NAMES)
            if powers.count(name) > 1:
                raise ValueError(f"{name} is listed twice")
        return powers

    @field_validator("deck")
    @classmethod
    def _known_cards(cls, deck: dict[str, int]) -> dict[str, int]:
        for card in deck:
            if card not in DECK:
                raise unknown(card, "a card", DECK)
        return deck

    @field_validator("handicap")
    @classmethod
    def _handicaps_of_known_powers(cls, handicap: dict[str, int]) -> dict[str, int]:
        for name in handicap:
            if name not in POWER_NAMES:
                raise unknown(name, "a power", POWER_NAMES)
        return {name: chips for name, chips in sorted(handicap.items()) if chips}

    @model_validator(mode="after")
    def _options_agree(self) -> Self:
        if self.max_bet is not None and self.max_bet < self.min_bet:
            raise ValueError(f"max_bet must be at least min_bet, which is {self.min_bet}")
        if self.handicap and self.redeal_powers:
            raise ValueError("A handicap is for a power that a seat keeps: clear it, or redeal_powers")
        return self


class CosmicSetup(Setup):
    """Each list runs from p1, and may stop early. "none" stands for no power, incarnation or giver."""

    powers: list[str] = Field(default_factory=list)
    chips: list[Chips] = Field(default_factory=list)
    deck: str = ""
    # A position from the middle of a game also needs these.
    hand_number: int = Field(default=1, ge=1, le=MOST_HANDS)
    dealer: str = ""
    dead_money: Chips = 0
    incarnations: list[str] = Field(default_factory=list)
    givers: list[str] = Field(default_factory=list)
    dealt_in: list[str] = Field(default_factory=list)  # seats that play this hand even without chips


# By the rule and the figures in docs/balance.md.
OVERPOWERING = ("connoisseur", "magnet", "sniveler", "symbiote", "vulch")
EVEN = (
    "anti-matter", "aura", "cavalry", "changeling", "chronos", "empath", "insect", "loser", "macron", "mind",
    "pacifist", "philanthropist", "reincarnator", "seeker", "vacuum",
)  # fmt: skip

AS_WRITTEN = (
    "seeker_asks_more",
    "reincarnator_is_replaced",
    "keep_any_revealed",
    "philanthropist_gives_freely",
    "cavalry_takes_half_pot",
    "vulch_takes_any_edict",
    "stellar_gas_deals_in",
    "plague_adds_to_stake",
)

PRESETS = {
    "even": Preset("Only powers that win about equally often in simulation.", {"powers": list(EVEN)}),
    "balanced": Preset(
        "Without the powers that win most in simulation: Connoisseur, Magnet, Sniveler, Symbiote and Vulch.",
        {"powers": [name for name in POWER_NAMES if name not in OVERPOWERING]},
    ),
    "plain": Preset(
        "Draw poker with Attacks and Compromises: no powers and no Edicts.",
        {"powers": [], "deck": {card: copies for card, copies in DECK.items() if not is_edict(card)}},
    ),
    "as-written": Preset(
        "Pat Luther's own rules, wherever our rulings narrow or change them.",
        {"revisions": MOST_REVISIONS, **dict.fromkeys(AS_WRITTEN, True)},
    ),
}
