"""A gene's rule: Boolean functions, one of which is drawn at every step."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from pbnflow.compiled import Floats
from pbnflow.errors import InputError
from pbnflow.network.expression import Expression, names_in, truth_table
from pbnflow.network.minimise import from_truth_table

_ROUNDING = 1e-3  # so that three functions at 0.333 each are accepted


@dataclass(frozen=True)
class Rule:
    functions: tuple[Expression, ...]
    probabilities: tuple[float, ...] = (1.0,)

    @classmethod
    def of(cls, choices: Iterable[tuple[Expression, float]]) -> Self:
        """Check the probabilities, undo their rounding, and drop functions never drawn."""
        choices = list(choices)
        total = sum(probability for _, probability in choices)
        if not all(0 <= probability <= 1 for _, probability in choices):
            raise InputError("each probability must lie between 0 and 1")
        if abs(total - 1) > _ROUNDING * 1.001:
            raise InputError(f"the probabilities sum to {total:g}; make them sum to 1")
        # Sums that are 1 but for the last digit stay as they are, so a saved rule reads back equal.
        scale = total if abs(total - 1) > 1e-13 or len(choices) == 1 else 1.0
        drawn = [(function, float(p / scale)) for function, p in choices if p > 0]
        return cls(tuple(f for f, _ in drawn), tuple(p for _, p in drawn))

    @classmethod
    def from_chances(cls, chances: Floats, regulators: Sequence[str]) -> Self:
        """The nested functions under which the gene is on with the given chance in each row."""
        levels = np.unique(np.append(chances, 1.0))
        shares = np.diff(levels, prepend=0.0).round(12)
        return cls.of(
            (from_truth_table(chances >= levels[rank], regulators), shares[rank])
            for rank in np.argsort(-shares, kind="stable")
        )

    @property
    def choices(self) -> list[tuple[Expression, float]]:
        return list(zip(self.functions, self.probabilities, strict=True))

    @cached_property
    def regulators(self) -> tuple[str, ...]:
        return tuple(sorted({name for function in self.functions for name in names_in(function)}))

    @cached_property
    def chances(self) -> Floats:
        """P(on) in each row of the regulators' truth table: exactly 0 or 1 where all agree."""
        on, total = np.zeros(2 ** len(self.regulators)), 0.0
        for function, probability in self.choices:
            on += probability * truth_table(function, self.regulators)
            total += probability
        on /= total
        on.flags.writeable = False
        return on
