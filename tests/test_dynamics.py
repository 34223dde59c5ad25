import numpy as np
import pandas as pd
import pytest

from pbnflow.config.attractors import Attractors
from pbnflow.dynamics.attractors.chain import analyse_chain
from pbnflow.dynamics.attractors.cycles_sampled import sample_starts
from pbnflow.dynamics.attractors.ensemble import Ensemble
from pbnflow.dynamics.attractors.long_run import long_run_table
from pbnflow.dynamics.attractors.tables import attractor_table, find_cycles, trap_table
from pbnflow.dynamics.influence import influence_table, summary_table
from pbnflow.errors import TooLargeError
from pbnflow.network.io import load_network
from pbnflow.network.states import state_of
from tests import brute_force
from tests.networks import parse, random_network, relay

SEEDS = pytest.mark.parametrize("seed", range(12))


@SEEDS
def test_every_attractor_method_agrees_with_listing_the_networks(seed):
    network = random_network(seed, inputs=seed % 2)
    probabilities, basins = brute_force.attractors(network)
    exact, method = find_cycles(network, Attractors(most=999), seed)
    assert method == "exact"
    assert {c.states: c.probability for c in exact} == pytest.approx(probabilities, abs=1e-12)
    assert {c.states: c.basin for c in exact} == pytest.approx(basins, abs=1e-12)

    sampled, _ = find_cycles(network, Attractors(method="sampled", most=999), seed)
    assert sum(cycle.basin for cycle in sampled) == pytest.approx(1)
    for cycle in sampled:
        assert cycle[1:] == pytest.approx(
            (probabilities[cycle.states], basins[cycle.states]), abs=0.008
        )
    for cycle in sample_starts(Ensemble(network), 2000, np.random.default_rng(seed)):
        assert cycle.basin == pytest.approx(basins[cycle.states], abs=0.05)
        assert 0 < cycle.probability <= probabilities[cycle.states] + 1e-12


@SEEDS
def test_traps_and_recurrent_states_match_the_transitive_closure(seed):
    network = random_network(seed, inputs=seed % 2)
    reach = brute_force.transition_matrix(network) > 0
    for _ in range(6):
        reach = reach | reach @ reach
    traps = {tuple(np.flatnonzero(row)) for k, row in enumerate(reach) if reach[row, k].all()}
    chain = analyse_chain(network)
    assert set(map(tuple, chain.traps)) == traps
    assert (chain.recurrent == reach.diagonal()).all()


@SEEDS
def test_long_run_shares_match_the_limit_of_the_lazy_chain(seed):
    network, pattern = random_network(seed, inputs=seed % 2), {"g0": 1, "g2": 0}
    table = long_run_table(network, {"p": pattern}).set_index("knock_out").share
    for name, variant in (("none", network), ("g1", network.with_constants({"g1": 0}))):
        lazy = (brute_force.transition_matrix(variant) + np.eye(2 ** len(network))) / 2
        limit = np.linalg.matrix_power(lazy, 2**20).mean(axis=0)
        assert table[name] == pytest.approx(
            limit @ brute_force.indicator(network, pattern), abs=1e-7
        )


def test_a_large_networks_long_run_is_simulated():
    table = long_run_table(relay(25), {"end": {"g24": 1}}).set_index("knock_out")
    assert table.method["none"] == "simulated"
    assert table.share["none"] == pytest.approx(0.25, abs=0.04)
    assert table.share["g3"] == 0


@pytest.mark.parametrize(("name", "count"), [("responder", 22), ("non_responder", 16)])
def test_published_models_match_the_reference(shared, published, name, count):
    reference = pd.read_csv(
        shared / f"reference/attractors_{name}.tsv", sep="\t", dtype={"states": str}
    )
    expected = dict(zip(reference.states, reference.probability, strict=True))
    for settings, tolerance in (
        (Attractors(), 1e-9),
        (Attractors(method="sampled", networks=10**6), 0.002),
    ):
        table = attractor_table(published[name], {}, settings)
        assert len(table) == count
        assert table.basin.sum() == pytest.approx(1)
        assert dict(zip(table.states, table.probability, strict=True)) == pytest.approx(
            expected, abs=tolerance
        )

    influence = pd.read_csv(shared / "reference/influence.tsv", sep="\t").query("model == @name")
    columns = ["outgoing", "incoming"]
    assert influence_table(published[name])[columns].to_numpy() == pytest.approx(
        influence[columns].to_numpy(), abs=1e-7
    )


def test_the_resistant_network_has_one_trap_of_204_states(published):
    assert trap_table(published["non_responder"], {}).length.tolist() == [204]


def test_attractors_of_a_300_node_model_are_cycles_of_it(shared):
    network = load_network(shared / "models/bbm247_mammalian_epidermis.bnet")
    cycles, method = find_cycles(network, Attractors(networks=50), 0)
    assert method == "sampled from 50 starts"
    assert cycles
    for cycle in cycles:
        states = np.array([state_of(number, len(network)) for number in cycle.states])
        assert {s.tobytes() for s in network.step(states)} == {s.tobytes() for s in states}
    with pytest.raises(TooLargeError, match="auto or sampled"):
        find_cycles(network, Attractors(method="exact"), 0)


def test_phenotypes_and_the_row_for_unlisted_attractors():
    table = attractor_table(parse("a, a", "b, a & !b"), {"calm": {"a": 0}, "lit": {"b": 1}})
    assert dict(zip(table.states, table.phenotype, strict=True)) == {
        "0": "calm",
        "2 3": "partly lit",
    }
    short = attractor_table(parse("a, a", "b, b"), {}, Attractors(most=1))
    assert (short.basin.tolist(), short.states[1]) == ([0.25, 0.75], "other")


def test_a_rule_is_summed_up_by_its_likelier_value():
    table = summary_table(parse("a, b & c | b & !c, 0.9", "a, !b, 0.1"))
    assert table.to_numpy().tolist() == [["a", "b", 0.9]]
