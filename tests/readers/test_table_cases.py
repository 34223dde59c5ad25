"""Inputs that are easy to misread, with their right values; and published data sets."""

import pandas as pd
import pytest

from pbnflow.config.data import Design
from pbnflow.config.file import read_config
from pbnflow.data import geo
from pbnflow.data.dataset import check_fittable
from pbnflow.data.gene_ids import Annotation
from pbnflow.data.grid import Grid, read_grid
from pbnflow.data.loading import DataFiles, load_dataset
from pbnflow.data.priors import load_prior
from pbnflow.errors import InputError
from tests.readers.small import CASES, said

FILES = CASES / "files"
FIVE_EDGES = {"TP53 MDM2": 1, "TP53 BAX": 1, "MYC CDKN1A": -1, "JUN IL6": 1, "STAT3 MYC": 1}


def read_case(name, annotation):
    (analysis,) = read_config(CASES / name / "config.yaml")["analyses"].values()
    design = Design.checked({key: analysis[key] for key in analysis.keys() & Design.model_fields})
    files = DataFiles(CASES / name / analysis["counts"], CASES / name / analysis["samples"])
    return load_dataset(files, design, annotation)


@pytest.mark.parametrize(
    "name",
    [
        "genename-beats-symbol",
        "htseq-old-summary-rows",
        "id-pipe-symbol",
        "make-names-collide",
        "row-numbers-as-entrez",
        "star-suffix",
        "write-table-sheet-one-column",
    ],
)
def test_each_is_the_plain_table(name, annotation):
    plain = pd.read_csv(CASES / "prior-trrust/counts.tsv", sep="\t", index_col=0).sort_index()
    dataset = read_case(name, annotation)
    in_file_order = dataset.samples.sort_values("position")
    assert list(dataset.values.index) == list(plain.index)
    assert (dataset.values[in_file_order.index].to_numpy() == plain.to_numpy()).all()
    assert in_file_order.cohort.tolist() == ["source"] * 4 + ["reference"] * 4


def test_old_summary_rows_are_named(annotation):
    rows = "no_feature, ambiguous, too_low_aQual, not_aligned, alignment_not_unique"
    assert rows in said(read_case("htseq-old-summary-rows", annotation))


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("counts-declared-log", "too large for a log scale"),
        ("make-names-wrong-sign", r"D1_CD4- is ambiguous.*D1_CD4\., D1_CD4\.\.1"),
        ("no-gene-column", r"no column names the genes \(s9 cannot\)"),
    ],
)
def test_refusals(name, message, annotation):
    with pytest.raises(InputError, match=message):
        read_case(name, annotation)


def test_names_that_differ_in_where_the_dash_is(annotation):
    left_out = read_case("loose-match-other-sample", annotation).left_out.to_dict()
    assert left_out == {"P1-11": "not in the counts", "P11-1": "not in the sample sheet"}
    positions = read_case("make-names-collide", annotation).samples.position
    assert positions[["P1-11", "P11-1"]].tolist() == [0, 1]


def test_row_numbers_do_not_name_the_samples(annotation):
    samples = read_case("sheet-row-numbers-numeric-names", annotation).samples
    assert list(samples.index[samples.cohort == "source"]) == ["1", "2", "5", "6"]


def test_technical_replicates_and_unknown_subjects(annotation):
    assert "48 set(s) of replicates" in said(read_case("technical-replicates", annotation))
    assert read_case("subject-NA", annotation).left_out.tolist() == ["patient is NA"] * 6


def test_a_series_matrix_with_a_sheet_or_alone(load, annotation):
    with_sheet = read_case("series-matrix", annotation)
    assert with_sheet.values.shape == (20, 8)
    assert with_sheet.values.loc["TP53", "GSM900001"] == 12.57
    text = (CASES / "series-matrix/series_matrix.txt").read_text()
    design = {
        "values": "log",
        "cohorts": {"column": "condition", "source": "sick", "reference": "well"},
    }
    alone = load(text, None, **design)
    assert alone.values.equals(with_sheet.values)
    assert alone.samples.equals(with_sheet.samples)
    assert "missing values: TP53" in said(load(text.replace("12.57", "null"), None, **design))
    with pytest.raises(InputError, match="line 10, GSM900001: 'x' is not a number"):
        load(text.replace("12.57", "x"), None, **design)
    with pytest.raises(InputError, match="cut short"):
        load(text[:-60], None, **design)


def test_both_values_of_a_repeated_characteristic_can_be_used(load):
    counts, soft = sorted((CASES / "geo-repeated-key/downloads").iterdir(), reverse=True)
    cohorts = {"column": "treatment", "source": "drug | IFNg", "reference": "drug"}
    dataset = load(counts, soft, cohorts=cohorts)
    assert dataset.samples.cohort.value_counts().to_dict() == {"source": 3, "reference": 3}
    assert "several values of treatment" in said(dataset)
    with pytest.raises(InputError, match=r"drug \| IFNg \(3\)"):
        load(counts, soft, cohorts=cohorts | {"source": "IFNg"})


@pytest.mark.parametrize(
    ("name", "column", "cells"),
    [
        ("geo_repeated_key", "treatment", ["IFNG | drug", "IFNG | vehicle"]),
        ("geo_key_named_sample", "sample (characteristic)", ["tumour", "normal"]),
        ("geo_no_key", "characteristics", ["tumour", "normal"]),
        ("geo_no_key", "time", ["12:30", "08:00"]),
        ("geo_key_case", "tissue", ["tumour", "normal"]),
    ],
)
def test_no_characteristic_is_lost(name, column, cells):
    sheet = geo.sample_sheet(read_grid(FILES / f"{name}.soft"))
    assert sheet.column(column, "cohorts").tolist() == cells


def test_packed_characteristics_a_second_channel_and_the_description():
    soft = """^SAMPLE = GSM1
!Sample_characteristics_ch1 = age: 45; sex: female; smoker
!Sample_characteristics_ch2 = age: pooled
!Sample_description = library_7
"""
    cells = geo.sample_sheet(Grid("family.soft", soft)).cells.iloc[0]
    described = {
        "age": "45",
        "sex": "female; smoker",
        "age:ch2": "pooled",
        "description": "library_7",
    }
    assert cells[list(described)].to_dict() == described


def test_small_tables(load):
    assert list(load(FILES / "counts_row_numbers.csv").values.index) == ["AXL", "JUN", "ROR2"]
    assert list(load(FILES / "counts_symbol_genename.csv").values.index) == ["AXL", "JUN"]
    with pytest.raises(InputError, match="line 3 has an extra cell"):
        load(FILES / "counts_extra_cell.csv")
    with pytest.raises(InputError, match="line 4 has an extra cell"):
        load(sheet=FILES / "sheet_extra_cell.csv")
    for name in ("sheet_day_0.0.csv", "sheet_decimal_comma.csv"):
        time = {"column": "day", "order": [0, 0.5]}
        assert load(sheet=FILES / name, cohorts=None, time=time).samples.time.tolist() == [0, 1] * 3


@pytest.mark.parametrize(
    ("name", "signed"),
    [
        ("prior-trrust", True),
        ("prior-omnipath", True),
        ("prior-genie3-header", False),
        ("prior-ensembl-in-both", False),
    ],
)
def test_five_edges(name, signed, mirror, tmp_path):
    annotation = Annotation(tmp_path)
    prior = load_prior(
        [CASES / name / "prior.tsv"], read_case(name, annotation).values.index, annotation
    )
    edges = {f"{edge.regulator} {edge.gene}": edge.sign for edge in prior.edges.itertuples()}
    assert edges == {pair: sign * signed for pair, sign in FIVE_EDGES.items()}
    assert len(prior.genes) == 8
    assert "not in the counts" not in said(prior)


def two(column, source, reference):
    return {"cohorts": {"column": column, "source": source, "reference": reference}}


RIAZ = "datasets/GSE91061_BMS038109Sample.hg19KnownGene.raw.csv.gz"
PUBLISHED = {
    "GSE78220": (
        DataFiles(
            "mirror/GSE78220_raw_counts_GRCh38.p13_NCBI.tsv.gz", "mirror/GSE78220_family.soft.gz"
        ),
        two("anti-PD-1 response", "Progressive Disease", ["Complete Response", "Partial Response"])
        | {"keep": {"biopsy time": "pre-treatment"}},
        (39374, 27),
    ),
    "GSE197067": (
        DataFiles("datasets/GSE197067_counts.tsv.gz", "datasets/GSE197067_samples.tsv"),
        {"subject": "Replicates", "time": {"column": "Timepoint"}, "treatment": "Condition"},
        (57133, 44),
    ),
    "Liu2019": (
        DataFiles("datasets/Liu2019_log2tpm.tsv.gz", "datasets/Liu2019_samples.tsv"),
        two("response", "NR", "R") | {"values": "log"},
        (16737, 112),
    ),
    "GSE96870": (
        DataFiles("datasets/GSE96870_counts.csv.gz", "datasets/GSE96870_samples.csv"),
        {"time": {"column": "time"}, "covariates": "sex"},
        (41786, 22),
    ),
    "GSE91061, by the authors' own sheet": (
        DataFiles(RIAZ, "datasets/GSE91061_authors_sample_table.csv"),
        {"subject": "PatientID", "time": {"column": "PreOn", "order": ["Pre", "On"]}},
        (22187, 107),
    ),
    "E-GEOD-52194": (
        DataFiles(
            "datasets/E-GEOD-52194-raw-counts.tsv.gz", "datasets/E-GEOD-52194-partial-labels.csv"
        ),
        two("Group", "TNBC", "Normal"),
        (57540, 8),
    ),
}


@pytest.mark.parametrize("name", PUBLISHED)
def test_published_data_sets_load(name, shared, mirror, tmp_path):
    files, design, shape = PUBLISHED[name]
    files = DataFiles(shared / files.counts, shared / files.samples)
    dataset = load_dataset(files, Design.checked(design), Annotation(tmp_path))
    check_fittable(dataset)
    assert dataset.values.shape == shape
    assert {"STAT1", "Stat1"} & set(dataset.values.index)


WELLS = {"time": {"column": "minutes"}, "treatment": "stimulus", "keep": {"inhibitor": "DMSO"}}


@pytest.mark.parametrize(
    ("name", "design", "genes"),
    [
        (
            "yeast_rapamycin/timeseries.tsv",
            {"time": {"column": "time"}, "subject": "replicate"},
            100,
        ),
        ("inhibitors/MCF7.tsv", WELLS, 35),
        ("inhibitors/BT20.tsv", WELLS, 35),
        ("dream4/size10_1/timeseries.tsv", {"time": {"column": "Time"}}, 10),
    ],
)
def test_published_time_courses_load(name, design, genes, shared, annotation):
    files = DataFiles(shared / "experiments" / name)
    dataset = load_dataset(files, Design.checked(design | {"values": "log"}), annotation)
    check_fittable(dataset)
    assert len(dataset.values) == genes
