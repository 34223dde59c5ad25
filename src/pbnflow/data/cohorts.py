"""Counts and sample sheet joined and cross-checked, before any long work."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from pbnflow.config.data import Design
from pbnflow.data.counts import read_counts
from pbnflow.data.gene_ids import Annotation
from pbnflow.data.samples import assign, design_matrix, in_use, transitions
from pbnflow.errors import InputError, listing
from pbnflow.files import StrPath, replacing

FEWEST_SUBJECTS = 3
MOST_SAMPLES = 10_000


@dataclass(frozen=True)
class Cohorts:
    counts: pd.DataFrame  # of the samples in use; genes and samples by name
    samples: pd.DataFrame  # every sample of either file
    notes: list[str]


def load_cohorts(
    counts_path: StrPath,
    sheet: pd.DataFrame,
    origin: StrPath,
    design: Design,
    kind: str = "counts",
    annotation: Annotation | None = None,
) -> Cohorts:
    samples = assign(sheet, origin, design)
    wanted = samples["sample"][samples.left_out == ""]
    if len(wanted) > MOST_SAMPLES:
        raise InputError(f"{origin}: {len(wanted):,} samples; the limit is {MOST_SAMPLES:,}.")
    counts = read_counts(counts_path, list(samples["sample"]), kind, annotation)
    present = counts.values.columns
    samples["position"] = present.get_indexer(samples["sample"])
    faults = {
        "not in the counts": set(wanted) - set(present),
        "all its values are zero": set(wanted) & set(present[(counts.values == 0).all()]),
    }
    for reason, names in faults.items():
        samples.loc[samples["sample"].isin(names), "left_out"] = reason
    extra = {"sample": counts.unlisted, "left_out": "not in the sample sheet"}
    if counts.unlisted:
        samples = pd.concat([samples, pd.DataFrame(extra)])
    samples = samples.sort_values("sample").reset_index(drop=True)

    notes = [
        f"Left out {len(names)} sample(s) ({reason}): {listing(names)}."
        for reason, names in samples[samples.left_out != ""].groupby("left_out")["sample"]
    ]
    used = in_use(samples)
    _check_sizes(used, origin, design, notes)
    return Cohorts(counts.values[used.index], samples, counts.notes + notes)


def _check_sizes(used: pd.DataFrame, origin: StrPath, design: Design, notes: list[str]) -> None:
    units = transitions(used) if design.time else used
    for cohort in ("source", "reference"):
        subjects = sorted(set(units.subject[units.cohort == cohort]))
        if len(subjects) < FEWEST_SUBJECTS:
            what = "subject(s) with two visits in a row" if design.time else "subject(s)"
            raise InputError(
                f"{origin}: the {cohort} cohort has {len(subjects)} {what} ({listing(subjects)}), "
                f"and needs {FEWEST_SUBJECTS}. Add samples or widen the cohort. {' '.join(notes)}"
            )
    if unpaired := sorted(set(used.subject) - set(units.subject)):
        notes.append(
            f"{len(unpaired)} subject(s) without two visits in a row inform gene selection and "
            f"thresholds, but not the rules: {listing(unpaired)}."
        )
    matrix = design_matrix(used)
    if np.linalg.matrix_rank(matrix) < matrix.shape[1] or len(matrix) <= matrix.shape[1]:
        raise InputError(
            f"covariates: in {origin}, {listing(design.covariates)} cannot be told apart from the "
            "cohorts or from each other. Remove the covariate that is confounded."
        )


def save_counts(path: StrPath, counts: pd.DataFrame) -> None:
    """The cleaned table, in a form that later stages load at once."""
    labels = {"genes": np.array(counts.index, str), "samples": np.array(counts.columns, str)}
    with replacing(path) as scratch:
        np.savez(scratch, counts.to_numpy(), genes=labels["genes"], samples=labels["samples"])


def load_counts(path: StrPath) -> pd.DataFrame:
    with np.load(path) as saved:
        return pd.DataFrame(saved["arr_0"], saved["genes"].tolist(), saved["samples"].tolist())
