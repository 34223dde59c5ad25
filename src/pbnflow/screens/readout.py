"""What a screen measures: a formula, or a weighted sum of nodes."""

import re
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Self

import pandas as pd

from pbnflow.config.control import Control
from pbnflow.config.screens import Screen
from pbnflow.errors import InputError
from pbnflow.network.expression import Expression, names_in, to_text
from pbnflow.network.model import Network

Holds = tuple[tuple[str, int], ...]
_LEVEL = re.compile(r"(.+)_b(\d+)")  # X_b2 says that the multi-valued X is at level 2 or more


class Summand(NamedTuple):
    weight: float
    formula: Expression


def _implies(held: str, value: int, node: str) -> bool:
    """Whether one node having a value means that another has it too."""
    first, second = _LEVEL.fullmatch(held), _LEVEL.fullmatch(node)
    if not (first and second and first[1] == second[1]):
        return held == node
    return int(second[2]) <= int(first[2]) if value else int(second[2]) >= int(first[2])


@dataclass(frozen=True)
class Readout:
    terms: tuple[Summand, ...]
    avoid: Expression = False  # a run that meets it at a whole time earns nothing from then on
    sign: int = 1  # -1 where lower is better

    @classmethod
    def of(cls, network: Network, control: Control, screen: Screen) -> Self:
        sign = 1 if screen.aim == "raise" else -1
        if control.avoid and (screen.readout or sign < 0):
            raise InputError("avoid needs a target to raise: drop it, or the readout and aim.")
        if screen.readout:
            if not any(screen.readout.values()):
                raise InputError("readout: give some node a weight other than 0.")
            weights = screen.readout.items()
            terms = (Summand(weight, network.resolve(name, "readout")) for name, weight in weights)
            return cls(tuple(terms), sign=sign)
        if not control.target:
            raise InputError("Give a target such as 'A & !B', or a readout of weighted nodes.")
        avoid = network.formula(control.avoid, "avoid") if control.avoid else False
        return cls((Summand(1.0, network.formula(control.target, "target")),), avoid, sign)

    @cached_property
    def nodes(self) -> tuple[str, ...]:
        formulas = [*(term.formula for term in self.terms), self.avoid]
        return tuple(dict.fromkeys(name for formula in formulas for name in names_in(formula)))

    @property
    def lowest(self) -> float:
        return sum(min(term.weight, 0.0) for term in self.terms)

    @property
    def highest(self) -> float:
        return sum(max(term.weight, 0.0) for term in self.terms)

    @property
    def span(self) -> float:
        return self.highest - self.lowest

    def distance(self, share: pd.Series) -> pd.Series:
        """From the aim: 0 at the read-out's best value, and 1 at its worst."""
        best = self.highest if self.sign > 0 else self.lowest
        return self.sign * (best - share) / self.span

    def granted_by(self, held: str, value: int) -> Holds:
        """The values that a hold gives to the read-out's nodes merely by being there."""
        return tuple((node, value) for node in self.nodes if _implies(held, value, node))

    def __str__(self) -> str:
        words = []
        for weight, formula in self.terms:
            size = "" if abs(weight) == 1 else f"{abs(weight):g} "
            words.append(f"{'-' if weight < 0 else '+'} {size}{to_text(formula)}")
        return " ".join(words).removeprefix("+ ")
