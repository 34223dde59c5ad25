"""A table's cells as numbers, checked against the kind of values that was declared."""

import numpy as np
import pandas as pd

from pbnflow.config.data import ValueKind
from pbnflow.data.grid import text_columns
from pbnflow.data.sheets import AMBIGUOUS_COMMA, MISSING, comma_error
from pbnflow.errors import InputError

_LARGEST_LOG = 30  # a billion reads, in base 2
_THOUSANDS_GAP = r"(?<=\d)[\s'\u2019](?=\d{3}\b)"


def _first(origin: str, cells: pd.DataFrame, wrong: pd.DataFrame) -> tuple[str, object]:
    """The place and the content of the first wrong cell."""
    row, column = np.argwhere(wrong.to_numpy())[0]
    place = f"{origin}, {cells.index.name} {cells.index[row]}, {cells.columns[column]}"
    return place, cells.iat[row, column]


def missing(cells: pd.DataFrame) -> pd.DataFrame:
    """Which cells are empty or NA."""
    absent = cells.isna().to_numpy(copy=True)
    text = text_columns(cells)
    absent[:, text] |= cells.loc[:, text].isin(MISSING).to_numpy(bool)
    return pd.DataFrame(absent, cells.index, cells.columns)


def _parse_text(origin: str, text: pd.DataFrame) -> pd.DataFrame:
    cells = pd.Series(text.to_numpy().ravel()).astype(str).str.replace("\u2212", "-")
    cells = cells.str.replace(_THOUSANDS_GAP, "", regex=True)
    commas = cells[cells.str.contains(",", regex=False)]
    if len(commas) and commas.str.fullmatch(AMBIGUOUS_COMMA).all():
        raise comma_error(*_first(origin, text, text.isin(set(commas))))
    thousands = commas.str.fullmatch(r"[1-9]\d{0,2}(,\d{3})+(\.\d+)?").all()
    numbers = pd.to_numeric(cells.str.replace(",", "" if thousands else "."), errors="coerce")
    return pd.DataFrame(numbers.to_numpy(float).reshape(text.shape), text.index, text.columns)


def parse_values(origin: str, cells: pd.DataFrame, kind: ValueKind) -> pd.DataFrame:
    """Floats, none of which is missing unless they are levels."""
    text = cells.select_dtypes(exclude=["number", "bool"])
    values = cells.drop(columns=text.columns).astype(float)
    if not text.empty:
        values = values.join(_parse_text(origin, text))[cells.columns]
    wrong = pd.DataFrame(~np.isfinite(values.to_numpy()), cells.index, cells.columns)
    if kind == "levels":
        wrong &= ~missing(cells)
    if wrong.any(axis=None):
        place, cell = _first(origin, cells, wrong)
        found = "the cell is empty" if pd.isna([cell])[0] else f"{str(cell)!r} is not a number"
        raise InputError(f"{place}: {found}. Give a number, or remove the {cells.index.name}.")
    return values


def check_scale(origin: str, values: pd.DataFrame, kind: ValueKind) -> list[str]:
    """Refuse values that cannot be of this kind, and return notes on those that may not be."""
    array = values.to_numpy()
    if kind != "log" and (array < 0).any():
        place, value = _first(origin, values, values < 0)
        raise InputError(
            f"{place}: {value:g} is negative. If the table is on a log scale, set values: log."
        )
    if kind == "levels" and (array > 1).any():
        place, value = _first(origin, values, values > 1)
        raise InputError(
            f"{place}: {value:g} is above 1, but levels are chances. Set values to counts, "
            "normalised or log."
        )
    if kind == "log" and array.max() > _LARGEST_LOG * (1 if _all_whole(array) else 3):
        place, value = _first(origin, values, values == array.max())
        raise InputError(
            f"{place}: {value:g} is too large for a log scale. Set values: counts, or "
            "values: normalised (TPM, FPKM, intensities)."
        )
    if kind == "counts" and (sign := _sign_of_normalising(array)):
        raise InputError(
            f"{origin} seems to hold normalised values, not counts: they are fractional and "
            f"{sign}. Set values: normalised (TPM, FPKM) or values: log (microarray, "
            "log-CPM); or values: estimated if they are counts after all."
        )
    if kind == "log" and _all_whole(array):
        return ["All values are whole numbers. If they are counts, set values: counts."]
    if kind == "normalised" and 2 < array.max() < _LARGEST_LOG:
        return [f"No value reaches {_LARGEST_LOG}. If they are logarithms, set values: log."]
    return []


def _all_whole(array: np.ndarray) -> bool:
    return bool((array == array.round()).all())


def _sign_of_normalising(array: np.ndarray) -> str | None:
    if _all_whole(array):
        return None
    totals, positive = array.sum(axis=0), array[array > 0]
    if array.max() < _LARGEST_LOG:
        return f"no value reaches {_LARGEST_LOG}, as on a log scale"
    if len(totals) > 1 and np.ptp(totals) < 0.01 * totals.mean():
        return "all samples have the same total, as in TPM"
    if array.max() < 1000:
        return "no value reaches 1,000 (if points mark thousands, remove them)"
    if (positive < 1).mean() > 0.1 and array.mean() < 100:
        return "many lie below 1, as in FPKM"
    return None
