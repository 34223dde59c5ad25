import io
import itertools
import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.linalg import expm
from typer.testing import CliRunner

from benchmarks.screens import maboss, standard_errors
from pbnflow import InputError, TooLargeError, load, screen, simulate
from pbnflow.cli import app
from pbnflow.network.expression import truth_table
from pbnflow.network.minimise import from_truth_table
from pbnflow.network.model import Rates
from pbnflow.network.states import all_states
from pbnflow.screens import circuit, sampled
from pbnflow.screens.assay import Arm, Matchup
from tests.networks import parse, random_network

RUNS = 20_000
SAMPLING_ERROR = 4.5 * 0.5 / RUNS**0.5
SCHEMES = [("asynchronous", 2.5), ("synchronous", 4)]


def uneven_network(seed):
    """Probabilistic rules and an input, with start chances, and rates from 0.03 to 30."""
    rng, network = np.random.default_rng(seed), random_network(seed, genes=4, inputs=1)
    rates = {gene: Rates(*10 ** rng.uniform(-1.5, 1.5, 2)) for gene in network.rules}
    chances = {node: rng.random() for node in network.nodes}
    return replace(network, rates=rates, start_chances=chances)


def dense_matrix(network, hold, updates, noise, time):
    """The chance of going from each state to each, with the held nodes still."""
    states = all_states(len(network))
    moving = np.array([node in network.rules and node not in hold for node in network.nodes])
    on = network.on_probabilities(states)
    if updates == "synchronous":
        on = np.where(moving, on * (1 - noise) + (1 - on) * noise, states)
        step = np.where(states[None], on[:, None], 1 - on[:, None]).prod(axis=2)
        return np.linalg.matrix_power(step, time)
    rates = np.where(states, network.down_rates * (1 - on), network.up_rates * on) + noise
    differs = states[:, None] != states[None]
    generator = (differs * (rates * moving)[:, None]).sum(axis=2) * (differs.sum(axis=2) == 1)
    return expm((generator - np.diag(generator.sum(axis=1))) * time)


def dense_law(network, hold, updates, noise, time):
    chances = np.array([hold.get(node, network.start_chances[node]) for node in network.nodes])
    start = np.where(all_states(len(network)), chances, 1 - chances).prod(axis=1)
    return start @ dense_matrix(network, hold, updates, noise, time)


def in_target(network, formula):
    return network.satisfied(network.formula(formula), all_states(len(network)))


def holds_of(network, text):
    return {} if text == "none" else network.parse_pattern(text)


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize(("updates", "time"), SCHEMES)
@pytest.mark.parametrize(("method", "error"), [("exact", 1e-9), ("simulated", SAMPLING_ERROR)])
def test_simulations_and_screens_equal_a_dense_matrix(seed, updates, time, method, error):
    network, noise, hold = uneven_network(seed), 0.1 * (seed % 2), {"g3": 1}
    options = {"updates": updates, "time": time, "noise": noise, "method": method, "runs": RUNS}
    expected = dense_law(network, hold, updates, noise, time) @ all_states(5)
    assert simulate(network, hold=hold, **options).on.array == pytest.approx(expected, abs=error)

    table = screen(network, "g0 & !g1", hold=hold, outcome="final", **options).table
    assert len(table) == 1 + 10 + 40
    for row in table.itertuples():
        law = dense_law(network, hold | holds_of(network, row.hold), updates, noise, time)
        assert row.share == pytest.approx(law @ in_target(network, "g0 & !g1"), abs=error)


@pytest.mark.parametrize("updates", ["asynchronous", "synchronous"])
@pytest.mark.parametrize(("method", "error"), [("exact", 1e-9), ("simulated", SAMPLING_ERROR)])
def test_a_lasting_share_ends_at_a_state_to_avoid(updates, method, error):
    network, avoid = uneven_network(5), "g1 & g2 & u0"
    law, shares = dense_law(network, {}, updates, 0.1, 0), []
    for _ in range(5):
        law = law @ dense_matrix(network, {}, updates, 0.1, 1) * ~in_target(network, avoid)
        shares.append(law @ in_target(network, "g0 | g3"))
    options = {"updates": updates, "method": method, "runs": RUNS, "noise": 0.1, "size": 1}
    table = screen(network, "g0 | g3", avoid=avoid, time=5, outcome="lasting", **options).table
    assert table.share[0] == pytest.approx(np.mean(shares[-2:]), abs=error)


@pytest.mark.parametrize("updates", ["asynchronous", "synchronous"])
def test_released_nodes_move_again(updates):
    network, hold = uneven_network(2), {"g1": 0, "g2": 1}
    assay = screen(network, "g1 | g0", updates=updates, time=3, outcome="final").campaign.assay
    matchups = [Matchup(Arm(tuple(hold.items()), duration=duration)) for duration in (1, 2)]
    shares = sampled.sampled_moments(assay, matchups, RUNS, 0)[:, 0]
    for duration, share in zip((1, 2), shares, strict=True):
        law = dense_law(network, hold, updates, 0, duration)
        law = law @ dense_matrix(network, {}, updates, 0, 3 - duration)
        assert share == pytest.approx(law @ in_target(network, "g1 | g0"), abs=SAMPLING_ERROR)


@pytest.mark.parametrize("seed", range(20))
def test_factoring_keeps_a_function(seed):
    rng, names = np.random.default_rng(seed), list("abcdefg")
    votes = all_states(7) @ rng.integers(-3, 4, 7) + seed % 2 * rng.integers(-3, 4, 128)
    cases = from_truth_table(votes > 0, names)
    factored = circuit._cheapest(cases)
    assert (truth_table(factored, names) == (votes > 0)).all()


def test_wide_rules_and_instant_rates():
    wide = " | ".join(f"u{k}" for k in range(24))
    network = parse(f"A, {wide}, 0.5", "A, 0, 0.5", "B, A")
    chances = {f"u{k}": 0.05 for k in range(24)} | {"A": 0, "B": 0}
    network = replace(network, start_chances=chances, rates={"B": Rates(1e308, 1e308)})
    expected = pytest.approx((1 - 0.95**24) * (1 - np.exp(-1)) / 2, abs=SAMPLING_ERROR)
    fates = simulate(network, time=1, runs=RUNS)
    assert (fates.method, fates.updates, fates.on["B"]) == ("simulated", "asynchronous", expected)
    assert screen(network, "B", time=1, runs=RUNS, size=1).table.share[0] == expected


def test_intervals_cover_although_lanes_share_their_clocks():
    network = parse("A, !C", "B, A | D", "C, B & !D", "D, A & !B")
    options = {"time": 2, "nodes": ["A", "D"], "runs": 300}
    truth = screen(network, "B & !C", method="exact", **options).measured
    covered = {"share": [], "effect": [], "synergy": []}
    for seed in range(60):
        found = screen(network, "B & !C", method="simulated", seed=seed, **options).measured
        for column, hits in covered.items():
            inside = truth[column].between(found[f"{column}_low"], found[f"{column}_high"])
            hits.extend(inside[truth[column].notna()])
    assert all(0.92 < np.mean(hits) < 0.995 for hits in covered.values())


def test_rows_do_not_depend_on_what_is_measured_beside_them(monkeypatch):
    whole = screen(uneven_network(1), "g0", method="simulated", runs=200)
    monkeypatch.setattr(sampled, "_MOST_LANES", 7)
    parts = [whole.campaign.measure(part) for part in (range(20), [], range(20, 51))]
    pd.testing.assert_frame_equal(pd.concat(parts, ignore_index=True), whole.measured, rtol=0)


@pytest.mark.parametrize("method", ["exact", "simulated"])
def test_a_hold_gets_no_credit_for_its_own_place(method):
    network = parse("Death, Death | (A & B)", "A, 0", "B, 0", "Idle, A")
    found = screen(network, "Death", start="*=0", method=method, runs=500)
    table = found.table.set_index("hold")
    assert table.loc["Death=1", ["share", "effect"]].tolist() == [1, 0]
    assert table.loc["A=1,B=1", ["effect", "synergy"]].tolist() == pytest.approx([1, 1])
    assert list(found.smallest.hold) == list(found.leaders.hold) == ["A=1,B=1"]


def test_a_member_that_adds_next_to_nothing_makes_no_leader():
    network = parse("M, A", "N, B", "Out, M | N")
    found = screen(network, "Out", start="*=0", nodes=["A", "B"], time=8)
    assert 0 < found.table.set_index("hold").synergy["A=1,B=1"] < 0.01
    assert list(found.leaders.hold) == ["A=1", "B=1"]


def test_one_level_of_a_node_gets_no_credit_for_the_others():
    network = parse("G_b1, S | G_b2", "G_b2, S & G_b1", "S, 1")
    found = screen(network, readout={"G_b1": 1, "G_b2": 1}, aim="lower", size=1)
    assert found.table.hold[1] == "S=0"
    assert found.table.effect[1] == pytest.approx(-2)
    assert list(found.leaders.hold) == ["S=0"]


def test_the_shortest_treatment_that_survives_release():
    network = parse("A, 0", "B, A", "C, A & B", "Latch, Latch | (A & C)", "Out, Latch | u")
    found = screen(network, "Out", start="*=0", updates="synchronous", time=9, nodes=["A", "u"])
    leaders = found.leaders.set_index("hold")
    assert leaders.loc["A=1", ["shortest", "released"]].tolist() == [2, pytest.approx(1)]
    assert np.isnan(leaders.shortest["u=1"]) and leaders.released["u=1"] == 0


def test_leaders_leave_their_luck_behind():
    alike = [f"u{k}" for k in range(40)]
    network = parse(
        *(f"g{k}, {u}" for k, u in enumerate(alike)),
        "Out, " + " | ".join(f"g{k}" for k in range(40)),
    )
    options = {"start": "*=0", "time": 1.5, "size": 1, "nodes": alike, "direction": "on"}
    found = screen(network, "Out", runs=200, **options)
    truth = 1 - 2.5 * np.exp(-1.5)
    assert found.table.share[1:11].mean() > truth + 0.015
    assert found.leaders.share.mean() < found.table.share[1:11].mean() - 0.015


def test_the_scheme_follows_the_model():
    assert simulate(parse("A, !B", "B, A")).updates == "asynchronous"
    probabilistic = parse("A, !B, 0.5", "A, B, 0.5", "B, A")
    assert simulate(probabilistic, hold="A=1").updates == "synchronous"
    cycle = screen(parse("A, !A"), "A", start="*=0", updates="synchronous", time=12).table
    assert (cycle.outcome[0], cycle.share[0]) == ("lasting", 0.5)


def test_drugs_may_have_several_targets(tmp_path):
    network, path = parse("Out, A & !B & C"), tmp_path / "drugs.csv"
    path.write_text("Drug,Inhibits,Activates\nx,b,A\ny,,C\nz,A; C,\n")
    table = screen(network, "Out", drugs=path).table
    assert set(table.drugs) == {"", "x", "y", "z", "x + y"}
    assert table.loc[1, ["hold", "drugs"]].tolist() == ["B=0,A=1,C=1", "x + y"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("drug,target\nx,A\n", "inhibits, activates or both"),
        ("drug,inhibits\nx,Q\n", "line 2: the network has no 'Q'"),
        ("drug,inhibits,activates\nx,A,A\n", "both inhibits and activates"),
        ("drug,inhibits\nx,A\ny,\n", "no node for y"),
    ],
)
def test_bad_drug_tables_are_refused(tmp_path, text, message):
    (tmp_path / "drugs.csv").write_text(text)
    with pytest.raises(InputError, match=message):
        screen(parse("Out, A"), "Out", drugs=tmp_path / "drugs.csv")


def test_bad_questions_are_refused():
    network = parse(*(f"g{k}, g{k + 1}" for k in range(200)))
    with pytest.raises(TooLargeError, match="Lower the size"):
        screen(network, "g0", size=3)
    with pytest.raises(TooLargeError, match="up to 20"):
        simulate(network, method="exact")
    with pytest.raises(InputError, match="whole steps"):
        simulate(network, updates="synchronous", time=2.5)
    with pytest.raises(InputError, match="Give a target"):
        screen(network)


def test_commands(tmp_path):
    model, leaders = tmp_path / "m.bnet", tmp_path / "leaders.tsv"
    model.write_text("Apoptosis, A & B\nGrowth, !A\n")

    def run(command, *options):
        return CliRunner().invoke(app, [command, str(model), *options], catch_exceptions=False)

    options = "--hold A=1,B=1 --start *=0 --time 1 --json"
    fates = json.loads(run("simulate", *options.split()).stdout)
    assert fates["method"] == "exact"
    assert fates["on"]["Apoptosis"] == pytest.approx(1 - np.exp(-1))
    printed = run("screen", "--target", "Apoptosis & !Growth", "--leaders", str(leaders)).stdout
    table = pd.read_csv(io.StringIO(printed), sep="\t")
    assert list(table.columns[:4]) == ["hold", "share", "effect", "synergy"]
    assert table.iloc[1, :4].tolist() == ["A=1,B=1", 1, 0.75, 0.5]
    assert pd.read_csv(leaders, sep="\t").hold[0] == "A=1,B=1"


def test_fates_of_the_mapk_model_equal_those_of_maboss(shared):
    network = load(shared / "models/bbm070_mapk_cancer_cell_fate.bnet")
    reference = pd.read_csv(shared / "reference/mapk_fates.tsv", sep="\t", index_col="hold")
    for hold, expected in reference.iterrows():
        fates = simulate(network, hold=hold, start="*=0", runs=40_000)
        assert fates.on[expected.index].array == pytest.approx(expected.array, abs=0.01)


def test_the_laboratory_synergies_of_the_ags_line_are_in_the_top_five(shared):
    folder = shared / "experiments/drug_pairs"
    sides = {"Prosurvival": 1, "Antisurvival": -1}
    growth = {f"v_{side}_b{k}": sides[side] for side, k in itertools.product(sides, (1, 2, 3))}
    found = screen(
        load(folder / "ags.bnet"), readout=growth, aim="lower", drugs=folder / "drugs.tsv"
    )
    pairs = pd.read_csv(folder / "pairs.tsv", sep="\t")
    observed = set(pairs.pair[pairs.observed == 1].str.replace("~", " + "))
    assert found.table.synergy.count() == 21
    assert observed <= set(found.table.nsmallest(5, "synergy").drugs)


@pytest.mark.parametrize(
    "model",
    ["models/Fumia2013.bnd", "models/LNCAP_mutRNA_EGF.bnd", "experiments/braf/BRAF_Model.bnd"],
)
def test_every_node_of_a_maboss_model_agrees_with_maboss(shared, model):
    pytest.importorskip("cmaboss")
    network = load(shared / model)
    _, expected = maboss(shared / model, network, network.nodes, runs=1000)
    assert standard_errors(simulate(network).on, expected, 1000) < 4
