from itertools import combinations
from math import comb

import numpy as np
import pytest

from pbnflow.config.control import Explanation
from pbnflow.control.exact.optimal import optimise
from pbnflow.control.policy import NeuralPolicy
from pbnflow.control.problem import ControlProblem
from pbnflow.explanation import shapley
from pbnflow.explanation.shapley import Explainer
from pbnflow.explanation.views import explain_policy
from tests.networks import parse, random_network


def neural(nodes, actions=3):
    rng = np.random.default_rng(0)
    layers = [
        rng.normal(0, 0.5, shape).astype("float32") for shape in ((nodes + 1, 8), (9, actions))
    ]
    return NeuralPolicy([f"g{k}" for k in range(nodes)], list("abc"), layers)


def bits(rows, width, seed):
    return np.random.default_rng(seed).integers(2, size=(rows, width), dtype=np.uint8)


def enumerated(policy, background, state, action, step):
    width = len(state)

    def worth(coalition):
        mixed = np.where(np.isin(range(width), coalition), state, background)
        return policy.scores(mixed, step)[:, action].mean()

    return [
        sum(
            (worth([*others, node]) - worth(others)) / (width * comb(width - 1, size))
            for size in range(width)
            for others in combinations(set(range(width)) - {node}, size)
        )
        for node in range(width)
    ]


@pytest.mark.parametrize("exact_nodes", [14, 0])
@pytest.mark.parametrize("kind", ["neural", "optimal"])
def test_each_row_gets_the_shapley_values_of_its_own_action_and_step(
    monkeypatch, kind, exact_nodes
):
    monkeypatch.setattr(shapley, "EXACT_NODES", exact_nodes)
    problem = ControlProblem(random_network(3, genes=5), target={"g0": 1, "g1": 0}, horizon=3)
    policy = neural(5) if kind == "neural" else optimise(problem).policy
    background, states = bits(4, 5, 1), np.tile(bits(4, 5, 2), (3, 1))
    actions, steps = np.repeat([0, 1, 2], 4), np.tile([0, 2], 6)
    values = Explainer(policy, background).values(states, actions, steps)
    expected = [
        enumerated(policy, background, *case) for case in zip(states, actions, steps, strict=True)
    ]
    assert np.abs(expected).max() > 0.1
    assert values == pytest.approx(np.array(expected), abs=1e-5)


@pytest.mark.parametrize(("nodes", "exact"), [(16, True), (40, False)])
def test_values_add_up_to_the_score(nodes, exact):
    policy, background, states = neural(nodes), bits(5, nodes, 1), bits(3, nodes, 2)
    background[0] = 1 - states[0]  # the longest walk through the tree
    explainer = Explainer(policy, background)
    values = explainer.values(states, np.ones(3, int), np.zeros(3, int))
    expected = policy.scores(states, 0)[:, 1] - policy.scores(background, 0)[:, 1].mean()
    assert explainer.exact == exact
    assert values.sum(axis=1) == pytest.approx(expected, abs=1e-4)


def test_each_distinct_state_is_explained_once(monkeypatch):
    explainer, sizes = Explainer(neural(5), bits(4, 5, 1)), []
    explain = explainer._exactly
    monkeypatch.setattr(
        explainer, "_exactly", lambda seen, *rest: sizes.append(len(seen)) or explain(seen, *rest)
    )
    explainer.values(
        np.tile(np.eye(5, dtype=np.uint8), (200, 1)), np.zeros(1000, int), np.arange(1000)
    )
    assert sizes == [5]


def test_the_views_find_the_one_gene_that_matters():
    problem = ControlProblem(
        parse("a, a", "b, a", "c, c"), target={"b": 1}, horizon=1, actions={"kind": "flip"}
    )
    settings = Explanation(genes=("a", "c"), primings={"c": 1})
    views = explain_policy(problem, optimise(problem).policy, settings)
    assert views.actions.query("shap != 0")[["action", "gene", "value"]].to_numpy().tolist() == [
        ["flip a", "a", 0]
    ]
    assert views.trajectory.query("importance > 0").gene.tolist() == ["a"]
    assert views.residual.query("importance > 0").gene.tolist() == ["a"]


@pytest.mark.parametrize(("kind", "seen"), [("varied", True), ("starts", False)])
def test_a_gene_that_is_the_same_in_all_starts_is_varied_or_marked(kind, seen):
    starts = {"one": {"*": 0}, "two": {"*": 0, "c": 1}}
    problem = ControlProblem(parse("a, !a", "b, a", "c, b"), start=starts, target="b", horizon=1)
    views = explain_policy(problem, optimise(problem).policy, Explanation(background=kind))
    decisive = views.trajectory.set_index("gene").loc["a"]
    assert (decisive.importance > 0, decisive.constant) == (seen, not seen)


def test_steps_that_few_episodes_reach_are_marked():
    problem = ControlProblem(parse("a, 1, 0.5", "a, 0, 0.5"), target="a", horizon=12)
    steps = explain_policy(problem, optimise(problem).policy, Explanation(episodes=1000)).trajectory
    assert steps.episodes.tolist() == (steps.running * 1000).round().tolist()
    assert steps.few.tolist() == (steps.episodes < 30).tolist()
    assert set(steps.few) == {False, True}


def test_a_lasting_asynchronous_policy_is_explained_at_every_step():
    posed = {"target": "b", "outcome": "lasting", "updates": "asynchronous", "horizon": 6}
    problem = ControlProblem(parse("a, 0", "b, a", "c, !c"), **posed, actions={"genes": ["a"]})
    views = explain_policy(problem, optimise(problem).policy)
    assert set(views.trajectory.query("importance > 0").gene) == {"a"}
    assert views.trajectory.groupby("step").running.min().tolist() == [1] * 6
