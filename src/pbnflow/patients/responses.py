"""Reading a measured response, and other people's predictions of it."""

from collections.abc import Sequence

import pandas as pd

from pbnflow.config.screens import Response
from pbnflow.data.design import spelt_alike
from pbnflow.data.matching import sample_names
from pbnflow.data.sheets import Sheet, folded
from pbnflow.errors import InputError, listing

BESIDE = "beside: "  # begins the titles of the other predictions
_FEWEST_SAMPLES = 3


def response_titles(response: Response) -> list[str]:
    return [response.column, *filter(None, [response.by]), *response.beside]


def no_responses() -> pd.DataFrame:
    return pd.DataFrame(columns=["assay", "sample", "measured", "high_is", "relative"])


def read_responses(
    sheet: Sheet, response: Response, samples: Sequence[str]
) -> tuple[pd.DataFrame, list[str]]:
    """A row for each assay and sample in use that was measured; and notes."""
    numbers = {"measured": sheet.numbers(response.column, "response.column")}
    for title in response.beside:
        numbers[BESIDE + title] = sheet.numbers(title, "response.beside")
    table = pd.DataFrame(numbers).dropna(subset="measured")
    assays = pd.Series(response.column, sheet.cells.index)
    if response.by:
        assays = spelt_alike(sheet.column(response.by, "response.by")).replace("", response.column)
    meanings = _meanings(response, sorted(set(assays)))
    parts, notes = [], []
    for assay, rows in table.groupby(assays):
        located = sample_names(sheet.only(rows.index), samples)
        names = located.by_line.map({name: samples[k] for name, k in located.positions.items()})
        rows = rows.assign(assay=assay, sample=names, high_is=meanings[assay])
        rows = rows.dropna(subset="sample")
        if len(others := located.by_line[names.isna()]):
            notes.append(f"{assay} was also measured in samples not in use: {listing(others)}.")
        if len(rows) >= _FEWEST_SAMPLES and rows.measured.nunique() > 1:
            parts.append(rows.sort_values("sample"))
        else:
            notes.append(f"{assay} is left out: it has too few samples in use, or all are alike.")
    if not parts:
        raise InputError(
            f"response: {sheet.origin} needs values of {response.column} that differ, for "
            f"{_FEWEST_SAMPLES} or more of the samples ({listing(samples, 6)}). Check their names."
        )
    first = list(no_responses().columns)
    relative = response.relative and folded(response.treatment) != "none"
    responses = pd.concat(parts, ignore_index=True).assign(relative=relative)
    return responses[first + list(responses.columns.drop(first))], notes


def _meanings(response: Response, assays: Sequence[str]) -> dict[str, str]:
    if not isinstance(response.high_is, dict):
        return dict.fromkeys(assays, response.high_is or "either")
    stated = {folded(assay): meaning for assay, meaning in response.high_is.items()}
    if unknown := [name for name in response.high_is if folded(name) not in map(folded, assays)]:
        raise InputError(
            f"response.high_is: there is no assay {unknown[0]!r}, only {listing(assays)}."
        )
    return {assay: stated.get(folded(assay), "either") for assay in assays}
