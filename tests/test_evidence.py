import numpy as np
import pandas as pd
import pytest

from pbnflow.config.control import Priming
from pbnflow.config.inference import Evidence, Simulation
from pbnflow.config.learning import Binarisation, Rules
from pbnflow.control.priming.sweep import prime, ranked
from pbnflow.control.problem import ControlProblem
from pbnflow.evidence.recovery import true_gains
from pbnflow.evidence.resampling import Resamples, edge_frequencies, intervention_table, resample
from pbnflow.evidence.rule_fit import rule_fit
from pbnflow.evidence.subjects import Subjects
from pbnflow.evidence.verdict import data_verdict
from pbnflow.inference.study import RuleFitter, Study
from pbnflow.inference.target import choose_target, sample_starts
from tests.studies import blank_core, simulated


def prepared(seed, **simulation):
    counts, samples, data = simulated(Simulation(background=20, **simulation), seed)
    genes = list(data.truth.nodes)
    study = Study(np.log2(counts.loc[genes] + 1), samples, Binarisation())
    fitter, bits = RuleFitter(study, blank_core(genes), Rules()), study.bits(study.once)
    named = pd.DataFrame(bits, genes, samples.index)
    posed = {
        "target": choose_target(named, samples, None).pattern,
        "start": sample_starts(named, samples),
    }
    return data, fitter, ControlProblem(fitter.fit(bits, "source", study.once), **posed)


def judged(seed, core=None, **simulation):
    data, fitter, problem = prepared(seed, **simulation)
    resamples = resample(fitter, problem.resolved(), True, Priming(), range(60), seed)
    table = intervention_table(ranked(prime(problem).singles), resamples, 0.95)
    core = blank_core(data.truth.nodes).assign(in_prior=bool(core))
    evidence = table, rule_fit(fitter), edge_frequencies(resamples), core
    verdict = data_verdict(*evidence, problem.target_pattern, fitter.study.paired, Evidence())
    starts = sample_starts(data.states, fitter.study.samples)
    return verdict, true_gains(
        data.truth, problem.resolved(), starts, Priming(), verdict["recommendation"]
    )


@pytest.mark.parametrize("seed", [1, 2, 5])
def test_a_planted_lever_is_recommended(seed):
    verdict, gains = judged(seed)
    assert verdict["supported"]
    assert gains["candidate"] >= 0.9 * gains["best"] > 0.2
    assert verdict["recommendation"]["action"] in verdict["headline"]


@pytest.mark.parametrize("paired", [True, False])
@pytest.mark.parametrize("seed", range(3))
def test_independent_genes_get_no_recommendation(seed, paired):
    verdict, _ = judged(seed, core=True, independent=True, paired=paired)
    assert (verdict["supported"], verdict["recommendation"]) == (False, None)
    assert verdict["would_help"]


def test_snapshots_need_the_prior_for_direction():
    without, with_prior = (judged(2, core, paired=False, subjects=150)[0] for core in (False, True))
    assert [check["passed"] for check in without["checks"]] == [True, True, True, True, False]
    assert "steady state" in without["assumption"]
    assert with_prior["supported"]


def test_the_best_of_many_gains_that_are_pure_noise_is_seldom_assured():
    rng, bounds = np.random.default_rng(0), []
    keys = pd.DataFrame({"gene": np.arange(120).astype(str), "value": 0, "duration": 1})
    draws = keys.merge(pd.Series(range(200), name="resample"), how="cross")
    for _ in range(60):
        estimates = rng.normal(0, 0.05, 120)
        gains = draws.assign(gain=rng.normal(np.repeat(estimates, 200), 0.05))
        table = ranked(keys.assign(gain=estimates, follow_up="uncontrolled", episodes=None))
        bounds.append(intervention_table(table, Resamples(gains, None, None), 0.95).iloc[0])
    above_zero = (pd.DataFrame(bounds)[["low", "assured"]] > 0).mean()
    assert above_zero.low > 0.8
    assert above_zero.assured <= 0.1


def test_subjects_are_held_out_and_resampled_whole():
    study = prepared(0, subjects=8)[1].study
    subjects, by_subject = Subjects(study), study.samples.subject.to_numpy()
    folds = np.array(list(subjects.folds()))
    assert (folds.sum(axis=0) == 1).all()
    assert all(len(set(by_subject[fold])) == 1 and fold.sum() == 2 for fold in folds)
    weights = pd.Series(subjects.resampled(np.random.default_rng(0)))
    assert (weights.groupby(by_subject).nunique() == 1).all()
    assert weights[study.members["source"]].sum() == 16
    assert weights.max() > 1


def test_resamples_do_not_depend_on_the_split():
    _, fitter, problem = prepared(0, subjects=15)
    whole, part = (
        resample(fitter, problem.resolved(), True, Priming(), n, 1).gains for n in (range(4), [3])
    )
    assert whole[whole["resample"] == 3].reset_index(drop=True).equals(part)
    assert whole.groupby("resample").gain.max().nunique() > 1
