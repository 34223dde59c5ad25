import numpy as np
import pytest

from pbnflow.dynamics.attractors.long_run import long_run_table
from pbnflow.dynamics.condition import Condition
from pbnflow.dynamics.schemes import dynamics_of
from tests import brute_force, dense
from tests.networks import random_network, relay


def long_run(network, target, updates="synchronous", noise=0.0):
    phenotypes = {"target": Condition.of(network, target)}
    return long_run_table(dynamics_of(network, updates, noise), phenotypes).set_index("knock_out")


@pytest.mark.parametrize("updates", ["synchronous", "asynchronous"])
@pytest.mark.parametrize("seed", range(8))
def test_shares_match_the_limit_of_the_lazy_chain(seed, updates):
    network, pattern = random_network(seed, inputs=seed % 2), {"g0": 1, "g2": 0}
    noise = 0.05 * (seed > 5)
    shares = long_run(network, pattern, updates, noise).share
    for name, held in (("none", {}), ("g1", {"g1": 0}), ("g2", {"g2": 0})):
        setting = np.eye(2 ** len(network))[dense.setting(network, held)]
        lazy = (dense.step(network, updates, noise, held) @ setting + setting) / 2
        limit = np.linalg.matrix_power(lazy, 2**20).mean(axis=0)
        expected = limit @ brute_force.indicator(network, pattern)
        assert shares[name] == pytest.approx(expected, abs=1e-7)


def test_a_large_networks_long_run_is_simulated():
    table = long_run(relay(25), {"g24": 1})
    assert table.method["none"] == "simulated"
    assert table.share["none"] == pytest.approx(0.25, abs=0.04)
    assert table.share["g3"] == 0
