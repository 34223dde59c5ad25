"""Numbering a set of states, seen through some of the network's nodes."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pbnflow.compiled import Bits, Flags, Floats, Ints
from pbnflow.dynamics.condition import Condition
from pbnflow.dynamics.distribution import independent
from pbnflow.network.states import FREE, bits_of, keys_of, matches


@dataclass(frozen=True, eq=False)
class StateIndex:
    """The `listed` states of the nodes at `columns`, or without a list every state of them."""

    columns: Ints
    width: int  # of the whole network
    listed: Bits | None = None

    def __len__(self) -> int:
        return 2 ** len(self.columns) if self.listed is None else len(self.listed)

    def same_as(self, other: "StateIndex") -> bool:
        if self.listed is None and other.listed is None:
            return np.array_equal(self.columns, other.columns)
        return self is other

    @cached_property
    def _sorted(self) -> tuple[NDArray[Any], Ints]:
        assert self.listed is not None
        return np.unique(keys_of(self.listed), return_index=True)

    def locate(self, states: Bits) -> Ints:
        """Each state's number, or -1 for one that is not listed."""
        seen = states[:, self.columns]
        if self.listed is None:
            return seen @ (1 << np.arange(len(self.columns))[::-1])
        if not len(self):
            return np.full(len(states), -1)
        known, numbers = self._sorted
        keys = keys_of(seen)
        place = np.searchsorted(known, keys) % len(known)
        return np.where(known[place] == keys, numbers[place], -1)

    def states(self, numbers: Ints) -> Bits:
        """Whole states, with the unseen nodes off."""
        states = np.zeros((len(numbers), self.width), np.uint8)
        seen = bits_of(numbers, len(self.columns)) if self.listed is None else self.listed[numbers]
        states[:, self.columns] = seen
        return states

    def meeting(self, condition: Condition) -> Flags:
        """Which states meet a condition on the nodes that it sees."""
        if self.listed is not None:
            return condition.met_by(self.states(np.arange(len(self))))
        return condition.table([condition.network.nodes[column] for column in self.columns])

    def draws(self, pattern: Bits, chances: Floats) -> tuple[Ints, Floats]:
        """The states that match a pattern row and their shares, if free nodes have `chances`."""
        seen, chances = pattern[self.columns], chances[self.columns]
        free = np.flatnonzero(seen == FREE)
        numbers: Ints
        if self.listed is not None:
            numbers = np.flatnonzero(matches(self.listed, seen))
            on = self.listed[np.ix_(numbers, free)]
            return numbers, np.where(on, chances[free], 1 - chances[free]).prod(axis=1)
        numbers = self.locate((pattern == 1)[None].astype(np.uint8))
        for place in free[::-1]:
            numbers = np.concatenate([numbers, numbers + (1 << (len(seen) - 1 - place))])
        return numbers, independent(chances[free])
