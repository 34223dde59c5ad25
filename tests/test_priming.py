import numpy as np
import pandas as pd
import pytest

from pbnflow.config.control import Priming
from pbnflow.control.exact.optimal import optimise
from pbnflow.control.priming import sweep as priming
from pbnflow.control.priming.sweep import prime
from pbnflow.control.problem import ControlProblem
from tests import brute_force
from tests.networks import parse, random_network

KEYS = ["gene", "value", "duration"]


@pytest.mark.parametrize(
    ("steps", "follow_up", "column"),
    [
        (14, "uncontrolled", "free_14"),
        (None, "uncontrolled", "free_rest_of_15"),
        (14, "optimal", "optimal_14"),
    ],
)
def test_the_reference_table(shared, melanoma, steps, follow_up, column):
    reference = pd.read_csv(shared / "reference/priming.tsv", sep="\t")
    shams = reference[reference.gene == "none"].set_index("duration")
    singles = prime(
        melanoma, {"optimal": optimise(melanoma).policy}, Priming(follow_up_steps=steps)
    ).singles
    both = singles[singles.follow_up == follow_up].merge(reference, on=KEYS)
    assert len(both) == 120
    pairs = [
        (both.success, both[column]),
        (both.in_target_at_end, both.in_target_at_15),
        (both.sham, shams[column][both.duration]),
        (both.sham_at_end, shams.in_target_at_15[both.duration]),
    ]
    for ours, theirs in pairs:
        assert ours.to_numpy() == pytest.approx(theirs.to_numpy(), abs=1e-9)


@pytest.mark.parametrize("seed", range(5))
def test_pairs_under_a_random_deadline_equal_brute_force(seed):
    network, target, deadlines = random_network(seed), {"g0": 1, "g1": 0}, {2: 0.25, 5: 0.75}
    result = prime(
        ControlProblem(network, target=target, horizon=deadlines), settings=Priming(pairs=3)
    )
    matrix, goal = brute_force.transition_matrix(network), brute_force.indicator(network, target)
    assert len(result.pairs) == 3 * 4
    for row in result.pairs.itertuples():
        held = {row.gene: row.value, row.partner: row.partner_value}
        holding = matrix[
            [brute_force.number(state | held) for state in brute_force.states(network)]
        ]
        running, success = np.linalg.matrix_power(holding, row.duration).mean(axis=0), 0
        for step in range(row.duration + 1, 6):
            running = running @ matrix
            success += running[goal].sum() * (1 if step <= 2 else 0.75)
            running[goal] = 0
        assert row.success == pytest.approx(success, abs=1e-12)


def test_simulated_priming_agrees_with_exact(monkeypatch):
    problem = ControlProblem(random_network(3, genes=5), target={"g0": 1, "g1": 0}, horizon=7)
    policies = {"optimal": optimise(problem).policy}
    exact = prime(problem, policies)
    monkeypatch.setattr(priming, "_EXACT_NODES", 0)
    simulated = prime(problem, policies)
    assert set(simulated.singles.episodes) == {4000, 10_000}
    for column in ("success", "sham", "in_target_at_end"):
        assert simulated.singles[column].to_numpy() == pytest.approx(
            exact.singles[column].to_numpy(), abs=0.035
        )
    assert simulated.curves.share.to_numpy() == pytest.approx(
        exact.curves.share.to_numpy(), abs=0.035
    )


def test_a_horizon_of_one_leaves_nothing_to_prime():
    assert prime(ControlProblem(parse("a, !a"), target={"a": 1}, horizon=1)).singles.empty
