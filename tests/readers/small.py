"""Small tables for the readers' tests."""

from pathlib import Path

CASES = Path(__file__).parent / "cases"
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
SAMPLES = ["s1", "s2", "s3", "s4", "s5", "s6"]


def sheet_with(**columns):
    """The sheet of s1 to s6, with these columns' cells."""
    cells = {"sample": SAMPLES, "group": ["ill"] * 3 + ["well"] * 3} | columns
    rows = [list(cells), *zip(*cells.values(), strict=True)]
    return "".join("\t".join(map(str, row)) + "\n" for row in rows)


def assert_clean(dataset):
    assert dataset.values.to_dict("split") == {
        "index": ["AXL", "HLA-DRA", "NA"],
        "columns": SAMPLES,
        "data": [[10, 2000, 30, 40, 50, 60], [7000, 0, 9, 1, 1, 2], [1, 2, 3, 4, 5, 6]],
    }
    assert dataset.samples.cohort.tolist() == ["source"] * 3 + ["reference"] * 3


def said(dataset):
    return " ".join(dataset.notes)
