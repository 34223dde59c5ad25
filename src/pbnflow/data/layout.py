"""How a table of expression lies: where its header is, and whether a row is a gene or a sample."""

from collections.abc import Collection

import pandas as pd

from pbnflow.data.expression import ExpressionTable, holds_numbers
from pbnflow.data.genes import Spelling
from pbnflow.data.grid import Grid, as_text
from pbnflow.data.matching import most_matched, plain_name
from pbnflow.data.sheets import MISSING, Sheet, as_numbers, folded, is_row_numbers, titled
from pbnflow.errors import InputError, listing

_LABEL_COLUMNS = 5  # the names of rows are sought in so many first columns
_DESCRIBES_SAMPLES = (
    r"(sample|subject|patient|donor|series|replicate|rep|batch|plate|well|run)(id|no|number)?"
    r"|time(point)?|(minute|hour|day|week)s?|visit|dose|age|sex|group|condition"
)


def table_in(grid: Grid, sheet: Sheet | None, naming: Collection[str] = ()) -> ExpressionTable:
    """The header is the line that names the sheet's samples or, with no sheet, has `naming`."""
    names = pd.Series(list(naming), dtype=object)
    if sheet:
        distinct = sheet.cells.loc[:, (sheet.cells.nunique() > len(sheet.cells) / 2).to_numpy()]
        names = pd.Series(distinct.to_numpy().ravel(), dtype=object)
    # Numbers are no evidence, since the rows of values hold them too.
    known = set(names[as_numbers(names).isna() & ~names.isin(MISSING)].map(plain_name))

    def recognised(row: list[str]) -> int:
        words = (cell for cell in row[:100] if not cell.replace(".", "").isdigit())
        named = len(known.intersection(map(plain_name, words)))
        return named if named > 1 or not sheet else 0

    return ExpressionTable(grid.table(grid.header_line(recognised), text=False), grid.origin)


def upright(table: ExpressionTable, sheet: Sheet | None, genes: Collection[str]) -> ExpressionTable:
    """The table with a row a gene. It is turned round if more of the sheet's samples name its
    rows than its columns or, with no sheet, if more of `genes` name its columns than its rows."""
    names = _rows_of_samples(table, sheet) if sheet else _rows_across_genes(table, genes)
    if names is None:
        return table
    described = sheet.cells.columns if sheet else ()
    samples = as_text(table.cells.iloc[:, names])
    return _turned(table, samples, _gene_columns(table, described, names))


def _rows_of_samples(table: ExpressionTable, sheet: Sheet) -> int | None:
    """The position of the column that names the sheet's samples, unless the header does."""
    rows, columns = table.cells.shape
    # The shorter side is the quicker to search, and settles it if it has most of the samples.
    most = min(len(sheet.cells), rows, columns) / 2
    if rows >= columns and most_matched(sheet, table.titles) > most > 1:
        return None
    down = [_samples_among(column, sheet) for column in _first_columns(table)]
    settled = rows < columns and max(down) > len(sheet.cells) / 2 > 1
    if settled or max(down) > most_matched(sheet, table.titles):
        return down.index(max(down))
    return None


def _rows_across_genes(table: ExpressionTable, genes: Collection[str]) -> int | None:
    """The position of the column that names the rows, if the header names the genes."""
    spelling, labels = Spelling(genes), _first_columns(table)
    across = sum(bool(spelling.get(title)) for title in table.titles)
    if not across or any(column.map(spelling.get).nunique() >= across for column in labels):
        return None
    return next((k for k, column in enumerate(labels) if not holds_numbers(column)), 0)


def split_off_sheet(
    table: ExpressionTable, naming: Collection[str], sample_column: str | None
) -> tuple[ExpressionTable, Sheet]:
    """For one table with a row a sample, which has both the columns in `naming` and the genes."""
    titles = set(map(folded, table.titles))
    if absent := [name for name in naming if folded(name) not in titles]:
        raise InputError(f"The settings name {listing(absent)}, so give a sample sheet as samples.")
    genes = _gene_columns(table, naming)
    if not genes:
        raise InputError(f"{table.origin}: no column holds a gene's values. Give one a gene.")
    others = sorted(set(range(len(table.titles))) - set(genes))
    sheet = Sheet(table.cells.iloc[:, others].apply(as_text), table.origin)
    names = sheet.column(sample_column, "sample_column") if sample_column else _row_names(sheet)
    described = pd.concat([names, sheet.cells], axis=1)
    return _turned(table, names, genes), Sheet(described, table.origin)


def _row_names(sheet: Sheet) -> pd.Series:
    """The first column if it tells the rows apart, or else their places in the file."""
    first, lines = sheet.cells.iloc[:, 0], sheet.cells.index
    if first.is_unique and not holds_numbers(first):
        return first
    numbers = lines.astype(str).str.zfill(len(str(lines.max())))
    return pd.Series(f"{lines.name} " + numbers, lines, name="")


def _first_columns(table: ExpressionTable) -> list[pd.Series]:
    return [as_text(cells) for _, cells in table.cells.iloc[:, :_LABEL_COLUMNS].items()]


def _samples_among(column: pd.Series, sheet: Sheet) -> int:
    if is_row_numbers(column) and int(column.iloc[0]) < 2:
        return 0
    if not holds_numbers(column):
        return most_matched(sheet, column.tolist())
    # Numbers match by chance, unless most of them do.
    matched = max(column.isin(cells).sum() for _, cells in sheet.cells.items())
    return int(matched) if matched > len(column) / 2 and column.is_unique else 0


def _gene_columns(
    table: ExpressionTable, described: Collection[str], names: int | None = None
) -> list[int]:
    """The positions of the columns of numbers that neither name nor describe the samples."""
    not_genes = set(map(folded, described))

    def is_gene(title: str) -> bool:
        return folded(title) not in not_genes and not titled(title, _DESCRIBES_SAMPLES)

    return [k for k in table.number_columns() if k != names and is_gene(table.titles[k])]


def _turned(table: ExpressionTable, samples: pd.Series, genes: list[int]) -> ExpressionTable:
    """The columns at the positions `genes`, as rows."""
    cells = table.cells.iloc[:, genes].T.infer_objects()
    cells.columns = pd.Index(samples.tolist())
    cells.insert(0, "symbol", cells.index, allow_duplicates=True)
    cells.index = pd.Index([k + 1 for k in genes], name="column")
    note = "The table has a row per sample and a column per gene, and was turned round."
    others = pd.Index(table.titles).delete(genes).difference(["", samples.name], sort=False)
    if len(others):
        note += f" These columns are not genes: {listing(others)}."
    return ExpressionTable(cells, table.origin, (*table.notes, note))
