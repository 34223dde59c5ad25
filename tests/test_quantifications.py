"""AnnData, as samples or as cells, and folders of salmon's results."""

import io

import anndata
import numpy as np
import pandas as pd
import pytest
from scipy import sparse

from pbnflow.config.data import Design
from pbnflow.data.loading import dataset_of
from pbnflow.errors import InputError
from tests.reading import COHORTS, COUNTS, SAMPLES, SHEET, assert_clean, said

pytest_plugins = ["tests.reading"]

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


def write_salmon(folder, name_of, file="quant.sf"):
    """Two rows a gene, with a quarter and three quarters of its reads."""
    for sample, counts in TABLE.items():
        rows = [
            f"{name_of(gene, 2 * k + part)}\t900\t750.5\t1.5\t{count * share}\n"
            for k, (gene, count) in enumerate(counts.items())
            for part, share in enumerate([0.25, 0.75])
        ]
        (folder / sample).mkdir(parents=True, exist_ok=True)
        header = "Name\tLength\tEffectiveLength\tTPM\tNumReads\n"
        (folder / sample / file).write_text(header + "".join(rows))
    return folder


def test_salmon_transcripts_need_their_genes(load, tmp_path):
    folder = write_salmon(tmp_path / "salmon", lambda gene, k: f"ENST0000{k}.2")
    with pytest.raises(InputError, match=r"rows are transcripts.*tx2gene\.tsv"):
        load(folder)
    genes = TABLE.index.repeat(2)
    (folder / "tx2gene.csv").write_text("".join(f"ENST0000{k},{g}\n" for k, g in enumerate(genes)))
    assert_clean(load(folder))
    assert set(load(folder, values="normalised").values.stack()) == {3}


def test_salmon_by_gene_and_with_gencode_names(load, tmp_path):
    folder = write_salmon(
        tmp_path / "salmon", lambda gene, k: f"ENST{k}|ENSG1|-|-|x|{gene}|9|type|"
    )
    assert_clean(load(folder))
    write_salmon(folder, lambda gene, k: f"ENST{k}")
    assert_clean(load(write_salmon(folder, lambda gene, k: gene, "quant.genes.sf")))


def test_salmon_results_must_share_an_index(load, tmp_path):
    folder = write_salmon(tmp_path / "salmon", lambda gene, k: gene)
    other = folder / "s2/quant.sf"
    other.write_text(other.read_text().replace("AXL", "JUN"))
    with pytest.raises(InputError, match=r"s2/quant.sf and .* list different transcripts"):
        load(folder)
    with pytest.raises(InputError, match="none of its subfolders"):
        load(folder / "s1")
