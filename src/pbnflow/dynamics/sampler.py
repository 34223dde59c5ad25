"""One step of one state, under either scheme, for compiled loops."""

from typing import NamedTuple

import numpy as np

from pbnflow.compiled import Bits, Floats, Ints, kernel, kernel_part, random_bits, uniform
from pbnflow.dynamics.poisson import poisson_weights
from pbnflow.errors import TooLargeError
from pbnflow.network.model import Network
from pbnflow.network.simulation import Program

_MOST_SWITCHES = 100_000  # in one step
_FASTEST_TICK = 4.0  # per node; with faster rates, too many ticks would switch nothing
_TOO_FAST = (
    f"Genes switch more than {_MOST_SWITCHES:,} times in one unit of time, which is too often to "
    "simulate. Lower the model's fastest rates, or the noise."
)


class Sampler(NamedTuple):
    program: Program
    continuous: bool
    noise: Floats
    rates: Floats  # up and down, for each node
    fastest: float  # no node switches at a greater rate
    ticks: Floats  # the chance of at most so many ticks in a step; empty if `fastest` is too fast
    reader_spans: Ints  # where each node's part of `readers` begins
    readers: Ints  # the nodes whose rates change when it switches, itself included
    scratch: Floats  # a chance or a rate for each node


def new_sampler(network: Network, noise: Floats, rates: Floats | None) -> Sampler:
    """Without rates, all genes update at once."""
    readers = [{node} for node in range(len(network))]
    for gene, rule in network.rules.items():
        for regulator in rule.regulators:
            readers[network.index[regulator]].add(network.index[gene])
    fastest = 0.0 if rates is None else float(rates.max() + noise.max())
    ticking = 0 < fastest <= _FASTEST_TICK
    return Sampler(
        program=network.program,
        continuous=rates is not None,
        noise=noise,
        rates=np.zeros((0, 2)) if rates is None else rates,
        fastest=fastest,
        ticks=poisson_weights(fastest * len(network)).cumsum() if ticking else np.zeros(0),
        reader_spans=np.cumsum([0, *map(len, readers)]),
        readers=np.concatenate([sorted(group) for group in readers]),
        scratch=np.zeros(len(network)),
    )


@kernel_part
def rule_chance(program: Program, rule: int, state: Bits) -> float:
    """P(on) under one rule in one state."""
    spans = program.spans
    if spans[rule, 2] == spans[rule + 1, 2]:
        row = 0
        for place in range(spans[rule, 0], spans[rule + 1, 0]):
            row = 2 * row + state[np.uint64(program.regulators[np.uint64(place)])]
        return program.tables[np.uint64(spans[rule, 1] + row)]
    on = total = 0.0
    for function in range(spans[rule, 2], spans[rule + 1, 2]):
        test = program.entries[function]
        while test >= 0:
            test = program.tests[test, 1 + state[program.tests[test, 0]]]
        on += program.weights[function] * (test == -2)
        total += program.weights[function]
    return on / total


@kernel_part
def next_chances(sampler: Sampler, state: Bits) -> bool:
    """Put each node's chance of being on next in `scratch`, if nodes are independent."""
    if sampler.continuous:
        return False
    for node in range(len(state)):
        chance = rule_chance(sampler.program, node, state)
        sampler.scratch[node] = chance + sampler.noise[node] * (1 - 2 * chance)
    return True


@kernel_part
def _switch_rate(sampler: Sampler, node: int, state: Bits) -> float:
    chance = rule_chance(sampler.program, node, state)
    return sampler.rates[node, state[node]] * abs(chance - state[node]) + sampler.noise[node]


@kernel_part
def _run_ticks(sampler: Sampler, state: Bits, key: np.uint64) -> None:
    """Each tick offers one node a switch. Runs with one key get the same offers in any state."""
    u, drawn, ticks = np.uint64, uniform(key, 0), 0
    while ticks + 1 < len(sampler.ticks) and sampler.ticks[ticks] < drawn:
        ticks += 1
    for tick in range(ticks):
        bits = random_bits(key, tick + 1)
        node = int(np.int64((bits >> u(32)) * u(len(state)) >> u(32)))
        level = np.int64(bits & u(2**32 - 1)) * 2.0**-32 * sampler.fastest
        state[node] ^= level < _switch_rate(sampler, node, state)


@kernel_part
def _run_switches(sampler: Sampler, state: Bits, key: np.uint64) -> None:
    """Gillespie's method, which goes from one switch to the next."""
    rates, time = sampler.scratch, 0.0
    for node in range(len(state)):
        rates[node] = _switch_rate(sampler, node, state)
    for switch in range(_MOST_SWITCHES):
        total = 0.0
        for node in range(len(state)):
            total += rates[node]
        time -= np.log(1 - uniform(key, 2 * switch)) / total
        if total == 0 or time > 1:
            return
        drawn, chosen, passed = uniform(key, 2 * switch + 1) * total, 0, rates[0]
        while passed <= drawn and chosen + 1 < len(state):
            chosen += 1
            passed += rates[chosen]
        state[chosen] ^= 1
        for place in range(sampler.reader_spans[chosen], sampler.reader_spans[chosen + 1]):
            rates[sampler.readers[place]] = _switch_rate(sampler, sampler.readers[place], state)
    raise TooLargeError(_TOO_FAST)


@kernel_part
def draw_step(sampler: Sampler, state: Bits, key: np.uint64) -> None:
    """Replace the state by one that follows it."""
    if next_chances(sampler, state):
        for node in range(len(state)):
            state[node] = uniform(key, node) < sampler.scratch[node]
    elif len(sampler.ticks):
        _run_ticks(sampler, state, key)
    else:
        _run_switches(sampler, state, key)


@kernel
def draw_steps(sampler: Sampler, states: Bits, key: np.uint64) -> None:
    for row in range(len(states)):
        draw_step(sampler, states[row], random_bits(key, row))
