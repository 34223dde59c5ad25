import numpy as np
import pandas as pd
import pytest

from pbnflow.config.control import Priming, QLearning
from pbnflow.control.exact.optimal import optimise
from pbnflow.control.intervention import Intervention
from pbnflow.control.priming import trial
from pbnflow.control.priming.appraisal import appraise
from pbnflow.control.priming.candidates import preferred
from pbnflow.control.priming.sweep import Sweep, prime
from pbnflow.control.priming.trial import Trial
from pbnflow.control.problem import ControlProblem
from pbnflow.control.qlearning.learner import learn
from pbnflow.report.model_verdict import model_summary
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
    pairs = [(both.success, both[column]), (both.sham, shams[column][both.duration])]
    if follow_up == "uncontrolled":
        pairs.append((both.in_target_at_end, both.in_target_at_15))
        pairs.append((both.sham_at_end, shams.in_target_at_15[both.duration]))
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
    monkeypatch.setattr(trial, "_EXACT_NODES", 0)
    simulated = prime(problem, policies)
    assert set(simulated.singles.episodes) == {4000, 10_000}
    for column in ("success", "sham", "in_target_at_end"):
        assert simulated.singles[column].to_numpy() == pytest.approx(
            exact.singles[column].to_numpy(), abs=0.035
        )
    assert simulated.curves.share.to_numpy() == pytest.approx(
        exact.curves.share.to_numpy(), abs=0.035
    )


@pytest.mark.parametrize("updates", ["synchronous", "asynchronous"])
def test_simulating_only_what_bears_on_the_goal_agrees_with_exact(updates):
    idle = [f"n{k}, t & !n{(k + 1) % 8}" for k in range(8)]
    network = parse(*idle[:4], "a, !t", "b, a", *idle[4:], "t, a & b")
    problem = ControlProblem(network, target="t", outcome="lasting", updates=updates, noise=0.05)
    holds = [Intervention.of({"a": 1}), Intervention.of({"a": 1}, 11), Intervention.of({"n0": 1})]
    exact, simulated = Trial(problem), Trial(problem, exact_work=0)
    assert (exact.episodes, simulated.episodes) == (None, 4000)
    for hold in holds:
        assert simulated.curve(hold).share == pytest.approx(exact.curve(hold).share, abs=0.035)


def test_a_horizon_of_one_leaves_nothing_to_prime_and_says_so():
    result = prime(ControlProblem(parse("a, !a"), target={"a": 1}, horizon=1))
    assert result.singles.empty
    assert "No hold is shorter than the horizon" in repr(result)


def test_a_hold_as_long_as_the_horizon_is_sustained():
    problem = ControlProblem(parse("a, 0", "b, a"), start={"*": 0}, target="b", horizon=4)
    result = prime(problem, settings=Priming(durations=[4]))
    assert result.singles.duration.isna().all()
    assert result.singles.set_index(["gene", "value"]).gain["a", 1] == 1
    assert "tried as a sustained hold" in result.notes[0]


def test_a_q_learning_policy_follows_a_hold():
    problem = lasting("a, a", "b, a", target="b", horizon=6)
    policy = learn(problem, QLearning(episodes=20_000)).table.policy()
    result = prime(problem, {"q": policy}, Priming(durations=[1]))
    rows = result.singles.query("gene == 'a' and value == 0 and duration == 1")
    assert rows.follow_up.tolist() == ["uncontrolled", "q"]
    assert rows.success.tolist() == rows.in_target_at_end.tolist() == [0, 1]
    assert "The q policy knows only" in result.notes[0]


def lasting(*rules, **settings):
    return ControlProblem(parse(*rules), start={"*": 0}, outcome="lasting", **settings)


@pytest.mark.parametrize("updates", ["synchronous", "asynchronous"])
@pytest.mark.parametrize(
    ("rules", "target", "gain"),
    [
        (["a, 0", "b, 1"], "a & b", 0),  # it moves nothing
        (["a, 0", "b, 0"], "a | b", 0),
        (["a, 0"], "a", 0),
        (["a, a | b", "b, 0"], "a", 0),
        (["a, 0", "b, a"], "a & b", 1),
        (["a, b", "b, a"], "a", 1),  # through b, its own rule would keep it on
    ],
)
def test_a_held_gene_gets_no_credit_for_its_own_place(rules, target, gain, updates):
    trial = Trial(lasting(*rules, target=target, updates=updates))
    assert trial.effect(Intervention.of({"a": 1})).gain == pytest.approx(gain, abs=0.001)


def test_a_pair_is_preferred_only_where_one_gene_will_not_do():
    rules = "a, 0", "b, 0", "both, a & b", "either, a | b"
    assert preferred(Sweep(lasting(*rules, target="both")).effects).intervention.text == "a=1,b=1"
    assert preferred(Sweep(lasting(*rules, target="either")).effects).intervention.text == "a=1"
    assert preferred(Sweep(lasting(*rules, "never, 0", target="never")).effects) is None


@pytest.mark.parametrize(
    ("rules", "kind", "self_loop"),
    [
        (["a, 0"], "needs_hold", False),
        (["a, a | m", "m, 0"], "survives_release", True),
        (["a, 0", "m, m | a"], "survives_release", True),
        (["a, m", "m, a"], "survives_release", False),
        (["a, a | m", "m, a"], "survives_release", False),  # the loop through m would do
    ],
)
def test_what_an_effect_rests_on(rules, kind, self_loop):
    problem = lasting(*rules, "t, a | m" if len(rules) > 1 else "t, a", target="t")
    appraisal = appraise(problem, Intervention.of({"a": 1}))
    assert (appraisal.lasting, appraisal.rests_on_self_loop) == (kind, self_loop)
    explanation = model_summary(problem.question, appraisal)["explanation"]
    assert ("self-loop" in explanation) == self_loop


def test_the_papers_priming_does_not_survive_release(melanoma):
    appraisal = appraise(melanoma, Intervention.of({"LOXL2": 0}, 4), Priming(follow_up_steps=14))
    assert (appraisal.effect.first_step, appraisal.effect.last_step) == (5, 18)
    assert appraisal.effect.success == pytest.approx(0.934, abs=0.0001)
    assert appraisal.lasting == "needs_hold"
    assert appraisal.released.gain < 0.01 < appraisal.sustained.gain
    pair = appraise(melanoma, Intervention.of({"LOXL2": 0, "MAPK3": 1}, 4))
    assert (round(pair.released.gain, 2), pair.lasting) == (0.01, "fades")


def test_a_headline_that_rests_on_the_scheme_says_so():
    # Only if x and y turn on at the same moment does `stop` never see one without the other.
    rules = "a, 0", "x, a", "y, a", "stop, stop | x & !y | y & !x", "t, x & y & !stop"
    problem = lasting(*rules, target="t", actions={"kind": "activate", "genes": ["a"]})
    fragile = appraise(problem, Intervention.of({"a": 1}))
    assert fragile.effect.gain == 1
    assert fragile.other_scheme.gain == pytest.approx(0.5, abs=0.001)
    assert "Under asynchronous" in model_summary(problem.question, fragile)["headline"]
    sturdy = appraise(problem.changed(target="x & y"), Intervention.of({"a": 1}))
    assert "asynchronous" not in model_summary(problem.question, sturdy)["headline"]


def test_a_sweep_of_100_genes_is_simulated_and_finds_the_lever():
    noise = [f"n{k}, n{(k + 1) % 98} & !n{(k + 7) % 98}" for k in range(98)]
    problem = lasting("a, 0", "t, a | n0 & n1 & n2", *noise, target="t", horizon=30)
    settings = Priming(durations=[2], pairs=0)
    best = preferred(Sweep(problem.changed(actions={"genes": ["a", "n0"]}), settings).effects)
    assert (best.intervention, best.episodes, best.gain) == (Intervention.of({"a": 1}), 10_000, 1)
