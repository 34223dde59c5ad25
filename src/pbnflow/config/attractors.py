"""Settings of the search for attractors."""

from typing import Literal

from pydantic import Field, PositiveInt

from pbnflow.config.base import Settings


class Attractors(Settings):
    """The attractors of the Boolean networks that can be drawn from a model."""

    method: Literal["auto", "exact", "sampled"] = "auto"
    """`auto` is exact where that fits, and samples otherwise."""
    networks: int = Field(100_000, ge=1, le=100_000_000)
    """How many networks to draw when sampling."""
    most: PositiveInt = 50
    """How many to list. The rest share one row, `other`."""
