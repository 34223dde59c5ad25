"""A folder of salmon's results, one subfolder a sample, as one table of genes."""

from pathlib import Path

import pandas as pd

from pbnflow.config.data import Design
from pbnflow.data.expression import ExpressionTable
from pbnflow.data.grid import cells_of, read_grid
from pbnflow.data.values import parse_values
from pbnflow.errors import InputError, listing

_TRANSCRIPT = r"ENS[A-Z]*T\d+|[NX][MR]_\d+"
_VERSION = r"(?<=\d{4})\.\d+$"
_GENCODE_SYMBOL = 5  # of the fields in transcript|gene|havana|havana|name|symbol|length|type


def read_salmon(folder: Path, settings: Design) -> ExpressionTable:
    """Salmon's estimated reads, or its TPM for `values: normalised`, summed by gene."""
    if settings.values in ("log", "levels"):
        raise InputError(f"{folder} holds salmon's results. Set values to counts or normalised.")
    files = _result_files(folder)
    quantity = "TPM" if settings.values == "normalised" else "NumReads"
    columns = {sample: _read_quantity(path, quantity) for sample, path in files.items()}
    first = next(iter(columns))
    for sample, column in columns.items():
        if not column.index.equals(columns[first].index):
            raise InputError(
                f"{files[sample]} and {files[first]} list different transcripts. Quantify all "
                "samples against one index."
            )
    table = pd.DataFrame(columns)
    genes = _genes_of(table.index.to_series(), folder, settings)
    notes = [f"Salmon's {quantity} of {len(files)} sample(s) were summed by gene."]
    if unplaced := table.index[genes.isna()].tolist():
        notes.append(f"Left out {len(unplaced):,} transcript(s) with no gene: {listing(unplaced)}.")
    by_gene = table.groupby(genes.to_numpy()).sum().rename_axis("gene")
    by_gene = by_gene.round() if quantity == "NumReads" else by_gene
    return ExpressionTable(cells_of(by_gene), str(folder), tuple(notes))


def _result_files(folder: Path) -> dict[str, Path]:
    """Each sample's file: by gene if every sample has one, else by transcript."""
    by_gene, by_transcript = (
        {path.parent.name: path for path in sorted(folder.glob(f"*/{name}*"), reverse=True)}
        for name in ("quant.genes.sf", "quant.sf")
    )
    if not (by_gene or by_transcript):
        raise InputError(
            f"{folder} is a folder, but none of its subfolders holds salmon's quant.sf. Give the "
            "folder that has one subfolder a sample, or a table."
        )
    files = by_gene if by_gene.keys() >= by_transcript.keys() else by_transcript
    return dict(sorted(files.items()))


def _read_quantity(path: Path, quantity: str) -> pd.Series:
    grid = read_grid(path)
    cells = grid.table(grid.header_line(lambda row: quantity in row), text=False)
    if not {"Name", quantity} <= set(cells):
        raise InputError(f"{path} lacks the columns Name and {quantity}. Run salmon again.")
    values = parse_values(str(path), cells[[quantity]], "estimated")[quantity]
    return values.groupby(cells.Name.astype(str).to_numpy()).sum()


def _genes_of(names: pd.Series, folder: Path, settings: Design) -> pd.Series:
    """From a table of transcripts and genes in the folder, or from GENCODE's long names."""
    transcripts = names.str.split("|").str[0].str.replace(_VERSION, "", regex=True)
    for path in sorted(folder.glob("*tx2gene*")):
        pairs = pd.DataFrame(read_grid(path).rows().values())
        keys = pairs[0].str.replace(_VERSION, "", regex=True)
        if pairs.shape[1] > 1 and transcripts.isin(keys).any():
            return transcripts.map(dict(zip(keys, pairs[1], strict=True)))
    if (names.str.count(r"\|") > _GENCODE_SYMBOL).all():
        return names.str.split("|").str[_GENCODE_SYMBOL]
    if settings.translate_ids and transcripts.str.fullmatch(_TRANSCRIPT).mean() > 0.5:
        raise InputError(
            f"{folder}: salmon's rows are transcripts. Save a table of each transcript and its "
            f"gene as {folder / 'tx2gene.tsv'}, or run salmon with --geneMap."
        )
    return names
