"""Formulas as AND gates over rows of bits, so that one pass computes thousands of mutants.

Each row belongs to one node, and each bit of it, a lane, to one mutant. After the nodes' rows
come a row of zeros and the gates' scratch rows.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pbnflow.compiled import Ints, kernel_part
from pbnflow.network.expression import Expression, Gate

Words = NDArray[np.uint64]
LANES_A_WORD = 64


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


def compile_circuit(expressions: Sequence[Expression], index: Mapping[str, int]) -> Circuit:
    gates, formulas, scratch_rows = list[tuple[int, ...]](), [], 0
    for expression in expressions:
        formula, first = _Formula(expression, index), len(gates)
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
