"""A network as a Markov chain over all its states: which recur, and which trap it."""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components

from pbnflow.compiled import Flags, Ints
from pbnflow.config.control import Updates
from pbnflow.network.model import Network
from pbnflow.network.states import bits_of

_BLOCK = 2**14


class Chain(NamedTuple):
    recurrent: Flags  # for each state: can it return to itself?
    trap: Ints  # for each state, the least state of its closed class, or -1 if it is in none


class NextBits(NamedTuple):
    """For each state, as bit sets in the form of a state's number."""

    surely_on: Ints
    maybe_on: Ints


def next_bits(network: Network) -> NextBits:
    width = len(network)
    places = 2.0 ** np.arange(width)[::-1]
    bits = NextBits(np.zeros(2**width, np.int64), np.zeros(2**width, np.int64))
    for first in range(0, 2**width, _BLOCK):
        numbers = np.arange(first, min(first + _BLOCK, 2**width))
        chances = network.on_probabilities(bits_of(numbers, width))
        bits.surely_on[numbers] = (chances == 1) @ places
        bits.maybe_on[numbers] = (chances > 0) @ places
    return bits


def _distinct(numbers: Ints) -> Ints:
    """As `np.unique`, which hashes and takes ten times as long for a million."""
    ordered = np.sort(numbers)
    return ordered[np.diff(ordered, prepend=-1) > 0]


def _synchronous_steps(network: Network) -> tuple[Ints, Ints]:
    """A state's successors form a cube. Cubes join the graph as vertices, each leading to its two
    halves, so the edges number about as many as the states rather than their square."""
    width, (on, maybe) = len(network), next_bits(network)
    cubes = (on ^ maybe) << width | on  # uncertain bits above certain ones
    tails, heads = [np.arange(len(cubes))], [cubes]
    unsplit = _distinct(cubes[cubes >> width > 0])
    for bit in 1 << np.arange(width)[::-1]:
        splits = (unsplit >> width) & bit > 0
        whole = unsplit[splits]
        halves = np.concatenate([whole ^ (bit << width), whole ^ (bit << width) | bit])
        tails += [whole, whole]
        heads.append(halves)
        unsplit = _distinct(np.concatenate([unsplit[~splits], halves[halves >> width > 0]]))
    tail, head = np.concatenate(tails), np.concatenate(heads)
    vertices = _distinct(tail)
    return np.searchsorted(vertices, tail), np.searchsorted(vertices, head)


def _asynchronous_steps(network: Network) -> tuple[Ints, Ints]:
    """One node switches, or none has yet."""
    on, maybe = next_bits(network)
    states = np.arange(len(on), dtype=np.int32)
    switching = states & ~on | ~states & maybe
    tails, heads = [states], [states]
    for place in range(len(network)):
        tails.append(states[switching >> place & 1 == 1])
        heads.append(tails[-1] ^ 1 << place)
    return np.concatenate(tails), np.concatenate(heads)


def analyse_chain(network: Network, updates: Updates = "synchronous") -> Chain:
    steps = _synchronous_steps if updates == "synchronous" else _asynchronous_steps
    tail, head = steps(network)
    graph = csr_array((np.ones(len(tail), bool), (tail, head)))
    count, component = connected_components(graph, connection="strong")
    inside = component[tail] == component[head]
    cyclic, leaky = np.zeros(count, bool), np.zeros(count, bool)
    cyclic[component[tail[inside]]] = True
    leaky[component[tail[~inside]]] = True
    least = np.where(leaky, -1, np.unique(component, return_index=True)[1])
    of_state = component[: 2 ** len(network)]
    return Chain(cyclic[of_state], least[of_state])
