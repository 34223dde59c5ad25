"""A table of expression: which way round it lies, and its values by gene."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass

import pandas as pd

from pbnflow.config.data import Design
from pbnflow.data.gene_column import describes_genes, name_genes
from pbnflow.data.gene_ids import Annotation
from pbnflow.data.genes import Spelling
from pbnflow.data.grid import Grid, as_text
from pbnflow.data.matching import most_matched, plain_name
from pbnflow.data.sheets import MISSING, Sheet, as_numbers, folded, is_row_numbers
from pbnflow.data.values import check_scale, missing, parse_values
from pbnflow.errors import InputError, listing

_SUMMARY_ROW = (
    r"__.*|N_(unmapped|multimapping|noFeature|ambiguous)|Unassigned_\w+|(?i:(grand )?total|sum)"
    r"|no_feature|ambiguous|too_low_aQual|not_aligned|alignment_not_unique"
)
_MONTH = "(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)"
_DATE = rf"(?i)\d\d?[-. ]+{_MONTH}(-\d+)?|{_MONTH}-\d\d|\d+[-/.]\d\d?[-/.]\d+( 00:00:00)?"
_LABEL_COLUMNS = 5  # the names of rows are sought in so many first columns


@dataclass(frozen=True)
class ExpressionTable:
    cells: pd.DataFrame
    """As they were read. Titles may repeat, and the index is the line in the file."""
    origin: str
    notes: tuple[str, ...] = ()

    @property
    def titles(self) -> list[str]:
        return list(self.cells.columns)

    def number_columns(self) -> list[int]:
        """The positions of the columns that could be samples."""
        return [
            position
            for position, (title, cells) in enumerate(self.cells.items())
            if _holds_numbers(cells) and not describes_genes(title)
        ]


def _holds_numbers(column: pd.Series) -> bool:
    if pd.api.types.is_numeric_dtype(column):
        return True
    cells = column.dropna().head(50)
    words = as_numbers(cells).isna() & ~cells.isin(MISSING)
    return bool(words.sum() <= len(cells) / 2)


def table_in(grid: Grid, sheet: Sheet | None) -> ExpressionTable:
    """The header is the line that names the sheet's samples."""
    names = pd.Series([], dtype=object)
    if sheet:
        distinct = sheet.cells.loc[:, (sheet.cells.nunique() > len(sheet.cells) / 2).to_numpy()]
        names = pd.Series(distinct.to_numpy().ravel(), dtype=object)
    # Numbers are no evidence, since the rows of values hold them too.
    known = set(names[as_numbers(names).isna() & ~names.isin(MISSING)].map(plain_name))

    def samples_named(row: list[str]) -> int:
        words = (cell for cell in row[:100] if not cell.replace(".", "").isdigit())
        named = len(known.intersection(map(plain_name, words)))
        return named if named > 1 else 0

    return ExpressionTable(grid.table(grid.header_line(samples_named), text=False), grid.origin)


def upright(table: ExpressionTable, sheet: Sheet | None, genes: Collection[str]) -> ExpressionTable:
    """The table with a row a gene. It is turned round if more of the sheet's samples name its
    rows than its columns or, with no sheet, if more of `genes` name its columns than its rows."""
    if sheet:
        across = most_matched(sheet, table.titles)
        if across > min(len(sheet.cells), len(table.titles)) / 2 > 1:
            return table
        down = [_samples_among(column, sheet) for column in _first_columns(table)]
        if max(down) <= across:
            return table
        return _turned(table, down.index(max(down)), sheet.cells.columns)
    spelling, labels = Spelling(genes), _first_columns(table)
    across = sum(bool(spelling.get(title)) for title in table.titles)
    if not across or any(column.map(spelling.get).nunique() >= across for column in labels):
        return table
    words = (k for k, column in enumerate(labels) if not _holds_numbers(column))
    return _turned(table, next(words, 0), ())


def _first_columns(table: ExpressionTable) -> list[pd.Series]:
    return [as_text(cells) for _, cells in table.cells.iloc[:, :_LABEL_COLUMNS].items()]


def _samples_among(column: pd.Series, sheet: Sheet) -> int:
    if is_row_numbers(column) and int(column.iloc[0]) < 2:
        return 0
    if not _holds_numbers(column):
        return most_matched(sheet, column.tolist())
    # Numbers match by chance, unless most of them do.
    matched = max(column.isin(cells).sum() for _, cells in sheet.cells.items())
    return int(matched) if matched > len(column) / 2 and column.is_unique else 0


def _turned(table: ExpressionTable, names: int, described: Collection[str]) -> ExpressionTable:
    """Samples are in the column at `names`; columns that the sheet has too are not genes."""
    not_genes = set(map(folded, described))
    genes = [
        k for k in table.number_columns() if k != names and folded(table.titles[k]) not in not_genes
    ]
    cells = table.cells.iloc[:, genes].T.infer_objects()
    cells.columns = pd.Index(as_text(table.cells.iloc[:, names]).tolist())
    cells.insert(0, "symbol", cells.index, allow_duplicates=True)
    cells.index = pd.Index([k + 1 for k in genes], name="column")
    note = "The table has a row a sample and a column a gene, and was turned round."
    if others := [
        t for k, t in enumerate(table.titles) if t and k != names and k not in set(genes)
    ]:
        note += f" These columns are not genes: {listing(others)}."
    return ExpressionTable(cells, table.origin, (*table.notes, note))


def gene_labels(table: ExpressionTable, samples: Collection[int]) -> Sheet:
    """The columns that may name genes. One of numbers with no title must precede the samples."""
    first_sample = min(samples)
    labels = {
        position: as_text(cells)
        for position, (title, cells) in enumerate(table.cells.items())
        if position not in samples
        and (title or position < first_sample or not _holds_numbers(cells))
    }
    cells = pd.DataFrame(labels, table.cells.index)
    return Sheet(cells.set_axis([table.titles[k] for k in labels], axis=1), table.origin)


def values_by_gene(
    table: ExpressionTable,
    labels: Sheet,
    samples: Mapping[str, int],
    settings: Design,
    annotation: Annotation,
) -> tuple[pd.DataFrame, list[str]]:
    """The values of the samples at these positions, one row a gene; and notes."""
    genes, notes = name_genes(labels, settings, annotation)
    cells = table.cells.iloc[:, list(samples.values())].set_axis(list(samples), axis=1)
    kept, dropped = _gene_rows(genes, cells)
    if not kept.any():
        raise InputError(f"{table.origin} has no rows of genes. {' '.join(dropped)}")
    values, genes = parse_values(table.origin, cells[kept], settings.values), genes[kept]
    notes += dropped + check_scale(table.origin, values, settings.values)

    how = "mean" if settings.values in ("log", "levels") else "sum"
    if repeated := sorted(set(genes[genes.duplicated()])):
        notes.append(
            f"{len(repeated):,} repeated gene(s) got their rows' {how}: {listing(repeated)}."
        )
    values = values.groupby(genes.to_numpy()).agg(how)
    if settings.values in ("counts", "estimated") and (values != values.round()).any(axis=None):
        notes.append("Fractional counts were rounded.")
        values = values.round()
    return values, notes


def _gene_rows(genes: pd.Series, cells: pd.DataFrame) -> tuple[pd.Series, list[str]]:
    """Which rows are genes, and notes on the others."""
    unusable = {
        "have no gene name": genes == "",
        "have no values": missing(cells).all(axis=1),
        "are summaries, not genes": genes.str.fullmatch(_SUMMARY_ROW),
        "have dates for names, as spreadsheets make of MARCH1 or SEPT2; restore the symbols to "
        "use them": genes.str.fullmatch(_DATE),
    }
    kept, notes = pd.Series(True, genes.index), []
    for reason, rows in unusable.items():
        if len(dropped := genes[rows & kept]):
            named = (gene or f"{genes.index.name} {line}" for line, gene in dropped.items())
            notes.append(f"Left out {len(dropped):,} row(s) that {reason}: {listing(named, 30)}.")
        kept &= ~rows
    return kept, notes
