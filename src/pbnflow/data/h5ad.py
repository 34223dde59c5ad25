"""AnnData and its .h5ad files: one observation a sample, or cells that are summed by sample."""

from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
import pandas as pd

from pbnflow.config.data import Design
from pbnflow.data.dataset import MOST_SAMPLES
from pbnflow.data.design import having, named_columns
from pbnflow.data.expression import ExpressionTable
from pbnflow.data.grid import cells_of
from pbnflow.data.matching import most_matched
from pbnflow.data.sheets import MISSING, Sheet, folded, sheet_of, titled
from pbnflow.errors import InputError, TooLargeError, listing

if TYPE_CHECKING:
    from anndata import AnnData

_SAMPLE_TITLE = r"sample(id|name)?|origident|library(id)?"
_BARCODE = r"[ACGT]{10}"
_MANY = 200  # observations


class Unpacked(NamedTuple):
    table: ExpressionTable
    sheet: Sheet
    settings: Design
    """Without the parts of `keep` that chose among cells, which are done with."""


def read_h5ad(path: Path) -> "AnnData":
    import anndata

    try:
        return anndata.read_h5ad(path)
    except (OSError, KeyError, TypeError, ValueError) as error:
        raise InputError(f"{path}: not an AnnData file ({error}). Save it again.") from error


def unpack(data: "AnnData", origin: str, sheet: Sheet | None, settings: Design) -> Unpacked:
    """Its values, and the given sheet or else its own description of the samples."""
    observations = _observations(data.obs, origin, settings)
    matrix, genes, notes = _matrix(data, origin, settings)
    names = _naming_column(observations, matrix, sheet, settings)
    if names.nunique() > MOST_SAMPLES:
        raise TooLargeError(
            f"{origin}: {names.name} has {names.nunique():,} values, and the limit is "
            f"{MOST_SAMPLES:,} samples. Name the column to sum the cells by as sample_column."
        )
    if names.is_unique:
        values = pd.DataFrame(matrix.toarray().T, columns=names.tolist())
    else:
        if not _holds_counts(matrix, settings):
            raise InputError(
                f"{origin}: only counts can be summed by {names.name}. Put the raw counts in X or "
                "in the layer 'counts', and leave values as counts."
            )
        chosen, settings = _choose_cells(observations, names, settings)
        values = _summed(matrix, names.where(chosen))
        sheet = sheet or _first_cells(observations.only(names.index[chosen]), names, settings)
        notes.append(
            f"{chosen.sum():,} of {len(chosen):,} cells were summed by {names.name} into "
            f"{values.shape[1]} samples."
        )
    labels = cells_of(genes.select_dtypes(exclude=["number", "bool"]))
    cells = pd.concat([labels, values.set_axis(labels.index)], axis=1)
    return Unpacked(ExpressionTable(cells, origin, tuple(notes)), sheet or observations, settings)


def _observations(obs: pd.DataFrame, origin: str, settings: Design) -> Sheet:
    """Without the scores that no setting names, of which cells have many."""
    named = set(map(folded, named_columns(settings)))
    scores = [title for title in obs.select_dtypes("floating") if folded(title) not in named]
    return sheet_of(obs.drop(columns=scores).rename_axis(obs.index.name or "obs_names"), origin)


def _holds_counts(matrix: Any, settings: Design) -> bool:
    whole = bool((matrix.data == matrix.data.round()).all())
    return settings.values == "estimated" or (settings.values == "counts" and whole)


def _matrix(data: "AnnData", origin: str, settings: Design) -> tuple[Any, pd.DataFrame, list[str]]:
    """X, unless counts are wanted and lie where scanpy's users keep them. With its genes."""
    from scipy.sparse import csr_array

    data = data.to_memory() if data.isbacked else data
    if settings.values in ("counts", "estimated") and "counts" in data.layers:
        return csr_array(data.layers["counts"]), data.var, ["Read the layer 'counts', and not X."]
    if data.X is None:
        raise InputError(f"{origin} has no X. Put the values there.")
    matrix = csr_array(data.X)
    if data.raw is not None and not _holds_counts(matrix, settings):
        raw = csr_array(data.raw.X)
        if _holds_counts(raw, settings):
            return raw, data.raw.var, ["Read the counts in raw.X, and not X."]
    return matrix, data.var, []


def _naming_column(
    observations: Sheet, matrix: Any, sheet: Sheet | None, settings: Design
) -> pd.Series:
    """The column of `obs` that says which sample each observation is, or comes from."""
    own_names, *columns = (cells for _, cells in observations.cells.items())
    if settings.sample_column and (not sheet or _has(observations, settings.sample_column)):
        return observations.column(settings.sample_column, "sample_column")
    if sheet:
        return max([own_names, *columns], key=lambda column: _agreement(column, sheet))
    described = [observations.column(name, "obs") for name in named_columns(settings)]
    whole_samples = [column for column in described if column.name not in settings.keep]
    for names in (column for column in columns if titled(column.name, _SAMPLE_TITLE)):
        groups_samples = settings.cohorts and folded(settings.cohorts.column) == folded(names.name)
        splits_none = not any(_varies(column, names) for column in whole_samples)
        if names.nunique() > 1 and splits_none and not groups_samples:
            return names
    mostly_zero = len(own_names) > _MANY and matrix.nnz < np.prod(matrix.shape) / 4
    if mostly_zero or own_names.str.contains(_BARCODE).any() or not own_names.is_unique:
        raise InputError(
            f"{observations.origin} seems to hold cells. Name the column to sum them by as "
            f"sample_column. It has: {listing(observations.cells, 40)}."
        )
    return own_names


def _has(observations: Sheet, title: str) -> bool:
    return folded(title) in map(folded, observations.cells)


def _agreement(column: pd.Series, sheet: Sheet) -> float:
    """How many samples it shares with the sheet, weighed by their share of its own names."""
    names = column.unique().tolist()
    if len(names) > MOST_SAMPLES:
        return 0
    return most_matched(sheet, names) ** 2 / len(names)


def _varies(column: pd.Series, names: pd.Series) -> bool:
    return bool((column.groupby(names).nunique() > 1).any())


def _choose_cells(
    observations: Sheet, names: pd.Series, settings: Design
) -> tuple[pd.Series, Design]:
    """`keep` chooses among a sample's cells where they differ, as in their type."""
    chosen, by_sample = ~names.isin(MISSING), {}
    for column, values in settings.keep.items():
        if _has(observations, column) and _varies(observations.column(column, "keep"), names):
            chosen &= having(observations, column, values, "keep")
        else:
            by_sample[column] = values
    return chosen, settings.model_copy(update={"keep": by_sample})


def _summed(matrix: Any, names: pd.Series) -> pd.DataFrame:
    """Genes by samples. A cell whose name is missing belongs to none."""
    from scipy.sparse import csr_array

    codes, samples = pd.factorize(names)
    cells = np.flatnonzero(codes >= 0)
    membership = csr_array((np.ones(len(cells)), (codes[cells], cells)), (len(samples), len(names)))
    return pd.DataFrame((membership @ matrix).toarray().T, columns=list(samples))


def _first_cells(cells: Sheet, names: pd.Series, settings: Design) -> Sheet:
    """A sample sheet, from the first cell of each sample."""
    names = names[cells.cells.index]
    for column in named_columns(settings):
        if _varies(cells.column(column, "obs"), names):
            raise InputError(
                f"{cells.origin}: {column} differs among the cells of one {names.name}. Sum by a "
                "column that tells those cells apart, as sample_column."
            )
    others = cells.cells.drop(columns=names.name)
    return Sheet(pd.concat([names, others], axis=1)[~names.duplicated()], cells.origin)
