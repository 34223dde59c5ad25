"""Exact asynchronous dynamics over all states, forwards or backwards, with no matrix.

Let a clock tick at least as fast as any state is left, and at each tick switch one gene, or none,
in proportion to the rates. The number of ticks is Poisson, so the passage of time is a weighted
sum of the results of 0, 1, 2, ... ticks ("uniformisation"). Its terms are never negative, so no
digits cancel. Only where rates are stiff and states are few is a matrix cheaper.
"""

from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np

from pbnflow.compiled import Floats, Ints, kernel
from pbnflow.dynamics.base import ExactStep
from pbnflow.dynamics.expectation import table_rows
from pbnflow.dynamics.poisson import poisson_weights
from pbnflow.errors import TooLargeError
from pbnflow.network.model import Network
from pbnflow.network.rule import Rule

_BLOCK_BITS = 6  # states are handled in blocks that differ in this many last nodes
_MOST_WORK = 2e10  # multiply-adds for each unit of time
_MOST_DENSE_NODES = 11


class _Rates(NamedTuple):
    """Blocks that agree in a gene's regulators share one row of its rates."""

    bits: Ints  # of each gene, in a state's number
    places: Ints  # for each block and gene, its row of `rows`
    rows: Floats  # a rate for each state of a block


class _Clock(NamedTuple):
    genes: Ints  # those that may switch
    leaving: Floats  # each state's total rate
    rate: float
    weights: Floats  # of each number of ticks; empty where a matrix serves


@kernel
def _tick(
    rates: _Rates, genes: Ints, leaving: Floats, span: float, old: Floats, new: Floats
) -> None:
    """Let `span` of time pass, to first order."""
    u = np.uint64
    width = u(rates.rows.shape[1])
    rows, change = rates.rows.ravel(), np.empty(width)
    for block in range(len(rates.places)):
        first = u(block) * width
        for k in range(width):
            change[k] = -leaving[first + k] * old[first + k]
        for gene in genes:
            bit, row = u(rates.bits[gene]), u(rates.places[block, gene]) * width
            if bit >= width:
                partner = first ^ bit
                for k in range(width):
                    change[k] += rows[row + k] * old[partner + k]
            else:
                for k in range(width):
                    change[k] += rows[row + k] * old[first + (k ^ bit)]
        for k in range(width):
            new[first + k] = old[first + k] + span * change[k]


@kernel
def _series(rates: _Rates, clock: _Clock, vector: Floats) -> Floats:
    old, new, total = vector.copy(), np.empty(len(vector)), clock.weights[0] * vector
    for weight in clock.weights[1:]:
        _tick(rates, clock.genes, clock.leaving, 1 / clock.rate, old, new)
        for state in range(len(total)):
            total[state] += weight * new[state]
        old, new = new, old
    return total


def _gene_rates(gene: str, rule: Rule, up_down: Floats, noise: float, bits: list[str]) -> _Rates:
    """The rate at which one gene switches in each state."""
    read = list(dict.fromkeys([gene, *rule.regulators]))
    high, low = bits[:-_BLOCK_BITS], bits[-_BLOCK_BITS:]
    telling = [node for node in high if node in read]

    def rows_of(regulators: Sequence[str]) -> Ints:
        return table_rows(telling, regulators)[:, None] | table_rows(low, regulators)

    chances, on = rule.chances[rows_of(rule.regulators)], rows_of([gene])
    bit = 1 << (len(bits) - 1 - bits.index(gene))
    rates = up_down[on] * abs(chances - on) + noise
    return _Rates(np.array([bit]), table_rows(high, telling)[:, None], rates)


def _reversed(rates: _Rates) -> _Rates:
    """One gene's rate of switching into each state."""
    bit, width = int(rates.bits[0]), rates.rows.shape[1]
    if bit < width:
        return rates._replace(rows=rates.rows[:, np.arange(width) ^ bit])
    return rates._replace(places=rates.places[np.arange(len(rates.places)) ^ bit // width])


def _stacked(genes: Sequence[_Rates]) -> _Rates:
    firsts = np.cumsum([0, *(len(gene.rows) for gene in genes[:-1])])
    return _Rates(
        np.concatenate([gene.bits for gene in genes]),
        (np.hstack([gene.places for gene in genes]) + firsts).astype(np.uint32),
        np.ascontiguousarray(np.vstack([gene.rows for gene in genes])),
    )


class Flow(ExactStep):
    """The passage of `time`. `up_down` has a row of two rates for each of the network's nodes."""

    def __init__(
        self, network: Network, up_down: Floats, noise: float, driven: Sequence[str], time: float
    ) -> None:
        self.nodes = tuple(node for node in network.nodes if node not in driven)
        bits = [*driven, *self.nodes]
        self.laws = 2 ** len(bits)
        self.law = np.arange(self.laws, dtype=np.uint32)
        self._time, self._bits = time, bits
        self._genes = set(network.rules) - set(driven)
        switching = [
            _gene_rates(node, network.rule(node), up_down[network.index[node]], noise, bits)
            for node in bits
        ]
        self._out, self._into = _stacked(switching), _stacked(list(map(_reversed, switching)))
        self._free = self._latest = self._clock(())
        self.work = self.laws * (len(self._free.weights) * len(bits) or self.laws)
        self._latest_held = frozenset[str]()
        self._matrices: dict[bytes, Floats] = {}

    def backward(self, values: Floats) -> Floats:
        values = np.tile(values, self.laws // self.size)
        if len(self._free.weights):
            return _series(self._out, self._free, values)
        return self._matrix(self._free) @ values

    def forward(self, mass: Floats, held: Collection[str] = ()) -> Floats:
        if held and frozenset(held) != self._latest_held:
            self._latest, self._latest_held = self._clock(held), frozenset(held)
        clock = self._latest if held else self._free
        after = (
            _series(self._into, clock, mass) if len(clock.weights) else mass @ self._matrix(clock)
        )
        return after.reshape(-1, self.size).sum(axis=0)

    def _clock(self, held: Collection[str]) -> _Clock:
        genes = np.flatnonzero([node in self._genes and node not in held for node in self._bits])
        leaving = np.zeros(self.laws)
        for gene in genes:
            leaving += self._out.rows[self._out.places[:, gene]].ravel()
        rate, width = max(float(leaving.max()), 1e-9), len(self._bits)
        ticks = rate * self._time
        # A matrix takes as long to make as some thirty steps of this many ticks.
        if width <= _MOST_DENSE_NODES and ticks > 200 + 4**width / (10 * width):
            return _Clock(genes, leaving, rate, np.zeros(0))
        if rate * width * self.laws > _MOST_WORK:
            raise TooLargeError(f"their rates, which sum to {rate:,.0f}, are too fast for so many")
        return _Clock(genes, leaving, rate, poisson_weights(max(ticks, 1e-300)))

    def _matrix(self, clock: _Clock) -> Floats:
        """The chance of going from each state (row) to each, by squaring that for a short time."""
        key = clock.genes.tobytes()
        if key not in self._matrices:
            halvings = int(np.ceil(np.log2(clock.rate * self._time)))
            short = clock._replace(weights=poisson_weights(clock.rate * self._time / 2**halvings))
            matrix = np.array([_series(self._into, short, row) for row in np.eye(self.laws)])
            for _ in range(halvings):
                matrix = matrix @ matrix
                matrix /= matrix.sum(axis=1, keepdims=True)  # or rounding errors would double
                matrix[matrix < 1e-150] = 0  # subnormal numbers are slow
            free = self._free.genes.tobytes()
            self._matrices = {k: kept for k, kept in self._matrices.items() if k == free}
            self._matrices[key] = matrix
        return self._matrices[key]
