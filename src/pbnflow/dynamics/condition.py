"""A set of states, described by a Boolean formula over a network's nodes."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self

from pbnflow.compiled import Bits, Flags
from pbnflow.network.expression import (
    Expression,
    Gate,
    folded,
    given,
    names_in,
    negation,
    pattern_of,
    to_text,
    truth_table,
)
from pbnflow.network.model import Network
from pbnflow.network.states import Pattern, describe


def _substituted(expression: Expression, stand_ins: Mapping[str, Expression]) -> Expression:
    if isinstance(expression, Gate):
        operands = tuple(_substituted(operand, stand_ins) for operand in expression.operands)
        return Gate(expression.operator, operands)
    return stand_ins.get(expression, expression) if isinstance(expression, str) else expression


@dataclass(frozen=True)
class Condition:
    expression: Expression
    network: Network = field(compare=False, repr=False)

    @classmethod
    def of(cls, network: Network, wanted: Pattern | str, role: str = "target") -> Self:
        """From a user's pattern, its text, or a formula."""
        return cls(network.formula(wanted, role), network)

    @cached_property
    def nodes(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(names_in(self.expression)))

    @property
    def pattern(self) -> dict[str, int] | None:
        """The value of each node, if the formula asks no more than that."""
        return pattern_of(self.expression)

    def __str__(self) -> str:
        return describe(self.pattern) if self.pattern else to_text(self.expression)

    def __and__(self, other: Self) -> Self:
        return replace(self, expression=folded("&", [self.expression, other.expression]))

    def __or__(self, other: Self) -> Self:
        return replace(self, expression=folded("|", [self.expression, other.expression]))

    def __invert__(self) -> Self:
        return replace(self, expression=negation(self.expression))

    def met_by(self, states: Bits) -> Flags:
        """Which states, laid out along the last axis, meet it."""
        return self.network.satisfied(self.expression, states)

    def table(self, nodes: Sequence[str]) -> Flags:
        """Which states of these nodes meet it, in numerical order."""
        return truth_table(self.expression, nodes).view(bool)

    def given(self, holds: Pattern) -> Self:
        """What remains to be met while these nodes are held."""
        return replace(self, expression=given(self.expression, holds)) if holds else self

    def reading(self, stand_ins: Mapping[str, Expression]) -> Self:
        """With expressions in the place of some nodes."""
        return replace(self, expression=_substituted(self.expression, stand_ins))
