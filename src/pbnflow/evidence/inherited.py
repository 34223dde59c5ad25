"""A second cohort is read as the first was, as far as its sample sheet allows."""

from collections.abc import Iterable
from typing import Any

from pbnflow.config.data import Design
from pbnflow.data.sheets import folded


def inherited(given: Design, first: Design, titles: Iterable[object]) -> Design:
    """`given`, with those of the first cohort's columns that it leaves out and the sheet has."""
    present = set(map(folded, titles))
    found: dict[str, Any] = {}
    for name in ("cohorts", "time", "subject", "treatment", "perturbed"):
        value = getattr(first, name)
        if value and folded(getattr(value, "column", value)) in present:
            found[name] = value
    for name in ("keep", "covariates"):
        by_column = getattr(first, name).items()
        found[name] = {column: value for column, value in by_column if folded(column) in present}
    return given.model_copy(update={n: v for n, v in found.items() if not getattr(given, n)})
