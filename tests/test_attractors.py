from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.linalg import expm

import pbnflow
from pbnflow.config.attractors import Attractors
from pbnflow.dynamics.attractors.chain import analyse_chain
from pbnflow.dynamics.attractors.cycles_sampled import sample_starts
from pbnflow.dynamics.attractors.ensemble import Ensemble
from pbnflow.dynamics.attractors.search import find_attractors
from pbnflow.dynamics.attractors.starts import states_outside
from pbnflow.dynamics.attractors.tables import trap_table
from pbnflow.dynamics.condition import Condition
from pbnflow.dynamics.schemes import dynamics_of
from pbnflow.dynamics.synchronous import Synchronous
from pbnflow.errors import TooLargeError
from pbnflow.network.io import load_network
from pbnflow.network.model import Network
from pbnflow.network.states import number_of
from tests import brute_force, dense
from tests.networks import parse, random_network

SEEDS = pytest.mark.parametrize("seed", range(12))
SCHEMES = pytest.mark.parametrize("updates", ["synchronous", "asynchronous"])


def by_states(landscape, measure):
    return {tuple(map(number_of, a.states)): getattr(a, measure) for a in landscape.attractors}


def closure(steps):
    for _ in range(6):
        steps = steps | steps @ steps
    return steps


def closed_sets(reach):
    return {tuple(np.flatnonzero(row)) for k, row in enumerate(reach) if reach[row, k].all()}


def padded(network):
    """With so many idle nodes that its states cannot be enumerated."""
    idle = parse(*(f"idle{k}, 0" for k in range(20)))
    return replace(network, rules={**network.rules, **idle.rules})


def counter(bits):
    carries = [" & ".join(["1", *(f"b{j}" for j in range(k))]) for k in range(bits)]
    return parse(*(f"b{k}, b{k} & !({c}) | !b{k} & {c}" for k, c in enumerate(carries)))


@SEEDS
def test_every_method_agrees_with_listing_the_networks(seed):
    network = random_network(seed, inputs=seed % 2, functions=3 if seed % 3 else 1)
    probabilities, basins = brute_force.attractors(network)
    exact = find_attractors(Synchronous(network), Attractors(most=999), seed)
    assert (exact.method, exact.complete) == ("exact", True)
    assert by_states(exact, "probability") == pytest.approx(probabilities, abs=1e-12)
    assert by_states(exact, "basin") == pytest.approx(basins, abs=1e-12)

    sampled = find_attractors(Synchronous(network), Attractors(method="sampled", most=999), seed)
    assert sum(by_states(sampled, "basin").values()) == pytest.approx(1)
    for measure, expected in (("probability", probabilities), ("basin", basins)):
        found = by_states(sampled, measure)
        assert found == pytest.approx({states: expected[states] for states in found}, abs=0.008)
    for cycle in sample_starts(Ensemble(network), 2000, np.random.default_rng(seed)):
        assert cycle.basin == pytest.approx(basins[cycle.states], abs=0.05)
        assert 0 < cycle.probability <= probabilities[cycle.states] + 1e-12


@SEEDS
def test_traps_and_recurrent_states_match_the_transitive_closure(seed):
    network = random_network(seed, inputs=seed % 2)
    reach = closure(brute_force.transition_matrix(network) > 0)
    recurrent, trap = analyse_chain(network)
    assert {tuple(np.flatnonzero(trap == k)) for k in trap[trap >= 0]} == closed_sets(reach)
    assert (recurrent == reach.diagonal()).all()


@SEEDS
def test_asynchronous_attractors_and_basins_match_the_matrix_exponential(seed):
    network = random_network(seed, inputs=1 + seed % 2, functions=1 + seed % 3 // 2)
    network = dense.with_rates(network, seed, 0.5)
    generator = dense.generator(network)
    limit = expm(generator * 1e5).mean(axis=0)
    traps = closed_sets(closure((generator != 0) | np.eye(len(generator), dtype=bool)))
    basins = {trap: limit[list(trap)].sum() for trap in traps}
    for method, tolerance in (("exact", 1e-8), ("sampled", 0.015)):
        found = find_attractors(dynamics_of(network, "asynchronous"), Attractors(method=method))
        assert by_states(found, "basin") == pytest.approx(basins, abs=tolerance)


@SCHEMES
def test_a_large_network_gets_the_basins_of_the_small_one_within_it(updates):
    small = parse("a, !b & u", "b, !a | c & u", "c, b & !c")
    expected = pbnflow.attractors(small, "a", updates=updates).groupby("phenotype").basin.sum()
    table = pbnflow.attractors(padded(small), "a", updates=updates)
    assert dict(table.groupby("phenotype").basin.sum()) == pytest.approx(dict(expected), abs=0.04)
    assert not table.complete.any()


@pytest.mark.parametrize(("name", "count"), [("responder", 22), ("non_responder", 16)])
def test_published_models_match_the_reference(shared, published, name, count):
    path = shared / f"reference/attractors_{name}.tsv"
    reference = pd.read_csv(path, sep="\t", dtype={"states": str})
    expected = dict(zip(reference.states, reference.probability, strict=True))
    for method, tolerance in (("auto", 1e-9), ("sampled", 0.006)):
        table = pbnflow.attractors(published[name], method=method)
        assert len(table) == count
        assert table.basin.sum() == pytest.approx(1)
        found = dict(zip(table.states, table.probability, strict=True))
        assert found == pytest.approx(expected, abs=tolerance)


def test_the_resistant_network_has_one_trap_of_204_states(published):
    assert trap_table(Synchronous(published["non_responder"]), {}, {}).length.tolist() == [204]


def test_attractors_of_a_300_node_model_are_cycles_of_it(shared):
    network = load_network(shared / "models/bbm247_mammalian_epidermis.bnet")
    landscape = find_attractors(Synchronous(network), Attractors(networks=50, most=20))
    assert landscape.method == "sampled from 50 starts"
    assert len(landscape.attractors) == 20
    for states in (attractor.states for attractor in landscape.attractors):
        assert {s.tobytes() for s in network.step(states)} == {s.tobytes() for s in states}
    with pytest.raises(TooLargeError, match="auto or sampled"):
        pbnflow.attractors(network, method="exact")


@SCHEMES
def test_fixed_points_that_no_run_reaches_are_listed(shared, updates):
    table = pbnflow.attractors(load_network(shared / "models/emt_booleannet.txt"), updates=updates)
    assert (table.kind == "fixed point").sum() == 13


@SCHEMES
def test_starts_include_the_survival_states_that_sampling_misses(shared, updates):
    network = load_network(shared / "models/bbm025_t_lgl_survival_2011.bnet")
    target = Condition.of(network, "v_Apoptosis")
    starts = np.array(states_outside(dynamics_of(network, updates), target, most=100))
    assert len(starts) == 18 + 60  # fixed points, and trap spaces that oscillate
    assert not target.met_by(network.simulate(starts, 30, 0)).any()


def test_a_start_is_found_among_more_fixed_points_than_are_listed():
    inputs = [f"u{k}" for k in range(24)]
    network = parse(f"well, {' | '.join(f'!{u}' if u < 'u2' else u for u in inputs)}")
    (start,) = states_outside(Synchronous(network), Condition.of(network, "well"))
    assert network.pattern(start) == {"well": 0} | {u: int(u < "u2") for u in inputs}


def test_cycles_that_share_a_state_give_one_start():
    network = parse("a, !a, 0.5", "a, 0, 0.5", "b, 0")
    assert len(states_outside(Synchronous(network), Condition.of(network, "b"))) == 1


def test_starts_keep_inputs_and_holds():
    network = parse("a, u & b", "b, 0")
    (start,) = states_outside(Synchronous(network), Condition.of(network, "!a"), {"b": 1})
    assert network.pattern(start) == {"a": 1, "b": 1, "u": 1}
    assert not states_outside(Synchronous(network), Condition.of(network, "!a"))


def test_an_input_keeps_the_value_that_the_model_gives_it(caplog):
    network = replace(parse("a, drug"), start_chances={"drug": 0})
    assert pbnflow.attractors(network).steady.tolist() == ["a=0, drug=0"]
    assert "drug=0" in caplog.text
    assert pbnflow.attractors(network, hold="drug=1").steady.tolist() == ["a=1, drug=1"]


@SCHEMES
def test_an_inferred_networks_attractors_depend_on_its_chances_alone(updates):
    as_negation = parse("a, b, 0.9", "a, !b, 0.1", "b, a", "c, a, 0.5", "c, !a, 0.5")
    as_constants = parse("a, b, 0.8", "a, 0, 0.1", "a, 1, 0.1", "b, a", "c, 0, 0.5", "c, 1, 0.5")
    assert brute_force.transition_matrix(as_negation) == pytest.approx(
        brute_force.transition_matrix(as_constants)
    )
    first, second = (
        pbnflow.attractors(Network(network.rules, inferred=True), updates=updates)
        for network in (as_negation, as_constants)
    )
    pd.testing.assert_frame_equal(first, second)
    assert set(first.steady) - {""} == {"a=0, b=0", "a=1, b=1"}


def test_a_large_inferred_networks_oscillations_are_told_by_their_steady_genes():
    small = parse("a, b", "b, a", "c, !(a & b)", "coin, 0, 0.5", "coin, 1, 0.5")
    table = pbnflow.attractors(replace(padded(small), inferred=True))
    assert table.kind.tolist() == ["oscillation", "trap space", "trap space"]
    assert table.varying.tolist() == ["a, b, coin", "coin", "coin"]
    assert table.basin.tolist() == pytest.approx([0.5, 0.25, 0.25], abs=0.04)


def test_a_counter_has_one_exact_cycle_or_says_that_none_closed(caplog):
    table = pbnflow.attractors(counter(12))
    assert table[["length", "basin", "method"]].to_numpy().tolist() == [[4096, 1, "exact"]]
    table = pbnflow.attractors(counter(30), networks=20)
    assert table.states.tolist() == ["*" * 30, "other"]
    assert "20 of 20 runs closed no cycle" in caplog.text


def test_phenotypes_genes_and_the_row_for_unlisted_attractors(caplog):
    table = pbnflow.attractors(parse("a, a", "b, a & !b"), "a & b")
    assert table[["states", "phenotype", "steady", "varying", "kind"]].to_numpy().tolist() == [
        ["0", "other", "a=0, b=0", "", "fixed point"],
        ["2 3", "partly target", "a=1", "b", "cycle"],
    ]
    assert not caplog.text
    short = pbnflow.attractors(parse("a, a", "b, b"), most=1)
    assert (short.basin.tolist(), short.states[1]) == ([0.25, 0.75], "other")
    assert "Of 4 found" in caplog.text


@pytest.mark.parametrize(
    ("options", "message"),
    [({"updates": "async"}, "updates"), ({"hold": {"a": 2}}, "hold: a can be 0 or 1, but not 2")],
)
def test_wrong_arguments_are_refused(options, message):
    with pytest.raises(pbnflow.InputError, match=message):
        pbnflow.attractors(parse("a, !a"), **options)
