from itertools import product

import numpy as np
import pandas as pd
import pytest

from pbnflow.control.evaluation import evaluate, simulate_policy
from pbnflow.control.exact import choice as space_choice
from pbnflow.control.exact.optimal import optimal_action_values, optimise
from pbnflow.control.exact.reachable import ReachableSpace
from pbnflow.control.indexing import StateIndex
from pbnflow.control.policy import NoAction, TablePolicy
from pbnflow.control.problem import ControlProblem
from pbnflow.control.solution import solve
from pbnflow.errors import InputError, TooLargeError
from pbnflow.network.formats import prism
from tests import brute_force
from tests.networks import lac_operon, normal_horizon, parse, random_network, relay, t_cell

TARGET, START = {"g0": 1, "g1": 0, "g3": 1}, {"g0": 0, "g2": 1}
KINDS = ["flip", "inhibit", "activate", "inputs"]


@pytest.fixture(params=["all states", "reachable states"])
def either_space(request, monkeypatch):
    if request.param == "reachable states":
        monkeypatch.setattr(space_choice, "_build", lambda p, nodes: ReachableSpace(p, nodes, 1e9))


@pytest.mark.parametrize(("seed", "kind"), list(product(range(10), KINDS)))
def test_the_solver_equals_brute_force(either_space, seed, kind):
    network = random_network(seed, inputs=2 if kind == "inputs" else seed % 2)
    deadlines = [{1: 1.0}, {4: 1.0}, {2: 0.3, 5: 0.7}][seed % 3]
    start = START | dict.fromkeys(network.inputs, 0) if kind == "inputs" else START
    posed = {"start": start, "target": TARGET, "horizon": deadlines, "actions": {"kind": kind}}
    problem = ControlProblem(network, **posed)
    best = brute_force.optimum(network, kind, start, TARGET, deadlines)
    assert optimise(problem).value == pytest.approx(best, abs=1e-10)
    assert solve(problem).optimal.success == pytest.approx(best, abs=1e-10)

    costly = ControlProblem(network, **posed, objective="reward", rewards={"action_cost": 0.1})
    best = brute_force.optimum(network, kind, start, TARGET, deadlines, miss=-1, cost=0.1)
    assert solve(costly).optimal.reward == pytest.approx(best, abs=1e-10)


def test_the_random_problems_are_mostly_neither_hopeless_nor_sure():
    values = [
        brute_force.optimum(random_network(s), "flip", START, TARGET, {4: 1}) for s in range(10)
    ]
    assert sum(0.01 < value < 0.99 for value in values) >= 5


@pytest.mark.parametrize("seed", range(6))
def test_exact_and_simulated_scores_of_any_policy_agree(either_space, seed):
    network = random_network(seed, genes=5)
    rewards = {"relapse": -0.3, "action_cost": 0.05}
    problem = ControlProblem(
        network,
        start=[3, 20, 9],
        target={"g0": 1, "g1": 0},
        horizon={3: 0.5, 6: 0.5},
        rewards=rewards,
    )
    table = np.random.default_rng(seed).integers(6, size=(6, 32))
    policy = TablePolicy(network.nodes, problem.actions.names, StateIndex(np.arange(5), 5), table)
    exact, simulated = evaluate(problem, policy), simulate_policy(problem, policy, 90_000, seed)
    assert exact.low == exact.high
    assert simulated.low - 0.003 < exact.success < simulated.high + 0.003
    for measure in ("steps", "interventions", "reward", "action_uses", "start_success"):
        assert getattr(exact, measure) == pytest.approx(getattr(simulated, measure), abs=0.025)
    best = problem.changed(objective="reward")
    assert optimise(best).value == pytest.approx(solve(best).optimal.reward, abs=1e-9)


@pytest.mark.parametrize("seed", range(6))
def test_the_solver_equals_storm_through_the_prism_export(tmp_path, seed):
    stormpy = pytest.importorskip("stormpy", reason="stormpy is not installed")
    network = random_network(seed, genes=7, inputs=2 * (seed % 2))
    start = dict.fromkeys(network.nodes, 0)
    (tmp_path / "model.prism").write_text(prism.write(network, dict.fromkeys(network.rules, 0)))
    program = stormpy.parse_prism_program(str(tmp_path / "model.prism"))
    formula = stormpy.parse_properties("Pmax=? [F<=5 x_g0 & !x_g1 & x_g3]", program)
    model = stormpy.build_model(program, formula)
    theirs = stormpy.model_checking(model, formula[0]).get_value(model.initial_states[0])
    ours = solve(ControlProblem(network, start=start, target=TARGET, horizon=5))
    assert ours.optimal.success == pytest.approx(theirs, abs=1e-9)


def test_reachability_reference(shared):
    for row in pd.read_csv(shared / "reference/reachability.tsv", sep="\t").itertuples():
        pose, mean = (lac_operon, 8) if row.network == "lac_operon" else (t_cell, 10)
        problem = pose(int(row.horizon) if row.horizon.isdigit() else normal_horizon(mean))
        assert solve(problem).optimal.success == pytest.approx(row.optimum, abs=1e-9)


def test_the_published_model_with_no_action_and_at_best(melanoma):
    solution = solve(melanoma)
    assert solution.uncontrolled.success == pytest.approx(0.90978, abs=1e-5)
    assert solution.optimal.success == pytest.approx(1, abs=1e-9)
    assert solve(melanoma.changed(horizon=2)).optimal.success == pytest.approx(1, abs=1e-9)


def test_the_optimal_q_value_at_the_start_is_2p_minus_1():
    problem = t_cell(9)
    values = optimal_action_values(problem, problem.starts, np.array([0]))
    assert values.max() == pytest.approx(2 * 0.9921875 - 1, abs=1e-9)


def test_among_sure_policies_it_takes_the_one_with_fewest_interventions():
    # Flipping b works at once. Waiting lets a coin do it, so only the last step needs help.
    network = parse("a, b", "b, 1, 0.5", "b, 0, 0.5")
    optimal = solve(ControlProblem(network, start={"*": 0}, target={"a": 1}, horizon=4)).optimal
    assert (optimal.success, optimal.interventions) == pytest.approx((1, 0.125))


def test_the_method_follows_the_problem():
    wide = relay(70)
    few_genes = solve(ControlProblem(wide, target={"g2": 1}, horizon=5))
    assert few_genes.optimal.method == "exact over all states of 4 of 71 nodes"

    ring = parse("g0, g69 | u", *(f"g{k}, g{k - 1}" for k in range(1, 70)))
    few_states = solve(ControlProblem(ring, start={"*": 0}, target={"*": 0, "g3": 1}, horizon=6))
    assert "reachable states" in few_states.optimal.method
    assert (few_states.optimal.success, few_states.optimal.interventions) == (1, 1)

    too_large = ControlProblem(wide, target={"g69": 1, "g35": 1}, horizon=36)
    neither = solve(too_large)
    assert neither.optimal is None
    assert neither.uncontrolled.low < 1 - 0.75**34 < neither.uncontrolled.high
    with pytest.raises(TooLargeError, match=r"GB .*PPO or Q-learning"):
        optimise(too_large)


def test_over_1024_nodes_are_refused_in_words():
    ring = parse(*(f"g{k}, g{(k - 1) % 1050}" for k in range(1050)))
    with pytest.raises(TooLargeError, match="No exact method fits: 1050 nodes"):
        optimise(ControlProblem(ring, target={"*": 1}, actions={"genes": ["g1"]}))


def test_edge_cases_give_the_right_answer_and_say_so():
    clock = parse("a, !a")
    inside = solve(ControlProblem(clock, start={"a": 1}, target={"a": 1}, horizon=1))
    assert (inside.optimal.success, inside.uncontrolled.success) == (1, 0)
    assert "Already in the target" in inside.notes[0]
    never = solve(ControlProblem(parse("a, 0", "b, a"), target={"a": 1}))
    assert never.optimal.success == 0
    assert "No actions reach the target" in never.notes[0]


def test_druggable_genes_and_starts_from_attractors():
    network = parse("a, a", "b, b", "c, a & b")
    posed = {
        "target": {"c": 1},
        "start": "attractors",
        "actions": {"kind": "activate", "genes": ["A"]},
    }
    problem = ControlProblem(network, **posed)
    assert problem.actions.names == ("none", "activate a")
    by_start = dict(zip(problem.start_names, solve(problem).optimal.start_success, strict=True))
    by_genes = {name.partition(" (")[2]: success for name, success in by_start.items()}
    assert by_genes == {"all off)": 0, "b on)": 1, "a on)": 0}


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"target": {"g11x": 1}}, "no 'g11x'. Did you mean 'g11'"),
        ({"target": {"u": 1, "g1": 1}}, "u is an input"),
        ({"horizon": 0}, "horizon: must be greater than or equal to 1"),
        ({"horizon": {3: 0.5}}, "sum to 0.5"),
        ({"horizon": normal_horizon(8) | {"distribution": "nrom"}}, "Did you mean 'norm'"),
        ({"horizon": normal_horizon(8) | {"distribution": "gamma"}}, "needs valid values of a"),
        ({"start": [2**13]}, "no state 8192"),
        ({"actions": {"genes": ["g1"]}}, "not among the inputs"),
        ({"actions": {"kind": "flip", "at_once": 9}}, "limit is 1,024"),
    ],
)
def test_ill_posed_problems_are_named(settings, message):
    with pytest.raises(InputError, match=message):
        ControlProblem(relay(12), **{"target": {"g1": 1}} | settings)


def test_a_policy_for_another_problem_is_refused():
    with pytest.raises(InputError, match="other nodes or actions"):
        evaluate(lac_operon(8), NoAction(t_cell(8)))
