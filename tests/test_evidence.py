"""The verdict, through the pipeline that ships."""

import numpy as np
import pandas as pd
import pytest

from benchmarks import negative_controls
from benchmarks.studies import NEGATIVE_CONTROLS, Handed, idle_knock_downs, planted, visits_of
from pbnflow.config.analysis import Study
from pbnflow.control.intervention import Intervention
from pbnflow.control.problem import ControlProblem
from pbnflow.data.gene_ids import Annotation
from pbnflow.data.loading import dataset_of
from pbnflow.evidence.links import Link, routes
from pbnflow.evidence.pairs_needed import pairs_needed
from pbnflow.evidence.recovery import true_gains
from pbnflow.evidence.spread import spreads
from pbnflow.evidence.subjects import Subjects
from pbnflow.network.model import Network
from pbnflow.network.parser import parse_formula
from pbnflow.network.rule import Rule

QUICK = {"evidence": {"resamples": 40}, "ranking": {"trees": 20}}


def lever(seed, **simulation):
    return planted(seed, background=20, **simulation)


@pytest.mark.parametrize("seed", [0, 2])
def test_a_planted_lever_is_recommended(seed):
    handed, study = lever(seed)
    fitted = handed.fit(**QUICK)
    verdict = fitted.verdict()
    first = handed.samples.query("condition == 'diseased' and visit == 'first'").index
    hold, settings = verdict.recommendation.effect.intervention, Study.checked(handed.settings)
    true = true_gains(study.truth, settings, fitted.target.pattern, study.states[first].T, hold)
    assert true.candidate >= 0.9 * true.best > 0.2
    assert verdict.summary["recommendation"]["action"] in verdict.summary["headline"]


def test_reversing_the_visits_takes_the_recommendation_away():
    handed, _ = lever(2)
    backwards = {"column": "visit", "order": ["second", "first"]}
    hold = handed.fit(**QUICK).verdict().recommendation.effect.intervention
    reversed_links = handed.fit(**QUICK, time=backwards).links
    assert not set(hold.nodes) & set(reversed_links.regulator)


@pytest.mark.parametrize("kind", NEGATIVE_CONTROLS)
def test_no_regulation_gets_no_recommendation_and_no_best_candidate(kind):
    verdict = NEGATIVE_CONTROLS[kind](60, 0).fit(**QUICK).verdict()
    assert not verdict.supported
    assert verdict.decision.candidate is None


def test_snapshots_get_no_recommendation_even_with_the_true_edges_as_a_prior():
    handed, study = lever(2, paired=False, subjects=150)
    edges = [(a, gene) for gene, rule in study.truth.rules.items() for a in rule.regulators]
    prior = pd.DataFrame(edges, columns=["source", "target"])
    verdict = handed.fit(**QUICK, prior=prior).verdict()
    assert verdict.checks == {"target": True, "direction": False}
    assert "not which drives which" in verdict.summary["explanation"]
    assert verdict.summary["best_candidate"] is None


def test_a_target_derived_from_shuffled_labels_does_not_separate():
    handed, _ = planted(0, subjects=15, paired=False, background=600)
    labels = np.random.default_rng(0).permutation(handed.samples.condition)
    fitted = handed._replace(samples=handed.samples.assign(condition=labels)).fit(**QUICK)
    assert fitted.target.reference_share - fitted.target.source_share < 0.3
    assert not fitted.verdict().checks["target"]


def test_a_knock_down_that_moves_the_target_is_recommended():
    table, samples, settings = idle_knock_downs(60, 0)
    table.loc["G5"] -= 2.5 * (samples.held == "G1=0")
    fitted = Handed(table, samples, settings).fit(**QUICK, target={"G5": 0})
    assert fitted.links[["regulator", "gene", "sign"]].to_numpy().tolist() == [["G1", "G5", 1]]
    assert fitted.verdict().recommendation.effect.intervention.pattern == {"G1": 0}


def test_too_few_pairs_are_told_how_many_would_do():
    handed, _ = lever(2, subjects=14)
    summary = handed.fit(**QUICK, target={"SIM03": 0}).verdict().summary
    assert not summary["supported"]
    assert f"about {summary['pairs_needed']} subjects" in summary["explanation"]


def test_noisier_rules_need_more_pairs():
    def needed(noise):
        copy = Rule.from_chances(np.array([noise, 1 - noise]), ["A"])
        problem = ControlProblem(Network({"A": copy, "B": copy}, ("A", "B")), target={"B": 0})
        return pairs_needed(problem, [Intervention.of({"A": 0})], 100, more_than=0, seed=0)

    assert 30 <= needed(0.05) < needed(0.2)
    assert needed(0.45) is None


def test_replicates_of_a_visit_count_once():
    once = visits_of(negative_controls.steady_trait, 20, 0)
    thrice = NEGATIVE_CONTROLS["repeated_biopsies"](20, 0)
    for handed in (once, thrice):
        assert handed.fit().verdict().summary["rests_on"]["transitions"] == 20


def test_a_route_needs_another_gene_and_follows_the_signs():
    links = [Link("A", "B", -1, "time", 0.0), Link("B", "C", 1, "time", 0.0)]
    assert routes(links, parse_formula("!C")) == {("B", 0): (links[1],), ("A", 1): tuple(links)}
    assert routes(links, parse_formula("A")) == {}


@pytest.mark.parametrize("bootstrapped", [True, False])
def test_the_best_of_many_gains_that_are_pure_noise_is_seldom_assured(bootstrapped):
    rng, best = np.random.default_rng(0), []
    draws = pd.MultiIndex.from_product([range(12), range(400)], names=["hold", "resample"])
    for _ in range(150):
        estimates = rng.normal(0, 0.05, 12)
        gains = pd.DataFrame({"gain": rng.normal(estimates.repeat(400), 0.05)}, draws)
        found = spreads(estimates.tolist(), gains.reset_index(), 0.95, bootstrapped)
        best.append(found[estimates.argmax()])
    above_zero = (pd.DataFrame(best) > 0).mean()
    assert above_zero.low > 0.2
    assert above_zero.assured <= 0.1


def test_subjects_are_held_out_and_resampled_whole():
    table, samples, settings = lever(0, subjects=8)[0]
    dataset = dataset_of(table, samples, Study.checked(settings), Annotation("unused"))
    subjects, by_subject = Subjects(dataset), dataset.samples.subject.to_numpy()
    folds = pd.DataFrame(list(subjects.folds(4))).T
    assert (folds.sum(axis=1) == 1).all()
    assert (folds.groupby(by_subject).nunique() == 1).all(axis=None)
    copies = pd.Series(subjects.resampled(np.random.default_rng(0)), dataset.samples.index)
    assert (copies.groupby(by_subject).nunique() == 1).all()
    assert copies[dataset.samples.cohort == "source"].sum() == 16
    assert copies.max() > 1
