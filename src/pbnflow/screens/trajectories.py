"""Independent asynchronous trajectories, by Gillespie's method.

Only flips cost time, so rates may differ by any factor. A flip updates the rates of the nodes
that read it, and the next one is drawn among the few nodes whose rate is not 0.
"""

from typing import NamedTuple

import numpy as np

from pbnflow.compiled import Floats, Ints, kernel, kernel_part, random_bits, uniform
from pbnflow.dynamics.base import Dynamics
from pbnflow.network.expression import Expression
from pbnflow.screens.circuit import Circuit, Words, compile_circuit, compute
from pbnflow.screens.preparation import start_of

_WIDEST_TABLE = 16
_FASTEST = 1e100  # so that sums of MaBoSS's instant rates stay finite
_IDLE = -1


class _Kinetics(NamedTuple):
    start: Floats
    speeds: Floats  # node, its value: the rate at which it leaves that value when its rule says so
    noise: float
    genes: Ints
    tables: Floats  # P(on) in each row of each narrow rule
    first_rows: Ints  # where each node's table begins
    readers: Ints  # node by node: a node whose rate depends on it, and its bit in that one's row
    reader_spans: Ints
    circuit: Circuit  # the functions of the rules that are too wide for a table
    weights: Floats
    function_spans: Ints


class _Cell(NamedTuple):
    state: Words  # the circuit's rows, of which only the lowest bit counts
    rows: Ints  # each node's present row, counted from its table's first
    places: Ints  # each node's place among the restless
    restless: Ints
    rates: Floats  # of the restless
    totals: Floats  # their running sums


def _kinetics(dynamics: Dynamics) -> _Kinetics:
    network, index = dynamics.network, dynamics.network.index
    tables, first_rows, cells = [np.zeros(1)], np.zeros(len(index), np.int64), 1
    functions, function_spans = list[tuple[Expression, float]](), [0]
    readers: list[dict[int, int]] = [{} for _ in index]
    for node, number in index.items():
        if rule := network.rules.get(node):
            narrow = len(rule.regulators) <= _WIDEST_TABLE
            readers[number][number] = 0
            for shift, regulator in enumerate(reversed(rule.regulators)):
                readers[index[regulator]][number] = 1 << shift if narrow else 0
            if narrow:
                tables.append(rule.chances)
                first_rows[number] = cells
                cells += len(rule.chances)
            else:
                functions += rule.choices
        function_spans.append(len(functions))
    return _Kinetics(
        start=start_of(network),
        speeds=np.column_stack([network.up_rates, network.down_rates]).clip(max=_FASTEST),
        noise=float(dynamics.noise),
        genes=np.array([index[gene] for gene in network.rules], np.int64),
        tables=np.concatenate(tables),
        first_rows=first_rows,
        readers=np.array([r for each in readers for r in each.items()], np.int64).reshape(-1, 2),
        reader_spans=np.cumsum([0, *map(len, readers)]),
        circuit=compile_circuit([function for function, _ in functions], index),
        weights=np.array([weight for _, weight in functions], np.float64),
        function_spans=np.array(function_spans),
    )


@kernel_part
def _rate(kinetics: _Kinetics, cell: _Cell, node: np.uint64) -> float:
    value = cell.state[node, 0]
    first_row = kinetics.first_rows[node]
    if first_row:
        against = abs(kinetics.tables[np.uint64(first_row + cell.rows[node])] - value)
        return kinetics.speeds[node, value] * against
    against = 0.0
    for function in range(kinetics.function_spans[node], kinetics.function_spans[int(node) + 1]):
        result, flip = compute(kinetics.circuit, function, cell.state)
        against += kinetics.weights[function] * ((result[0] ^ flip ^ value) & np.uint64(1))
    return kinetics.speeds[node, value] * against


@kernel_part
def _refresh(kinetics: _Kinetics, cell: _Cell, node: np.uint64, count: int) -> int:
    """Bring a node's rate up to date, and return the new count of restless nodes."""
    rate, place = _rate(kinetics, cell, node), cell.places[node]
    if rate > 0 and place == _IDLE:
        cell.places[node], cell.restless[count], cell.rates[count] = count, node, rate
        return count + 1
    if rate > 0:
        cell.rates[place] = rate
    elif place != _IDLE:
        last = cell.restless[count - 1]
        cell.places[last], cell.restless[place] = place, last
        cell.rates[place] = cell.rates[count - 1]
        cell.places[node] = _IDLE
        return count - 1
    return count


@kernel_part
def _begin(kinetics: _Kinetics, cell: _Cell, key: np.uint64) -> int:
    cell.rows[:] = 0
    cell.places[:] = _IDLE
    for node in range(len(kinetics.start)):
        on = uniform(key, node) < kinetics.start[node]
        cell.state[node, 0] = on
        for k in range(kinetics.reader_spans[node], kinetics.reader_spans[node + 1]):
            cell.rows[kinetics.readers[k, 0]] += kinetics.readers[k, 1] * on
    count = 0
    for gene in kinetics.genes:
        count = _refresh(kinetics, cell, np.uint64(gene), count)
    return count


@kernel_part
def _run(kinetics: _Kinetics, cell: _Cell, time: float, key: np.uint64) -> None:
    count, draws = _begin(kinetics, cell, key), len(kinetics.start)
    noise = kinetics.noise * len(kinetics.genes)
    while True:
        total = 0.0
        for place in range(count):
            total += cell.rates[place]
            cell.totals[place] = total
        time += np.log(uniform(key, draws)) / (total + noise)
        if not time > 0:
            return
        pick = uniform(key, draws + 1) * (total + noise)
        if pick < total:
            place = 0
            for earlier in range(count):
                place += cell.totals[earlier] <= pick
            node = cell.restless[place]
        else:
            node = kinetics.genes[int(uniform(key, draws + 2) * len(kinetics.genes))]
        draws += 3
        cell.state[node, 0] ^= np.uint64(1)
        for k in range(kinetics.reader_spans[node], kinetics.reader_spans[node + 1]):
            reader = np.uint64(kinetics.readers[np.uint64(k), 0])
            cell.rows[reader] ^= kinetics.readers[np.uint64(k), 1]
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
        rows=np.zeros(nodes, np.int64),
        places=np.zeros(nodes, np.int64),
        restless=np.zeros(nodes, np.int64),
        rates=np.zeros(nodes),
        totals=np.zeros(nodes),
    )
    on = np.zeros(nodes, np.uint64)
    _tally(kinetics, cell, float(time), key, runs, on)
    return on
