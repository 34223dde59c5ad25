"""The designs that a sample sheet can describe."""

import numpy as np
import pandas as pd
import pytest

from pbnflow.config.data import Design
from pbnflow.data.dataset import END_POINT, check_fittable, design_matrix, held_genes
from pbnflow.data.loading import dataset_of
from pbnflow.errors import InputError
from tests.readers.small import SHEET, said, sheet_with


def test_one_group_of_snapshots(load):
    dataset = load(cohorts=None)
    check_fittable(dataset)
    assert set(dataset.samples.cohort) == {"source"}
    assert (dataset.timing, dataset.followed) == ("snapshots", False)
    assert dataset.samples.subject.tolist() == list(dataset.values)


@pytest.mark.parametrize(
    "cells",
    [["0", "0.5", "48"], ["0.0", "0,5", "4.8e1"], ["0", "0.5 h", "48h"], ["T0", "T0.5", "t48"]],
)
def test_real_times_in_replicate_wells(load, cells):
    dataset = load(sheet=sheet_with(hours=cells * 2), cohorts=None, time={"column": "hours"})
    check_fittable(dataset)
    assert dataset.samples.time.tolist() == [0, 0.5, 48] * 2
    assert (dataset.timing, dataset.time_unit, dataset.followed) == ("real", "hours", False)


def test_visits_are_ranked_however_their_numbers_are_written(load):
    sheet = sheet_with(
        donor=["Na", "Na ", "b", "B", "c", "c"], day=["0.0", "7", "0", "7,0", "0", "3"]
    )
    time = {"column": "day", "order": [0, 7], "unit": "weeks"}
    dataset = load(sheet=sheet, cohorts=None, subject="donor", time=time)
    assert dataset.samples.time.tolist() == [0, 1, 0, 1, 0]
    assert dataset.samples.subject.tolist() == ["Na", "Na", "B", "B", "c"]
    assert (dataset.timing, dataset.time_unit, dataset.followed) == ("visits", "weeks", True)
    assert dataset.left_out.to_dict() == {"s6": "day is 3"}
    assert "but not the rules: c." in said(dataset)


def test_an_accent_is_the_same_however_it_is_stored(load):
    donors = ["Zo\u00eb", "Zoe\u0308", "b", "c", "d", "e"]
    assert load(sheet=sheet_with(donor=donors), subject="donor").samples.subject.nunique() == 5


def test_treatments_and_holds(load):
    sheet = sheet_with(
        drug=["None", "", "NA", "EGF", "egf", "DMSO"],
        held=["none", "", "axl=0", "HLA-DRA = 1; AXL=0", "AXL=0,HLA-DRA=1", "AXL=1 NA=0"],
    )
    samples = load(sheet=sheet, treatment="drug", perturbed="held").samples
    assert samples.treatment.tolist() == ["", "", "", "EGF", "EGF", "DMSO"]
    both = "AXL=0,HLA-DRA=1"
    assert samples.held.tolist() == ["", "", "AXL=0", both, both, "AXL=1,NA=0"]
    assert held_genes(both) == {"AXL": 0, "HLA-DRA": 1}
    assert held_genes("") == {}


def test_end_points_and_their_controls_stand_beside_a_time_course(load):
    sheet = sheet_with(
        series=["a", "a", "a", "b", "c", "d"],
        hours=[0, 2, "", "", "NA", 4],
        held=["", "", "", "AXL=0", "none", "AXL=0"],
    )
    design = {"subject": "series", "time": {"column": "hours"}, "perturbed": "held"}
    dataset = load(sheet=sheet, cohorts=None, **design)
    assert dataset.samples.time.tolist() == [0, 2, END_POINT, END_POINT, 4]
    assert dataset.left_out.to_dict() == {"s3": "hours is empty"}


def test_replicates_stay_apart_and_are_named(load):
    dataset = load(sheet=sheet_with(donor=["a", "a", "b", "c", "unknown", "NA"]), subject="donor")
    assert list(dataset.values) == ["s1", "s2", "s3", "s4"]
    assert "counts once: s1 + s2." in said(dataset)


@pytest.mark.parametrize(
    ("name", "cells", "kind"),
    [
        ("batch", "a b a b a b", "factor"),
        ("batch", "1 2 3 1 2 3", "factor"),
        ("age", "41 42 43 44 45 46", "trend"),
        ("score", "0.1 2.5 1 3 4 0,7", "trend"),
        ("cells", "210 94 350 77 128 64", "trend"),
    ],
)
def test_a_clear_covariate_needs_no_kind(load, name, cells, kind):
    covariates = load(sheet=sheet_with(**{name: cells.split()}), covariates=[name]).covariates
    assert str(covariates[name].dtype) == {"factor": "category", "trend": "float64"}[kind]


@pytest.mark.parametrize(("name", "first"), [("batch", 1), ("set", 1), ("run_date", 20210101)])
def test_the_user_says_what_numbered_batches_are(load, name, first):
    sheet = sheet_with(**{name: range(first, first + 6)})
    with pytest.raises(InputError, match=f"{name}: factor.*{name}: trend"):
        load(sheet=sheet, covariates=[name])
    assert load(sheet=sheet, covariates={name: "factor"}).covariates[name].dtype == "category"
    assert load(sheet=sheet, covariates={name: "trend"}).covariates[name].dtype == float


def test_the_design_matrix_of_any_subset_has_full_rank(load):
    formula = "__import__('os') + 1"
    sheet = sheet_with(**{formula: list("abcaba"), "age": [10, 20, 30, 40, 50, 60]})
    dataset = load(sheet=sheet, covariates={formula: "factor", "age": "trend"})
    ages = np.arange(6) - 2.5
    expected = [
        [1] * 6,
        [0, 1, 0, 0, 1, 0],
        [0, 0, 1, 0, 0, 0],
        ages / ages.std(ddof=1),
        [1] * 3 + [0] * 3,
    ]
    assert np.allclose(design_matrix(dataset.samples, dataset.covariates).T, expected)
    references = design_matrix(dataset.samples.iloc[3:], dataset.covariates)
    assert np.allclose(references.T, [[1, 1, 1], [0, 1, 0], [-1, 0, 1]])


HOURS = {"time": {"column": "cells"}}


@pytest.mark.parametrize(
    ("cells", "design", "message"),
    [
        ("0h 2h 30min 4h 6h 8h", HOURS, "line 4: cells is '30min'.*one unit"),
        ("pre on pre on pre on", HOURS, "line 2: cells is 'pre'.*time.order"),
        ("0 60 1,440 0 60 120", HOURS, "line 4: the comma in 1,440"),
        ("0 0,5 1.440 0 60 120", HOURS, "line 4: beside 0,5, the point in 1.440"),
        ("2 2 2 2 2 2", HOURS, "the same time"),
        ("0 1 0 1 0 1", {"time": {"column": "cells", "order": [0, 0.0]}}, "given twice"),
        ("0 1 0 1 0 1", HOURS | {"subject": "sample"}, r"0 subject\(s\).*leave `subject` out"),
        ("a a b c d e", {"subject": "cells"}, r"source cohort has 2 subject\(s\) \(a, b\)"),
        ("none AXL none none none none", {"perturbed": "cells"}, "line 3: 'AXL' does not say"),
        ("AXL=0.5 none none none none none", {"perturbed": "cells"}, "line 2: 'AXL=0.5'"),
        ("AXK=0 none none none none none", {"perturbed": "cells"}, "line 2 names.*mean 'AXL'"),
        ("AXL=0,axl=1 none none none none none", {"perturbed": "cells"}, "both on and off"),
        ("41 42 old 44 45 46", {"covariates": {"cells": "trend"}}, "line 4.*has 'old'"),
        ("a a a b b b", {"covariates": "cells"}, "cannot be told apart"),
    ],
)
def test_a_design_that_cannot_be_used_is_refused(load, cells, design, message):
    with pytest.raises(InputError, match=message):
        check_fittable(load(sheet=sheet_with(cells=cells.split()), **design))


def test_a_stray_word_does_not_turn_a_trend_into_a_factor(annotation):
    sheet = pd.DataFrame({"age": [*range(41, 47), "about 50"]}, list("abcdefg"))
    table = pd.DataFrame(1, ["AXL"], sheet.index)
    with pytest.raises(InputError, match="row 7: age must hold numbers, but has 'about 50'"):
        dataset_of(table, sheet, Design.checked({"covariates": "age"}), annotation)


def test_a_sample_with_no_covariate_is_left_out(load):
    dataset = load(sheet=SHEET.replace("s1,ill,b", "s1,ill,n/a"), covariates="batch")
    assert dataset.left_out.to_dict() == {"s1": "batch is n/a"}
