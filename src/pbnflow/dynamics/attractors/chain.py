"""The stochastic network as a Markov chain: which states recur, and which trap it."""

from typing import NamedTuple

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from pbnflow.compiled import Flags, Ints
from pbnflow.network.model import Network
from pbnflow.network.states import all_states


class Chain(NamedTuple):
    recurrent: Flags  # for each state: can it return to itself?
    traps: list[Ints]  # the closed classes, which are the stochastic network's own attractors


def analyse_chain(network: Network) -> Chain:
    """A state's successors form a cube. Cubes join the graph as vertices, each leading to its two
    halves, so the edges number about as many as the states rather than their square."""
    width, states = len(network), all_states(len(network))
    places = 1 << np.arange(width)[::-1]
    cubes = np.zeros(len(states), np.int64)  # uncertain bits above certain ones
    for first in range(0, len(states), 2**14):
        chances = network.on_probabilities(states[first : first + 2**14])
        on, maybe = (chances == 1) @ places, (chances > 0) @ places
        cubes[first : first + 2**14] = (on ^ maybe) << width | on

    tails, heads = [np.arange(len(states))], [cubes]
    open_cubes = np.unique(cubes)
    for bit in places:
        splits = (open_cubes >> width) & bit > 0
        whole = open_cubes[splits]
        halves = [whole ^ (bit << width), whole ^ (bit << width) | bit]
        tails += [whole, whole]
        heads += halves
        open_cubes = np.unique(np.concatenate([open_cubes[~splits], *halves]))

    vertices, ends = np.unique(np.concatenate(tails + heads), return_inverse=True)
    tail, head = np.split(ends, 2)
    graph = coo_array((np.ones(len(tail), bool), (tail, head)), shape=(len(vertices),) * 2)
    count, component = connected_components(graph, connection="strong")
    inside = component[tail] == component[head]
    cyclic, leaky = np.zeros(count, bool), np.zeros(count, bool)
    cyclic[component[tail[inside]]] = True
    leaky[component[tail[~inside]]] = True

    component = component[: len(states)]
    trapped = np.flatnonzero(~leaky[component])
    trapped = trapped[np.argsort(component[trapped], kind="stable")]
    traps = np.split(trapped, np.flatnonzero(np.diff(component[trapped])) + 1)
    return Chain(cyclic[component], sorted(traps, key=lambda trap: trap[0]))
