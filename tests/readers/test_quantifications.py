"""AnnData, as samples or as cells, and folders with a file of results for each sample."""

import io

import anndata
import numpy as np
import pandas as pd
import pytest
from scipy import sparse

from pbnflow.config.data import Design
from pbnflow.data.loading import dataset_of
from pbnflow.errors import InputError
from tests.readers.small import COHORTS, COUNTS, SAMPLES, SHEET, assert_clean, said

TABLE = pd.read_csv(io.StringIO(COUNTS), index_col=0, keep_default_na=False)
DESCRIBED = pd.read_csv(io.StringIO(SHEET), index_col=0).loc[SAMPLES]


def bulk():
    return anndata.AnnData(TABLE.T.to_numpy(np.float32), DESCRIBED, TABLE[[]])


def cells(column="sample"):
    """Each sample's counts, shared out between two T cells; and one B cell."""
    half = TABLE.T.to_numpy() // 2
    counts = np.vstack([np.full_like(half, 99), half, TABLE.T.to_numpy() - half])
    described = pd.concat([DESCRIBED] * 3).reset_index(names=column)
    described["type"] = ["B"] * 6 + ["T"] * 12
    described.index = [f"AAACCTGAGCTA-{k}" for k in range(18)]
    return anndata.AnnData(sparse.csr_matrix(counts), described, TABLE[[]])


@pytest.fixture
def load_saved(load, tmp_path):
    def loaded(data, sheet=None, **design):
        data.write_h5ad(tmp_path / "study.h5ad")
        return load(tmp_path / "study.h5ad", sheet, **design)

    return loaded


def test_observations_as_samples(load_saved, annotation):
    assert_clean(load_saved(bulk()))
    assert_clean(load_saved(bulk(), SHEET))
    assert_clean(dataset_of(bulk(), None, Design.checked({"cohorts": COHORTS}), annotation))


def test_counts_are_found_beside_normalised_values(load_saved):
    in_layer, in_raw = bulk(), bulk()
    in_layer.layers["counts"] = in_layer.X.copy()
    in_raw.raw = in_raw.copy()
    for data in (in_layer, in_raw):
        data.X = np.log1p(data.X)
        assert_clean(load_saved(data))
        assert load_saved(data, values="log").values.max(axis=None) < 9


def test_symbols_in_var_name_the_genes(load_saved):
    data = bulk()
    data.var = pd.DataFrame({"feature_name": TABLE.index, "n": 5}, ["ENSG01", "ENSG02", "ENSG03"])
    assert list(load_saved(data).values.index) == ["AXL", "ENSG02", "HLA-DRA"]


def test_cells_are_chosen_and_summed(load_saved):
    t_cells = {"keep": {"type": "T"}}
    summed = load_saved(cells(), **t_cells)
    assert_clean(summed)
    assert "12 of 18 cells were summed by sample into 6 samples" in said(summed)
    assert_clean(load_saved(cells("donor"), sample_column="donor", **t_cells))
    assert_clean(load_saved(cells("donor"), SHEET, **t_cells))
    assert load_saved(cells()).values.loc["AXL", "s1"] == 109


def test_cells_are_never_taken_for_samples_or_pooled_across_groups(load_saved):
    with pytest.raises(InputError, match=r"seems to hold cells.*donor"):
        load_saved(cells("donor"))
    with pytest.raises(InputError, match="group differs among the cells of one batch"):
        load_saved(cells(), sample_column="batch")
    with pytest.raises(InputError, match="only counts can be summed"):
        load_saved(cells(), values="log")


def test_a_damaged_file_is_refused(load, tmp_path):
    (tmp_path / "study.h5ad").write_text(COUNTS)
    with pytest.raises(InputError, match="not an AnnData file"):
        load(tmp_path / "study.h5ad")


QUANTIFIED = TABLE.rename({"NA": "JUN"}).sort_index()
SALMON = "Name\tLength\tEffectiveLength\tTPM\tNumReads"


def assert_quantified(dataset):
    assert dataset.values.to_dict() == QUANTIFIED.to_dict()


def write_results(folder, path, header, row, footer=""):
    """`row` makes the lines of a gene from its name, its number and its count."""
    for sample, counts in QUANTIFIED.items():
        rows = [row(gene, k, count) for k, (gene, count) in enumerate(counts.items())]
        file = folder / "results" / path.format(sample)
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text("\n".join(filter(None, [header, *rows, footer])) + "\n")
    return folder / "results"


def write_salmon(folder, name_of, file="quant.sf"):
    """Two rows a gene, with a quarter and three quarters of its reads."""

    def rows(gene, k, count):
        return "\n".join(
            f"{name_of(gene, 2 * k + part)}\t900\t750.5\t1.5\t{count * share}"
            for part, share in enumerate([0.25, 0.75])
        )

    return write_results(folder, "{}/" + file, SALMON, rows)


@pytest.mark.parametrize("header", ["", "TXNAME,GENEID\n", "transcript_id,gene_name\n"])
def test_salmon_transcripts_need_their_genes(load, tmp_path, header):
    folder = write_salmon(tmp_path, lambda gene, k: f"ENST0000{k}.2")
    with pytest.raises(InputError, match=r"rows are transcripts.*tx2gene\.tsv"):
        load(folder)
    pairs = "".join(f"ENST0000{k},{gene}\n" for k, gene in enumerate(QUANTIFIED.index.repeat(2)))
    (tmp_path / "genes.csv").write_text(header + pairs)
    assert_quantified(load(folder, gene_table=str(tmp_path / "genes.csv")))
    (tmp_path / "genes.csv").rename(folder / "tx2gene.csv")
    assert_quantified(load(folder))
    assert set(load(folder, values="normalised").values.stack()) == {3}


def test_salmon_by_gene_and_with_gencode_names(load, tmp_path):
    folder = write_salmon(tmp_path, lambda gene, k: f"ENST{k}|ENSG{k // 2}|-|-|x|{gene}|9|type|")
    assert_quantified(load(folder))
    write_salmon(tmp_path, lambda gene, k: f"ENST{k}")
    assert_quantified(load(write_salmon(tmp_path, lambda gene, k: gene, "quant.genes.sf")))


def test_salmon_results_must_share_an_index(load, tmp_path):
    folder = write_salmon(tmp_path, lambda gene, k: gene)
    other = folder / "s2/quant.sf"
    other.write_text(other.read_text().replace("AXL", "MYC"))
    with pytest.raises(InputError, match=r"s2/quant.sf and .* list different genes"):
        load(folder)
    with pytest.raises(InputError, match="holds no results"):
        load(folder / "s1")


@pytest.mark.parametrize(
    ("path", "header", "row", "footer"),
    [
        ("{}_quant/quant.sf", SALMON, "{gene}\t9\t7\t1.5\t{count}", ""),
        ("{}/abundance.tsv", "target_id\test_counts\ttpm", "{gene}\t{count}\t1.5", ""),
        (
            "{}.genes.results",
            "gene_id\ttranscript_id(s)\texpected_count",
            "{gene}\ta,b\t{count}",
            "",
        ),
        ("GSM1_{}.htseq.txt", "", "{gene}\t{count}", "__no_feature\t9000"),
        ("{}.txt", "# Program:featureCounts\nGeneid\tLength\ta.bam", "{gene}\t9\t{count}", ""),
    ],
)
def test_other_tools_folders(load, tmp_path, path, header, row, footer):
    def line(gene, _, count):
        return row.format(gene=gene, count=count)

    assert_quantified(load(write_results(tmp_path, path, header, line, footer)))


@pytest.mark.parametrize(
    ("strand", "row"),
    [("unstranded", "{0}\t5\t5"), ("forward", "1\t{0}\t0"), ("reverse", "1\t0\t{0}")],
)
def test_the_strand_of_stars_counts_is_the_one_with_the_reads(load, tmp_path, strand, row):
    def line(gene, _, count):
        return f"{gene}\t{row.format(count)}"

    summary = "N_noFeature\t9000\t9000\t9000"
    dataset = load(write_results(tmp_path, "{}ReadsPerGene.out.tab", summary, line))
    assert_quantified(dataset)
    assert f"Read the {strand}" in said(dataset)
