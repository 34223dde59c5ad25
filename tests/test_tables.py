"""Count tables and sample sheets as people save them."""

import gzip

import pandas as pd
import pytest

from pbnflow.config.data import Design
from pbnflow.data.cohorts import load_cohorts
from pbnflow.data.gene_ids import Annotation
from pbnflow.data.geo import read_soft
from pbnflow.data.samples import in_use, read_sample_sheet, transitions
from pbnflow.errors import InputError
from pbnflow.tables import read_table, write_table

COUNTS = """gene,s1,s2,s3,s4,s5,s6
AXL,10,2000,30,40,50,60
NA,1,2,3,4,5,6
HLA-DRA,7000,0,9,1,1,2
"""
SHEET = """sample,group,batch
s6,well,a
s5,well,b
s4,well,a
s3,ill,b
s2,ill,a
s1,ill,b
"""
COHORTS = {"column": "group", "source": "ill", "reference": "well"}


@pytest.fixture
def load(tmp_path):
    def loaded(counts=COUNTS, sheet=SHEET, suffix=".csv", kind="counts", annotation=None, **design):
        paths = tmp_path / f"counts{suffix}", tmp_path / f"sheet{suffix}"
        for path, content in zip(paths, (counts, sheet), strict=True):
            if content is not None:
                path.write_bytes(content.encode() if isinstance(content, str) else content)
        design = Design.checked({"cohorts": COHORTS} | design)
        return load_cohorts(
            paths[0], read_sample_sheet(paths[1], design), paths[1], design, kind, annotation
        )

    return loaded


def assert_clean(cohorts):
    assert cohorts.counts.to_dict("split") == {
        "index": ["AXL", "HLA-DRA", "NA"],
        "columns": ["s1", "s2", "s3", "s4", "s5", "s6"],
        "data": [[10, 2000, 30, 40, 50, 60], [7000, 0, 9, 1, 1, 2], [1, 2, 3, 4, 5, 6]],
    }
    assert in_use(cohorts.samples).cohort.tolist() == ["source"] * 3 + ["reference"] * 3


SAVED_AS = {
    "clean": lambda text: text,
    "semicolons": lambda text: text.replace(",", ";"),
    "tabs": lambda text: text.replace(",", "\t"),
    "spaces": lambda text: text.replace(",", "  "),
    "BOM and CRLF": lambda text: "\ufeff" + text.replace("\n", "\r\n"),
    "CR": lambda text: text.replace("\n", "\r"),
    "UTF-16": lambda text: text.replace(",", "\t").encode("utf-16"),
    "Windows title": lambda text: ('Étude "1, März\n' + text).encode("cp1252"),
    "padded title": lambda text: "My study,,\n,,\n" + text,
    "blank rows": lambda text: text.replace("\n", "\n\n,,\n"),
    "stray spaces": lambda text: text.replace(",", " , ").replace("\n", " \n"),
    "empty columns": lambda text: "".join(f",{line},,\n" for line in text.splitlines()),
    "quoted": lambda text: "".join(
        '"' + line.replace(",", '","') + '"\n' for line in text.splitlines()
    ),
    "R's row names": lambda text: text.split(",", 1)[1],
    "letter case": lambda text: (
        text.replace("s3,ill", "s3,ILL").replace("group", "Group").replace("gene,s1", "gene,S1")
    ),
}


@pytest.mark.parametrize("way", SAVED_AS)
def test_the_way_a_file_was_saved_changes_nothing(load, way):
    assert_clean(load(SAVED_AS[way](COUNTS), SAVED_AS[way](SHEET)))


def test_gzip_and_excel(load, tmp_path):
    assert_clean(load(gzip.compress(COUNTS.encode()), gzip.compress(SHEET.encode()), ".csv.gz"))
    for name, text in (("counts", COUNTS), ("sheet", SHEET)):
        cells = [
            [int(c) if c.isdigit() else c for c in line.split(",")] for line in text.splitlines()
        ]
        pd.DataFrame([["A title"], [], *cells]).to_excel(
            tmp_path / f"{name}.xlsx", header=False, index=False
        )
    assert_clean(load(None, None, ".xlsx"))


def test_the_genes_need_not_come_first(load):
    assert_clean(load("\n".join(",".join(row.split(",")[::-1]) for row in COUNTS.splitlines())))


def test_a_stray_word_does_not_turn_a_trend_into_a_factor(load):
    sheet = "sample,group,age\n" + "".join(
        f"s{k},{'ill' if k < 4 else 'well'},4{k}\n" for k in range(1, 7)
    )
    assert_clean(load(sheet=sheet + "s7,ill,n/a", covariates="age"))
    with pytest.raises(InputError, match="line 8: age holds numbers, but s7 has 'about 50'"):
        load(sheet=sheet + "s7,ill,about 50", covariates="age")


def test_featurecounts_output(load):
    rows = [line.split(",", 1) for line in COUNTS.splitlines()[1:]]
    header = "Geneid,Chr,Start,End,Strand,Length," + ",".join(f"/bam/s{k}.bam" for k in range(1, 7))
    lines = [header, *(f"{gene},1;1,5;90,20;99,+;+,24,{values}" for gene, values in rows)]
    cohorts = load(
        '# Program:featureCounts v2; Command:"featureCounts" "-a"\n'
        + "\n".join(lines).replace(",", "\t")
    )
    assert_clean(cohorts)
    assert cohorts.notes == []


def test_nothing_is_dropped_silently(load):
    extra = "__no_feature,9,9,9,9,9,9\n1-Mar,1,1,1,1,1,1\n2024-09-02,1,1,1,1,1,1\nAXL,4,0,0,0,0,0\n"
    lines = (COUNTS.replace("AXL,10", "AXL,6") + extra).splitlines()
    counts = "\n".join([lines[0] + ",empty,stranger", *(line + ",0,5" for line in lines[1:])])
    cohorts = load(counts, SHEET + "empty,ill,a\nabsent,ill,a\nodd,unsure,a\n")
    assert_clean(cohorts)
    notes = " ".join(cohorts.notes)
    for named in (
        "__no_feature",
        "1-Mar, 2024-09-02",
        "sum: AXL",
        "zero): empty",
        "counts): absent",
        "sheet): stranger",
        "unsure): odd",
    ):
        assert named in notes


@pytest.mark.parametrize("decimal", [".", ","])
def test_estimated_counts_are_rounded(load, decimal):
    assert_clean(load(COUNTS.replace(",", ";").replace(";10;", f";10{decimal}4;")))


def test_ids_become_symbols(load, mirror, tmp_path):
    annotation = Annotation(tmp_path)
    for ids in (("558", "3122"), ("ENSG00000167601.11", "ENSG00000204287")):
        assert_clean(
            load(COUNTS.replace("AXL", ids[0]).replace("HLA-DRA", ids[1]), annotation=annotation)
        )


def test_a_name_column_and_other_species_need_no_annotation(load, monkeypatch, tmp_path):
    monkeypatch.delenv("PBNFLOW_MIRROR", raising=False)
    header, *rows = COUNTS.replace("NA,", "Trp53,").splitlines()
    counts = "\n".join(
        ["Gene ID,Gene Name" + header[4:], *(f"ENSMUSG{k},{row}" for k, row in enumerate(rows))]
    )
    assert list(load(counts, annotation=Annotation(tmp_path)).counts.index) == [
        "AXL",
        "HLA-DRA",
        "Trp53",
    ]


TPM = "gene,s1,s2,s3,s4,s5,s6\nA" + ",250000.5" * 6 + "\nB" + ",749999.5" * 6


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"counts": TPM}, "normalised values.*values: normalised"),
        ({"counts": COUNTS.replace(",9,", ",-9,")}, "line 4, s3: -9 is negative.*values: log"),
        ({"counts": COUNTS.replace(",9,", ",n/a,")}, "line 4, s3: 'n/a' is not a number"),
        ({"counts": COUNTS.replace(",9,", ",,")}, "line 4, s3: the cell is empty"),
        ({"counts": COUNTS.replace("2000", '"2,000"')}, "line 2, s2: the comma in 2,000"),
        (
            {"counts": COUNTS.replace("2000", "2.001").replace("7000", "7.001")},
            "points mark thousands",
        ),
        ({"counts": COUNTS.replace("s6", "s5")}, "column of s5 is ambiguous"),
        ({"counts": COUNTS.replace(",s", ",run")}, "no column is named after a sample"),
        ({"counts": ""}, "is empty"),
        ({"sheet": SHEET + "s1,well,a\n"}, "s1 is on lines 7, 8"),
        (
            {"sheet": SHEET.replace("s1,ill", "s1,well")},
            r"source cohort has 2 subject\(s\) \(s2, s3\)",
        ),
        ({"cohorts": COHORTS | {"column": "grp"}}, r"no column 'grp'.*group \(2 values\)"),
        ({"cohorts": COHORTS | {"source": "sick"}}, r"'sick'.*well \(3\), ill \(3\)"),
        ({"covariates": "group"}, "cannot be told apart"),
    ],
)
def test_bad_input_is_named_with_its_place(load, arguments, message):
    with pytest.raises(InputError, match=message):
        load(**arguments)


def test_declared_values_pass_as_they_are(load):
    assert load(TPM, kind="normalised").counts.loc["A", "s1"] == 250000.5


def test_geo_cohorts(mirror):
    response = {"column": "anti-PD-1 response", "source": "Progressive Disease"}
    cohorts = response | {"reference": ["Complete Response", "Partial Response"]}
    design = Design.checked({"cohorts": cohorts, "keep": {"biopsy time": "pre-treatment"}})
    counts = mirror / "GSE78220_raw_counts_GRCh38.p13_NCBI.tsv.gz"
    samples = load_cohorts(
        counts, read_soft(mirror / "GSE78220_family.soft.gz"), "GEO", design
    ).samples
    assert in_use(samples).cohort.value_counts().to_dict() == {"reference": 15, "source": 12}
    assert samples["sample"][samples.left_out != ""].tolist() == ["GSM2069836"]


def test_pairs_from_the_authors_own_sheet_and_yamls_bare_on(shared):
    from pbnflow.data.samples import assign

    path = shared / "datasets/GSE91061_authors_sample_table.csv"
    cohorts = {"column": "BOR", "source": ["PD", "SD"], "reference": ["PR", "CR"]}
    design = Design.checked(
        {
            "cohorts": cohorts,
            "subject": "PatientID",
            "time": {"column": "PreOn", "order": ["Pre", True]},
        }
    )
    sheet = read_sample_sheet(path, design)
    samples = in_use(assign(sheet, path, design))
    pairs = transitions(samples)
    assert len(pairs) > 35
    visits = sheet.set_index(sheet.iloc[:, 0]).loc[samples.index, ["PatientID", "PreOn"]]
    for before, after in zip(
        visits.iloc[pairs.before].to_numpy(), visits.iloc[pairs.after].to_numpy(), strict=True
    ):
        assert (before[0], before[1], after[1]) == (after[0], "Pre", "On")
    with pytest.raises(InputError, match="2 columns named 'Response'"):
        assign(sheet, path, Design.checked({"cohorts": cohorts | {"column": "Response"}}))


def test_results_hold_no_formula_and_read_back_as_they_were(tmp_path):
    names = ["=1+1", "+A", "-A", "@A", " =A", "'=A", "NA", "007", 'a"b']
    table = pd.DataFrame({"gene": names, "=sample": range(-4, 5)})
    write_table(tmp_path / "table.tsv", table)
    cells = [line.split("\t") for line in (tmp_path / "table.tsv").read_text().splitlines()]
    assert not any(text.lstrip()[0] in "=+-@" for text in [cells[0][1], *(row[0] for row in cells)])
    assert read_table(tmp_path / "table.tsv").equals(table)
