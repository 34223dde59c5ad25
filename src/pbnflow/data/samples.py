"""Reading the sample sheet, and giving each sample its cohort, subject and time."""

from collections.abc import Sequence

import pandas as pd

from pbnflow.config.data import Design
from pbnflow.data.sheets_released import Grid, folded
from pbnflow.errors import InputError, listing
from pbnflow.files import StrPath
from pbnflow.tables import read_table

COVARIATE = "covariate: "
_MISSING = ("", "na", "n/a", "#n/a", "nan")
_MOST_LEVELS = 5  # a covariate with more distinct numbers is a trend
# YAML turns a bare On, Yes, Off or No in the config into True or False.
_YAML_BOOLEANS = {"True": {"true", "on", "yes"}, "False": {"false", "off", "no"}}


def read_sample_sheet(path: StrPath, design: Design) -> pd.DataFrame:
    assert design.cohorts
    column = folded(design.cohorts.column)
    return Grid(path).table(lambda row: column in map(folded, row[1:]))


class _Sheet:
    def __init__(self, table: pd.DataFrame, origin: StrPath) -> None:
        self.table, self.origin = table.fillna(""), origin

    def column(self, name: str, setting: str) -> pd.Series:
        found = self.table.loc[:, self.table.columns == name]
        if found.empty:
            found = self.table.loc[:, self.table.columns.map(folded) == folded(name)]
        if found.empty:
            known = (f"{label} ({cells.nunique()} values)" for label, cells in self.table.items())
            raise InputError(
                f"{setting}: {self.origin} has no column {name!r}. It has: {listing(known, 40)}."
            )
        if (found.nunique(axis=1) > 1).any():
            raise InputError(
                f"{setting}: {self.origin} has {found.shape[1]} columns named {name!r}, and they "
                "differ. Rename one of them."
            )
        return found.iloc[:, 0]

    def ranks(self, name: str, values: Sequence[str], setting: str) -> pd.Series:
        """Which of the values each sample has in this column, or -1."""
        cells = self.column(name, setting)
        ranks = pd.Series(-1, index=cells.index)
        for rank, value in enumerate(values):
            found = cells.map(folded).isin(_YAML_BOOLEANS.get(value, {folded(value)}))
            if not found.any():
                known = (f"{cell or '(empty)'} ({n})" for cell, n in cells.value_counts().items())
                raise InputError(
                    f"{setting}: no sample in {self.origin} has {value!r} under {name!r}. "
                    f"The values there are: {listing(known, 30)}."
                )
            ranks[found] = rank
        return ranks


def _numbers(cells: pd.Series) -> pd.Series:
    """Missing where a cell is not a finite number."""
    numbers = pd.to_numeric(cells.astype(str).str.replace(",", "."), errors="coerce")
    return numbers.where(numbers.abs() < float("inf"))


def assign(table: pd.DataFrame, origin: StrPath, design: Design) -> pd.DataFrame:
    """One row a sample. `left_out` says why it is not used, and is empty if it is."""
    assert design.cohorts
    sheet, cohorts = _Sheet(table, origin), design.cohorts
    names = sheet.table.iloc[:, 0]
    if len(twice := names[names.duplicated(keep=False) & (names != "")]):
        lines = listing(twice.index[twice == twice.iloc[0]])
        raise InputError(
            f"{origin}: {twice.iloc[0]} is on lines {lines}. The first column must name the "
            "samples, each once."
        )
    samples = pd.DataFrame({"sample": names, "cohort": "", "subject": names, "time": 0})
    samples["left_out"] = ""

    def leave_out(which: pd.Series, column: str, setting: str) -> None:
        cells = sheet.column(column, setting).replace("", "empty")
        samples.loc[which & (samples.left_out == ""), "left_out"] = f"{column} is " + cells

    for column, values in design.keep.items():
        leave_out(sheet.ranks(column, values, "keep") < 0, column, "keep")
    source = sheet.ranks(cohorts.column, cohorts.source, "cohorts") >= 0
    reference = sheet.ranks(cohorts.column, cohorts.reference, "cohorts") >= 0
    if (source & reference).any():
        raise InputError("cohorts: source and reference share a value. Give each its own.")
    samples.loc[source, "cohort"], samples.loc[reference, "cohort"] = "source", "reference"
    leave_out(~source & ~reference, cohorts.column, "cohorts")

    def spelt_alike(cells: pd.Series) -> pd.Series:
        return cells.groupby(cells.map(folded)).transform("min")

    if design.subject:
        samples["subject"] = spelt_alike(sheet.column(design.subject, "subject"))
        leave_out(samples.subject == "", design.subject, "subject")
    if design.time:
        samples["time"] = sheet.ranks(design.time.column, design.time.order, "time")
        leave_out(samples.time < 0, design.time.column, "time")
    for covariate in design.covariates:
        samples[COVARIATE + covariate] = cells = spelt_alike(sheet.column(covariate, "covariates"))
        leave_out(cells.map(folded).isin(_MISSING), covariate, "covariates")
        numbers = _numbers(cells[samples.left_out == ""])
        if numbers.nunique() > _MOST_LEVELS and numbers.isna().any():
            line = numbers.isna().idxmax()
            raise InputError(
                f"{origin}, line {line}: {covariate} holds numbers, but {names[line]} has "
                f"{cells[line]!r}. Give a number, or leave the cell empty."
            )

    unnamed = names == ""
    if len(used := samples.index[unnamed & (samples.left_out == "")]):
        raise InputError(f"{origin}, line {used[0]}: the first column must name the sample.")
    return samples[~unnamed]


def in_use(samples: pd.DataFrame) -> pd.DataFrame:
    """The samples that are not left out, by name, so that no result depends on a file's order."""
    used = samples[samples.left_out.fillna("") == ""]
    return used.set_index("sample").sort_index().astype({"time": int})


def read_samples(path: StrPath) -> pd.DataFrame:
    """The samples in use, from a saved table."""
    return in_use(read_table(path))


def transitions(samples: pd.DataFrame) -> pd.DataFrame:
    """Each pair of a subject's samples that lie one visit apart, as positions in `samples`."""
    visits = samples[["cohort", "subject", "time"]].reset_index(drop=True)
    before = visits.reset_index(names="before").assign(time=visits.time + 1)
    return before.merge(visits.reset_index(names="after")).sort_values(["before", "after"])


def design_matrix(samples: pd.DataFrame) -> pd.DataFrame:
    """An intercept, the covariates, and last a column that is 1 for the source cohort."""
    columns = [pd.Series(1.0, index=samples.index)]
    for name in samples.columns[samples.columns.str.startswith(COVARIATE)]:
        numbers = _numbers(samples[name])
        if numbers.nunique() > _MOST_LEVELS:
            columns.append((numbers - numbers.mean()) / numbers.std())
        else:
            columns.append(pd.get_dummies(samples[name].astype(str), drop_first=True))
    matrix = pd.concat([*columns, samples.cohort == "source"], axis=1).astype(float)
    return matrix.set_axis(["Intercept", *(f"x{k}" for k in range(1, matrix.shape[1]))], axis=1)
