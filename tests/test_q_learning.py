import tracemalloc

import numpy as np
import pytest

from pbnflow.config.control import QLearning
from pbnflow.config.workflow import Transfer
from pbnflow.control.evaluation import evaluate
from pbnflow.control.exact.optimal import optimal_action_values, optimise
from pbnflow.control.problem import ControlProblem
from pbnflow.control.qlearning.learner import Learner, learn
from pbnflow.errors import InputError, TooLargeError
from pbnflow.reachability import summary
from pbnflow.reachability.repetitions import Repetitions
from tests.networks import lac_operon, normal_horizon, parse, random_network, relay, t_cell

DENSE = QLearning(table="dense", episodes=600_000, scale=1, beta=0.005)


@pytest.mark.parametrize(
    ("pose", "horizon", "settings"),
    [
        (lac_operon, 8, DENSE),
        (lac_operon, normal_horizon(8), DENSE),
        (t_cell, 9, QLearning()),
        (t_cell, normal_horizon(10), QLearning()),
    ],
)
def test_the_greedy_policy_reaches_the_optimum(pose, horizon, settings):
    problem = pose(horizon)
    learned = evaluate(problem, learn(problem, settings).table.policy())
    assert learned.success == pytest.approx(optimise(problem).value, abs=0.01)


@pytest.mark.parametrize("seed", range(4))
def test_values_converge_to_q_star_with_costs_relapses_and_many_outcomes(seed):
    rewards = {"relapse": -0.2, "action_cost": 0.1}
    start = [1, 30] if seed % 2 else {"g0": 0}
    problem = ControlProblem(
        random_network(seed, genes=5),
        start=start,
        target={"g0": 1, "g1": 0},
        horizon={1: 0.4, 2: 0.6},
        rewards=rewards,
    )
    learner = learn(problem, QLearning(episodes=6_000_000, scale=2), seed)
    states = learner.table.states[learner.table.rows[:, 0] >= 0]
    steps = np.zeros(len(states), int)
    assert learner.values_at(states, steps) == pytest.approx(
        optimal_action_values(problem, states, steps), abs=0.12
    )


def test_both_tables_learn_the_same_values_from_the_same_seed():
    problem = lac_operon(8)
    dense, growing = (
        learn(problem, QLearning(table=t, episodes=20_000, initial_value=0.5))
        for t in ("dense", "growing")
    )
    states, steps = np.nonzero(growing.table.rows >= 0)
    watched = growing.table.states[states], steps
    assert (dense.values_at(*watched) == growing.values_at(*watched)).all()
    assert dense.table.rows.size == 2**9 * 8
    assert growing.bytes_used < dense.bytes_used / 5


def test_states_wider_than_64_bits():
    # Only nodes past the 64th ever change, so a key cut to 64 bits would merge all states.
    idle = [f"idle{k}, idle{k}" for k in range(70)]
    network = parse(*idle, "a, u", "b, a & !u", "c, b & u")
    problem = ControlProblem(network, start={"*": 0}, target={"c": 1}, horizon=3)
    table = learn(problem, QLearning(episodes=5000)).table
    assert len(table.states) > 3
    assert evaluate(problem, table.policy()).success == 1


@pytest.mark.parametrize("table", ["dense", "growing"])
@pytest.mark.parametrize(
    ("method", "sources"),
    [("pad", [0, 1, 2, None, None]), ("copy", [0, 1, 2, 2, 2]), ("shift", [0, 0, 0, 1, 2])],
)
def test_transfer_starts_each_step_from_the_right_one(table, method, sources):
    settings = QLearning(table=table, episodes=3000, initial_value=0.25)
    problem = ControlProblem(relay(3), target={"g2": 1, "g1": 0}, horizon=3)
    old = learn(problem, settings)
    new = Learner(problem.changed(horizon=5), settings, earlier=old.table.transferred(5, method))
    states = old.table.states
    for step, source in enumerate(sources):
        expected = 0.25 if source is None else old.values_at(states, np.full(len(states), source))
        assert (new.values_at(states, np.full(len(states), step)) == expected).all()
    with pytest.raises(InputError, match="more than the horizon"):
        old.table.transferred(2, method)


def test_a_table_that_cannot_fit_is_refused_with_its_size_and_the_alternative():
    with pytest.raises(TooLargeError, match=r"220,\d+ MB.*growing"):
        Learner(t_cell(9), DENSE)


def test_a_growing_table_stops_at_its_limit():
    problem = ControlProblem(relay(40), start={"*": 0}, target={"g39": 1}, horizon=30)
    learner = learn(problem, QLearning(memory_mb=2))
    assert 0 < learner.episodes < learner.settings.episodes
    assert learner.bytes_used <= 2.1e6


def test_a_long_horizon_stays_within_the_memory_limit():
    problem = ControlProblem(relay(3), target={"g2": 1}, horizon=6000)
    learn(problem, QLearning(episodes=1))  # compiles
    tracemalloc.start()
    policy = learn(problem, QLearning(episodes=200, memory_mb=20)).table.policy()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 20e6
    assert policy.table.shape[0] == 6000


def test_an_experiment_needs_no_start():
    problem = ControlProblem(relay(3), target={"g2": 1}, horizon=3)
    learned = Repetitions(problem, QLearning(episodes=50_000), None, 0.03, 1).run([0])
    assert learned.runs.success[0] == pytest.approx(learned.runs.optimum[0])
    assert summary.commonest_path(problem, learned.table.policy(), 0).is_input.any()
    assert "inputs on or off at random: u" in summary.notes(problem, learned.runs)[0]


def test_repetitions_do_not_depend_on_the_split_and_transfer_helps():
    experiment = Repetitions(
        lac_operon(8), QLearning(episodes=100_000), Transfer(from_horizon=7), 0.03, 1
    )
    whole, part = experiment.run([0, 1, 2], threads=2).runs, experiment.run([2]).runs
    assert whole[whole.repetition == 2].reset_index(drop=True).equals(part)
    contrasts = summary.contrasts(whole).set_index(["measure", "method", "against"])
    assert contrasts.low["early_error", "copy", "none"] > 0


def test_an_unreachable_target_is_said_to_be_so():
    problem = lac_operon(1)
    runs = Repetitions(problem, QLearning(episodes=100), None, 0.03, 1).run([0]).runs
    assert runs.success.tolist() == [0]
    assert summary.notes(problem, runs) == ["No actions reach the target within 1 step(s)."]
