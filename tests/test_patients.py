import json
import logging
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
import yaml
from scipy import stats

from pbnflow import InputError, TooLargeError, load, personalise, simulate
from pbnflow.files import BUNDLE
from pbnflow.network.model import Rates
from pbnflow.patients import screening
from pbnflow.patients.agreement import AUROC, CORRELATION, Observed
from pbnflow.report.patients_verdict import patients_summary
from tests.networks import parse

NETWORK = parse("Kinase, Signal", "Death, Guard & !Kinase", "Idle, Kinase")
COHORTS = {"column": "group", "source": "ill", "reference": "well"}
LABELS = {"source": "ill", "reference": "well"}


def by_sample(**columns):
    table = pd.DataFrame(columns)
    return table.set_axis([f"s{k:02}" for k in range(len(table))])


def cohort(size=30, seed=0):
    """Log expression in which the ill have more Signal, and its sheet."""
    rng, ill = np.random.default_rng(seed), np.arange(size) % 2
    genes = {gene: rng.normal(8, 1, size) for gene in ("Signal", "Guard", "Idle", "OTHER")}
    genes["Signal"] += 4 * ill
    return by_sample(**genes).T, by_sample(group=np.where(ill, "ill", "well"))


def of_cohort(counts, sheet, **options):
    options = {"values": "log", "nodes": ["Kinase"], "direction": "off", "time": 5} | options
    return personalise(NETWORK, "Death", counts=counts, samples=sheet, **options)


def shares(results):
    return results.patients.pivot(index="sample", columns="hold", values="share")


def test_levels_set_start_chances_and_rates():
    network = replace(parse("A, u"), rates={"A": Rates(2, 3)})
    levels = by_sample(A=[0.25, 0.6], u=[0.9, np.nan])
    found = personalise(network, "A", counts=levels, values="levels", time=0.5)
    for (sample, row), chance in zip(levels.iterrows(), [0.9, 0.5], strict=True):
        factor = 100 ** (2 * row.A - 1)
        rising = 1 - (1 - row.A) * np.exp(-2 * factor * 0.5)
        falling = row.A * np.exp(-3 / factor * 0.5)
        expected = [chance * rising + (1 - chance) * falling, rising, falling]
        assert shares(found).loc[sample, ["none", "u=1", "u=0"]].array == pytest.approx(expected)
    assert list(found.patients.columns[:4]) == ["sample", "hold", "share", "untreated"]


@pytest.mark.parametrize(("method", "error"), [("exact", 1e-9), ("simulated", 0.035)])
def test_mutations_are_holds_that_drugs_overrule(method, error):
    mutations = by_sample(Kinase=[1, None, None], guard=[None, 0, None])
    options = {"start": {"*": 0, "Guard": 1}, "time": 2, "method": method}
    found = personalise(NETWORK, "Death", mutations=mutations, runs=4000, **options)
    for sample, mutated in zip(mutations.index, [{"Kinase": 1}, {"Guard": 0}, {}], strict=True):
        for hold, drug in {"none": {}, "Kinase=0": {"Kinase": 0}, "Guard=1": {"Guard": 1}}.items():
            expected = simulate(NETWORK, hold=mutated | drug, **options | {"method": "exact"})
            assert shares(found).at[sample, hold] == pytest.approx(expected.on["Death"], abs=error)
    assert found.best.hold.tolist() == ["Kinase=0", "Guard=1", "none"]


def test_what_the_settings_name_overrules_the_samples():
    levels, mutations = by_sample(Signal=[1.0, 1], Guard=[0.0, 0]), by_sample(Guard=[0, None])
    data = {"counts": levels, "values": "levels", "mutations": mutations}
    found = personalise(NETWORK, "Death", start="Signal=0", hold="Guard=1", **data)
    assert shares(found)["none"].array == pytest.approx([1, 1])


def test_nodes_are_matched_by_table_annotation_and_name(caplog):
    network = parse("v_ERK, RAS", "p21_b1, p53 & CAT", "Out, v_ERK & p21_b1")
    network = replace(network, genes={"p53": ("TP53",), "RAS": ("NRAS",)})
    levels = by_sample(KRAS=[0.2], HRAS=[0.6], NRAS=[1], TP53=[0.1], erk=[0.3], P21=[0], CAT=[1])
    table = pd.DataFrame({"Node": ["RAS", "RAS"], "HUGO": ["KRAS, RRAS", "HRAS"]})
    with caplog.at_level(logging.WARNING):
        found = personalise(network, "Out", counts=levels, values="levels", node_genes=table)
    nodes = found.profiles.nodes.set_index("node")
    assert nodes.loc["RAS"].tolist() == ["KRAS,HRAS", "", "table"]
    assert nodes.matched_by[["p53", "v_ERK", "p21_b1"]].tolist() == ["annotation", "name", "name"]
    assert found.profiles.settings.set_index("node").level["RAS"] == pytest.approx(0.4)
    assert "1 of 6 nodes are unmapped, and alike in every sample: Out." in caplog.text


def test_genes_that_disagree_leave_their_node_free(tmp_path):
    (tmp_path / "genes.tsv").write_text("Kinase\tAKT1;AKT2\nGuard\tTP53\n")
    mutations = by_sample(AKT1=[1, 1, None], AKT2=[None, 0, 0])
    found = personalise(NETWORK, "Death", mutations=mutations, node_genes=tmp_path / "genes.tsv")
    assert found.profiles.settings.set_index("sample").held.to_dict() == {"s00": 1, "s02": 0}


def test_a_sample_s_rows_do_not_depend_on_the_others():
    mutations = by_sample(Kinase=[1, None, 0], Guard=[None, None, 1])
    options = {"method": "simulated", "runs": 100}
    whole = personalise(NETWORK, "Death", mutations=mutations, threads=2, **options).patients
    part = personalise(NETWORK, "Death", mutations=mutations.iloc[:0:-1], **options).patients
    pd.testing.assert_frame_equal(part, whole[whole["sample"] != "s00"].reset_index(drop=True))


def test_cohort_wide_holds_count_each_subject_of_the_source_once():
    counts, sheet = cohort()
    sheet["patient"] = [f"p{k % 20}" for k in range(30)]
    found = of_cohort(counts, sheet, cohorts=COHORTS, subject="patient")
    rows = found.patients.query("hold == 'Kinase=0'").join(sheet, on="sample")
    effects = rows[rows.group == "ill"].groupby("patient").effect.mean()
    best = found.verdict.predicted
    assert (best.hold, best.subjects) == ("Kinase=0", 10)
    interval = stats.ttest_1samp(effects, 0).confidence_interval()
    assert [best.effect_low, best.effect_high] == pytest.approx(list(interval))


def test_the_model_must_tell_the_cohorts_apart_the_right_way_round():
    counts, sheet = cohort()
    found = of_cohort(counts, sheet, cohorts=COHORTS)
    untreated, well = shares(found)["none"], sheet.group == "well"
    scores = found.agreement.set_index("predictor")
    expected = stats.mannwhitneyu(untreated[well], untreated[~well]).statistic / 15**2
    assert scores.value["model"] == pytest.approx(expected)
    assert scores.name["expression"] == "Signal"
    summary = patients_summary(found, LABELS)
    assert summary["supported"] and summary["recommendation"]["hold"] == "Kinase=0"

    swapped = of_cohort(counts, sheet, cohorts=COHORTS | {"source": "well", "reference": "ill"})
    summary = patients_summary(swapped, LABELS)
    assert summary["supported"] is False and summary["recommendation"] is None
    assert "wrong way round" in summary["checks"][0]["finding"]
    assert patients_summary(of_cohort(counts, sheet), LABELS)["supported"] is None


def test_p_values_equal_those_of_exact_tests():
    rng, healthy = np.random.default_rng(1), pd.Series(np.arange(16) % 2)
    score = pd.DataFrame({"x": rng.normal(size=16) + 0.8 * healthy})
    test = stats.mannwhitneyu(score.x[healthy == 1], score.x[healthy == 0], alternative="greater")
    found = Observed(AUROC, healthy, 1, 0).score("model", score, 1)
    assert found.p_value == pytest.approx(test.pvalue, abs=0.025)
    measured = pd.Series(rng.normal(size=16)) - 0.4 * score.x
    found, test = (
        Observed(CORRELATION, measured, 0, 0).score("model", score),
        stats.pearsonr(score.x, measured),
    )
    assert found.value == pytest.approx(test.statistic)
    assert found.p_value == pytest.approx(test.pvalue, abs=0.035)


def test_the_best_of_many_genes_is_allowed_its_luck():
    rng, healthy = np.random.default_rng(0), pd.Series(np.arange(20) % 2)
    best = Observed(AUROC, healthy, 1, 0).score("expression", pd.DataFrame(rng.random((20, 500))))
    assert best.value > 0.85 and best.p_value > 0.05


def test_a_subject_in_both_cohorts_is_shuffled_with_itself():
    healthy = pd.Series([0, 1] * 5, np.repeat(range(5), 2))
    score = pd.DataFrame({"x": 10 * healthy.index + healthy.array})
    found = Observed(AUROC, healthy, 1, 0).score("model", score, 1)
    assert found.p_value == pytest.approx(2**-5, abs=0.012)


def test_a_response_is_compared_with_what_remains_of_the_untreated_distance():
    counts, sheet = cohort()
    surviving = 1 - shares(of_cohort(counts, sheet))
    sheet["viability"] = (surviving["Kinase=0"] + 0.01) / (surviving["none"] + 0.01)
    drugs = pd.DataFrame({"drug": ["inib"], "inhibits": ["Kinase"]})

    def agreement(**response):
        response = {"column": "viability", "treatment": "Inib"} | response
        options = {"drugs": drugs, "nodes": [], "direction": "both", "response": response}
        return of_cohort(counts, sheet, **options).verdict.agreements[0]

    assert agreement(high_is="bad").model.value == pytest.approx(1)
    assert agreement(high_is="bad").confirmed and not agreement(high_is="good").confirmed
    absolute = agreement(relative=False, treatment="Kinase=0,Idle=1").model.value
    assert absolute == pytest.approx(sheet.viability.corr(surviving["Kinase=0"]))


def test_one_sample_gets_a_verdict_without_an_interval():
    found = personalise(NETWORK, "Death", mutations=by_sample(Kinase=[1]))
    summary = json.loads(json.dumps(patients_summary(found, LABELS), allow_nan=False))
    assert summary["recommendation"]["effect_low"] is None


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("sample,Kinase\na,V600E\n", "a has 'V600E' under Kinase"),
        ("sample,Kinase\na,-1\n", "1 where a gene is locked on"),
        ("gene,a,b\nKinase,1,\nGuard,,0\n", "a row a sample"),
        ("sample,Kinase\na,1\na,0\n", "a is on lines 2, 3"),
        ("sample,Kinase,Kinase\na,1,0\n", "two columns are named Kinase"),
        ("s,Kinase,Guard,Signal,Idle,Death\na,0,0,0,0,1\nb,0,0,0,0,0\n", "0 stands for a normal"),
    ],
)
def test_bad_mutations_are_refused(tmp_path, text, message):
    (tmp_path / "mutations.csv").write_text(text)
    with pytest.raises(InputError, match=message):
        personalise(NETWORK, "Death", mutations=tmp_path / "mutations.csv")


def test_bad_cohorts_are_refused(monkeypatch):
    counts, sheet = cohort()
    strangers = pd.DataFrame({"Kinase": [1]}, ["x"])
    with pytest.raises(InputError, match="are not those of the counts"):
        of_cohort(counts, sheet, mutations=strangers)
    with pytest.raises(InputError, match="Say in node_genes"):
        of_cohort(counts.add_prefix("x", axis=0), sheet)
    with pytest.raises(InputError, match="takes 4 or more"):
        of_cohort(counts, sheet.head(3))
    with pytest.raises(InputError, match="none of the drugs"):
        of_cohort(counts, sheet.assign(y=range(30)), response={"column": "y", "treatment": "x"})
    monkeypatch.setattr(screening, "MOST_ROWS", 50)
    with pytest.raises(TooLargeError, match="30 samples by 2 treatments"):
        of_cohort(counts, sheet)


def test_the_braf_example_agrees_with_the_measured_responses(shared, tmp_path, monkeypatch):
    (tmp_path / "data").symlink_to(shared / "experiments")
    monkeypatch.chdir(tmp_path)
    example = yaml.safe_load((BUNDLE / "config/examples/braf.yaml").read_bytes())
    settings = example["analyses"]["braf"]
    network, screen = load(settings.pop("model")), settings.pop("screen")
    found = personalise(network, nodes=["BRAF"], **screen, **settings)
    scores = found.agreement.set_index(["assay", "name"])
    assert scores.subjects[:, "model"].to_dict() == {"CRISPR": 29, "Drug": 80}
    assert scores.value["Drug", "model"] >= 0.63 and scores.value["CRISPR", "model"] <= -0.83
    assert scores.value[:, "authors_score"].round(2).tolist() == [-0.86, 0.67]
    assert scores.value[:, "BRAF active"].round(2).tolist() == [0.87, -0.74]
