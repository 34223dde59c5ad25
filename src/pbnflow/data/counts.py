"""Reading a count table: genes in rows, samples in columns, whatever else it carries."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from pbnflow.config.data import Design
from pbnflow.data.gene_column import _translate
from pbnflow.data.gene_ids import Annotation
from pbnflow.data.sheets_released import Grid, folded
from pbnflow.errors import InputError, listing
from pbnflow.files import StrPath

_NAME_COLUMN = re.compile(r"(external|hgnc|mgi)?(gene)?(symbol|name)s?|gene")
_ID_COLUMN = re.compile(r"(ensembl|entrez)?(gene)?id")
_ANNOTATION_COLUMN = re.compile(r"chr|start|end|strand|(effective|gene)?length|(row)?(total|sum)")
_SUMMARY_ROW = r"__.*|N_(unmapped|multimapping|noFeature|ambiguous)|(?i:(grand )?total|sum)"
_MONTH = "(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)"
_DATE = rf"(?i)\d\d?[-. ]+{_MONTH}(-\d+)?|{_MONTH}-\d\d|\d+[-/.]\d\d?[-/.]\d+( 00:00:00)?"


@dataclass(frozen=True)
class Counts:
    values: pd.DataFrame  # genes by name; samples in the file's order, under the sheet's names
    unlisted: list[str]  # samples that the sheet lacks
    notes: list[str]


def _loose(name: str) -> str:
    """A sample's name without what aligners and R add to it."""
    stem = re.sub(r"(\.sorted)?\.(bam|sam|cram)$", "", folded(name).rsplit("/", 1)[-1])
    return re.sub(r"^x(?=\d)|[\W_]", "", stem)


def _match(path: StrPath, columns: Sequence[str], samples: Sequence[str]) -> dict[int, str]:
    """Each sample's column: under the same name if there is one, else under a similar one."""
    matched: dict[int, str] = {}
    for key in (str, folded, _loose):
        free: dict[str, list[int]] = {}
        for position, column in enumerate(columns):
            if position not in matched:
                free.setdefault(key(column), []).append(position)
        for sample in sorted(set(samples) - set(matched.values())):
            found = free.get(key(sample), [])
            if len(found) > 1 or (found and found[0] in matched):
                raise InputError(
                    f"{path}: the column of {sample} is ambiguous. Rename or drop one."
                )
            matched |= dict.fromkeys(found, sample)
    if not matched:
        raise InputError(
            f"{path}: no column is named after a sample. Its columns are {listing(columns, 6)}; "
            f"the sheet's first column has {listing(samples, 6)}. Genes must be rows."
        )
    return dict(sorted(matched.items()))


def _numbers(path: StrPath, cells: pd.DataFrame) -> pd.DataFrame:
    text = cells.select_dtypes(exclude="number").stack().dropna().astype(str)
    commas = text[text.str.contains(",", regex=False)]
    if len(commas) and commas.str.fullmatch(r"[1-9]\d{0,2},\d{3}").all():
        (line, sample), cell = next(iter(commas.items()))
        raise InputError(
            f"{path}, line {line}, {sample}: the comma in {cell} could mark thousands or decimals. "
            "Save the numbers without thousands separators, and with a decimal point."
        )
    thousands = commas.str.fullmatch(r"\d{1,3}(,\d{3})+(\.\d+)?").all()

    def parsed(column: pd.Series) -> pd.Series:
        if column.dtype == object:
            column = column.astype(str).str.replace(",", "" if thousands else ".")
        return pd.to_numeric(column, errors="coerce")

    values = cells.apply(parsed).astype(float)
    if len(bad := np.argwhere(~np.isfinite(values.to_numpy()))):
        row, column = bad[0]
        cell = cells.iat[row, column]
        found = "the cell is empty" if pd.isna(cell) else f"{str(cell)!r} is not a number"
        raise InputError(
            f"{path}, line {cells.index[row]}, {cells.columns[column]}: {found}. "
            "Give a number, or remove the row."
        )
    return values


def _check_scale(path: StrPath, values: pd.DataFrame, kind: str) -> None:
    array = values.to_numpy()
    if kind != "log" and (array < 0).any():
        row, column = np.argwhere(array < 0)[0]
        raise InputError(
            f"{path}, line {values.index[row]}, {values.columns[column]}: {array[row, column]:g} "
            "is negative. If the table is on a log scale, set values: log."
        )
    if kind != "counts" or (array == array.round()).all():
        return
    totals, positive = array.sum(axis=0), array[array > 0]
    signs = {
        "no value reaches 30, as on a log scale": array.max() < 30,
        "all samples have the same total, as in TPM": np.ptp(totals) < 0.01 * totals.mean(),
        "no value reaches 1,000 (if points mark thousands, remove them)": array.max() < 1000,
        "many lie below 1, as in FPKM": (positive < 1).mean() > 0.1 and array.mean() < 100,
    }
    if found := [sign for sign, seen in signs.items() if seen]:
        raise InputError(
            f"{path} seems to hold normalised values, not counts: they are fractional and "
            f"{found[0]}. Set values: normalised (TPM, FPKM) or values: log (microarray, "
            "log-CPM); or values: estimated if they are counts after all."
        )


def _gene_names(table: pd.DataFrame, others: list[int]) -> pd.Series:
    """From a column of symbols where there is one, else from a column of IDs, else the first."""
    labels = table.iloc[:, others].convert_dtypes().astype("string").astype(object)
    names = labels.iloc[:, 0]
    for pattern in (_ID_COLUMN, _NAME_COLUMN):
        if found := [k for k, title in enumerate(labels) if pattern.fullmatch(_loose(title))]:
            column = labels.iloc[:, found[-1]]
            names = column.where(column.notna() & ~column.isin(["NA", "-"]), names)
    return names


def read_counts(
    path: StrPath,
    samples: Sequence[str],
    kind: str = "counts",
    annotation: Annotation | None = None,
) -> Counts:
    wanted = set(map(_loose, samples))
    table = Grid(path).table(lambda row: sum(_loose(c) in wanted for c in row[1:]) > 1, text=False)
    matched = _match(path, list(table.columns), samples)
    others = [k for k in range(table.shape[1]) if k not in matched]
    if not others:
        raise InputError(f"{path}: every column is a sample. Add a first one that names the genes.")
    genes = _gene_names(table, others)
    cells = table.iloc[:, list(matched)].set_axis(list(matched.values()), axis=1)

    notes = []
    unusable = {
        "have no gene name": genes.isna(),
        "have no values": cells.isna().all(axis=1),
        "are summaries, not genes": genes.str.fullmatch(_SUMMARY_ROW, na=False),
        "have dates for names, as spreadsheets make of MARCH1 or SEPT2; restore the symbols to "
        "use them": genes.str.fullmatch(_DATE, na=False),
    }
    kept = ~pd.concat(unusable, axis=1).any(axis=1)
    for reason, rows in unusable.items():
        if rows.any():
            named = (
                f"line {line}" if pd.isna(gene) else gene for line, gene in genes[rows].items()
            )
            notes.append(f"Left out {rows.sum():,} row(s) that {reason}: {listing(named, 30)}.")
    if not kept.any():
        raise InputError(f"{path} has no rows of genes. {' '.join(notes)}")
    values, genes = _numbers(path, cells[kept]), genes[kept]
    _check_scale(path, values, kind)

    if annotation:
        genes, translated = _translate(genes, Design(), annotation)
        notes += translated
    how = "mean" if kind == "log" else "sum"
    if repeated := sorted(set(genes[genes.duplicated()])):
        notes.append(
            f"{len(repeated):,} repeated gene(s) got their rows' {how}: {listing(repeated)}."
        )
    values = values.groupby(genes.to_numpy()).agg(how)
    if kind in ("counts", "estimated") and (values != values.round()).any(axis=None):
        notes.append("Fractional counts were rounded.")
        values = values.round()

    unlisted = [
        table.columns[k]
        for k in others[1:]
        if not any(p.fullmatch(_loose(table.columns[k])) for p in (_ANNOTATION_COLUMN, _ID_COLUMN))
        and pd.to_numeric(table.iloc[:50, k], errors="coerce").notna().any()
    ]
    return Counts(values, unlisted, notes)
