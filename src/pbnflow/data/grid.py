"""Tables as people save them: any separator, Excel, titles above the header, blank rows."""

import csv
import io
import unicodedata
from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from pbnflow.errors import InputError
from pbnflow.files import StrPath, read_bytes, read_text

_SEPARATORS = "\t;, |"
_LINES_INSPECTED = 200
_WORKBOOKS = {".xlsx", ".xlsm", ".xls", ".ods"}


class Grid:
    """A file's cells. Rows are labelled by their line in the file, for messages."""

    def __init__(self, origin: StrPath, text: str, separator: str | None = None) -> None:
        self.origin = str(origin)
        self.lines = unicodedata.normalize("NFC", text).split("\n")
        self._separator = separator or self._likeliest_separator()
        self.head = self.rows(_LINES_INSPECTED)
        if not self.head:
            raise InputError(f"{origin} is empty.")

    def _likeliest_separator(self) -> str:
        """The one under which most lines have the same number of fields, and more than one."""
        content = [
            line for line in self.lines[:_LINES_INSPECTED] if line.strip() and line[0] != "#"
        ]

        def agreement(separator: str) -> float:
            split = (_split(line, separator) for line in content if separator in line)
            widths = Counter(len(row) for row in split if len(row) > 1)
            # Spaces and bars abound in labels, so they separate only where nothing else does.
            weight = 0.25 if separator in " |" else 1
            return weight * (widths.total() + max(widths.values(), default=0))

        return max(_SEPARATORS, key=agreement)

    def rows(self, most: int | None = None) -> dict[int, list[str]]:
        """The cells of each line that is not blank. Lines may differ in length."""
        split = enumerate((_split(line, self._separator) for line in self.lines[:most]), 1)
        return {line: [cell.strip() for cell in row] for line, row in split if "".join(row).strip()}

    def header_line(self, recognised: Callable[[list[str]], int]) -> int:
        """The line with the most recognised titles, or else the first about as full as the rest."""
        filled = {line: sum(map(bool, row)) for line, row in self.head.items()}
        usual = _commonest(list(filled.values()))

        def merit(line: int) -> tuple[int, bool]:
            titles = recognised(self.head[line])
            is_caption = filled[line] == 1 < usual and not titles
            return titles, filled[line] >= usual - 1 and not is_caption

        return max(self.head, key=merit)

    def table(self, header_line: int, text: bool = True) -> pd.DataFrame:
        """The rows under a header. Without `text`, columns of numbers but the first are numeric."""
        titles, cells = self.head[header_line], self.below(header_line, text)
        if cells.empty:
            raise InputError(
                f"{self.origin}: there are no rows under the header on line {header_line}."
            )
        if cells.shape[1] > len(titles) and cells[len(titles)].notna().mean() > 0.5:
            titles = ["", *titles]  # R leaves the column of row names out of the header
        if len(extra := cells.iloc[:, len(titles) :].dropna(how="all")):
            raise InputError(
                f"{self.origin}, line {extra.index[0]} has an extra cell, for which the header "
                "has no title. Remove it, or put quotes around a cell that holds the separator."
            )
        cells = cells.iloc[:, : len(titles)].set_axis(titles, axis=1)
        return cells.loc[:, (cells.columns != "") | cells.notna().any().to_numpy()]

    def below(self, line: int, text: bool = True) -> pd.DataFrame:
        """The rows under a line, in numbered columns."""
        width = max(len(row) for number, row in self.head.items() if number >= line)
        try:
            cells = pd.read_csv(
                io.StringIO("\n" * line + "\n".join(self.lines[line:])),
                sep=self._separator,
                names=range(width + 1),  # a separator may end each line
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
            raise InputError(f"{self.origin}: {cause}. Mend that row.") from error
        cells.index = pd.RangeIndex(line + 1, line + 1 + len(cells), name="line")
        for column in cells.columns[text_columns(cells)]:
            cells[column] = cells[column].map(_tidy, na_action="ignore").astype(object)
        # The copy joins the columns into blocks, without which a wide table is slow.
        return cells.copy().dropna(how="all")


def read_grid(path: StrPath) -> Grid:
    if _WORKBOOKS & {suffix.lower() for suffix in Path(path).suffixes}:
        return Grid(path, _workbook_text(path), "\t")
    return Grid(path, read_text(path))


def _workbook_text(path: StrPath) -> str:
    """The sheet with the most cells, as tab-separated lines."""
    from python_calamine import CalamineError

    try:
        book = pd.read_excel(
            io.BytesIO(read_bytes(path)),
            sheet_name=None,
            engine="calamine",
            header=None,
            dtype=object,
            na_filter=False,
        )
    except CalamineError as error:
        raise InputError(f"{path}: not a workbook ({error}). Save it again.") from error
    largest = max(book.values(), key=lambda sheet: sheet.size)
    one_line_cells = largest.map(lambda cell: " ".join(str(cell).split()))
    return one_line_cells.to_csv(sep="\t", header=False, index=False, lineterminator="\n")


def cells_of(frame: pd.DataFrame) -> pd.DataFrame:
    """A data frame laid out as `Grid.table` lays out a file, with its index as first columns."""
    titles = ["" if title is None else title for title in [*frame.index.names, *frame.columns]]
    cells = frame.reset_index(allow_duplicates=True)
    cells.columns = [str(title).strip() for title in titles]
    cells.index = pd.RangeIndex(1, len(cells) + 1, name="row")
    return cells


def text_columns(cells: pd.DataFrame) -> list[bool]:
    """Which columns are not of a numeric type."""
    return [dtype.kind == "O" for dtype in cells.dtypes]


def as_text(column: pd.Series) -> pd.Series:
    """Cells as a file would show them: whole numbers without a point, and "" where missing."""
    if isinstance(column.dtype, pd.CategoricalDtype):
        column = column.astype(object)
    with np.errstate(invalid="ignore"):  # which pandas sets off on infinity
        text = column.convert_dtypes().astype("string").fillna("")
    return text.astype(object).map(str.strip)


def _split(line: str, separator: str) -> list[str]:
    """One line at a time, because a stray quote in a title would swallow the rows after it."""
    if '"' not in line and separator != " ":
        return line.split(separator)
    try:
        return next(csv.reader([line.strip(" ")], delimiter=separator, skipinitialspace=True))
    except csv.Error:  # a very long line, which some other separator divides
        return [line]


def _commonest(numbers: Sequence[int]) -> int:
    counts = Counter(numbers)
    return max(counts, key=lambda number: (counts[number], number))


def _tidy(cell: object) -> str | None:
    return str(cell).strip() or None
