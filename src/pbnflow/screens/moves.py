"""A model as the moves that the lanes make: each sets one node to one formula."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from pbnflow.dynamics.base import Dynamics
from pbnflow.network.expression import Expression, joined, names_in, negation
from pbnflow.network.model import Rates
from pbnflow.screens.clocks import MOMENTS, MOST_TICKS
from pbnflow.screens.lanes import Moves


class NodeMove(NamedTuple):
    node: str
    formula: Expression
    rate: float  # or its chance, under synchronous updates
    reads: set[str]


def _asynchronous(dynamics: Dynamics, gene: str) -> Iterator[NodeMove]:
    """One clock at the slower rate moves a gene either way; a second makes up the faster way."""
    up, down = dynamics.network.rates.get(gene, Rates())
    for function, chance in dynamics.network.rules[gene].choices:
        reads = set(names_in(function))
        one_way = joined("|" if up > down else "&", [function, gene])
        yield NodeMove(gene, function, chance * min(up, down), reads)
        yield NodeMove(gene, one_way, chance * abs(up - down), reads)
    yield NodeMove(gene, negation(gene), dynamics.noise, {gene})


def _synchronous(dynamics: Dynamics, gene: str) -> Iterator[NodeMove]:
    for function, chance in dynamics.network.rules[gene].choices:
        yield NodeMove(gene, function, chance * (1 - dynamics.noise), set())
        yield NodeMove(gene, negation(function), chance * dynamics.noise, set())


def moves_of(dynamics: Dynamics) -> list[NodeMove]:
    moves = _asynchronous if dynamics.updates == "asynchronous" else _synchronous
    return [move for gene in dynamics.network.rules for move in moves(dynamics, gene) if move.rate]


def flattened(moves: list[NodeMove], index: dict[str, int], time: float) -> Moves:
    # A move that has just been made has nothing to add until what it reads changes, or until
    # another move changes its node.
    moved_by: dict[str, list[int]] = {node: [] for node in index}
    listeners: dict[str, set[int]] = {node: set() for node in index}
    for number, move in enumerate(moves):
        moved_by[move.node].append(number)
        for node in move.reads:
            listeners[node].add(number)
    for node, own in moved_by.items():
        listeners[node].update(own if len(own) > 1 else ())
    rates = np.array([move.rate for move in moves], np.float64)
    return Moves(
        nodes=np.array([index[move.node] for move in moves], np.int64),
        gaps=MOMENTS / time / np.clip(rates, 1e-100, MOST_TICKS / time),
        chances=rates,
        listeners=np.array([k for node in index for k in sorted(listeners[node])], np.int64),
        spans=np.cumsum([0, *map(len, listeners.values())]),
    )
