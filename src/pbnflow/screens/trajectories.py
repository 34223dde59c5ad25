"""Independent asynchronous trajectories, by Gillespie's method.

Only flips cost time, so rates may differ by any factor. A flip updates the rates of the nodes
that read it, and the next one is drawn among the few nodes whose rate is not 0.
"""

from typing import NamedTuple

import numpy as np

from pbnflow.compiled import Floats, Ints, kernel, kernel_part, random_bits, uniform
from pbnflow.dynamics.base import Dynamics
from pbnflow.network.expression import Expression
from pbnflow.network.model import Rates
from pbnflow.screens.circuit import Circuit, Words, compile_circuit, compute
from pbnflow.screens.preparation import start_of

_WIDEST_TABLE = 16
_FASTEST = 1e100  # so that sums of MaBoSS's instant rates stay finite
_ONE = np.uint64(1)  # unsigned indices spare the check for negative ones


class _Kinetics(NamedTuple):
    start: Floats
    speeds: Floats  # node, its value: the rate at which it leaves that value when its rule says so
    unit_rates: bool  # every rate is 0 or 1, as in most logical models
    noise: float
    genes: Ints
    tables: Floats  # a narrow rule's rate in each row; the node's own value is the lowest bit
    first_rows: Ints  # where each node's table begins
    readers: Ints  # node by node: a node whose rate depends on it, and its bit in that one's row
    reader_spans: Ints
    circuit: Circuit  # the functions of the rules that are too wide for a table
    weights: Floats
    function_spans: Ints


class _Cell(NamedTuple):
    state: Words  # the circuit's rows, of which only the lowest bit counts
    rows: Ints  # each node's present row, counted from its table's first
    restless: Ints  # a list of all nodes that can flip, and of some that no longer can
    listed: Ints  # 1 for the nodes on that list
    rates: Floats
    totals: Floats  # the running sums of the restless nodes' rates


def _kinetics(dynamics: Dynamics) -> _Kinetics:
    network, index = dynamics.network, dynamics.network.index
    speeds = np.column_stack([network.up_rates, network.down_rates]).clip(max=_FASTEST)
    tables, first_rows, cells = [np.zeros(1)], np.zeros(len(index), np.uint64), 1
    functions, function_spans = list[tuple[Expression, float]](), [0]
    readers: list[dict[int, int]] = [{} for _ in index]
    for node, number in index.items():
        if rule := network.rules.get(node):
            narrow = len(rule.regulators) <= _WIDEST_TABLE
            for shift, name in enumerate([node, *reversed(rule.regulators)]):
                bits = readers[index[name]].get(number, 0)
                readers[index[name]][number] = bits | 1 << shift if narrow else 0
            if narrow:
                against = np.column_stack([rule.chances, 1 - rule.chances])
                tables.append((speeds[number] * against).ravel())
                first_rows[number] = cells
                cells += against.size
            else:
                functions += rule.choices
        function_spans.append(len(functions))
    return _Kinetics(
        start=start_of(network),
        speeds=speeds,
        unit_rates=network.deterministic and set(network.rates.values()) <= {Rates()},
        noise=float(dynamics.noise),
        genes=np.array([index[gene] for gene in network.rules], np.uint64),
        tables=np.concatenate(tables),
        first_rows=first_rows,
        readers=np.array([r for each in readers for r in each.items()], np.uint64).reshape(-1, 2),
        reader_spans=np.cumsum([0, *map(len, readers)], dtype=np.uint64),
        circuit=compile_circuit([function for function, _ in functions], index),
        weights=np.array([weight for _, weight in functions], np.float64),
        function_spans=np.array(function_spans),
    )


@kernel_part
def _rate(kinetics: _Kinetics, cell: _Cell, node: np.uint64) -> float:
    first_row = kinetics.first_rows[node]
    if first_row:
        return kinetics.tables[first_row + cell.rows[node]]
    value, against = cell.state[node, 0], 0.0
    for function in range(kinetics.function_spans[node], kinetics.function_spans[node + _ONE]):
        result, flip = compute(kinetics.circuit, function, cell.state)
        against += kinetics.weights[function] * ((result[0] ^ flip ^ value) & _ONE)
    return kinetics.speeds[node, value] * against


@kernel_part
def _refresh(kinetics: _Kinetics, cell: _Cell, node: np.uint64, count: np.uint64) -> np.uint64:
    """Bring a node's rate up to date, list it if it can flip, and return the list's length."""
    # It is always written past the list's end: a branch would be mispredicted.
    rate = cell.rates[node] = _rate(kinetics, cell, node)
    joins = np.uint64(rate > 0) & ~cell.listed[node]
    cell.restless[count] = node
    cell.listed[node] |= joins
    return count + joins


@kernel_part
def _begin(kinetics: _Kinetics, cell: _Cell, key: np.uint64) -> np.uint64:
    cell.rows[:] = 0
    cell.listed[:] = 0
    for node in range(len(kinetics.start)):
        on = uniform(key, node) < kinetics.start[node]
        cell.state[node, 0] = on
        for k in range(kinetics.reader_spans[node], kinetics.reader_spans[node + 1]):
            cell.rows[kinetics.readers[k, 0]] += kinetics.readers[k, 1] * np.uint64(on)
    count = np.uint64(0)
    for gene in kinetics.genes:
        count = _refresh(kinetics, cell, gene, count)
    return count


@kernel_part
def _summed(cell: _Cell, count: np.uint64) -> tuple[float, np.uint64]:
    """The listed nodes' summed rate, and how many stay listed once those at rest are struck off."""
    total, kept = 0.0, np.uint64(0)
    for place in range(count):
        node = cell.restless[kept] = cell.restless[place]
        total += cell.rates[node]
        cell.totals[kept] = total
        stays = cell.listed[node] = np.uint64(cell.rates[node] > 0)
        kept += stays
    return total, kept


@kernel_part
def _place_of(cell: _Cell, pick: float) -> np.uint64:
    """That of the listed node in whose part of the total `pick` falls."""
    place = np.uint64(0)
    while cell.totals[place] <= pick:
        place += _ONE
    return place


@kernel_part
def _run(kinetics: _Kinetics, cell: _Cell, time: float, key: np.uint64) -> None:
    count, draws = _begin(kinetics, cell, key), len(kinetics.start)
    noise, unit_rates = kinetics.noise * len(kinetics.genes), kinetics.unit_rates
    while True:
        # At unit rates no sum is needed: a listed node that has come to rest just wastes its turn.
        total, count = (float(np.int64(count)), count) if unit_rates else _summed(cell, count)
        time += np.log(uniform(key, draws)) / (total + noise)
        if not time > 0:
            return
        pick = uniform(key, draws + 1) * (total + noise)
        draws += 3
        if pick < total:
            place = np.uint64(np.int64(pick)) if unit_rates else _place_of(cell, pick)
            node, count = cell.restless[place], count - _ONE
            cell.restless[place], cell.listed[node] = cell.restless[count], 0
            if cell.rates[node] == 0:
                continue
        else:
            node = kinetics.genes[int(uniform(key, draws - 1) * len(kinetics.genes))]
        cell.state[node, 0] ^= _ONE
        for k in range(kinetics.reader_spans[node], kinetics.reader_spans[node + _ONE]):
            reader = kinetics.readers[k, 0]
            cell.rows[reader] ^= kinetics.readers[k, 1]
            count = _refresh(kinetics, cell, reader, count)


@kernel
def _tally(
    kinetics: _Kinetics, cell: _Cell, time: float, key: np.uint64, runs: int, on: Ints
) -> None:
    for run in range(runs):
        _run(kinetics, cell, time, random_bits(key, run))
        for node in range(len(on)):
            on[node] += cell.state[node, 0]


def count_on(dynamics: Dynamics, time: float, runs: int, key: np.uint64) -> Ints:
    """For each node, the runs in which it is on at that time."""
    kinetics, nodes = _kinetics(dynamics), len(dynamics.network)
    cell = _Cell(
        state=np.zeros((kinetics.circuit.rows, 1), np.uint64),
        rows=np.zeros(nodes, np.uint64),
        listed=np.zeros(nodes, np.uint64),
        restless=np.zeros(nodes + 1, np.uint64),
        rates=np.zeros(nodes),
        totals=np.zeros(nodes),
    )
    on = np.zeros(nodes, np.uint64)
    _tally(kinetics, cell, float(time), key, runs, on)
    return on
