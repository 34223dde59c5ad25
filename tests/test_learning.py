from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from scipy.stats import multivariate_normal

from pbnflow.data.dataset import END_POINT
from pbnflow.data.planted import random_rule
from pbnflow.evidence.recovery import chance_error
from pbnflow.network.expression import to_text
from pbnflow.network.model import Network
from tests.learned import GENES, learned, probability


def planted_pairs(seed, pairs):
    rng = np.random.default_rng(seed)
    truth = Network({gene: random_rule(GENES, 0.05, rng) for gene in GENES}, GENES)
    before = rng.integers(2, size=(pairs, len(GENES)), dtype=np.uint8)
    return truth, learned([before, truth.step(before, rng)])


def test_rules_keep_their_signs_and_an_unseen_row_stays_uncertain():
    before = np.random.default_rng(0).integers(2, size=(120, 6))
    before = before[before[:, 0] & before[:, 1] == 0]
    after = np.random.default_rng(1).integers(2, size=before.shape)
    after[:, 0], after[:, 1] = before[:, 5] & 1 - before[:, 2], before[:, 0] | before[:, 1]
    posterior = learned([before, after])
    rules = posterior.network.rules
    assert to_text(rules["a"].functions[0]) == "!c & f"
    assert rules["b"].chances == pytest.approx([0, 1, 1, 0.5], abs=0.051)
    assert posterior.edges.query("gene == 'a' and probability > 0.5").sign.sum() == 0


@pytest.mark.parametrize("switches", [False, True])
def test_genes_that_nothing_regulates_seldom_get_a_regulator(switches):
    levels = np.random.default_rng(0).normal(0.5, 0.15, (30, 2, 60, 8)).clip(0, 1)
    networks = [learned(study > 0.5 if switches else study).network for study in levels]
    assert np.mean([bool(r.regulators) for n in networks for r in n.rules.values()]) <= 0.08


def test_planted_rules_are_recovered_from_30_pairs():
    errors = []
    for seed in range(500, 530):
        truth, posterior = planted_pairs(seed, 30)
        errors += [chance_error(posterior.network.rules[g], truth.rules[g]) for g in GENES]
    assert np.mean(errors) <= 0.015


def test_the_intervals_of_drawn_networks_cover_the_planted_chances():
    rng, covered, widths = np.random.default_rng(0), [], []
    for seed in range(10):
        truth, posterior = planted_pairs(seed, 60)
        states = rng.integers(2, size=(8, len(GENES)), dtype=np.uint8)
        drawn = [posterior.draw(rng).on_probabilities(states) for _ in range(100)]
        low, high = np.quantile(drawn, [0.025, 0.975], axis=0)
        chances = truth.on_probabilities(states)
        covered.append((low <= chances + 1e-9) & (chances <= high + 1e-9))
        widths.append(high - low)
    assert np.mean(covered) >= 0.9
    assert np.median(widths) < 0.25


def test_the_search_finds_what_trying_every_set_does():
    _, posterior = planted_pairs(3, 40)
    sets = [chosen for size in range(5) for chosen in combinations(range(8), size)]
    members = np.array([np.isin(range(8), chosen) for chosen in sets])
    for fit in posterior.fits:
        evidence = fit.likelihood.evidence(members, np.zeros(len(sets), int))
        scores = evidence - 1.5 * members.sum(axis=1)
        weights = np.exp(scores - scores.max())
        found = (members[:, None] == fit.models.members).all(axis=2).any(axis=1)
        assert weights[found].sum() / weights.sum() > 0.95


def test_a_regressions_evidence_is_the_gaussian_marginal_likelihood():
    levels = np.random.default_rng(0).uniform(0.2, 0.8, (2, 200, 3))
    levels[1, :, 0] = (levels[1, :, 0] + levels[0, :, 1]) / 2
    regression = learned(levels).fits[0].likelihood
    regression = regression._replace(slack=0.0)

    def exact(features):
        scaled = regression.features[features].T * regression.spreads[0, features]
        noises = np.geomspace(0.005, 0.02, 15)[:, None, None] * np.eye(200)
        normals = (multivariate_normal(cov=scaled @ scaled.T + noise) for noise in noises)
        return max(normal.logpdf(regression.responses) for normal in normals)

    with_b, alone = regression.evidence(np.array([[0, 1, 0], [0, 0, 0]], bool), np.zeros(2, int))
    assert with_b - alone == pytest.approx(exact([1, 4, -1]) - exact([-1]), abs=0.5)


def test_a_prior_settles_the_direction_that_the_data_cannot():
    same = np.tile([0, 1, 1, 0], (3, 10)).T
    prior = pd.DataFrame({"regulator": ["b"], "gene": "c", "sign": 1, "directed": True})

    def odds(prior, mode="preferred"):
        posterior = learned([same], [0], "snapshots", prior, prior_edges=mode)
        return probability(posterior, "b", "c") / max(probability(posterior, "a", "c"), 1e-9)

    assert odds(prior, "ignored") == pytest.approx(1)
    assert odds(prior, "required") > 1000
    assert odds(prior) > odds(prior.assign(sign=0)) > 2
    assert odds(prior.assign(sign=-1)) < 1
    assert odds(prior.assign(regulator="c", gene="b")) < 1.5


@pytest.mark.parametrize("switches", [False, True])
def test_genes_that_answer_after_their_own_delays_get_no_edges(switches):
    noise = np.random.default_rng(0).normal(0, 0.08, (6, 20, 4))
    levels = 0.25 + 0.5 * (np.arange(6)[:, None, None] > np.arange(4)) + noise
    posterior = learned(levels + 2 * noise > 0.5 if switches else levels.clip(0, 1), range(6))
    assert posterior.edges.probability.max() < 0.5


def test_a_held_genes_level_informs_its_targets_but_not_its_own_rule():
    rng = np.random.default_rng(0)
    levels = rng.normal(0.7, 0.03, (24, 3))
    levels[:6, :2] -= 0.5  # with a held, b falls
    levels[6:12, 1] -= 0.5  # with b held, a stays
    held = ["a=0"] * 6 + ["b=0"] * 6 + [""] * 12
    posterior = learned([levels], [END_POINT], "real", held=held)
    assert probability(posterior, "a", "b") > 0.9 > 0.3 > probability(posterior, "b", "a")


def test_the_next_experiment_tells_apart_regulators_that_the_data_cannot():
    before, after = np.random.default_rng(0).integers(2, size=(2, 80, 5))
    before[:, 1] = after[:, 2] = before[:, 0]
    assert set(learned([before, after]).next_experiments().gene[:4]) == {"a", "b"}


@pytest.mark.parametrize("method", ["penalised", "best_functions"])
def test_predictions_agree_with_the_networks_own_chances(method):
    before, after = np.random.default_rng(0).integers(2, size=(2, 200, 3))
    after[:, 2] = before[:, 0] & 1 - before[:, 1]
    posterior = learned([before, after], method=method)
    changes = [posterior.predict({"a": a, "b": 1 - a}).change["c"] for a in (1, 0)]
    chances = posterior.network.on_probabilities(np.array([[1, 0, 0], [0, 1, 0]], np.uint8))[:, 2]
    assert changes[0] - changes[1] == pytest.approx(chances[0] - chances[1], abs=0.05)
