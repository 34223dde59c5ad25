"""AnnData and its .h5ad files: one observation a sample, or cells that are summed by sample."""

import re
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from pbnflow.config.data import Design
from pbnflow.data.design import named_columns, ranks
from pbnflow.data.expression import ExpressionTable
from pbnflow.data.grid import cells_of
from pbnflow.data.matching import match
from pbnflow.data.sheets import MISSING, Sheet, folded, sheet_of
from pbnflow.errors import InputError, listing

if TYPE_CHECKING:
    from anndata import AnnData

_SAMPLE_TITLE = r"sample.?(id|name)?|orig.ident|library.?(id)?"
_BARCODE = r"[ACGT]{10}"


def read_h5ad(path: Path) -> "AnnData":
    import anndata

    try:
        return anndata.read_h5ad(path)
    except (OSError, KeyError, TypeError, ValueError) as error:
        raise InputError(f"{path}: not an AnnData file ({error}). Save it again.") from error


def tables_of(
    data: "AnnData", origin: str, sheet: Sheet | None, settings: Design
) -> tuple[ExpressionTable, Sheet]:
    """Its values, and the given sheet or else its own description of the samples."""
    observations = sheet_of(data.obs, origin)
    matrix, genes, notes = _matrix(data, origin, settings)
    names = _naming_column(observations, sheet, settings)
    if names.duplicated().any():
        if settings.values not in ("counts", "estimated") or not _is_whole(matrix, settings):
            raise InputError(
                f"{origin}: only counts can be summed by {names.name}. Put the raw counts in X or "
                "in the layer 'counts', and leave values as counts."
            )
        cells = _chosen_cells(observations, names, settings)
        values = _summed(matrix, names.where(cells))
        sheet = sheet or _by_sample(observations.only(names.index[cells]), names[cells], settings)
        notes.append(
            f"{cells.sum():,} of {len(cells):,} cells were summed by {names.name} into "
            f"{values.shape[1]} samples."
        )
    else:
        dense = matrix.toarray() if hasattr(matrix, "toarray") else np.asarray(matrix)
        values = pd.DataFrame(dense.T, columns=names.tolist())
    labels = cells_of(genes.select_dtypes(exclude=["number", "bool"]))
    table = pd.concat([labels, values.set_axis(labels.index)], axis=1)
    return ExpressionTable(table, origin, tuple(notes)), sheet or observations


def _is_whole(matrix: Any, settings: Design) -> bool:
    """Whether the values are counts, or vouched for as such."""
    stored = matrix.data if hasattr(matrix, "toarray") else np.asarray(matrix)
    return settings.values == "estimated" or bool((stored % 1 == 0).all())


def _matrix(data: "AnnData", origin: str, settings: Design) -> tuple[Any, pd.DataFrame, list[str]]:
    """X, unless counts are wanted and lie where scanpy's users keep them. With its genes."""
    if settings.values in ("counts", "estimated"):
        if "counts" in data.layers:
            return data.layers["counts"], data.var, ["The counts are those of the layer 'counts'."]
        if data.raw and _is_whole(data.raw.X, settings) and not _is_whole(data.X, settings):
            return data.raw.X, data.raw.var, ["The counts are those of raw.X."]
    if data.X is None:
        raise InputError(f"{origin} has no X. Put the values there.")
    return data.X, data.var, []


def _naming_column(observations: Sheet, sheet: Sheet | None, settings: Design) -> pd.Series:
    """The column of `obs` that says which sample each observation is, or comes from."""
    columns = [cells for _, cells in observations.cells.items()]
    titles = set(map(folded, observations.cells))
    if settings.sample_column and (not sheet or folded(settings.sample_column) in titles):
        return observations.column(settings.sample_column, "sample_column")
    if sheet:
        return max(columns, key=lambda column: _samples_named(column, sheet))
    for column in columns[1:]:
        if re.fullmatch(_SAMPLE_TITLE, folded(column.name)) and 1 < column.nunique() < len(column):
            return column
    if columns[0].duplicated().any() or columns[0].str.contains(_BARCODE).any():
        raise InputError(
            f"{observations.origin} seems to hold cells. Name the column to sum them by as "
            f"sample_column. It has: {listing(observations.cells.columns[1:], 40)}."
        )
    return columns[0]


def _samples_named(column: pd.Series, sheet: Sheet) -> float:
    """How many samples it shares with the sheet, weighed by their share of its own names."""
    names = column.unique().tolist()
    shared = max(len(match(cells, names)) for _, cells in sheet.cells.items())
    return shared**2 / len(names)


def _chosen_cells(observations: Sheet, names: pd.Series, settings: Design) -> pd.Series:
    """`keep` chooses among the cells of a sample too, as by their type."""
    chosen, titles = ~names.isin(MISSING), set(map(folded, observations.cells))
    for column, values in settings.keep.items():
        if folded(column) in titles and _varies(observations.column(column, "keep"), names):
            chosen &= ranks(observations, column, values, "keep").notna()
    return chosen


def _varies(column: pd.Series, names: pd.Series) -> bool:
    return bool((column.groupby(names).nunique() > 1).any())


def _summed(matrix: Any, names: pd.Series) -> pd.DataFrame:
    """Genes by samples. A cell whose name is missing belongs to none."""
    from scipy import sparse

    codes, samples = pd.factorize(names)
    cells = np.flatnonzero(codes >= 0)
    shape = len(samples), len(names)
    membership = sparse.csr_array((np.ones(len(cells)), (codes[cells], cells)), shape)
    sums = sparse.csr_array(membership @ matrix).toarray()
    return pd.DataFrame(sums.T, columns=list(samples))


def _by_sample(cells: Sheet, names: pd.Series, settings: Design) -> Sheet:
    for column in named_columns(settings):
        if column not in settings.keep and _varies(cells.column(column, "sample_column"), names):
            raise InputError(
                f"{cells.origin}: {column} differs among the cells of one {names.name}. Sum by a "
                "column that tells those cells apart, as sample_column."
            )
    first_cells = cells.only(names.drop_duplicates().index)
    described = first_cells.cells.drop(columns=[cells.cells.columns[0], names.name])
    described.insert(0, names.name, names)
    return replace(first_cells, cells=described)
