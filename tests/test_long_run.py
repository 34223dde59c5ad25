import numpy as np
import pytest

from pbnflow.dynamics.condition import Condition
from pbnflow.dynamics.schemes import dynamics_of
from pbnflow.screens.long_run import long_run_table
from tests import brute_force, dense
from tests.networks import parse, random_network, relay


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
        step = dense.step(network, updates, noise, held) @ setting
        if not noise:
            step = dense.step(network.with_constants(held), updates)
        lazy = (step + np.eye(len(step))) / 2
        limit = np.linalg.matrix_power(lazy, 2**20).mean(axis=0)
        expected = limit @ brute_force.indicator(network, pattern)
        assert shares[name] == pytest.approx(expected, abs=1e-7)


def test_a_large_networks_long_run_is_simulated():
    table = long_run(relay(25), {"g24": 1})
    assert table.method["none"] == "simulated"
    assert table.share["none"] == pytest.approx(0.25, abs=0.04)
    assert table.share["g3"] == 0


def slow_relay(length, chance):
    lines = (f"g{k}, g{k - 1}" for k in range(1, length))
    return parse(f"g0, g0, {1 - chance}", f"g0, 1, {chance}", *lines)


def test_a_slow_network_is_waited_for_or_said_to_be_unsettled(monkeypatch):
    monkeypatch.setattr("pbnflow.screens.long_run._SIMULATED_WORK", 3e7)
    waited = long_run(slow_relay(24, 0.035), "g23").loc["none"]
    assert (waited.share, waited.method) == (pytest.approx(1, abs=1e-3), "simulated")
    assert "may be too short" in long_run(slow_relay(24, 1e-7), "g23").method["none"]


@pytest.mark.parametrize("length", [3, 25])
def test_holds_apply_and_a_knock_out_overrules_them(length):
    network = relay(length)
    phenotypes = {"end": Condition.of(network, f"g{length - 1}")}
    table = long_run_table(dynamics_of(network, "asynchronous"), phenotypes, holds={"g1": 1})
    shares = table.set_index("knock_out").share
    assert shares[["none", "g0", "g1"]].tolist() == pytest.approx([1, 1, 0], abs=1e-3)
