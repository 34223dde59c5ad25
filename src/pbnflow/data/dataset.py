"""Expression values and the design of their samples, joined and checked."""

import json
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
import pandas as pd

from pbnflow.config.data import ValueKind
from pbnflow.errors import InputError, listing
from pbnflow.files import StrPath, replacing

Timing = Literal["snapshots", "visits", "real"]
END_POINT = float("inf")  # the time of a sample taken once a hold has had its full effect
FEWEST_SUBJECTS = 3
MOST_SAMPLES = 10_000


@dataclass(frozen=True)
class Dataset:
    """The samples in use. Genes and samples are sorted, so no result depends on a file's order."""

    values: pd.DataFrame
    """Genes by samples. Only `levels` may have missing values."""
    kind: ValueKind
    samples: pd.DataFrame
    """By sample: `cohort` (source or reference), `subject`, `time` (a visit's rank, a real time,
    `END_POINT`, or 0), `treatment`, `held` (as `A=0,B=1`) and `position` in the table."""
    covariates: pd.DataFrame
    """By sample: a categorical column for a factor, and floats for a trend."""
    timing: Timing
    time_unit: str
    followed: bool
    """Whether subjects are followed over time, which replicate wells are not."""
    left_out: pd.Series
    """Why each other sample of either file is not used."""
    notes: tuple[str, ...]


def held_genes(held: str) -> dict[str, int]:
    """The genes and values in a cell of the column `held`."""
    holds = (hold.rpartition("=") for hold in held.split(",") if hold)
    return {gene: int(value) for gene, _, value in holds}


def design_matrix(samples: pd.DataFrame, covariates: pd.DataFrame) -> pd.DataFrame:
    """An intercept, the covariates that vary among these samples and, where there are two
    cohorts, a last column that is 1 for the source."""
    from formulaic import model_matrix

    variables = covariates.loc[samples.index].copy()
    # Users' names must not enter the formula, which is evaluated.
    variables.columns = [f"v{k}" for k in range(variables.shape[1])]
    variables["source"] = (samples.cohort == "source").astype(float)
    terms = ["1"]
    for name in variables.columns[variables.nunique() > 1]:
        if isinstance(variables[name].dtype, pd.CategoricalDtype):
            variables[name] = variables[name].cat.remove_unused_categories()
            terms.append(name)
        else:
            terms.append(name if name == "source" else f"scale({name})")
    matrix = np.asarray(model_matrix(" + ".join(terms), variables, context={}), float)
    names = ["Intercept", *(f"x{k}" for k in range(1, matrix.shape[1]))]
    return pd.DataFrame(matrix, samples.index, names)


def check_fittable(dataset: Dataset) -> None:
    """Refuse data that are too few, or too confounded, to fit a network on."""
    samples = dataset.samples
    if dataset.values.isna().any(axis=None):
        genes = dataset.values.index[dataset.values.isna().any(axis=1)]
        raise InputError(
            f"Some levels of {listing(genes)} are missing. Fill them in, or drop them."
        )
    if dataset.timing != "snapshots" and samples.time.nunique() < 2:
        raise InputError("time: all the samples in use have the same time. Leave `time` out.")
    _check_subjects(dataset)
    if dataset.covariates.columns.empty:
        return
    matrix = design_matrix(samples, dataset.covariates)
    if np.linalg.matrix_rank(matrix) < matrix.shape[1] or len(matrix) <= matrix.shape[1]:
        raise InputError(
            f"covariates: {listing(dataset.covariates)} cannot be told apart from the cohorts or "
            "from each other. Remove the covariate that is confounded."
        )


def informs_rules(samples: pd.DataFrame, timing: Timing) -> pd.Series:
    """Which samples are end points, or belong to a subject that is seen at two times in a row."""
    in_order = samples.sort_values("time")
    gaps = in_order.groupby(["cohort", "subject"]).time.diff().reindex(samples.index)
    follows = gaps == 1 if timing == "visits" else gaps > 0
    followed = follows.groupby([samples.cohort, samples.subject]).transform("any")
    return followed | (samples.time == END_POINT)


def _check_subjects(dataset: Dataset) -> None:
    samples, what = dataset.samples, "subject(s)"
    two_cohorts = (samples.cohort == "reference").any()
    remedy = "Add samples or widen the cohort."
    if dataset.followed:
        samples = samples[informs_rules(samples, dataset.timing)]
        what = "subject(s) with two visits in a row"
        remedy += " If subjects are not followed over time, leave `subject` out."
        if not two_cohorts and samples.time.nunique() > FEWEST_SUBJECTS:
            return  # one long series can be fitted, though not judged
    for cohort in ("source", "reference") if two_cohorts else ("source",):
        subjects = sorted(set(samples.subject[samples.cohort == cohort]))
        if len(subjects) < FEWEST_SUBJECTS:
            group = f"{cohort} cohort" if two_cohorts else "study"
            raise InputError(
                f"The {group} has {len(subjects)} {what} ({listing(subjects)}), and needs "
                f"{FEWEST_SUBJECTS}. {remedy} {' '.join(dataset.notes)}"
            )


def sample_table(dataset: Dataset) -> pd.DataFrame:
    """Every sample of either file, with the reason why any is left out."""
    used = dataset.samples.join(dataset.covariates.add_prefix("covariate: ")).assign(left_out="")
    used = used.astype({"position": "Int64"})
    table = used.reindex(used.index.union(dataset.left_out.index))
    table.loc[dataset.left_out.index, "left_out"] = dataset.left_out
    first = ["cohort", "subject", "time", "left_out"]
    return table[first + list(table.columns.drop(first))].reset_index(names="sample")


def save_dataset(path: StrPath, dataset: Dataset) -> None:
    """Write the dataset in a form that later stages load at once."""
    described = {
        "genes": dataset.values.index.tolist(),
        "names": dataset.samples.index.tolist(),
        "kind": dataset.kind,
        "samples": dataset.samples.to_dict("list"),
        "covariates": dataset.covariates.to_dict("list"),
        "timing": dataset.timing,
        "time_unit": dataset.time_unit,
        "followed": dataset.followed,
        "left_out": dataset.left_out.to_dict(),
        "notes": dataset.notes,
    }
    text = np.frombuffer(json.dumps(described).encode(), np.uint8)
    with replacing(path) as scratch, scratch.open("wb") as file:
        np.savez(file, values=dataset.values.to_numpy(), described=text)


def open_dataset(path: StrPath) -> Dataset:
    """Read back what `save_dataset` wrote."""
    with np.load(path) as saved:
        values = saved["values"]
        described: dict[str, Any] = json.loads(saved["described"].tobytes())
    names = pd.Index(described["names"], name="sample")
    covariates = pd.DataFrame(described["covariates"], names)
    factors = covariates.select_dtypes(exclude="number").columns
    return Dataset(
        values=pd.DataFrame(values, described["genes"], described["names"]),
        kind=described["kind"],
        samples=pd.DataFrame(described["samples"], names),
        covariates=covariates.astype(dict.fromkeys(factors, "category")),
        timing=described["timing"],
        time_unit=described["time_unit"],
        followed=described["followed"],
        left_out=pd.Series(described["left_out"], dtype=object),
        notes=tuple(described["notes"]),
    )
