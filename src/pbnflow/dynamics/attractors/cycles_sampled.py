"""Attractors of Boolean networks drawn at random from a PBN."""

from collections import Counter

import numpy as np

from pbnflow.compiled import Bits, Flags, Ints, kernel
from pbnflow.dynamics.attractors.ensemble import Cycle, Ensemble, Tally, record
from pbnflow.network.states import number_of

LONGEST_CYCLE = 1024


@kernel
def _count_cycles(columns: Ints, chosen: Ints, states: Ints, share: float, tally: Tally) -> None:
    """Find every cycle of each network. `states` holds all that can lie on one."""
    count = len(states)
    place = np.full(states[-1] + 2, count, np.uint32)
    for k in range(count):
        place[states[k]] = k
    after = np.zeros(count + 1, np.uint32)
    alive = np.zeros(count + 1, np.uint32)
    mark = np.zeros(count + 1, np.int64)
    path = np.zeros(count, np.int64)
    stamp = 0
    for network in range(len(chosen)):
        for k in range(count):
            after[k] = 0
        for node in range(chosen.shape[1]):
            function = chosen[network, node]
            for k in range(count):
                after[k] |= columns[function, k]
        # One step, taken without branches, leaves far fewer states from which to walk.
        stamp += 1
        left = 0
        for k in range(count):
            after[k] = image = place[min(after[k], np.uint32(len(place) - 1))]
            alive[left] = image
            left += mark[image] != stamp
            mark[image] = stamp
        fresh = stamp
        mark[count] = fresh + 1
        stamp += 1
        for k in range(left):
            stamp += 1
            at = alive[k]
            while mark[at] <= fresh:
                mark[at] = stamp
                at = after[at]
            if mark[at] == stamp:
                length, member = 0, at
                while length == 0 or member != at:
                    path[length] = states[member]
                    length += 1
                    member = after[member]
                record(tally, path, 0, length, share, 0.0)


@kernel
def _count_basins(true: Ints, chosen: Ints, starts: Ints, share: float, tally: Tally) -> None:
    """Follow each network from one start to its cycle."""
    place = np.full(len(true), -1, np.int64)
    path = np.zeros(len(true), np.int64)
    for network in range(len(chosen)):
        state, length = starts[network], 0
        while place[state] < 0:
            place[state], path[length] = length, state
            length += 1
            after = 0
            for node in range(chosen.shape[1]):
                after = 2 * after + (true[state, node] >> chosen[network, node] & 1)
            state = after
        record(tally, path, place[state], length, 0.0, share)
        for at in range(length):
            place[path[at]] = -1


def _batches(total: int) -> list[int]:
    return [min(2**16, total - first) for first in range(0, total, 2**16)]


def sample_probabilities(
    ensemble: Ensemble,
    true: Ints,
    recurrent: Flags,
    tally: Tally,
    networks: int,
    rng: np.random.Generator,
) -> None:
    states = np.flatnonzero(recurrent)
    top = len(ensemble.counts) - 1
    columns = [
        (true[states, node] >> function & 1) << (top - node)
        for node, count in enumerate(ensemble.counts)
        for function in range(count)
    ]
    table = np.array(columns, np.uint32)
    for size in _batches(networks):
        chosen = ensemble.draw(size, rng) + ensemble.offsets.astype(np.int16)
        _count_cycles(table, chosen, states, 1 / networks, tally)


def sample_basins(
    ensemble: Ensemble, true: Ints, tally: Tally, networks: int, rng: np.random.Generator
) -> None:
    for size in _batches(networks):
        starts = rng.integers(len(true), size=size)
        _count_basins(true, ensemble.draw(size, rng), starts, 1 / networks, tally)


def sample_starts(ensemble: Ensemble, starts: int, rng: np.random.Generator) -> list[Cycle]:
    """For networks of any size: the cycles reached from random states, one network each.

    Their probabilities are exact for the orders of states that were seen. Starts that close no
    cycle within the search are left out, so the basins may sum to less than 1.
    """
    width = len(ensemble.network)
    chosen = ensemble.draw(starts, rng) + ensemble.offsets
    current = rng.integers(2, size=(starts, width), dtype=np.uint8)
    reached: Counter[tuple[int, ...]] = Counter()
    orders: dict[tuple[int, ...], float] = {}
    # Brent's method: a start is done once it returns to where the current lap began.
    lap: list[Bits] = [current]
    walking, length = np.ones(starts, bool), 4
    while walking.any() and length <= LONGEST_CYCLE:
        current = np.take_along_axis(ensemble.values(current), chosen, axis=1)
        closed = walking & (current == lap[0]).all(axis=1)
        for start in np.flatnonzero(closed):
            states = np.array([step[start] for step in lap])
            numbers = [number_of(state) for state in states]
            least = numbers.index(min(numbers))
            order = tuple(numbers[least:] + numbers[:least])
            if order not in orders:
                orders[order] = _probability(ensemble, states)
            reached[order] += 1
        walking &= ~closed
        lap.append(current)
        if len(lap) > length:
            current, chosen, walking = current[walking], chosen[walking], walking[walking]
            lap, length = [current], 2 * length

    sums: dict[tuple[int, ...], list[float]] = {}
    for order, probability in orders.items():
        entry = sums.setdefault(tuple(sorted(order)), [0.0, 0.0])
        entry[0] += probability
        entry[1] += reached[order] / starts
    return [Cycle(states, *entry) for states, entry in sums.items()]


def _probability(ensemble: Ensemble, states: Bits) -> float:
    """That a drawn network passes through these states in this order, and round again."""
    wanted = np.repeat(np.roll(states, -1, axis=0), ensemble.counts, axis=1)
    agrees = (ensemble.values(states) == wanted).all(axis=0)
    weights = ensemble.weights[ensemble.weights > 0]
    return float(np.add.reduceat(weights * agrees, ensemble.offsets).prod())
