"""`pbnflow.fit`, and a fitted model on a second cohort."""

import numpy as np
import pandas as pd
import pytest
from anndata import AnnData
from scipy.stats import binomtest

import pbnflow
from benchmarks.studies import planted

QUICK = {"evidence": {"resamples": 40}, "ranking": {"trees": 20}}
DRIVER, MARKER = "SIM07", "SIM03"  # of the network that seed 2 plants


@pytest.fixture(scope="module")
def halves():
    handed, _ = planted(2, subjects=120, background=20)
    first = handed.samples.subject.str[-3:].astype(int) <= 60
    return [handed._replace(samples=handed.samples[half]) for half in (first, ~first)]


@pytest.fixture(scope="module")
def fitted(halves):
    return halves[0].fit(**QUICK)


def test_an_anndata_in_another_order_gives_the_same_network(halves, fitted):
    table, samples, settings = halves[0]
    shuffled = samples.sample(frac=1, random_state=0)
    cells = AnnData(table[shuffled.index].T.iloc[:, ::-1], obs=shuffled)
    assert pbnflow.fit(cells, **settings, **QUICK).network == fitted.network


def test_edges_and_predictions(fitted):
    genes = len(fitted.network)
    edges = fitted.edges.set_index(["regulator", "gene"])
    assert len(edges) == genes * (genes - 1)
    assert edges.loc[DRIVER, MARKER].tolist() == pytest.approx([1, 1], abs=0.01)
    change = fitted.predict({DRIVER: 0}).loc[MARKER]
    assert change.low < change.change < min(change.high, -0.5)


def test_results_display_and_draw_themselves(fitted):
    assert f"{DRIVER} {MARKER}" in " ".join(repr(fitted).split())
    assert f"hold {DRIVER} off" in repr(fitted.verdict())
    assert DRIVER in fitted._repr_svg_()
    curve = fitted.draw(f"{DRIVER}=0", steps=3)
    assert "for 3 steps" in curve.svg
    assert curve.table.share.iloc[3] > curve.table.sham.iloc[3]


def test_the_api_is_listed():
    assert {"fit", "Fitted", "load", "solve"} <= set(dir(pbnflow))


def test_a_setting_of_a_given_model_is_refused(halves):
    with pytest.raises(pbnflow.InputError, match="model: no such setting"):
        halves[0].fit(model="builtin:t_cell")


def test_a_true_model_holds_in_other_subjects_on_another_platform(halves, fitted):
    table, samples, _ = halves[1]
    scores = fitted.score(0.5 * np.log2(table + 1) + 3, samples, values="log")
    holds = scores[scores.network != "reference"].set_index(["measure", "item"]).holds
    assert holds["target"].all()
    assert holds["rule", MARKER]
    assert holds["edge", f"{DRIVER} -> {MARKER}"]
    assert fitted.verdict(other=scores).checks["validation"]


def test_a_recommendation_that_fails_elsewhere_is_withdrawn(halves, fitted):
    table, samples, _ = halves[1]
    scrambled = pd.DataFrame(np.random.default_rng(0).permuted(table, axis=1), table.index)
    verdict = fitted.verdict(other=fitted.score(scrambled.set_axis(table.columns, axis=1), samples))
    assert not verdict.supported
    assert "withdrawn" in verdict.summary["headline"]
    assert "In other, the edge" in verdict.summary["explanation"]


def test_genes_that_the_table_lacks_are_not_judged(halves, fitted):
    table, samples, _ = halves[1]
    scores = fitted.score(table.drop(DRIVER), samples)
    about_driver = scores[scores["item"].str.contains(DRIVER)]
    assert len(about_driver) > 2
    assert about_driver.holds.isna().all()
    assert scores.holds[scores.measure == "target"].all()
    with pytest.raises(pbnflow.InputError, match="None of the model's genes"):
        fitted.score(table.add_prefix("other_", axis=0), samples)


def test_the_gap_of_one_gene_has_newcombes_interval(halves, fitted):
    samples = halves[1].samples
    last = samples[samples.visit == "second"].drop(columns="visit")
    healthy = (last.condition == "healthy").to_numpy()
    off = np.where(healthy, np.arange(len(last)) % 60 < 48, np.arange(len(last)) % 60 < 18)
    levels = pd.DataFrame([1.0 - off, 1.0 * off], [MARKER, DRIVER], last.index)
    scores = fitted.score(levels, last, values="levels").set_index(["measure", "item"]).sort_index()
    row = scores.loc["gene"].loc[f"{MARKER}=0"]
    well, ill = (binomtest(k, 60).proportion_ci(method="wilson") for k in (48, 18))
    assert row.value == pytest.approx(0.5)
    assert row.low == pytest.approx(0.5 - np.hypot(0.8 - well.low, ill.high - 0.3))
