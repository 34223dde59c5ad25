"""From files or data frames to a `Dataset`: one set of checks, before any long work."""

from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

import pandas as pd

from pbnflow.config.data import Design
from pbnflow.data import design, geo
from pbnflow.data.covariates import read_covariates
from pbnflow.data.dataset import MOST_SAMPLES, Dataset
from pbnflow.data.expression import ExpressionTable, gene_labels, values_by_gene
from pbnflow.data.folders import read_folder
from pbnflow.data.gene_ids import Annotation
from pbnflow.data.grid import cells_of, read_grid
from pbnflow.data.h5ad import read_h5ad, unpack
from pbnflow.data.layout import split_off_sheet, table_in, upright
from pbnflow.data.matching import SampleNames, sample_names
from pbnflow.data.sheets import Sheet, sheet_in, sheet_of
from pbnflow.errors import InputError, TooLargeError, listing
from pbnflow.files import StrPath

if TYPE_CHECKING:
    from anndata import AnnData


@dataclass(frozen=True)
class DataFiles:
    counts: StrPath
    """A table, a GEO series matrix, an .h5ad file or a folder with each sample's results."""
    samples: StrPath | None = None
    """A sample sheet, or GEO's SOFT file or series matrix. Without one, the samples are described
    by `counts` where it can, and are otherwise its columns of numbers."""


def load_dataset(
    files: DataFiles, settings: Design, annotation: Annotation, genes: Collection[str] = ()
) -> Dataset:
    """With no sheet, the `genes` that are expected show which way round the table lies."""
    path = Path(files.counts)
    own_file = files.samples and Path(files.samples).resolve() != path.resolve()
    sheet = _read_samples(files.samples, settings) if files.samples and own_file else None
    if path.is_dir():
        table, settings = read_folder(path, settings)
    elif path.suffix.lower() == ".h5ad":
        table, sheet, settings = unpack(read_h5ad(path), str(path), sheet, settings)
    elif geo.is_series_matrix(grid := read_grid(path)):
        table, sheet = geo.matrix_table(grid), sheet or geo.sample_sheet(grid)
    else:
        table = table_in(grid, sheet, design.named_columns(settings))
    return _join(*_arranged(table, sheet, settings, genes), settings, annotation)


def dataset_of(
    table: "pd.DataFrame | AnnData",
    samples: pd.DataFrame | None,
    settings: Design,
    annotation: Annotation,
    genes: Collection[str] = (),
) -> Dataset:
    """The same for a data frame of genes by samples and a sheet, or for one AnnData."""
    if not isinstance(samples, pd.DataFrame | None):
        raise InputError("The samples must be a data frame with a row a sample.")
    sheet = None if samples is None else sheet_of(samples, "the sample sheet")
    if isinstance(table, pd.DataFrame):
        expression = ExpressionTable(cells_of(table), "the table")
    elif hasattr(table, "obs"):
        expression, sheet, settings = unpack(table, "the AnnData", sheet, settings)
    else:
        raise InputError("The table must be a data frame of genes by samples, or an AnnData.")
    if expression.cells.empty:
        raise InputError(f"{expression.origin} has no rows of genes.")
    return _join(*_arranged(expression, sheet, settings, genes), settings, annotation)


def _read_samples(path: StrPath, settings: Design) -> Sheet:
    grid = read_grid(path)
    if geo.is_soft(grid) or geo.is_series_matrix(grid):
        return geo.sample_sheet(grid)
    return sheet_in(grid, design.named_columns(settings))


def _arranged(
    table: ExpressionTable, sheet: Sheet | None, settings: Design, genes: Collection[str]
) -> tuple[ExpressionTable, Sheet]:
    """A table with a row a gene, and a sheet."""
    if not sheet and (columns := design.named_columns(settings)):
        return split_off_sheet(table, columns, settings.sample_column)
    table = upright(table, sheet, genes)
    return table, sheet or _sheet_from_titles(table)


def _sheet_from_titles(table: ExpressionTable) -> Sheet:
    titles = [table.titles[position] for position in table.number_columns()]
    if not titles:
        raise InputError(f"{table.origin}: no column holds numbers. Give one for each sample.")
    return sheet_of(pd.DataFrame(index=pd.Index(titles, name="sample")), table.origin)


def _locate(table: ExpressionTable, sheet: Sheet, settings: Design) -> SampleNames:
    read = [sheet.column(name, setting) for name, setting in design.named_columns(settings).items()]
    names = sample_names(sheet, table.titles, settings.sample_column, read)
    if not names.positions:
        raise InputError(
            f"{table.origin}: no column is named after a sample. Its columns are "
            f"{listing(table.titles, 6)}; {sheet.origin} has {listing(names.by_line, 6)}. "
            "Rename the samples so that both files agree."
        )
    return names


def _join(
    table: ExpressionTable, sheet: Sheet, settings: Design, annotation: Annotation
) -> Dataset:
    located = _locate(table, sheet, settings)
    names, positions = located.by_line.astype(object), located.positions
    selection = design.select(sheet.only(names.index), names, settings)
    wanted = names[selection.samples.index].sort_values()
    if len(wanted) > MOST_SAMPLES:
        raise TooLargeError(
            f"{sheet.origin}: {len(wanted):,} samples; the limit is {MOST_SAMPLES:,}. "
            "Choose fewer with keep."
        )
    left_out = dict(zip(names[selection.left_out.index], selection.left_out, strict=True))
    left_out |= dict.fromkeys(wanted[~wanted.isin(positions)], "not in the counts")
    present = {sample: positions[sample] for sample in wanted if sample in positions}
    _require_samples(present, left_out, settings, selection.samples.cohort[wanted.isin(present)])

    labels = gene_labels(table, set(positions.values()))
    values, value_notes = values_by_gene(table, labels, present, settings, annotation)
    if settings.values != "levels":
        left_out |= dict.fromkeys(values.columns[(values == 0).all()], "all its values are zero")
    used = wanted[~wanted.isin(left_out)]
    _require_samples(used, left_out, settings, selection.samples.cohort[used.index])
    for position in set(table.number_columns()) - set(positions.values()):
        if table.titles[position] not in (settings.gene_column, *positions):
            left_out.setdefault(table.titles[position], "not in the sample sheet")

    rows, index = sheet.only(used.index), pd.Index(used, name="sample")
    samples = selection.samples.loc[used.index].assign(
        treatment=design.treatments(rows, settings),
        held=design.holds(rows, settings, list(values.index)),
        position=used.map(pd.Series(positions).rank().astype(int) - 1),
    )
    covariates, covariate_notes = read_covariates(rows, settings.covariates, samples.subject)
    samples, reasons = samples.set_axis(index), pd.Series(left_out, dtype=object).sort_index()
    notes = [*table.notes, *sheet.notes, *located.notes, *value_notes, *_reasons(left_out)]
    return Dataset(
        values=values[used.tolist()],
        kind=settings.values,
        samples=samples,
        covariates=covariates.set_axis(index),
        timing=design.timing_of(settings),
        time_unit=(settings.time.unit or settings.time.column) if settings.time else "",
        followed=bool(settings.time and settings.subject),
        left_out=reasons,
        notes=(*notes, *design.design_notes(samples, settings), *covariate_notes),
    )


def _reasons(left_out: dict[str, str]) -> list[str]:
    reasons = pd.Series(left_out, dtype=object).sort_index()
    return [
        f"Left out {len(names)} sample(s) ({reason}): {listing(names)}."
        for reason, names in reasons.groupby(reasons).groups.items()
    ]


def _require_samples(
    used: Collection[str], left_out: dict[str, str], settings: Design, cohorts: pd.Series
) -> None:
    for cohort in ("source", "reference") if settings.cohorts else ("source",):
        if cohort not in set(cohorts):
            group = f"of the {cohort} cohort " if settings.cohorts else ""
            raise InputError(f"No sample {group}is left. {' '.join(_reasons(left_out))}")
