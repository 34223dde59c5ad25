"""Settings of the stages from values to rules."""

from typing import Literal

from pydantic import Field

from pbnflow.config.base import Settings

MAX_GENES = 100


class Binarisation(Settings):
    """From values to levels and bits. The threshold lies midway between the two classes' means."""

    method: Literal["split", "mixture"] = "split"
    """The split with the least variance within classes, or a two-Gaussian mixture."""
    smallest_class: float = Field(0.15, ge=0, le=0.5)
    """The share of samples that `split` leaves on each side, at the least."""
    per_cohort: bool = False
    """A threshold for each cohort, in place of one for each gene."""


class Rules(Settings):
    """From levels to Boolean functions with probabilities."""

    method: Literal["penalised", "best_functions"] = "penalised"
    """An average over sets of regulators, each penalised for its size, or the paper's search."""
    max_regulators: int = Field(4, ge=1, le=4)
    """Regulators of one gene."""
    pool: int = Field(MAX_GENES, ge=1, le=MAX_GENES)
    """They are chosen among this many best-ranked genes."""
    prior_edges: Literal["required", "preferred", "ignored"] = "preferred"
    """`preferred` gives an edge of the prior four times the odds of another, and favours its
    sign."""
    functions: int = Field(4, ge=1, le=16)
    """Functions that `best_functions` keeps."""
