"""A network's trap spaces as a logic program for clingo.

A subspace says of each node whether it can be off, and whether it can be on. It is a trap space if
each node can take every value that its rule can give there.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any

from pbnflow.network.expression import Expression, Gate, given, names_in, packed_table, signed_names
from pbnflow.network.model import Network

Body = list[int] | None  # literals that must all hold, or None for what cannot be
_WIDEST_TABLE = 20


class LogicProgram:
    """With `points`, each node has one value, so that the trap spaces are the fixed points."""

    def __init__(self, backend: Any, network: Network, points: bool) -> None:
        self._backend, self._points = backend, points
        self._tables: dict[tuple[int, Sequence[str]], Body] = {}
        self.can_be = {node: self._values() for node in network.nodes}
        for node in network.inputs:  # a minimal trap space gives each input one value
            backend.add_rule([], self.can_be[node])
        for gene, rule in network.rules.items():
            for function in rule.functions:
                for value in (False, True):
                    self.forbid(function, value, unless=[self.can_be[gene][value]])

    def forbid(self, expression: Expression, value: bool, unless: Sequence[int] = ()) -> None:
        """Rule out the subspaces in which the expression can have this value."""
        body = self._possible(expression, value)
        if body is not None:
            self._backend.add_rule([], [*body, *(-literal for literal in unless)])

    def _values(self) -> tuple[int, int]:
        """The literals that let a node be off, and on."""
        on = self._backend.add_atom()
        if self._points:
            self._backend.add_rule([on], choice=True)
            return -on, on
        off = self._backend.add_atom()
        self._backend.add_rule([off, on], choice=True)
        self._backend.add_rule([], [-off, -on])
        return off, on

    def _either(self, bodies: Iterable[Body]) -> Body:
        possible = [body for body in bodies if body is not None]
        if len(possible) < 2:
            return possible[0] if possible else None
        atom = self._backend.add_atom()
        for body in possible:
            self._backend.add_rule([atom], body)
        return [atom]

    def _split(self, node: str, if_off: Body, if_on: Body) -> Body:
        if if_off == if_on:
            return if_on
        halves = zip(self.can_be[node], (if_off, if_on), strict=True)
        return self._either([literal, *body] for literal, body in halves if body is not None)

    def _possible(self, expression: Expression, value: bool) -> Body:
        """A name that stands both plain and negated must be given one value throughout."""
        if self._points:
            return self._as_written(expression, value)
        signed = signed_names(expression)
        if not (both_ways := {name for name, sign in signed if (name, -sign) in signed}):
            return self._as_written(expression, value)
        mentions = Counter(names_in(expression))
        if len(mentions) <= _WIDEST_TABLE:
            names = tuple(mentions)
            table = packed_table(expression, names)
            return self._in_table(table if value else table ^ _all_rows(names), names)
        node = max(sorted(both_ways), key=mentions.__getitem__)
        halves = (self._possible(given(expression, {node: bit}), value) for bit in (0, 1))
        return self._split(node, *halves)

    def _as_written(self, expression: Expression, value: bool) -> Body:
        if isinstance(expression, bool):
            return [] if expression == value else None
        if not isinstance(expression, Gate):
            return [self.can_be[expression][value]]
        if expression.operator == "!":
            return self._as_written(expression.operands[0], not value)
        parts = [self._as_written(operand, value) for operand in expression.operands]
        if (expression.operator == "|") == value:
            return self._either(parts)
        return None if None in parts else [literal for part in parts for literal in part or ()]

    def _in_table(self, rows: int, names: Sequence[str]) -> Body:
        """That the subspace meets one of these rows of a truth table."""
        if rows in (0, _all_rows(names)):
            return [] if rows else None
        if (rows, names) not in self._tables:
            first, rest = names[0], names[1:]
            if_off = self._in_table(rows & _all_rows(rest), rest)
            if_on = self._in_table(rows >> 2 ** len(rest), rest)
            self._tables[rows, names] = self._split(first, if_off, if_on)
        return self._tables[rows, names]


def _all_rows(names: Sequence[str]) -> int:
    return (1 << 2 ** len(names)) - 1
