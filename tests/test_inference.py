"""From counts to the choice of genes."""

import numpy as np
import pandas as pd
import pytest
from scipy.stats import false_discovery_control, spearmanr
from sklearn.ensemble import RandomForestRegressor

from benchmarks.studies import planted
from pbnflow.config.analysis import Study
from pbnflow.data.gene_ids import Annotation
from pbnflow.data.loading import DataFiles, dataset_of, load_dataset
from pbnflow.data.priors import load_prior
from pbnflow.errors import InputError
from pbnflow.inference.forest import Forest
from pbnflow.inference.normalise import log_values, log_values_alone
from pbnflow.inference.ranking import dyngenie3
from pbnflow.pipeline import Inference

IPRES = ["AXL", "LOXL2", "ROR2", "TAGLN", "WNT5A"]
FEW_TREES = {"trees": 10}


def reference(shared, name):
    return pd.read_csv(shared / "reference" / name, sep="\t", index_col=0)


def snapshots(**simulation):
    return planted(0, **{"subjects": 20, "paired": False, "background": 40, **simulation})[0]


def values_of(handed):
    settings = Study.checked(handed.settings)
    return log_values(dataset_of(handed.table, handed.samples, settings, Annotation("unused")))


@pytest.fixture(scope="module")
def gse78220(mirror):
    responders = ["Complete Response", "Partial Response"]
    cohorts = {"source": "Progressive Disease", "reference": responders}
    settings = Study.checked(
        {
            "cohorts": {"column": "anti-pd-1 response", **cohorts},
            "keep": {"biopsy time": "pre-treatment"},
            "subject": "patient id",
            "genes": {"include": IPRES},
        }
    )
    counts = mirror / "GSE78220_raw_counts_GRCh38.p13_NCBI.tsv.gz"
    files, annotation = DataFiles(counts, mirror / "GSE78220_family.soft.gz"), Annotation(mirror)
    dataset = load_dataset(files, settings, annotation)
    prior = load_prior([mirror / "hsa05235.xml"], dataset.values.index, annotation)
    return Inference(dataset, prior, settings, seed=1)


def test_stabilised_values_agree_with_deseq2(shared, gse78220):
    wide, alone = (reference(shared, f"vst_{name}.tsv") for name in ("genome_wide", "core_only"))
    assert (gse78220.values.loc[wide.index] - wide).abs().max(axis=None) < 0.03
    on_their_own = log_values_alone(gse78220.dataset, list(alone.index))
    assert (on_their_own - alone).abs().max(axis=None) < 0.075


def test_differences_follow_deseq2s(shared, mirror, gse78220):
    ours, theirs = gse78220.choice.selection.tests, reference(shared, "de_genome_wide.tsv.gz")
    symbols = theirs.index.astype(str).map(Annotation(mirror).symbols("human"))
    theirs = theirs.set_axis(symbols).loc[ours.index]
    assert spearmanr(ours.log2_fold_change, -theirs.log2FoldChange)[0] > 0.8
    assert ours.p_adjusted.to_numpy() == pytest.approx(false_discovery_control(ours.p_value))


def test_rules_do_about_as_well_as_base_rates_on_gse78220(gse78220):
    genes = gse78220.choice.selection.genes
    assert len(genes) == 12
    assert set(IPRES) <= set(genes)
    means = gse78220.held_out(gse78220.fit).groupby("cohort").mean(numeric_only=True)
    assert (means.brier < means.baseline_brier + 0.03).all()


def test_dyngenie3_agrees_with_its_r_version(shared):
    tables = [reference(shared, f"dyngenie3/time_series_{k}.txt") for k in (1, 2, 3)]
    series, genes = [(t.index.to_numpy(), t.to_numpy().T) for t in tables], tables[0].columns
    weights = pd.DataFrame(dyngenie3(series, 1000, 1), genes, genes)
    links = pd.read_csv(shared / "reference/dyngenie3/links.csv", index_col=[0, 1]).weight
    assert spearmanr(weights.stack()[links.index], links)[0] >= 0.95


def test_forest_importances_agree_with_scikit_learn():
    # With ties, and more samples than one word has bits.
    inputs = np.random.default_rng(0).normal(size=(9, 150)).round(1)
    output = inputs[0] + inputs[1] * inputs[2] + 0.5 * inputs[3]
    ours = Forest(inputs).importances(output, np.arange(9), 500, np.uint64(1))
    theirs = RandomForestRegressor(500, max_features="sqrt", random_state=0).fit(inputs.T, output)
    assert ours / ours.sum() == pytest.approx(theirs.feature_importances_, abs=0.015)


@pytest.mark.parametrize("kind", ["counts", "normalised", "log"])
def test_a_batch_effect_is_removed_and_the_cohorts_difference_kept(kind):
    handed = snapshots()
    batch, ill = np.arange(40) % 2 == 0, handed.samples.condition == "diseased"
    handed.table.loc["BG0001"] = np.random.default_rng(0).poisson(500 * 8**batch * 4**ill)
    handed.samples["batch"] = np.where(batch, "a", "b")
    handed.settings.update(values=kind, covariates=["batch"])
    handed = handed._replace(table=np.log2(handed.table + 1) if kind == "log" else handed.table)
    values = values_of(handed).loc["BG0001", handed.samples.index]
    assert abs(values[batch].mean() - values[~batch].mean()) < 1e-6
    tests = handed.fit(ranking=FEW_TREES).tests
    assert tests.log2_fold_change["BG0001"] == pytest.approx(2, abs=0.35)


def test_copying_each_biopsy_changes_no_test():
    handed = snapshots(independent=True)
    handed.settings.update(values="normalised", ranking=FEW_TREES)
    copied = handed._replace(
        table=handed.table.join(handed.table.add_suffix("_again")),
        samples=pd.concat([handed.samples, handed.samples.add_suffix("_again", axis=0)]),
    )
    pd.testing.assert_frame_equal(copied.fit().tests, handed.fit().tests)


def test_a_zero_in_every_gene_and_constant_genes():
    handed = snapshots(subjects=10, background=60)
    holes = handed.table.mask(np.arange(20) == np.arange(len(handed.table))[:, None] % 20, 0)
    holes.loc["flat"] = 0
    with_holes, clean = handed._replace(table=holes), values_of(handed)
    kept = holes.reindex_like(clean).to_numpy() > 0
    values = values_of(with_holes).reindex_like(clean)
    assert np.corrcoef(values.to_numpy()[kept], clean.to_numpy()[kept])[0, 1] > 0.99
    assert "flat" in " ".join(with_holes.fit(ranking=FEW_TREES).notes)
    with pytest.raises(InputError, match="flat has one value"):
        with_holes.fit(genes={"include": "flat"})
    with pytest.raises(InputError, match="Did you mean 'SIM01'"):
        with_holes.fit(genes={"include": "SIM1"})


def test_samples_that_differ_only_in_depth_are_refused():
    handed = snapshots()
    depths = np.outer(handed.table.iloc[:, 0] + 1, np.arange(1, 41))
    table = pd.DataFrame(depths, handed.table.index, handed.table.columns)
    with pytest.raises(InputError, match="once sequencing depth"):
        handed._replace(table=table).fit()


def test_genes_that_a_prior_connects_are_chosen_and_their_edges_counted():
    handed = snapshots(background=60)
    chain = [f"BG{number:04}" for number in range(1, 7)]
    prior = pd.DataFrame({"source": ["SIM01", *chain[:-1]], "target": chain})
    loose = pd.DataFrame({"source": handed.table.index[20:44], "target": handed.table.index[44:]})
    settings = {"genes": {"top": 6, "include": "SIM01"}, "target": {"SIM01": 0}}
    settings |= {"prior": pd.concat([prior, loose]), "ranking": FEW_TREES}
    fitted, blind = handed.fit(**settings), handed.fit(**settings, rules={"prior_edges": "ignored"})
    edges = set(pd.concat([prior, loose]).itertuples(index=False, name=None))
    shared, by_chance = (
        sum(set(edge) <= set(one.network.nodes) for edge in edges) for one in (fitted, blind)
    )
    assert shared > by_chance
    assert f"The prior has {shared} edge(s) among the network's 6 genes." in fitted.notes
