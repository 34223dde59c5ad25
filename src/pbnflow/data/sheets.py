"""Small tables of text whose columns the settings name, such as the sample sheet."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from pbnflow.data.grid import Grid, as_text, cells_of, read_grid
from pbnflow.errors import InputError, listing
from pbnflow.files import StrPath

# Spelt out, since Na and Nan are names.
MISSING = ("", "NA", "na", "N/A", "n/a", "#N/A", "<NA>", "NaN", "nan", "NULL", "null")
# The titles that R and pandas give to a column of row names.
ROW_NAMES = r"|x|v1|unnamed0|index|rownames?"
_PUNCTUATION = re.compile(r"^\.\.\.1$|[\W_]")  # readr calls an untitled column ...1
_CHANNEL = r"[:.]ch1$"  # which GEOquery adds to the name of each characteristic
AMBIGUOUS_COMMA = r"[1-9]\d{0,2},\d{3}"


def folded(label: object) -> str:
    """A label without the differences that people do not mean, as in letter case or spaces."""
    return " ".join(unicodedata.normalize("NFKC", str(label)).split()).casefold()


def titled(title: object, *patterns: str) -> bool:
    """Whether a title, in lower case and without its punctuation, fits one of the patterns."""
    return bool(re.fullmatch("|".join(patterns), _PUNCTUATION.sub("", str(title).casefold())))


def is_row_numbers(column: pd.Series) -> bool:
    """Whether a column of text is what R and pandas write for rows that have no names."""
    return titled(column.name, ROW_NAMES) and bool(column.str.fullmatch(r"\d+").all())


def as_numbers(cells: pd.Series) -> pd.Series:
    """With a decimal point or comma. Missing where a cell is not a finite number."""
    codes, distinct = pd.factorize(cells.astype(str), use_na_sentinel=False)
    plain = distinct.str.replace(",", ".").str.replace("\u2212", "-")
    numbers = np.asarray(pd.to_numeric(plain, errors="coerce"), float)[codes]
    return pd.Series(numbers, cells.index, name=cells.name).where(np.isfinite(numbers))


def comma_error(place: str, cell: object) -> InputError:
    return InputError(
        f"{place}: the comma in {cell} could mark thousands or decimals. "
        "Save the numbers without thousands separators, and with a decimal point."
    )


@dataclass(frozen=True)
class Sheet:
    cells: pd.DataFrame
    """Text, with "" for an empty cell. The index is the line in the file."""
    origin: str
    notes: tuple[str, ...] = ()

    def place(self, line: object) -> str:
        return f"{self.origin}, {self.cells.index.name} {line}"

    def column(self, name: str, setting: str) -> pd.Series:
        """The column that a setting names, whatever its letter case."""
        found = self.cells.loc[:, self.cells.columns == name]
        if found.columns.empty:
            titles = self.cells.columns.map(folded).str.replace(_CHANNEL, "", regex=True)
            found = self.cells.loc[:, titles == re.sub(_CHANNEL, "", folded(name))]
        if found.columns.empty:
            known = (f"{title} ({cells.nunique()} values)" for title, cells in self.cells.items())
            raise InputError(
                f"{setting}: {self.origin} has no column {name!r}. It has: {listing(known, 40)}."
            )
        if found.ne(found.iloc[:, 0], axis=0).any(axis=None):
            raise InputError(
                f"{setting}: {self.origin} has {found.shape[1]} columns named {name!r}, and they "
                "differ. Rename one of them."
            )
        return found.iloc[:, 0]

    def numbers(self, name: str, setting: str) -> pd.Series:
        """A column of numbers, missing where a cell is empty or NA."""
        cells = self.column(name, setting)
        numbers = as_numbers(cells)
        if len(words := cells[numbers.isna() & ~cells.isin(MISSING)]):
            raise InputError(
                f"{self.place(words.index[0])}: {name} must hold numbers, but has "
                f"{words.iloc[0]!r}. Give a number, or leave the cell empty."
            )
        commas = cells[cells.str.contains(",")]
        if len(commas) and commas.str.fullmatch(AMBIGUOUS_COMMA).all():
            raise comma_error(self.place(commas.index[0]), commas.iloc[0])
        if len(commas) and len(points := cells[cells.str.fullmatch(r"[1-9]\d{0,2}\.\d{3}")]):
            raise InputError(
                f"{self.place(points.index[0])}: beside {commas.iloc[0]}, the point in "
                f"{points.iloc[0]} could mark thousands. Use a decimal point throughout."
            )
        return numbers

    def only(self, lines: Iterable[int]) -> "Sheet":
        return Sheet(self.cells.loc[list(lines)], self.origin, self.notes)


def sheet_in(grid: Grid, naming: Iterable[str] = ()) -> Sheet:
    titles = set(map(folded, naming))
    header = grid.header_line(lambda row: len(titles.intersection(map(folded, row))))
    return Sheet(grid.table(header).fillna(""), grid.origin)


def read_sheet(path: StrPath, naming: Iterable[str] = ()) -> Sheet:
    """The titles in `naming` tell the header from any lines above it."""
    return sheet_in(read_grid(path), naming)


def sheet_of(frame: pd.DataFrame, origin: str) -> Sheet:
    """A data frame as a sheet. Its index becomes the first column."""
    if frame.index.empty:
        raise InputError(f"{origin} has no rows.")
    return Sheet(cells_of(frame).apply(as_text), origin)
