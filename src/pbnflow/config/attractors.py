"""Settings of the search for attractors."""

from typing import Literal

from pydantic import Field, PositiveInt

from pbnflow.config.base import Settings


class Attractors(Settings):
    """The search for the states in which a network settles."""

    method: Literal["auto", "exact", "sampled"] = "auto"
    """`auto` is exact where that fits, and samples otherwise."""
    networks: int = Field(100_000, ge=1, le=100_000_000)
    """How many networks or starts to draw when sampling, at most."""
    most: PositiveInt | None = None
    """How many to list: by default 5,000, but 50 of the networks drawn from a probabilistic
    model. The rest share one row, `other`."""
