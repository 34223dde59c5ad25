"""Tables as people save them: any separator, Excel, titles above the header, blank rows."""

import csv
import io
from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from pbnflow.errors import InputError
from pbnflow.files import StrPath, read_bytes, read_text

_SEPARATORS = "\t;,| "
_LINES_INSPECTED = 200
_WORKBOOKS = {".xlsx", ".xlsm", ".xls", ".ods"}


def folded(label: object) -> str:
    """A label without the differences that people do not mean: letter case and stray spaces."""
    return " ".join(str(label).split()).casefold()


def _split(lines: Sequence[str], separator: str) -> list[list[str]]:
    return [next(csv.reader([line], delimiter=separator, skipinitialspace=True)) for line in lines]


def _separator(lines: Sequence[str]) -> str:
    """The one under which most lines have the same number of fields, and more than one."""
    content = [line.strip(" ") for line in lines if line.strip() and not line.startswith("#")]

    def agreement(separator: str) -> float:
        widths = Counter(len(row) for row in _split(content, separator))
        width, count = max(widths.items(), key=lambda item: item[::-1], default=(1, 0))
        # Spaces abound in titles and labels, so they separate only where nothing else does.
        return count * (width > 1) / (4 if separator == " " else 1)

    return max(_SEPARATORS, key=agreement)


class Grid:
    """A file's cells. Rows are labelled by their line in the file, for messages."""

    def __init__(self, path: StrPath) -> None:
        self.path = path
        self._cells: pd.DataFrame | None = None
        if _WORKBOOKS & {suffix.lower() for suffix in Path(path).suffixes}:
            self._cells = self._workbook()
            head = self._cells.head(_LINES_INSPECTED).fillna("").astype(str).to_numpy().tolist()
        else:
            self._text = read_text(path)
            lines = self._text.split("\n", _LINES_INSPECTED)[:_LINES_INSPECTED]
            try:
                self._separator = _separator(lines)
                head = _split(lines, self._separator)
            except csv.Error as error:
                raise InputError(f"{path}: not a table ({error}).") from error
        self.head: dict[int, list[str]] = {
            line: [cell.strip() for cell in row]
            for line, row in enumerate(head, 1)
            if "".join(row).strip()
        }
        if not self.head:
            raise InputError(f"{path} is empty.")

    def _workbook(self) -> pd.DataFrame:
        """The sheet with the most cells."""
        from python_calamine import CalamineError

        options = {"header": None, "dtype": object, "keep_default_na": False, "na_values": [""]}
        try:
            book = pd.read_excel(
                io.BytesIO(read_bytes(self.path)), None, engine="calamine", **options
            )
        except CalamineError as error:
            raise InputError(f"{self.path}: not a workbook ({error}). Save it again.") from error
        return max(book.values(), key=lambda sheet: sheet.size)

    def header_line(self, recognise: Callable[[list[str]], bool]) -> int:
        """The first line that is recognised, or else the first about as full as the rest."""
        filled = {line: sum(map(bool, row)) for line, row in self.head.items()}
        usual = max(Counter(filled.values()).items(), key=lambda item: item[::-1])[0]
        full = [line for line, count in filled.items() if count >= max(usual - 1, min(usual, 2))]
        return next((line for line, row in self.head.items() if recognise(row)), full[0])

    def below(self, line: int, text: bool = True) -> pd.DataFrame:
        """The non-blank rows after a line. Without `text`, columns of numbers are numeric."""
        if self._cells is not None:
            cells = self._cells.iloc[line:].copy()
        else:
            width = max(len(row) for number, row in self.head.items() if number >= line)
            # The lines above are cut here, because a stray quote in a title would swallow rows.
            body = "".join(self._text.split("\n", line)[line:])
            try:
                cells = pd.read_csv(
                    io.StringIO("\n" * line + body),
                    sep=self._separator,
                    names=range(width),
                    index_col=False,
                    skiprows=line,
                    dtype=str if text else {0: str},
                    keep_default_na=False,
                    na_values=[""],
                    skip_blank_lines=False,
                    skipinitialspace=True,
                    low_memory=False,
                )
            except pd.errors.ParserError as error:
                cause = str(error).split("error: ")[-1].strip()
                raise InputError(f"{self.path}: {cause}. Mend that row.") from error
        cells.index = range(line + 1, line + 1 + len(cells))
        for column in cells.select_dtypes(exclude="number"):
            cells[column] = cells[column].map(_tidy, na_action="ignore").astype(object)
        return cells.dropna(how="all")

    def table(self, recognise: Callable[[list[str]], bool], text: bool = True) -> pd.DataFrame:
        """The rows under the header, which names the columns."""
        line = self.header_line(recognise)
        cells, names = self.below(line, text), self.head[line]
        if len(names) == cells.shape[1] - 1 and cells.iloc[:, -1].notna().any():
            names = ["", *names]  # R leaves the column of row names out of the header
        cells.columns = [*names, *[""] * cells.shape[1]][: cells.shape[1]]
        if cells.empty:
            raise InputError(f"{self.path}: there are no rows under the header on line {line}.")
        return cells.loc[:, (cells.columns != "") | cells.notna().any().to_numpy()]


def _tidy(cell: Any) -> str | None:
    return str(cell).strip() or None
