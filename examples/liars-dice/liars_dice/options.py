"""What a table, or a scenario, may choose."""

from pydantic import Field

from facedown.engine import Options, Setup


class DiceOptions(Options):
    dice: int = Field(default=5, ge=1, le=6, description="How many dice each seat starts with.")
    wild_ones: bool = Field(default=True, description="Ones count as any face, and cannot be bid.")


class DiceSetup(Setup):
    """`hands` lists every seat's dice, such as "1 4 4". A seat with none is out."""

    round: int = Field(default=1, ge=1)
    first: str = "p1"
