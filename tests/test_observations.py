import numpy as np
import pandas as pd
import pytest

from pbnflow.config.learning import Binarisation
from pbnflow.data.dataset import END_POINT
from pbnflow.inference.binarise import bimodality, thresholds
from pbnflow.inference.observations import observe
from pbnflow.inference.scale import fit_scale


def observed(rows, timing="real", followed=True):
    """Each row is a subject, a time, a treatment, the held genes, and the level of gene A."""
    samples = pd.DataFrame(rows, columns=["subject", "time", "treatment", "held", "A"])
    return observe(samples[["A"]].T, samples.assign(cohort="source"), timing, followed)


def test_replicates_count_once_and_gaps_keep_their_length():
    levels = [(0, 0.1), (0, 0.3), (2, 0.4), (2, 0.6), (50, 0.9)]
    seen = observed([("p", time, "", "", level) for time, level in levels])
    assert seen.before[:, 0] == pytest.approx([0.2, 0.5])
    assert seen.after[:, 0] == pytest.approx([0.5, 0.9])
    assert seen.elapsed.tolist() == [2, 48]


def test_wells_that_are_not_followed_make_one_series():
    wells = [(f"well{k}", k // 2, "", "", k / 10) for k in range(6)]
    assert observed(wells, followed=False).after[:, 0] == pytest.approx([0.25, 0.45])


def test_a_treatment_acts_from_its_sample_to_the_next():
    seen = observed([("p", 0, "drug", "", 0), ("p", 1, "", "", 0), ("p", 2, "", "", 0)])
    assert seen.treated[:, 0].tolist() == [1, 0]


@pytest.mark.parametrize("at_start", ["", "baseline"])
def test_arms_set_out_from_the_sample_that_they_share(at_start):
    arms = [("p", time, arm, "", 0.5) for arm in ("", "a") for time in (6, 24)]
    seen = observed([("p", 0, at_start, "", 0.1), *arms])
    assert seen.treatments == ("a_treatment",)
    assert seen.treated[:, 0].tolist() == [0, 0, 1, 1]
    assert seen.before[:, 0].tolist() == [0.1, 0.5, 0.1, 0.5]


def test_a_missed_visit_is_not_taken_for_one_step():
    seen = observed([("p", visit, "", "", visit / 10) for visit in (0, 1, 3)], "visits")
    assert seen.after[:, 0].tolist() == [0.1]


def test_a_held_gene_keeps_its_measured_level_only_where_that_shows_the_hold():
    free = [("p", time, "", "", 0.6) for time in range(3)]
    held = [("down", END_POINT, "", "A=0", 0.3), ("inhibited", END_POINT, "", "A=0", 0.7)]
    seen = observed(free + held)
    assert seen.after[seen.steady, 0].tolist() == [0.3, 0]
    assert seen.held[:, 0].tolist() == seen.steady.tolist()


@pytest.mark.parametrize("kind", ["log", "normalised"])
def test_levels_in_real_time_lead_back_to_the_users_values(kind):
    amounts = pd.DataFrame(np.random.default_rng(0).gamma(3, 20, (2, 30)), ["A", "B"])
    logs = np.log2(amounts + 1)
    scale = fit_scale(logs, Binarisation(), kind, "real", pseudocount=1)
    levels = scale.levels(logs)
    users = logs if kind == "log" else amounts
    assert scale.values_at(levels.to_numpy().T) == pytest.approx(users.to_numpy().T)
    assert (levels > 0.5).equals(logs.gt(scale.thresholds, axis=0))


def test_an_outlier_cannot_make_a_class_and_bimodality_is_seen():
    values = np.random.default_rng(0).normal(size=(3, 40))
    values[0, 0] += 50
    values[1, :15] += 8
    on = (values > thresholds(values, Binarisation())[:, None]).sum(axis=1)
    assert on[:2].tolist() == [6, 15]
    assert (bimodality(values[1:]) > 0).tolist() == [True, False]
