"""The TSV files under results/, in which users' text never becomes a spreadsheet formula."""

import re
from collections.abc import Iterable
from pathlib import Path

import pandas as pd

from pbnflow.files import StrPath, write_text

_FORMULA = re.compile(r"^(?='*\s*[=+\-@])")
_GUARD = re.compile(r"^'(?='*\s*[=+\-@])")
# A header in quotes marks a column of names, such as 007, that would come back as numbers.
_QUOTED_HEADER = re.compile(r'(?:^|\t)"([^"\t]*)"(?=\t|$)')


def _substituted(table: pd.DataFrame, pattern: re.Pattern[str], text: str) -> pd.DataFrame:
    def substitute(cell: object) -> object:
        return pattern.sub(text, cell) if isinstance(cell, str) else cell

    columns = table.select_dtypes(exclude=["number", "bool"]).columns
    table = table.copy(deep=False)
    table[columns] = table[columns].map(substitute)
    return table.rename(columns=substitute)


def to_tsv(table: pd.DataFrame) -> str:
    """The table's text, with an apostrophe before each cell that a spreadsheet would compute."""
    return _substituted(table, _FORMULA, "'").to_csv(sep="\t", index=False, float_format="%.12g")


def _looks_numeric(column: pd.Series) -> bool:
    if column.dtype != object or pd.api.types.infer_dtype(column) != "string":
        return False
    cells = column[column.fillna("") != ""].replace(r"(?i)^(true|false)$", "0", regex=True)
    return len(cells) > 0 and pd.to_numeric(cells, errors="coerce").notna().all()


def write_table(path: StrPath, table: pd.DataFrame) -> None:
    header, newline, rows = to_tsv(table).partition("\n")
    marked = {name for name, column in table.items() if _looks_numeric(column)}
    names = (f'"{name}"' if name in marked else name for name in header.split("\t"))
    write_text(path, "\t".join(names) + newline + rows)


def read_table(path: StrPath) -> pd.DataFrame:
    """Read back what `write_table` wrote."""
    with Path(path).open(encoding="utf-8") as file:
        names = _QUOTED_HEADER.findall(file.readline().rstrip("\n"))
    table = pd.read_csv(
        path,
        sep="\t",
        dtype=dict.fromkeys(names, str),
        keep_default_na=False,
        na_values=[""],
        float_precision="round_trip",
        low_memory=False,
    )
    return _substituted(table, _GUARD, "")


def read_tables(paths: Iterable[StrPath]) -> pd.DataFrame:
    """The rows of several tables with the same columns."""
    tables = [read_table(path) for path in paths]
    return pd.concat([table for table in tables if len(table)] or tables, ignore_index=True)


def write_matrix(path: StrPath, matrix: pd.DataFrame) -> None:
    """Write a table that has one row a gene."""
    write_table(path, matrix.reset_index(names="gene"))


def read_matrix(path: StrPath) -> pd.DataFrame:
    return read_table(path).set_index("gene")


def stacked(parts: dict[str, pd.DataFrame], column: str) -> pd.DataFrame:
    """Stack tables, with a first column that says which one each row came from."""
    filled = {name: part for name, part in parts.items() if len(part)} or parts
    return pd.concat(filled, names=[column]).reset_index(column).reset_index(drop=True)
