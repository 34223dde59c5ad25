"""Formulas as AND gates over rows of bits, so that one pass computes thousands of mutants.

Each row belongs to one node, and each bit of it, a lane, to one mutant. After the nodes' rows
come a row of zeros and the gates' scratch rows.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pbnflow.compiled import Ints, kernel_part
from pbnflow.network.expression import Expression, Gate, folded, names_in, negation, packed_table

Words = NDArray[np.uint64]
LANES_A_WORD = 64
_WIDEST_FACTORED = 12


class Circuit(NamedTuple):
    gates: Ints  # the row written, then the row and flip of each of two operands
    formulas: Ints  # first gate, end of its gates, then the row and flip of the result
    rows: int


class _Wire(NamedTuple):
    row: int
    flip: int = 0  # -1, which is all ones, negates the row

    def negated(self) -> "_Wire":
        return _Wire(self.row, ~self.flip)


class _Formula:
    """The gates of one formula. A part that recurs is computed once."""

    def __init__(self, expression: Expression, index: Mapping[str, int]) -> None:
        self._index, self._zeros = index, _Wire(len(index))
        self.gates: dict[tuple[_Wire, _Wire], _Wire] = {}
        self.result = self._wire(expression)

    def _wire(self, part: Expression) -> _Wire:
        if isinstance(part, bool):
            return self._zeros.negated() if part else self._zeros
        if not isinstance(part, Gate):
            return _Wire(self._index[part])
        operands = [self._wire(operand) for operand in part.operands]
        if part.operator == "!":
            return operands[0].negated()
        if part.operator == "&":
            return self._all(operands)
        return self._all([wire.negated() for wire in operands]).negated()

    def _all(self, wires: Sequence[_Wire]) -> _Wire:
        result = wires[0]
        for wire in wires[1:]:
            scratch = _Wire(self._zeros.row + 1 + len(self.gates))
            result = self.gates.setdefault((result, wire), scratch)
        return result


def _factored(table: int, names: Sequence[str]) -> Expression:
    """The function with this packed truth table, split on one name after another."""
    rows = 2 ** len(names)
    if table in (0, 2**rows - 1):
        return bool(table)
    on, off = divmod(table, 2 ** (rows // 2))
    if on == off:
        return _factored(on, names[1:])
    # A half that implies the other holds whatever the name's value is.
    if_on = folded("&", [not on & ~off or names[0], _factored(on, names[1:])])
    if_off = folded("&", [not off & ~on or negation(names[0]), _factored(off, names[1:])])
    return folded("|", [if_on, if_off])


@lru_cache(2**14)
def _cheapest(expression: Expression) -> Expression:
    """Modelling tools export rules as long lists of cases, which factoring cuts many times."""
    names = [name for name, _ in Counter(names_in(expression)).most_common()]
    if len(names) > _WIDEST_FACTORED:
        return expression
    index = {name: row for row, name in enumerate(names)}
    factored = _factored(packed_table(expression, names), names)
    return min(expression, factored, key=lambda form: len(_Formula(form, index).gates))


def compile_circuit(expressions: Sequence[Expression], index: Mapping[str, int]) -> Circuit:
    gates, formulas, scratch_rows = list[tuple[int, ...]](), [], 0
    for expression in expressions:
        formula, first = _Formula(_cheapest(expression), index), len(gates)
        gates += [(out.row, *left, *right) for (left, right), out in formula.gates.items()]
        formulas.append((first, len(gates), *formula.result))
        scratch_rows = max(scratch_rows, len(formula.gates))
    return Circuit(
        np.array(gates, np.int64).reshape(-1, 5),
        np.array(formulas, np.int64).reshape(-1, 4),
        len(index) + 1 + scratch_rows,
    )


@kernel_part
def compute(circuit: Circuit, formula: int, state: Words) -> tuple[Words, np.uint64]:
    """A formula's value in every lane, as a row and the word to XOR it with."""
    gates, formulas = circuit.gates, circuit.formulas
    for gate in range(formulas[formula, 0], formulas[formula, 1]):
        out, left, right = state[gates[gate, 0]], state[gates[gate, 1]], state[gates[gate, 3]]
        left_flip, right_flip = np.uint64(gates[gate, 2]), np.uint64(gates[gate, 4])
        for word in range(len(out)):
            out[word] = (left[word] ^ left_flip) & (right[word] ^ right_flip)
    return state[formulas[formula, 2]], np.uint64(formulas[formula, 3])


@kernel_part
def assign(row: Words, source: Words, flip: np.uint64, lanes: Words) -> bool:
    """Set these lanes of a row to those of another, and say whether any changed."""
    changed = np.uint64(0)
    for word in range(len(row)):
        change = (row[word] ^ source[word] ^ flip) & lanes[word]
        row[word] ^= change
        changed |= change
    return bool(changed != 0)
