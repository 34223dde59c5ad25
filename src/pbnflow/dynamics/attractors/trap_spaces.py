"""All fixed points and minimal trap spaces, which are the same under either update scheme.

A trap space fixes some nodes at values that no rule then changes. A minimal one holds no smaller
one, and at least one attractor. A fixed point is a trap space that fixes every node.
"""

from typing import Any

import clingo
import numpy as np

from pbnflow.compiled import Bits
from pbnflow.dynamics.attractors.logic_program import LogicProgram
from pbnflow.network.expression import Expression
from pbnflow.network.model import Network
from pbnflow.network.states import FREE

_WORD = 30  # bits of an answer that one of clingo's sums carries
_SMALLEST_FIRST = ["--heuristic=Domain", "--enum-mode=domRec"]


class TrapSpaces:
    """The minimal trap spaces, or only the fixed `points`, for all values of the inputs.

    With `never`, only those in which that formula is false throughout.
    """

    def __init__(self, network: Network, points: bool = False, never: Expression = False) -> None:
        self._network, self._points, self._never = network, points, never

    def count(self, most: int = 0) -> int:
        """Stops at `most`, unless that is 0."""
        solver = self._solver(most, read=False)
        solver.solve()
        return int(solver.statistics["summary"]["models"]["enumerated"])

    def rows(self, most: int = 0) -> Bits:
        """One pattern row for each, in numerical order. Stops at `most`, unless that is 0."""
        sums: list[list[int]] = []
        self._solver(most, read=True).solve(on_model=lambda answer: sums.append(answer.cost))
        width = len(self._network) * (1 if self._points else 2)
        words = np.array(sums, "<u4").reshape(len(sums), -(-width // _WORD), 1)
        bits = np.unpackbits(words.view(np.uint8), axis=2, count=_WORD, bitorder="little")
        rows = bits.reshape(len(sums), words.shape[1] * _WORD)[:, :width]
        if not self._points:
            off, on = rows[:, 0::2], rows[:, 1::2]
            rows = np.where(off & on, np.uint8(FREE), on)
        return rows[np.argsort(np.ascontiguousarray(rows).view(f"S{rows.shape[1]}").ravel())]

    def _solver(self, most: int, read: bool) -> Any:
        options = [str(most), "--opt-mode=enum", *([] if self._points else _SMALLEST_FIRST)]
        solver = clingo.Control(options, logger=lambda code, message: None)
        with solver.backend() as backend:
            program = LogicProgram(backend, self._network, self._points)
            program.forbid(self._never, True)
            atoms = [atom for values in program.can_be.values() for atom in values if atom > 0]
            if not self._points:
                for atom in atoms:
                    backend.add_heuristic(atom, clingo.HeuristicType.False_, 1, 1, [])
            # An answer is read as a few sums of powers of two, since each call to clingo is slow.
            for first in range(0, len(atoms) if read else 0, _WORD):
                word = atoms[first : first + _WORD]
                backend.add_minimize(-first, [(atom, 1 << k) for k, atom in enumerate(word)])
        return solver
