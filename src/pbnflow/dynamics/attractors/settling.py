"""Where runs from random states end, by simulation."""

from collections.abc import Callable

import numpy as np

from pbnflow.compiled import Bits, Ints
from pbnflow.dynamics.base import Dynamics
from pbnflow.network.states import FREE

_STRETCHES = 8, 8, 16, 32, 64, 128, 256  # steps between one look and the next
LONGEST_RUN = sum(_STRETCHES)


def containing(spaces: Bits, states: Bits) -> Ints:
    """For each state, the first of these pattern rows that it agrees with, or -1."""
    on, off = (spaces == 1).astype(np.float32), (spaces == 0).astype(np.float32)
    disagreements = states.astype(np.float32) @ (off - on).T + on.sum(axis=1)
    return np.where(disagreements.min(axis=1) == 0, disagreements.argmin(axis=1), -1)


def settled(
    dynamics: Dynamics, runs: int, has_ended: Callable[[Bits], Ints], rng: np.random.Generator
) -> Bits:
    """The last state of each run, which stops once `has_ended` gives it a number from 0 up."""
    states = rng.integers(2, size=(runs, len(dynamics.network)), dtype=np.uint8)
    going = np.arange(runs)
    for steps in _STRETCHES:
        current = states[going]
        for _ in range(steps):
            current = dynamics.sample(current, rng)
        states[going] = current
        going = going[has_ended(current) < 0]
        if not len(going):
            break
    return states


def steady_parts(dynamics: Dynamics, states: Bits, rng: np.random.Generator) -> Bits:
    """For a run from each state, a pattern row of the nodes that it never changed."""
    current, spaces = states, states.copy()
    for _ in range(LONGEST_RUN):
        current = dynamics.sample(current, rng)
        spaces[current != states] = FREE
    return spaces
