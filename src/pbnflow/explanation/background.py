"""The states that SHAP compares a state with."""

from typing import Literal

import numpy as np

from pbnflow.compiled import Bits, Flags
from pbnflow.control.problem import ControlProblem
from pbnflow.network.states import FREE

SIZE = 16


def constant_nodes(background: Bits) -> Flags:
    return np.asarray((background == background[0]).all(axis=0))


def background_states(
    problem: ControlProblem, kind: Literal["varied", "starts"], rng: np.random.Generator
) -> Bits:
    """Some of the starts; or random states, where one start would leave nothing to compare.

    In a `varied` background, a node on which they all agree is on in a random half of the states.
    """
    starts = np.unique(problem.origin.draw(SIZE, rng), axis=0)
    if len(starts) == 1:
        states = problem.origin.completed(np.tile(problem.rest, (SIZE, 1)), rng)
    else:
        states = rng.permutation(starts)[:SIZE]
    if kind == "varied":
        states = np.tile(states, (SIZE // len(states), 1))
        for node in np.flatnonzero(constant_nodes(states) & (problem.rest == FREE)):
            states[:, node] = rng.permutation(len(states)) % 2
    return states
