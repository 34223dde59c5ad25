"""A folder with one file of results for each sample, as one table."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from pbnflow.config.data import Design
from pbnflow.data.expression import SUMMARY_ROW, ExpressionTable
from pbnflow.data.grid import cells_of, read_grid
from pbnflow.data.values import parse_values
from pbnflow.errors import InputError

_TRANSCRIPT = r"ENS[A-Z]*T\d+[\d.]*|[NX][MR]_[\d.]+"
_STRANDED = 0.8  # the share of reads on one strand from which a library counts as stranded


@dataclass(frozen=True)
class _Tool:
    name: str
    file: str
    """How the names of its files end."""
    counts: str = ""
    """The title of its estimated counts. Tools that count reads write no useful titles."""
    tpm: str = ""
    by_transcript: bool = False


# Those by gene come first, since a folder often holds several kinds.
_TOOLS = (
    _Tool("salmon", r"quant\.genes\.sf", "NumReads", "TPM"),
    _Tool("RSEM", r"genes\.results", "expected_count", "TPM"),
    _Tool("salmon", r"quant\.sf", "NumReads", "TPM", by_transcript=True),
    _Tool("kallisto", r"abundance\.tsv", "est_counts", "tpm", by_transcript=True),
    _Tool("STAR", r"ReadsPerGene\.out\.tab"),
    _Tool("HTSeq or featureCounts", r"\.(txt|tsv|tab|counts?|htseq)"),
)


def read_folder(folder: Path, settings: Design) -> tuple[ExpressionTable, Design]:
    """The table; and the settings, with what the folder says about its values and genes."""
    tool, files = _result_files(folder)
    quantity = tool.tpm if settings.values == "normalised" else tool.counts
    if settings.values in ("log", "levels") or (settings.values == "normalised" and not quantity):
        raise InputError(f"{folder} holds results of {tool.name}. Set values: counts.")
    if quantity:
        table = _side_by_side(files, lambda path: _estimates(path, quantity))
    elif tool.name == "STAR":
        table, quantity = _by_strand(_side_by_side(files, lambda path: _tallies(path, 3)))
    else:
        table = _side_by_side(files, lambda path: _tallies(path, 1))
    note = f"Read the {quantity or 'counts'} of {len(files)} sample(s) from {tool.name}."
    known = {
        "gene_table": _gene_table(folder, tool, table.index, settings),
        "values": "estimated" if tool.counts and settings.values == "counts" else settings.values,
    }
    cells = cells_of(table.droplevel(1, axis=1).rename_axis("gene"))
    return ExpressionTable(cells, str(folder), (note,)), settings.model_copy(update=known)


def _result_files(folder: Path) -> tuple[_Tool, dict[str, Path]]:
    """The tool with results for the most samples, and its file for each."""
    paths = sorted(path for path in [*folder.glob("*"), *folder.glob("*/*")] if path.is_file())
    paths = [path for path in paths if path.name[0] != "." and "tx2gene" not in path.name]

    def files_of(tool: _Tool) -> list[Path]:
        return [path for path in paths if re.search(rf"{tool.file}(\.gz)?$", path.name)]

    *named, plain = _TOOLS
    tool = max(named, key=lambda tool: len(files_of(tool)))
    tool = tool if files_of(tool) else plain
    if len(files := files_of(tool)) < 2:
        raise InputError(
            f"{folder} is a folder, but holds no results of salmon, kallisto, RSEM, STAR, HTSeq "
            "or featureCounts for several samples. Give the folder that has a file or a subfolder "
            "for each sample, or a table."
        )
    if len({path.parent for path in files}) == len(files):
        return tool, {path.parent.name: path for path in files}
    return tool, {path.relative_to(folder).as_posix(): path for path in files}


def _side_by_side(files: dict[str, Path], read: Callable[[Path], pd.DataFrame]) -> pd.DataFrame:
    """The files' columns under their samples' names."""
    tables = {sample: read(path) for sample, path in files.items()}
    first, *others = tables
    if not all(tables[sample].index.equals(tables[first].index) for sample in others):
        tables = {sample: table.groupby(level=0).sum() for sample, table in tables.items()}
    for sample in others:
        if not tables[sample].index.equals(tables[first].index):
            raise InputError(
                f"{files[sample]} and {files[first]} list different genes or transcripts. "
                "Quantify all samples against one annotation."
            )
    return pd.concat(tables, axis=1)


def _estimates(path: Path, quantity: str) -> pd.DataFrame:
    grid = read_grid(path)
    cells = grid.table(grid.header_line(lambda row: quantity in row), text=False)
    if quantity not in cells:
        raise InputError(f"{path} has no column {quantity}. Quantify that sample again.")
    values = parse_values(str(path), cells[[quantity]], "estimated")
    return values.set_axis(pd.Index(cells.iloc[:, 0].fillna("")))


def _tallies(path: Path, columns: int) -> pd.DataFrame:
    """The last columns of a file whose first names the genes, and whose header is optional."""
    grid = read_grid(path)
    line = next((line for line, row in grid.head.items() if not row[0].startswith("#")), 1)
    first_row = grid.head[line]
    if len(first_row) != columns + 1 and first_row[0] != "Geneid":
        raise InputError(
            f"{path} does not hold a gene and {columns} count(s) on each line. Move it out of "
            "the folder, or give one table of all samples."
        )
    cells = grid.below(line - 1 if first_row[-1].isdigit() else line, text=False)
    cells = cells.iloc[:, : len(first_row)].rename(columns=lambda k: f"column {k + 1}")
    values = parse_values(str(path), cells.iloc[:, -columns:], "counts")
    return values.set_axis(pd.Index(cells.iloc[:, 0].fillna(""))).set_axis(range(columns), axis=1)


def _by_strand(tallies: pd.DataFrame) -> tuple[pd.DataFrame, str]:
    """Of STAR's three counts, those of the strand that has nearly all reads in every sample."""
    reads = tallies[~tallies.index.str.fullmatch(SUMMARY_ROW)].sum().unstack()
    forward = reads[1] / (reads[1] + reads[2])
    column, strand = 0, "unstranded"
    if forward.min() > _STRANDED:
        column, strand = 1, "forward-stranded"
    elif forward.max() < 1 - _STRANDED:
        column, strand = 2, "reverse-stranded"
    return tallies.xs(column, axis=1, level=1, drop_level=False), f"{strand} counts"


def _gene_table(folder: Path, tool: _Tool, names: pd.Index, settings: Design) -> str | None:
    """For transcripts, the table of their genes, which nf-core leaves beside the results."""
    if settings.gene_table or not (tool.by_transcript and settings.translate_ids):
        return settings.gene_table
    if found := sorted(folder.glob("*tx2gene*")):
        return str(found[0])
    if names[:1000].str.fullmatch(_TRANSCRIPT).mean() > 0.5:
        raise InputError(
            f"{folder}: the rows are transcripts. Give a table of each transcript and its gene "
            f"as gene_table, or save it as {folder / 'tx2gene.tsv'}."
        )
    return None
