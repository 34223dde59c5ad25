"""All fixed points and minimal trap spaces, which are the same under either update scheme.

A trap space fixes some nodes at values that no rule then changes. A minimal one holds no smaller
one, and at least one attractor. A fixed point is a trap space that fixes every node.
"""

from collections.abc import Callable, Iterator
from itertools import product
from typing import Any

import clingo
import numpy as np

from pbnflow.compiled import Bits
from pbnflow.dynamics.attractors.logic_program import LogicProgram
from pbnflow.errors import TooLargeError
from pbnflow.network.expression import Expression
from pbnflow.network.model import Network
from pbnflow.network.states import FREE

MOST_LISTED, MOST_COUNTED = 10**6, 10**8
_WORD = 30  # bits of an answer that one of clingo's sums carries
_SMALLEST_FIRST = ["--heuristic=Domain", "--enum-mode=domRec"]
_INPUTS_AT_ONCE = 11


class TrapSpaces:
    """The minimal trap spaces, or only the fixed `points`, for all values of the inputs."""

    def __init__(self, network: Network, points: bool = False) -> None:
        self._network, self._points = network, points

    def count(self) -> int:
        return self._solve_all(MOST_COUNTED, on_answer=None)

    def rows(self) -> Bits:
        """One pattern row for each, in numerical order."""
        answers: list[list[int]] = []
        self._solve_all(MOST_LISTED, lambda answer: answers.append(answer.cost))
        return self._decoded(answers)

    def some(self, most: int, never: Expression = False) -> Bits:
        """As `rows`, but at most so many, and only those in which a formula is never true."""
        answers: list[list[int]] = []
        solver, _ = self._solver(most, read=True, never=never)
        solver.solve(on_model=lambda answer: answers.append(answer.cost))
        return self._decoded(answers)

    def _solve_all(self, limit: int, on_answer: Callable[[Any], None] | None) -> int:
        # Each setting of the inputs has a minimal trap space of its own.
        if not self._points and 2 ** len(self._network.inputs) > limit:
            raise self._too_many(limit)
        solver, program = self._solver(limit + 1, read=on_answer is not None)
        total = 0
        for setting in self._parts(program):
            solver.solve(setting, on_model=on_answer)
            total += int(solver.statistics["summary"]["models"]["enumerated"])
            if total > limit:
                raise self._too_many(limit)
        return total

    def _parts(self, program: LogicProgram) -> Iterator[tuple[int, ...]]:
        """Settings of some inputs. To keep its answers minimal the solver must remember them, and
        slows down as they grow in number; it forgets them between one setting and the next."""
        inputs = () if self._points else self._network.inputs[_INPUTS_AT_ONCE:]
        return product(*(program.can_be[node] for node in inputs))

    def _too_many(self, limit: int) -> TooLargeError:
        return TooLargeError(
            f"The network has more than {limit:,} "
            f"{'fixed points' if self._points else 'minimal trap spaces'}. "
            f"Hold some of its {len(self._network.inputs)} inputs."
        )

    def _solver(self, most: int, read: bool, never: Expression = False) -> tuple[Any, LogicProgram]:
        options = [str(most), "--opt-mode=enum", *([] if self._points else _SMALLEST_FIRST)]
        solver = clingo.Control(options, logger=lambda code, message: None)
        with solver.backend() as backend:
            program = LogicProgram(backend, self._network, self._points)
            program.forbid(never, True)
            atoms = [atom for values in program.can_be.values() for atom in values if atom > 0]
            if not self._points:
                for atom in atoms:
                    backend.add_heuristic(atom, clingo.HeuristicType.False_, 1, 1, [])
            # An answer is read as a few sums of powers of two, since each call to clingo is slow.
            for first in range(0, len(atoms) if read else 0, _WORD):
                word = atoms[first : first + _WORD]
                backend.add_minimize(-first, [(atom, 1 << k) for k, atom in enumerate(word)])
        return solver, program

    def _decoded(self, answers: list[list[int]]) -> Bits:
        width = len(self._network) * (1 if self._points else 2)
        words = np.array(answers, "<u4").reshape(len(answers), -(-width // _WORD), 1)
        bits = np.unpackbits(words.view(np.uint8), axis=2, count=_WORD, bitorder="little")
        rows = bits.reshape(len(answers), words.shape[1] * _WORD)[:, :width]
        if not self._points:
            off, on = rows[:, 0::2], rows[:, 1::2]
            rows = np.where(off & on, np.uint8(FREE), on)
        return rows[np.argsort(np.ascontiguousarray(rows).view(f"S{rows.shape[1]}").ravel())]
