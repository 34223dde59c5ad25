import json
from itertools import product

import numpy as np
import pandas as pd
import pytest
from scipy.stats import false_discovery_control, spearmanr
from sklearn.ensemble import RandomForestRegressor
from sklearn.metrics import mutual_info_score

from pbnflow.config.data import Design
from pbnflow.config.inference import Ranking, Simulation
from pbnflow.config.learning import Binarisation, Rules
from pbnflow.data.cohorts import load_cohorts
from pbnflow.data.gene_ids import Annotation
from pbnflow.data.geo import read_soft
from pbnflow.data.planted import random_rule
from pbnflow.data.priors import load_prior
from pbnflow.data.samples import in_use
from pbnflow.errors import InputError
from pbnflow.evidence.recovery import chance_error
from pbnflow.evidence.rule_fit import rule_fit
from pbnflow.inference.binarise import bimodality, thresholds
from pbnflow.inference.forest import Forest
from pbnflow.inference.information import row_counts
from pbnflow.inference.normalise import core_values, normalise
from pbnflow.inference.ranking import dyngenie3, rank_regulators
from pbnflow.inference.rules_best import best_functions, function_scores
from pbnflow.inference.rules_penalised import penalised_rule
from pbnflow.inference.selection import core_network, select_genes
from pbnflow.inference.study import RuleFitter, Study
from pbnflow.inference.target import choose_target
from pbnflow.network.expression import to_text, truth_table
from pbnflow.network.model import Network
from tests.studies import blank_core, simulated

IPRES = ["AXL", "LOXL2", "ROR2", "TAGLN", "WNT5A"]


def reference(shared, name):
    return pd.read_csv(shared / "reference" / name, sep="\t", index_col=0)


@pytest.fixture(scope="module")
def gse78220(mirror):
    responses = {
        "source": "Progressive Disease",
        "reference": ["Complete Response", "Partial Response"],
    }
    design = Design.checked(
        {
            "cohorts": {"column": "anti-pd-1 response", **responses},
            "keep": {"biopsy time": "pre-treatment"},
            "subject": "patient id",
        }
    )
    annotation, sheet = Annotation(mirror), read_soft(mirror / "GSE78220_family.soft.gz")
    counts = mirror / "GSE78220_raw_counts_GRCh38.p13_NCBI.tsv.gz"
    cohorts = load_cohorts(counts, sheet, "GEO", design, annotation=annotation)
    prior, samples = (
        load_prior([mirror / "hsa05235.xml"], cohorts.counts.index, annotation),
        in_use(cohorts.samples),
    )
    return cohorts.counts, samples, prior, normalise(cohorts.counts, samples, prior.genes, IPRES)


def test_vst_and_tests_agree_with_r(shared, mirror, gse78220):
    counts, samples, _, candidates = gse78220
    wide, alone = (reference(shared, f"vst_{name}.tsv") for name in ("genome_wide", "core_only"))
    values = candidates.values.loc[wide.index]
    assert (values - wide).abs().max(axis=None) < 0.03
    assert (core_values(values, counts, samples, "counts", False) - alone).abs().max(
        axis=None
    ) < 0.075

    theirs = reference(shared, "de_genome_wide.tsv.gz")
    theirs = theirs.set_axis(theirs.index.astype(str).map(Annotation(mirror).symbols)).loc[
        candidates.tests.index
    ]
    assert (candidates.tests.log2_fold_change + theirs.log2FoldChange).abs().max() < 0.05
    assert spearmanr(candidates.tests.p_value, theirs.pvalue, nan_policy="omit")[0] > 0.99
    tested = candidates.tests.dropna()
    assert tested.p_adjusted.to_numpy() == pytest.approx(false_discovery_control(tested.p_value))


def test_default_rules_do_about_as_well_as_base_rates_on_gse78220(gse78220):
    _, samples, prior, candidates = gse78220
    weights = rank_regulators(candidates.values, samples, Ranking(), 1)
    selection = select_genes(candidates.tests, weights, 12, True)
    assert selection.selected.sum() == 12
    assert selection.selected[IPRES].all()
    study = Study(candidates.values[selection.selected.sort_index()], samples, Binarisation())
    means = (
        rule_fit(RuleFitter(study, core_network(selection, weights, prior.edges), Rules()))
        .groupby("cohort")
        .mean(numeric_only=True)
    )
    assert (means.brier < means.baseline_brier + 0.03).all()


@pytest.mark.parametrize(
    ("cohort", "least"), [("responder", 12), ("non_responder", 12), ("all", 11)]
)
def test_mixture_bits_agree_with_mclust(shared, cohort, least):
    theirs = reference(shared, f"mclust_{cohort}.tsv").iloc[:, 2:]
    values = reference(shared, "vst_core_only.tsv")[theirs.columns].to_numpy()
    ours = values > thresholds(values, Binarisation(method="mixture"))[:, None]
    assert (ours == theirs).all(axis=1).sum() >= least


@pytest.mark.parametrize(
    ("model", "cohort"), [("responder", "all"), ("non_responder", "non_responder")]
)
def test_published_regulators_give_the_published_information(
    shared, mirror, published, model, cohort
):
    bits, same_functions = reference(shared, f"mclust_{cohort}.tsv").iloc[:, 2:].astype("uint8"), 0
    for gene, node in json.loads((mirror / f"{model}_PBN_model_mi_loose.json").read_text())[
        "nodes"
    ].items():
        names = node["functions"][0]["inputs"]
        regulators, outcome = bits.loc[names].to_numpy(), bits.loc[gene].to_numpy()
        assert function_scores(row_counts(regulators, outcome)).max() == pytest.approx(
            node["functions"][0]["mi"], abs=1e-9
        )
        rules = best_functions(regulators, names, outcome, 4, 4), published[model].rules[gene]
        ours, theirs = ({truth_table(f, names).tobytes() for f in rule.functions} for rule in rules)
        same_functions += ours == theirs
    assert same_functions >= 10


def test_function_scores_equal_scoring_each_function_on_the_samples():
    bits = np.random.default_rng(0).integers(2, size=(3, 25), dtype=np.uint8)
    rows = 2 * bits[0] + bits[1]
    expected = [
        mutual_info_score(np.array(table)[rows], bits[2]) for table in product((0, 1), repeat=4)
    ]
    entropy = mutual_info_score(bits[2], bits[2])
    assert function_scores(row_counts(bits[:2], bits[2])) == pytest.approx(
        np.array(expected) / entropy, abs=1e-9
    )


def test_dyngenie3_agrees_with_its_r_version(shared):
    tables = [reference(shared, f"dyngenie3/time_series_{k}.txt") for k in (1, 2, 3)]
    genes = tables[0].columns
    weights = pd.DataFrame(
        dyngenie3([(t.index.to_numpy(), t.to_numpy().T) for t in tables], 1000, 1), genes, genes
    )
    links = pd.read_csv(shared / "reference/dyngenie3/links.csv", index_col=[0, 1]).weight
    assert spearmanr(weights.stack()[links.index], links)[0] >= 0.95


def test_forest_importances_agree_with_scikit_learn():
    rng = np.random.default_rng(0)
    inputs = rng.normal(size=(9, 150)).round(
        1
    )  # with ties, and more samples than one word has bits
    output = inputs[0] + inputs[1] * inputs[2] + 0.5 * inputs[3]
    ours = Forest(inputs).importances(output, np.arange(9), 500, np.uint64(1))
    theirs = RandomForestRegressor(500, max_features="sqrt", random_state=0).fit(inputs.T, output)
    assert ours / ours.sum() == pytest.approx(theirs.feature_importances_, abs=0.015)


def test_an_outlier_cannot_make_a_class_and_bimodality_is_seen():
    rng = np.random.default_rng(0)
    values = rng.normal(size=(3, 40))
    values[0, 0] += 50
    values[1, :15] += 8
    on = (values > thresholds(values, Binarisation())[:, None]).sum(axis=1)
    assert on[:2].tolist() == [6, 15]
    assert (bimodality(values[1:]) > 0).tolist() == [True, False]


def test_penalised_rules_keep_the_sign_search_all_subsets_and_doubt_unseen_rows():
    bits = np.random.default_rng(0).integers(2, size=(6, 80), dtype=np.uint8)
    assert to_text(penalised_rule(bits, "abcdef", bits[5] & 1 - bits[2]).functions[0]) == "!c & f"
    assert penalised_rule(bits[:5], "abcde", bits[5]).regulators == ()
    seen = bits[:2, bits[0] & bits[1] == 0]
    assert penalised_rule(seen, "ab", seen[0] | seen[1]).chances.tolist() == pytest.approx(
        [0, 1, 1, 0.5], abs=0.051
    )


def test_planted_rules_are_recovered_from_30_transitions():
    genes, errors = list("abcdefgh"), []
    for seed in range(500, 560):
        rng = np.random.default_rng(seed)
        truth = Network({gene: random_rule(genes, 0.05, rng) for gene in genes}, genes)
        before = rng.integers(2, size=(30, 8), dtype=np.uint8)
        outcomes = zip(truth.step(before, rng).T, truth.rules.values(), strict=True)
        errors += [
            chance_error(penalised_rule(before.T, genes, after), rule) for after, rule in outcomes
        ]
    assert np.mean(errors) <= 0.015


@pytest.mark.parametrize(
    ("mode", "regulators"),
    [("required", ("b",)), ("preferred", ("a", "b")), ("ignored", ("a", "b"))],
)
def test_prior_edges_settle_what_the_data_cannot(mode, regulators):
    signal = np.tile([0.0, 1, 1, 0], 10)
    values = pd.DataFrame([signal] * 3, list("abc"), [f"s{k:02}" for k in range(40)])
    samples = pd.DataFrame(
        {"cohort": ["source", "reference"] * 20, "subject": values.columns, "time": 0},
        values.columns,
    )
    study, core = Study(values, samples, Binarisation()), blank_core("abc")
    core["in_prior"] = (core.regulator == "b") & (core.gene == "c")
    rule = (
        RuleFitter(study, core, Rules(prior_edges=mode))
        .fit(study.bits(study.once), "source", study.once)
        .rules["c"]
    )
    # Row 1 has b on alone, and row 2 has a on alone; the data never show either.
    assert rule.regulators == regulators
    assert (rule.chances[1] > rule.chances[-2]) == (mode != "ignored")


@pytest.mark.parametrize("kind", ["counts", "normalised", "log"])
def test_a_batch_effect_is_removed_and_the_cohorts_difference_kept(kind):
    counts, samples, _ = simulated(Simulation(subjects=20, paired=False, background=40), 0)
    batch, ill = np.arange(40) % 2 == 0, samples.cohort == "source"
    counts.loc["BG0001"] = np.random.default_rng(0).poisson(500 * 8**batch * 4**ill)
    table = np.log2(counts + 1) if kind == "log" else counts
    result = normalise(
        table, samples.assign(**{"covariate: batch": batch}), [], ["bg0001"], most=5, kind=kind
    )
    values = result.values.loc["BG0001"]
    assert len(result.values) == 6
    assert abs(values[batch].mean() - values[~batch].mean()) < 1e-6
    assert result.tests.log2_fold_change["BG0001"] == pytest.approx(2, abs=0.35)


def test_a_zero_in_every_gene_and_constant_genes():
    counts, samples, _ = simulated(Simulation(subjects=10, paired=False, background=60), 0)
    clean = normalise(counts, samples, [], [], most=100).values
    holes = counts.mask(np.arange(20) == np.arange(len(counts))[:, None] % 20, 0)
    holes.loc["flat"] = 0
    result = normalise(holes, samples, [], [], most=100)
    assert "flat" in result.notes[0]
    kept = (holes.loc[clean.index] > 0).to_numpy()
    assert np.corrcoef(result.values.to_numpy()[kept], clean.to_numpy()[kept])[0, 1] > 0.99
    with pytest.raises(InputError, match="flat has one value"):
        normalise(holes, samples, [], ["flat"])
    with pytest.raises(InputError, match="Did you mean 'SIM01'"):
        normalise(holes, samples, [], ["SIM1"])


def test_the_target_is_derived_from_what_separates_and_doubted_if_it_does_not():
    samples = pd.DataFrame({"cohort": ["source"] * 10 + ["reference"] * 10, "time": 0})
    bits = pd.DataFrame([[1] * 10 + [0] * 10, [0] * 10 + [1] * 10, [0, 1] * 10], list("abc"))
    derived = choose_target(bits, samples, None)
    assert (derived.pattern, derived.notes) == ({"a": 0, "b": 1}, [])
    assert "does not separate" in choose_target(bits, samples, {"C": 1}).notes[0]
