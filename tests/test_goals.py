"""Every solver, under both schemes and both outcomes, against dense matrices."""

from itertools import product

import numpy as np
import pytest

from pbnflow.config.control import Control, Ppo, QLearning
from pbnflow.control.comparison import compare
from pbnflow.control.evaluation import evaluate, simulate_policy
from pbnflow.control.exact.optimal import optimal_action_values, optimise
from pbnflow.control.intervention import Intervention
from pbnflow.control.posing import pose
from pbnflow.control.ppo.training import train_ppo
from pbnflow.control.priming.trial import Trial
from pbnflow.control.problem import ControlProblem
from pbnflow.control.qlearning.learner import learn
from pbnflow.control.solution import solve
from tests import brute_force, dense
from tests.networks import parse, random_network

QUESTIONS = list(product(["synchronous", "asynchronous"], ["first_hit", "lasting"]))
HORIZON, NOISE, START = 6, 0.03, {"g0": 0, "g3": 1}


class Dense:
    """The target is `g0 & !g1 | g0 & g2`, `g1 & !g3` is to be avoided, and g4 is mutated."""

    def __init__(self, seed, updates, outcome):
        self.network = dense.with_rates(random_network(seed, genes=6), seed, 0.3)
        self.updates, self.outcome = updates, outcome
        states = brute_force.states(self.network)
        self.avoided = np.array([s["g1"] and not s["g3"] for s in states], bool)
        target = np.array([s["g0"] and (not s["g1"] or s["g2"]) for s in states], bool)
        self.wanted = target & ~self.avoided
        start = brute_force.indicator(self.network, START | {"g4": 1})
        self.start = start / start.sum()
        self.problem = ControlProblem(
            self.network,
            target="g0 & !g1 | g0 & g2",
            avoid="g1 & !g3",
            hold={"g4": 1},
            start=START,
            horizon=HORIZON,
            noise=NOISE,
            updates=updates,
            outcome=outcome,
        )

    def step(self, held=None):
        return dense.step(self.network, self.updates, NOISE, {"g4": 1} | (held or {}))

    def arriving(self, step, later, counts=True):
        if not counts:
            return later * ~self.avoided
        if self.outcome == "first_hit":
            return np.where(self.wanted, 1, later * ~self.avoided)
        return self.wanted * (step > 4) / 2 + later * ~self.avoided

    def optimum(self, genes):
        numbers, matrix = np.arange(64), self.step()
        flips = [numbers, *(numbers ^ (32 >> gene) for gene in genes)]
        values = np.zeros(64)
        for step in range(HORIZON, 0, -1):
            worth = matrix @ self.arriving(step, values)
            values = np.max([worth[flipped] for flipped in flips], axis=0)
        return self.start @ values

    def held(self, pattern, duration):
        values, holding, free = np.zeros(64), self.step(pattern), self.step()
        for step in range(HORIZON, 0, -1):
            is_held = duration is None or step <= duration
            counts = duration is None or not is_held
            values = (holding if is_held else free) @ self.arriving(step, values, counts)
        return self.start @ values


@pytest.mark.parametrize(("updates", "outcome"), QUESTIONS)
@pytest.mark.parametrize("seed", range(3))
def test_the_solver_and_holds_equal_dense_matrices(seed, updates, outcome):
    theirs = Dense(seed, updates, outcome)
    solution = solve(theirs.problem)
    assert solution.optimal.success == pytest.approx(theirs.optimum([0, 1, 2, 3, 5]), abs=1e-9)
    assert solution.uncontrolled.success == pytest.approx(theirs.optimum([]), abs=1e-9)
    assert solution.optimal.success > solution.uncontrolled.success + 0.001
    simulated = simulate_policy(theirs.problem, solution.policy, 20_000, seed)
    assert simulated.low - 0.005 < solution.optimal.success < simulated.high + 0.005

    exact, sampled = Trial(theirs.problem), Trial(theirs.problem, episodes=10_000, exact_work=0)
    for value, duration in [(0, 2), (1, 1), (1, None)]:
        hold = Intervention.of({"g5": value}, duration)
        expected = theirs.held({"g5": value}, duration), theirs.held({}, duration)
        for trial, tolerance in [(exact, 1e-9), (sampled, 0.02)]:
            effect = trial.effect(hold)
            assert (effect.success, effect.sham) == pytest.approx(expected, abs=tolerance)


@pytest.mark.parametrize(("updates", "outcome"), QUESTIONS)
def test_q_learning_reaches_the_optimum(updates, outcome):
    problem = Dense(1, updates, outcome).problem
    learner = learn(problem, QLearning(episodes=400_000, scale=1))
    learned = evaluate(problem, learner.table.policy())
    assert learned.success == pytest.approx(optimise(problem).value, abs=0.03)
    states = learner.table.states[learner.table.rows[:, 0] >= 0]
    steps = np.zeros(len(states), int)
    best = optimal_action_values(problem, states, steps).max(axis=1)
    assert learner.values_at(states, steps).max(axis=1) == pytest.approx(best, abs=0.15)


def test_ppo_keeps_an_asynchronous_network_in_its_target():
    network = parse("a, a & b", "b, a & !c", "c, b")
    settings = Control(target={"b": 1}, start={"*": 0}, outcome="lasting", horizon=9)
    problem = pose(network, settings)
    policy = train_ppo(problem, Ppo(steps=100_000)).policy
    assert solve(problem).uncontrolled.success == 0
    assert evaluate(problem, policy).success > 0.9 * optimise(problem).value > 0.2


def test_a_passing_visit_is_a_hit_but_does_not_last():
    pulse = ControlProblem(parse("a, 0", "b, a"), start={"a": 1, "b": 0}, target="b")
    assert solve(pulse).uncontrolled.success == 1
    assert solve(pulse.judged_as("lasting")).uncontrolled.success == 0


@pytest.mark.parametrize(("start", "expected"), [({"a": 0}, 0.5), ({"a": 0, "u": 1}, 1)])
@pytest.mark.parametrize("kind", ["inputs", "flip", "inhibit"])
def test_no_action_leaves_the_inputs_as_they_are(kind, start, expected):
    network = parse("a, u", "b, a")
    problem = ControlProblem(network, start=start, target="a & b", actions={"kind": kind})
    assert solve(problem).uncontrolled.success == pytest.approx(expected)


def test_among_equal_policies_the_earliest_is_taken():
    network = parse("a, a", "b, a", "c, b", "d, c", "e, d")
    posed = {"start": {"*": 0}, "target": "e", "actions": {"genes": ["a"]}}
    problem = ControlProblem(network, **posed, horizon=200)
    solution = solve(problem)
    assert (solution.optimal.steps, solution.optimal.interventions) == (4, 1)
    courses = compare(problem, {"optimal": solution.policy}, {}, 0).starts.course
    assert courses.tolist() == ["no hit seen", "step 1: a on (100%)"]


def test_the_default_scheme_and_outcome_follow_the_interface():
    logical, drawn = parse("a, !a"), parse("a, !a, 0.5", "a, 0, 0.5")
    assert ControlProblem(logical, target="a").question.updates == "synchronous"
    assert ControlProblem(logical, target="a").question.outcome == "first_hit"
    assert pose(logical, Control(target="a")).question.updates == "asynchronous"
    assert pose(drawn, Control(target="a")).question.updates == "synchronous"


def test_a_problem_cannot_be_edited_but_moves_to_other_rules():
    problem = ControlProblem(parse("a, 0"), start={"a": 0}, target="a")
    with pytest.raises(AttributeError):
        problem.network = parse("a, 1")
    assert solve(problem).uncontrolled.success == 0
    assert solve(problem.on(parse("a, 1"))).uncontrolled.success == 1
