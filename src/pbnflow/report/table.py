"""A table as a page shows it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

import pandas as pd

from pbnflow.tables import to_tsv

PERCENT = ".1%"  # a share
POINTS = "points"  # a difference between two shares
_MOST_ROWS, _LONGEST_CELL, _LONG_CELL = 1000, 400, 30


class Cell(NamedTuple):
    text: str
    number: float | None = None  # what it is sorted by

    @property
    def is_long(self) -> bool:
        return len(self.text) > _LONG_CELL


def _number_text(value: float, number_format: str | None) -> str:
    if number_format == POINTS:
        return f"{100 * value:+z.1f}"
    if number_format:
        return format(value, number_format)
    return f"{value:,.0f}" if float(value).is_integer() or abs(value) >= 1000 else f"{value:.3g}"


def _cell(value: Any, number_format: str | None) -> Cell:
    if pd.isna(value):
        return Cell("")
    if isinstance(value, bool):
        return Cell("yes" if value else "no")
    if isinstance(value, int | float):
        return Cell(_number_text(value, number_format), value)
    return Cell(value if len(value) <= _LONGEST_CELL else f"{value[:_LONGEST_CELL]}…")


@dataclass(frozen=True)
class Table:
    title: str
    caption: str
    rows: pd.DataFrame
    formats: Mapping[str, str] = field(default_factory=dict)
    folded: bool = False  # shown on request
    headings: Mapping[str, str] = field(default_factory=dict)

    def __bool__(self) -> bool:
        """A page leaves out a table that has no rows."""
        return len(self.rows) > 0

    @cached_property
    def _shown(self) -> pd.DataFrame:
        return self.rows.dropna(axis="columns", how="all").head(_MOST_ROWS)

    @property
    def header(self) -> list[str]:
        return [self._heading(column) for column in self._shown]

    def _heading(self, column: str) -> str:
        words = self.headings.get(column, column.replace("_", " "))
        return f"{words} (points)" if self.formats.get(column) == POINTS else words

    @cached_property
    def cells(self) -> list[list[Cell]]:
        return [
            [_cell(value, self.formats.get(column)) for column, value in row.items()]
            for row in self._shown.to_dict("records")
        ]

    @property
    def is_wordy(self) -> bool:
        """On a phone, each row of such a table becomes a card."""
        return any(cell.is_long for row in self.cells for cell in row)

    @property
    def tsv(self) -> str:
        return to_tsv(self.rows)
