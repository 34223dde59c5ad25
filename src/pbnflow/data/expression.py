"""A table of expression with a row a gene, and its values by gene."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from functools import cached_property

import pandas as pd

from pbnflow.config.data import Design
from pbnflow.data.gene_column import describes_genes, name_genes
from pbnflow.data.gene_ids import Annotation
from pbnflow.data.grid import as_text
from pbnflow.data.sheets import MISSING, Sheet, as_numbers
from pbnflow.data.values import check_scale, missing, parse_values
from pbnflow.errors import InputError, listing

SUMMARY_ROW = (
    r"__.*|N_(unmapped|multimapping|noFeature|ambiguous)|Unassigned_\w+|(?i:(grand )?total|sum)"
    r"|no_feature|ambiguous|too_low_aQual|not_aligned|alignment_not_unique"
)
_MONTH = "(jan|feb|m[aä]?r[sz]?|apr|may|jun|jul|aug|sept?|o[ck]t|nov|d[eé][cz])"
_DATE = rf"(?i)\d\d?[-. ]+{_MONTH}(-\d+)?|{_MONTH}[- ]\d\d|\d+[-/.]\d\d?[-/.]\d+( 00:00:00)?"


@dataclass(frozen=True)
class ExpressionTable:
    cells: pd.DataFrame
    """As they were read. Titles may repeat, and the index is the line in the file."""
    origin: str
    notes: tuple[str, ...] = ()

    @cached_property
    def titles(self) -> list[str]:
        return self.cells.columns.tolist()

    def number_columns(self) -> list[int]:
        """The positions of the columns that could hold values."""
        return [
            position
            for position, (title, dtype) in enumerate(self.cells.dtypes.items())
            if (dtype.kind in "biuf" or holds_numbers(self.cells.iloc[:, position]))
            and not describes_genes(title)
        ]


def holds_numbers(column: pd.Series) -> bool:
    if pd.api.types.is_numeric_dtype(column):
        return True
    cells = column.dropna().head(50)
    words = as_numbers(cells).isna() & ~cells.isin(MISSING)
    return bool(words.sum() <= len(cells) / 2)


def gene_labels(table: ExpressionTable, samples: Collection[int]) -> Sheet:
    """The columns that may name genes. One of numbers with no title must precede the samples."""
    first_sample = min(samples)
    labels = {
        position: as_text(cells)
        for position, (title, cells) in enumerate(table.cells.items())
        if position not in samples
        and (title or position < first_sample or not holds_numbers(cells))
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
        "are summaries, not genes": genes.str.fullmatch(SUMMARY_ROW),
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
