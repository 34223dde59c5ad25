"""Both update schemes as dense matrices, which share no arithmetic with the library."""

from dataclasses import replace
from functools import reduce

import numpy as np
from scipy.linalg import expm

from tests.brute_force import number, states, value


def with_rates(network, seed, decades):
    rng = np.random.default_rng(seed)
    rates = {gene: 10 ** rng.uniform(-decades, decades, 2) for gene in network.rules}
    return replace(network, rates=rates)


def product(chances):
    return reduce(np.kron, ([1 - chance, chance] for chance in chances))


def chance_on(network, node, state):
    return sum(p * value(function, state) for function, p in network.rule(node).choices)


def generator(network, noise=0.0, frozen=()):
    matrix = np.zeros((2 ** len(network),) * 2)
    for state in states(network):
        for gene in network.rules.keys() - set(frozen):
            up, down = network.rates.get(gene, (1, 1))
            on = chance_on(network, gene, state)
            rate = down * (1 - on) if state[gene] else up * on
            matrix[number(state), number(state | {gene: 1 - state[gene]})] = rate + noise
    return matrix - np.diag(matrix.sum(axis=1))


def setting(network, values):
    """For each state, the number of the one in which these nodes have been set."""
    return [number(state | values) for state in states(network)]


def step(network, updates, noise=0.0, held=None):
    held = held or {}
    if updates == "asynchronous":
        return expm(generator(network, noise, held))[setting(network, held)]

    def chance(node, state):
        on, flip = chance_on(network, node, state), noise * (node in network.rules)
        return on * (1 - flip) + (1 - on) * flip

    rows = [[chance(node, state | held) for node in network.nodes] for state in states(network)]
    return np.array([product(row) for row in rows])
