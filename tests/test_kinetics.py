from itertools import combinations, product

import numpy as np
import pandas as pd
import pytest
from scipy.special import logsumexp, softmax

import pbnflow
from benchmarks import outside_knockouts as knockouts
from benchmarks.outside_cells import unseen_subjects
from benchmarks.outside_kinetics import simulate_challenge
from benchmarks.outside_signalling import simulate_screen
from pbnflow.errors import InputError
from pbnflow.inference.kinetics.chain import Beliefs, run_chain
from pbnflow.inference.kinetics.terms import CONSTANT, FIRST_INPUT, FIRST_PRODUCT
from pbnflow.network.io import load_network, save_network
from tests.learned import GENES, learned, probability

HOURS = [0, 2, 6, 24, 72]
BY_VARIANT = ("gains", "responses", "sharing", "offset_costs")


def dense_evidence(course, columns, offsets, variant):
    """The Gaussian marginal likelihood, summed over a grid of the noise's variance."""
    scaled = np.column_stack(columns) * course.gains[variant][:, None]
    variances = np.geomspace(1e-3, 0.3, 40)
    noise = np.eye(len(scaled)) + offsets @ offsets.T
    covariances = scaled @ scaled.T + variances[:, None, None] * noise
    response = course.responses[variant]
    squares = np.linalg.solve(covariances, response[:, None])[..., 0] @ response
    logs = -np.linalg.slogdet(covariances)[1] - squares - course.slack / variances
    return logsumexp((logs + (len(scaled) - course.weight - 1) * np.log(variances)) / 2)


def test_the_chain_agrees_with_weighing_every_model():
    rng = np.random.default_rng(0)
    levels = rng.uniform(0.2, 0.8, (5, 4, 4))
    levels[1:, :, 0] += 0.5 * levels[:-1, :, 1] + rng.normal(0, 0.1, (4, 1)) - 0.25
    posterior = learned(levels.clip(0, 1), HOURS, "real")
    whole, variants, drug = posterior.courses.of(0), [12, 22, 26], rng.integers(2, size=(1, 16))
    course = whole._replace(
        curves=whole.curves[:, [2, 12]].copy(),
        inputs=drug.astype(float),
        spreads=np.append(whole.spreads, 0.4),
        **{name: getattr(whole, name)[variants] for name in BY_VARIANT},
    )
    odds = np.array([-np.inf, -1, 0, 0.5])
    beliefs = Beliefs(odds, np.array([-0.5]), np.zeros(3), 2, np.zeros(4))
    chain = run_chain(course, beliefs, 12_000, rng)

    models, logs, spreads = [], [], course.spreads
    sets = [chosen for size in range(3) for chosen in combinations((1, 2, 3), size)]
    occasions = 0.8**0.5 * posterior.courses.offsets.of(posterior.observations)
    for chosen, treated, variant in product(sets, (0, 1), range(3)):
        choices = product(product((0, 1), repeat=len(chosen)), range(1 + (len(chosen) == 2)))
        for shapes, multiplied in choices:
            curves = course.curves[list(chosen), list(shapes)]
            columns = [np.full(16, spreads[CONSTANT]), *(spreads[0] * curves)]
            columns += [0.4 * drug[0]] * treated
            columns += [spreads[FIRST_PRODUCT] * curves.prod(axis=0)] * multiplied
            prior = odds[list(chosen)].sum() - len(chosen) * np.log(2)
            prior += multiplied * np.log(0.1) - 0.5 * treated
            offsets = (0, 0.7, 3)[variant] * occasions
            logs.append(prior + dense_evidence(course, columns, offsets, variant))
            models.append([*np.isin(range(4), chosen), treated, multiplied, variant])

    draws = chain.draws
    present = draws.coefficients[:, [FIRST_INPUT, FIRST_PRODUCT]] != 0
    found = np.column_stack([chain.chances, present, draws.variants]).mean(axis=0)
    assert found == pytest.approx(softmax(logs) @ models, abs=0.02)
    assert (found[1:6] > 0.02).all() and (found[1:6] < 0.98).all()


def reporters(kind, seed, subjects=60):
    """Eight genes that report a hidden cause, each with noise of its own size."""
    rng = np.random.default_rng(seed)
    causes = rng.normal(size=(len(HOURS), subjects, 1))
    cause = {"trait": causes[:1], "drift": causes.cumsum(axis=0) / 2, "sample": causes}[kind]
    noise = np.linspace(0.4, 1, 8) * rng.normal(size=(len(HOURS), subjects, 8))
    return (0.5 + (cause + noise) / 10).clip(0, 1)


@pytest.mark.parametrize("kind", ["trait", "drift", "sample"])
def test_genes_that_report_a_hidden_cause_get_few_edges(kind):
    edges = [learned(reporters(kind, seed), HOURS, "real").edges for seed in range(2)]
    assert (pd.concat(edges).probability > 0.5).mean() < 0.04


def test_an_edge_is_found_among_reporters_of_a_trait():
    levels = reporters("trait", 0)
    levels[..., 0] += np.random.default_rng(1).normal(0, 0.1, levels.shape[:2])
    levels[1:, :, 1] -= 0.8 * (levels[:-1, :, 0] - 0.5)
    best = learned(levels.clip(0, 1), HOURS, "real").edges.iloc[0]
    assert best.tolist() == ["a", "b", -1, pytest.approx(1, abs=0.05)]


def test_an_unseen_subjects_set_point_is_learned_from_all_of_its_past():
    rng = np.random.default_rng(0)
    values = rng.normal(8, 1, (1, 40, 4)) + rng.normal(0, 0.8, (6, 40, 4))
    index = pd.MultiIndex.from_product([range(6), range(40)]).swaplevel()
    errors = unseen_subjects(pd.DataFrame(np.vstack(values), index, GENES[:4]), folds=3)
    assert errors["pbnflow"] < 0.92 * errors["own past and the visit's mean"]


def gated(seed=0):
    """c follows a and not b, which each subject holds at levels of its own."""
    rng = np.random.default_rng(seed)
    levels = np.tile(rng.uniform(0.02, 0.98, (60, 4)), (len(HOURS), 1, 1))
    aim, kept = levels[0, :, 0] * (1 - levels[0, :, 1]), np.exp(-0.2 * np.array(HOURS))[:, None]
    levels[..., 2] = kept * levels[0, :, 2] + (1 - kept) * aim
    return (levels + rng.normal(0, 0.02, levels.shape)).clip(0, 1)


def test_regulators_that_act_together_give_their_truth_table():
    posterior, rng = learned(gated(), HOURS, "real"), np.random.default_rng(0)
    for network in (posterior.network, posterior.draw(rng)):
        states = np.array([[a, b, 0, 0] for a in (0, 1) for b in (0, 1)], np.uint8)
        assert network.on_probabilities(states)[:, 2] == pytest.approx([0, 0, 1, 0], abs=0.15)


@pytest.mark.parametrize("limit", [{"max_regulators": 1}, {"pool": 1}])
def test_the_limits_on_regulators_hold(limit):
    free, limited = (learned(gated(), HOURS, "real", **rules).edges for rules in ({}, limit))
    assert free.query("gene == 'c'").probability.sum() > 1.9
    assert 0.5 < limited.query("gene == 'c'").probability.sum() < 1.01


def test_a_prior_chooses_between_regulators_that_move_as_one():
    rng, hours = np.random.default_rng(0), np.arange(30)
    levels = rng.normal(0.5, 0.02, (len(hours), 2, 4))
    levels[..., 0] += 0.4 * np.sin(hours[:, None] / [3, 4])
    levels[..., 2] += 0.4 * np.sin((hours[:, None] - 2) / [3, 4])
    levels[..., 3] = levels[..., 0]
    prior = pd.DataFrame({"regulator": ["d"], "gene": "c", "sign": 1, "directed": True})

    def chances(prior, mode="preferred"):
        posterior = learned(levels, hours, "real", prior, prior_edges=mode)
        return np.array([probability(posterior, gene, "c") for gene in "ad"])

    assert chances(prior, "required") == pytest.approx([0, 1], abs=0.01)
    assert chances(prior)[1] > 0.7 > chances(prior)[0]
    assert chances(prior.assign(sign=-1))[1] < chances(prior)[1] - 0.15


def test_the_ranking_of_small_changes_hardly_depends_on_the_seed():
    wells = simulate_screen(0).wells.rename("well{}".format)
    table, design = wells.filter(like="P").T[:20], {"treatment": "stimulus", "genes": {"top": 20}}
    design |= {"values": "log", "time": {"column": "minutes"}}
    fits = [pbnflow.fit(table, wells, seed=seed, **design) for seed in (1, 2)]
    sizes = [[abs(fit.predict({gene: 0}).change) for fit in fits] for gene in table.index[:8]]
    assert np.mean([first.corr(second, "spearman") for first, second in sizes]) > 0.9


def test_the_same_seed_gives_the_same_fit():
    first, second = (learned(gated(), HOURS, "real") for _ in range(2))
    assert first.network == second.network
    assert first.predict({"a": 0}).equals(second.predict({"a": 0}))


@pytest.fixture(scope="module")
def relaxing():
    """b moves towards a at 0.2 an hour, and c towards not b at 0.05. Each subject has its own a."""
    rng, times = np.random.default_rng(0), [0, 1, 2, 4, 8, 16, 32, 64]
    state, course = rng.uniform(0.1, 0.9, (12, 3)), []
    for tenth in range(641):
        course += [state] * (tenth / 10 in times)
        aims = np.column_stack([state[:, 0], state[:, 0], 1 - state[:, 1]])
        state = state + 0.1 * np.array([0, 0.2, 0.05]) * (aims - state)
    return learned(course + rng.normal(0, 0.01, np.shape(course)), times, "real")


def test_rates_come_out_in_the_users_unit_from_uneven_gaps(relaxing):
    network = relaxing.network
    per_hour = [network.rates[gene].up / network.step_length for gene in "bc"]
    assert np.log2(per_hour) == pytest.approx(np.log2([0.2, 0.05]), abs=0.8)
    assert network.rules["b"].chances == pytest.approx([0, 1], abs=0.12)
    assert network.rules["c"].chances == pytest.approx([1, 0], abs=0.12)


def test_a_hold_is_predicted_to_reach_its_targets_targets(relaxing):
    predicted = relaxing.predict({"b": 0})
    assert predicted.change["c"] == pytest.approx(-predicted.change["b"], abs=0.1)
    assert predicted.low["c"] > 0.2
    assert abs(predicted.loc["a"]).max() < 0.05
    with pytest.raises(InputError, match="0 or 1"):
        relaxing.predict({"b": 2})
    with pytest.raises(InputError, match="no 'drug'"):
        relaxing.predict({"b": 0}, treatment="drug")


def test_a_hold_tells_most_under_the_drug_that_its_gene_relays():
    rng, rows = np.random.default_rng(0), []
    for drug, free, hours in product((0, 1), (0, 1), (0, 1, 2, 4, 8, 16, 32)):
        a = drug * free * (1 - np.exp(-hours))
        b = drug * free * (1 - np.exp(-hours / 4)) ** 2
        rows.append((hours, "drug" if drug else "none", "none" if free else "a=0", a, b))
    wells = pd.DataFrame(rows, columns=["hours", "treatment", "held", "a", "b"]).rename(
        "w{}".format
    )
    table = wells[["a", "b"]].T + rng.normal(5, 0.02, (2, len(wells)))
    design = {"time": {"column": "hours"}, "treatment": "treatment", "perturbed": "held"}
    posterior = pbnflow.fit(table, wells, values="log", **design)._posterior
    assert posterior.telling_treatment({"a": 0}) == "drug"
    assert posterior.predict({"a": 0}, "drug").change["b"] == pytest.approx(-1, abs=0.15)
    assert posterior.predict({"a": 0}).change["b"] == pytest.approx(0, abs=0.15)


def test_the_network_is_saved_whole(relaxing, tmp_path):
    save_network(relaxing.network, tmp_path / "fit.bn")
    loaded = load_network(tmp_path / "fit.bn")
    assert loaded == relaxing.network
    assert (loaded.step_length, loaded.time_unit) == (relaxing.network.step_length, "hours")
    problem = pbnflow.ControlProblem(loaded, target={"c": 1}, updates="asynchronous")
    assert pbnflow.solve(problem).optimal.success > 0.5


def test_kinetic_models_are_learned_better_than_by_correlation():
    gains = []
    for seed in range(2):
        challenge = simulate_challenge(10, seed)
        ours = knockouts.by_pbnflow(knockouts.fit_challenge(challenge), challenge)
        theirs = knockouts.by_correlation(challenge)
        gains.append(pd.Series(knockouts.scores(ours, challenge)))
        gains[-1] -= pd.Series(knockouts.scores(theirs, challenge))
    assert (pd.DataFrame(gains).mean()[["edges", "knock-outs"]] > 0.08).all()
