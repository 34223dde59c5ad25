"""From a table of fitted chances to a rule that is short enough to read."""

from functools import lru_cache

import numpy as np

from pbnflow.compiled import Floats
from pbnflow.network.rule import Rule

_LEAST_PERCENT = 2  # no rule is certain


def rounded_rule(chances: Floats, regulators: tuple[str, ...]) -> Rule:
    """The first regulator is a row's top bit."""
    grid = 1 if len(regulators) <= 2 else 5
    percents = tuple(grid * round(100 * chance / grid) for chance in chances.tolist())
    return _rule_of(percents, regulators)


@lru_cache(maxsize=4096)
def _rule_of(percents: tuple[int, ...], regulators: tuple[str, ...]) -> Rule:
    return Rule.from_chances(
        np.clip(percents, _LEAST_PERCENT, 100 - _LEAST_PERCENT) / 100, regulators
    )
