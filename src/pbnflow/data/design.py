"""What the sample sheet says of each sample: its cohort, subject, time, treatment and holds."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import pandas as pd

from pbnflow.config.data import Design, Time
from pbnflow.data.dataset import END_POINT, Timing, informs_rules
from pbnflow.data.genes import Spelling
from pbnflow.data.sheets import MISSING, Sheet, as_numbers, folded
from pbnflow.errors import InputError, listing

_NO_SUBJECT = ("unknown", "none", "missing", "-", "?", ".")
_REPLICATES_SHARE = ["cohort", "subject", "time", "treatment", "held"]
_HOLD = r"\s*([^=,;&]+?)\s*=\s*([01])(?:\.0)?\s*(?:[,;&]|$|(?<=\s))"
_NUMBER_IN_WORDS = r"^(?P<before>\D*?)(?P<number>(?:^-)?\d+(?:[.,]\d+)?)(?P<after>\D*)$"
# Python calls True what R calls TRUE, a spreadsheet Yes and YAML On.
_BOOLEANS = {"True": ("true", "on", "yes"), "False": ("false", "off", "no")}


@dataclass(frozen=True)
class ChosenRows:
    """The sheet's rows, each by its line."""

    samples: pd.DataFrame
    """`cohort`, `subject` and `time` of the rows that the settings select."""
    left_out: pd.Series
    """The reason for each other row."""


def named_columns(design: Design) -> dict[str, str]:
    """The sheet's columns that the settings name, each with its setting."""
    single = {
        "cohorts": design.cohorts.column if design.cohorts else None,
        "time": design.time.column if design.time else None,
        "sample_column": design.sample_column,
        "subject": design.subject,
        "treatment": design.treatment,
        "perturbed": design.perturbed,
    }
    named = {column: setting for setting, column in single.items() if column}
    return (
        named | dict.fromkeys(design.keep, "keep") | dict.fromkeys(design.covariates, "covariates")
    )


def timing_of(design: Design) -> Timing:
    if design.time is None:
        return "snapshots"
    return "visits" if design.time.order else "real"


def spelt_alike(cells: pd.Series) -> pd.Series:
    """One spelling for the cells that differ only in letter case or spaces."""
    first = {folded(cell): cell for cell in sorted(set(cells), reverse=True)}
    return cells.map(lambda cell: first[folded(cell)])


def having(sheet: Sheet, column: str, values: Sequence[str], setting: str) -> pd.Series:
    """Which rows hold one of the values that a setting gives. 0 finds 0.0 too."""
    cells = sheet.column(column, setting)
    labels, numbers = cells.map(folded), as_numbers(cells)
    found = pd.Series(False, cells.index)
    for value, number in zip(values, as_numbers(pd.Series(values, dtype=object)), strict=True):
        rows = labels.isin(_BOOLEANS.get(value, [folded(value)])) | (numbers == number)
        if not rows.any():
            known = (f"{cell or '(empty)'} ({n})" for cell, n in cells.value_counts().items())
            raise InputError(
                f"{setting}: no sample in {sheet.origin} has {value!r} under {column!r}. "
                f"The values there are: {listing(known, 30)}."
            )
        found |= rows
    return found


def _ranks(sheet: Sheet, column: str, groups: Sequence[Sequence[str]], setting: str) -> pd.Series:
    """Which group of values each row has in a column, or NaN."""
    ranks = pd.Series(float("nan"), sheet.cells.index)
    for rank, values in enumerate(groups):
        rows = having(sheet, column, values, setting)
        if len(shared := sheet.column(column, setting)[rows & ranks.notna()]):
            raise InputError(f"{setting}: {shared.iloc[0]!r} is given twice. Give it one place.")
        ranks[rows] = rank
    return ranks


def select(sheet: Sheet, names: pd.Series, design: Design) -> ChosenRows:
    samples = pd.DataFrame({"cohort": "source", "subject": names, "time": 0.0})
    reasons = pd.Series("", names.index)

    def leave_out(rows: pd.Series, column: str, setting: str) -> None:
        cells = sheet.column(column, setting).replace("", "empty")
        reasons[rows & (reasons == "")] = f"{column} is " + cells

    for column, values in design.keep.items():
        leave_out(~having(sheet, column, values, "keep"), column, "keep")
    if cohorts := design.cohorts:
        rank = _ranks(sheet, cohorts.column, [cohorts.source, cohorts.reference], "cohorts")
        samples.loc[rank == 1, "cohort"] = "reference"
        leave_out(rank.isna(), cohorts.column, "cohorts")
    if design.subject:
        subjects = sheet.column(design.subject, "subject")
        samples["subject"] = spelt_alike(subjects)
        unknown = subjects.isin(MISSING) | subjects.map(folded).isin(_NO_SUBJECT)
        leave_out(unknown, design.subject, "subject")
    if design.time:
        samples["time"] = _times(sheet, design.time, reasons == "")
        if design.perturbed:
            samples.loc[_end_points(sheet, samples, design.time, design.perturbed), "time"] = (
                END_POINT
            )
        leave_out(samples.time.isna(), design.time.column, "time")
    for column in design.covariates:
        leave_out(sheet.column(column, "covariates").isin(MISSING), column, "covariates")

    if len(unnamed := names.index[(names == "") & (reasons == "")]):
        raise InputError(f"{sheet.place(unnamed[0])}: the sample has no name. Give it one.")
    return ChosenRows(samples[reasons == ""], reasons[(reasons != "") & (names != "")])


def _times(sheet: Sheet, time: Time, wanted: pd.Series) -> pd.Series:
    """Ranks in the order, or else the numbers, which may all carry one label, as Day8 does."""
    if time.order:
        return _ranks(sheet, time.column, [[visit] for visit in time.order], "time")
    cells = sheet.column(time.column, "time")
    cells = cells[wanted & ~cells.isin(MISSING)]
    if as_numbers(cells).isna().any():
        cells = _without_label(sheet, cells)
    times = Sheet(cells.to_frame(time.column), sheet.origin).numbers(time.column, "time")
    return times.reindex(wanted.index)


def _without_label(sheet: Sheet, cells: pd.Series) -> pd.Series:
    parts = cells.str.extract(_NUMBER_IN_WORDS)
    numbers = as_numbers(parts.number)
    labels = (parts.before + parts.after)[numbers != 0].map(folded)  # nought needs no unit
    odd = [*cells.index[numbers.isna()], *labels.index[labels != labels.mode().get(0)]]
    if odd:
        raise InputError(
            f"{sheet.place(odd[0])}: {cells.name} is {cells[odd[0]]!r}. Give all times as numbers "
            "in one unit, or list the visits as time.order."
        )
    return parts.number


def _end_points(sheet: Sheet, samples: pd.DataFrame, time: Time, perturbed: str) -> pd.Series:
    """Rows with no time that are held, and their controls. A gap in a time course is neither."""
    timeless = sheet.column(time.column, "time").isin(MISSING)
    in_a_course = samples.subject.isin(samples.subject[samples.time.notna()])
    held = _unless_none(sheet.column(perturbed, "perturbed")) != ""
    timed_and_held = samples.subject.isin(samples.subject[samples.time.notna() & held])
    held_to_the_end = timeless & held & ~timed_and_held
    return held_to_the_end | (timeless & ~in_a_course & held_to_the_end.any())


def _unless_none(cells: pd.Series) -> pd.Series:
    return cells.mask(cells.isin(MISSING) | (cells.map(folded) == "none"), "")


def treatments(sheet: Sheet, design: Design) -> pd.Series:
    if not design.treatment:
        return pd.Series("", sheet.cells.index)
    return spelt_alike(_unless_none(sheet.column(design.treatment, "treatment")))


def holds(sheet: Sheet, design: Design, genes: Sequence[str]) -> pd.Series:
    """Each row's held genes as A=0,B=1, sorted and in the table's spelling."""
    if not design.perturbed:
        return pd.Series("", sheet.cells.index)
    cells, spelling = _unless_none(sheet.column(design.perturbed, "perturbed")), Spelling(genes)
    canonical = {
        cell: _hold(cell, sheet.place(line), spelling)
        for line, cell in cells.drop_duplicates().items()
    }
    return cells.map(canonical)


def _hold(cell: str, place: str, spelling: Spelling) -> str:
    if not re.fullmatch(f"(?:{_HOLD})*", cell):
        raise InputError(
            f"{place}: {cell!r} does not say which gene was held at which value. Write STAT1=0 "
            "for a knock-down, STAT1=1 for overexpression, A=0,B=1 for two, or none."
        )
    held = {(spelling.find(name, place), value) for name, value in re.findall(_HOLD, cell)}
    if len(dict(held)) < len(held):
        raise InputError(f"{place}: {cell!r} holds one gene both on and off. Keep one of them.")
    return ",".join(f"{gene}={value}" for gene, value in sorted(held))


def design_notes(samples: pd.DataFrame, design: Design) -> list[str]:
    """What a reader should know about how these samples, indexed by name, are counted."""
    notes = []
    repeated = samples[samples.duplicated(_REPLICATES_SHARE, keep=False)]
    alike = repeated.groupby(_REPLICATES_SHARE).groups.values()
    if replicates := [" + ".join(names) for names in alike]:
        notes.append(
            f"{len(replicates)} set(s) of replicates share a subject and a time, and each set "
            f"counts once: {listing(replicates, 6)}."
        )
    if len(end_points := samples.index[samples.time == END_POINT]):
        notes.append(
            f"{len(end_points)} sample(s) with no time are end points: {listing(end_points)}."
        )
    if inputs := sorted(set(samples.treatment) - {""}):
        notes.append(f"Each treatment but none is an input: {listing(inputs)}.")
    if design.time and not design.subject:
        notes.append("With no subject, the samples are replicates that are not followed over time.")
    if design.time and design.subject:
        unpaired = sorted(set(samples.subject[~informs_rules(samples, timing_of(design))]))
        if unpaired:
            notes.append(
                f"{len(unpaired)} subject(s) without two visits in a row inform gene selection "
                f"and thresholds, but not the rules: {listing(unpaired)}."
            )
    return notes
