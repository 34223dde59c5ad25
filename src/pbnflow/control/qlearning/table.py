"""Learned action values, and their transfer to a longer horizon."""

from dataclasses import dataclass, replace

import numpy as np

from pbnflow.compiled import Bits, Floats, Ints
from pbnflow.control.indexing import StateIndex
from pbnflow.control.policy import TablePolicy
from pbnflow.errors import InputError


@dataclass(frozen=True, repr=False)
class QTable:
    nodes: tuple[str, ...]
    actions: tuple[str, ...]
    states: Bits
    rows: Ints  # for each state and step, its row of `values`, or -1
    values: Floats  # one column an action
    visits: Ints  # of each row, in the latest training

    def __repr__(self) -> str:
        return f"QTable({len(self.values):,} rows, {len(self.actions)} actions)"

    @property
    def horizon(self) -> int:
        return self.rows.shape[1]

    @property
    def index(self) -> StateIndex:
        return StateIndex(np.arange(len(self.nodes)), len(self.nodes), self.states)

    def greedy(self) -> Ints:
        """The best action for each state and step; none where the table has no row."""
        return np.append(self.values.argmax(axis=1), 0).astype(np.uint16)[self.rows]

    def policy(self) -> TablePolicy:
        return TablePolicy(self.nodes, self.actions, self.index, self.greedy().T)

    def transferred(self, horizon: int, method: str) -> "QTable":
        """Starting values for a horizon that is `a` steps longer.

        pad:   the new last steps start afresh (the paper's method 1).
        copy:  they start from the old last step (method 2).
        shift: step t starts from the old step t - a, which had as many steps left.
        """
        if horizon < self.horizon:
            raise InputError(
                f"transfer: the table is for {self.horizon} steps, more than the horizon, "
                f"{horizon}."
            )
        steps = np.arange(horizon)
        sources = {
            "pad": np.minimum(steps, self.horizon),
            "copy": np.minimum(steps, self.horizon - 1),
            "shift": np.maximum(steps - (horizon - self.horizon), 0),
        }
        old = np.pad(self.rows, ((0, 0), (0, 1)), constant_values=-1)[:, sources[method]]
        filled = old >= 0
        rows = np.where(filled, filled.cumsum().reshape(old.shape) - 1, -1).astype(np.int32)
        values = self.values[old[filled]]
        return replace(self, rows=rows, values=values, visits=np.zeros(len(values), np.int64))
