"""Exact attractor probabilities and basins, without listing the networks.

A path from a state rules out some functions of each gene. Walking every path while narrowing the
functions still possible ends at each cycle with the probability of the networks that take it.
"""

import numpy as np

from pbnflow.compiled import Flags, Floats, Ints, kernel
from pbnflow.dynamics.attractors.ensemble import Tally, record

_LONGEST_PATH = 4096


@kernel
def _weight(weights: Floats, node: int, functions: int) -> float:
    total = 0.0
    for function in range(weights.shape[1]):
        total += weights[node, function] * (functions >> function & 1)
    return total


@kernel
def _walk(
    true: Ints, weights: Floats, full: Ints, recurrent: Flags, basins: bool, budget: int, out: Tally
) -> bool:
    states, nodes = true.shape
    path = np.zeros(_LONGEST_PATH, np.int64)
    certain = np.zeros(_LONGEST_PATH, np.int64)  # bits of the next state that are surely on
    split = np.zeros(_LONGEST_PATH, np.int64)  # bits on which the possible functions differ
    branch = np.zeros(_LONGEST_PATH, np.int64)  # the next subset of those to turn on, or -1
    possible = np.zeros((_LONGEST_PATH, nodes), np.uint32)
    place = np.full(states, -1, np.int64)
    for start in range(states):
        if not (basins or recurrent[start]):
            continue
        for node in range(nodes):
            possible[0, node] = full[node]
        depth, state = -1, start
        while True:
            if state >= 0:
                depth += 1
                path[depth], place[state] = state, depth
                some = every = 0
                for node in range(nodes):
                    on = possible[depth, node] & true[state, node]
                    some = 2 * some + (on != 0)
                    every = 2 * every + (on == possible[depth, node])
                certain[depth] = every
                split[depth] = branch[depth] = some ^ every
            state = -1
            if branch[depth] < 0:
                place[path[depth]] = -1
                depth -= 1
                if depth < 0:
                    break
                continue
            budget -= 1
            if budget < 0 or depth + 2 >= _LONGEST_PATH:
                return False
            after = certain[depth] | branch[depth]
            branch[depth] = (branch[depth] - 1) & split[depth] if branch[depth] else -1
            # Each cycle is counted from its least state, so without basins others can be cut.
            if not basins and (after < start or not recurrent[after] or place[after] > 0):
                continue
            for node in range(nodes):
                flip = np.uint32((after >> (nodes - 1 - node) & 1) - 1)
                possible[depth + 1, node] = possible[depth, node] & (true[path[depth], node] ^ flip)
            if place[after] < 0:
                state = after
                continue
            share = 1.0
            for node in range(nodes):
                share *= _weight(weights, node, possible[depth + 1, node])
            probability, basin = (0.0, share / states) if basins else (share, 0.0)
            if not record(out, path, place[after], depth + 1, probability, basin):
                return False
    return True


def walk_paths(
    true: Ints, weights: Floats, recurrent: Flags, tally: Tally, *, basins: bool, budget: int
) -> bool:
    """Add probabilities, or basins, to the tally. False if that takes over `budget` steps."""
    full = (2 ** np.count_nonzero(weights, axis=1) - 1).astype(np.uint32)
    return _walk(true, weights, full, recurrent, basins, budget, tally)
