from dataclasses import replace

import numpy as np
import pytest
from scipy.linalg import expm

from pbnflow.dynamics.condition import Condition
from pbnflow.dynamics.distribution import exact_distribution
from pbnflow.dynamics.schemes import dynamics_of, usual_updates
from pbnflow.errors import TooLargeError
from tests import dense
from tests.networks import parse, random_network

SCHEMES = ["synchronous", "asynchronous"]


def in_node_order(distribution, network):
    axes = [distribution.nodes.index(node) for node in network.nodes]
    return distribution.mass.reshape([2] * len(axes)).transpose(axes).ravel()


@pytest.mark.parametrize("decades", [0, 1, 4])
@pytest.mark.parametrize("seed", range(4))
def test_asynchronous_time_equals_a_dense_exponential(seed, decades):
    network = dense.with_rates(random_network(seed, genes=4 + seed, inputs=1), seed, decades)
    start = np.random.default_rng(seed).random(len(network))
    holds, noise = {"g1": 1} if seed % 2 else {}, 0.05 * (seed > 1)
    dynamics = dynamics_of(network, "asynchronous", noise)
    ours = exact_distribution(dynamics, start, 2.5, network.nodes, holds)
    chances = [holds.get(node, chance) for node, chance in zip(network.nodes, start, strict=True)]
    theirs = dense.product(chances) @ expm(2.5 * dense.generator(network, noise, holds))
    assert in_node_order(ours, network) == pytest.approx(theirs, abs=1e-9)
    assert ours.on("g0") == pytest.approx(theirs[len(theirs) // 2 :].sum(), abs=1e-9)


def test_rates_that_differ_by_twelve_powers_of_ten():
    network = replace(parse("a, 1", "b, a"), rates={"a": (0.001, 1), "b": (1e9, 1e9)})
    after = exact_distribution(dynamics_of(network, "asynchronous"), np.zeros(2), 50, ["b"])
    assert after.share(Condition.of(network, "b")) == pytest.approx(1 - np.exp(-0.05), abs=1e-11)


@pytest.mark.parametrize("updates", SCHEMES)
@pytest.mark.parametrize("held", [{}, {"g2": 1}])
@pytest.mark.parametrize("decades", [0.5, 1.5])
def test_samples_follow_the_dense_step(updates, held, decades):
    network = dense.with_rates(random_network(5, inputs=1), 5, decades)
    states = np.tile(np.array([1, 0, 0, 1, 1], np.uint8), (100_000, 1))
    after = dynamics_of(network, updates, 0.1).sample(states, np.random.default_rng(0), held)
    seen = np.bincount(after @ [16, 8, 4, 2, 1], minlength=32) / len(after)
    assert seen == pytest.approx(dense.step(network, updates, 0.1, held)[0b10011], abs=0.005)


def test_logical_models_and_networks_with_rates_are_asynchronous():
    coin = parse("a, 1, 0.5", "a, 0, 0.5")
    assert usual_updates(parse("a, !a")) == "asynchronous"
    assert usual_updates(coin) == "synchronous"
    assert usual_updates(replace(coin, rates={"a": (2, 1)})) == "asynchronous"


def test_an_oscillator_too_fast_to_simulate_is_refused():
    network = replace(parse("a, !a"), rates={"a": (1e9, 1e9)})
    with pytest.raises(TooLargeError, match="too often"):
        dynamics_of(network, "asynchronous").sample(np.zeros((1, 1)), np.random.default_rng(0))
