"""Reading a table of mutations: a row a sample, and 0 (lost), 1 (active) or nothing in a cell."""

from collections.abc import Sequence

import pandas as pd

from pbnflow.data.matching import by_sample
from pbnflow.data.sheets import MISSING, Sheet, as_numbers
from pbnflow.errors import InputError, listing
from pbnflow.patients.nodes import NodeGenes, NodeMatch

_MEANING = "1 where a gene is locked on, 0 where it is lost, and nothing where it is normal"
# Nobody has lost most of so many genes; such a table marks the normal ones with 0.
_MANY_GENES, _MOST_LOST = 5, 0.75


def read_mutations(
    sheet: Sheet, known: Sequence[str], node_genes: NodeGenes
) -> tuple[pd.DataFrame, list[NodeMatch], list[str]]:
    """Samples by the genes that stand for some node; those nodes; and notes."""
    cells = by_sample(sheet, known)
    matches = node_genes.matches(list(cells.columns))
    if not matches:
        raise InputError(
            f"mutations: no column of {sheet.origin} ({listing(cells.columns, 6)}) names a node or "
            "one of its genes. Give a row a sample and a column a gene, and say in node_genes "
            "which genes each node stands for."
        )
    used = list(dict.fromkeys(gene for match in matches for gene in match.genes))
    if len(twice := cells.columns[cells.columns.duplicated()].intersection(used)):
        raise InputError(f"{sheet.origin}: two columns are named {twice[0]}. Merge them.")
    values = cells[used].apply(_states, origin=sheet.origin)
    notes = _check_normal_genes(values, sheet.origin)
    if unused := [title for title in cells.columns if title not in used]:
        notes.append(f"These columns of the mutations stand for no node: {listing(unused, 30)}.")
    return values, matches, notes


def _states(cells: pd.Series, origin: str) -> pd.Series:
    numbers = as_numbers(cells)
    if len(others := cells[~numbers.isin([0, 1]) & ~cells.isin(MISSING)]):
        raise InputError(
            f"{origin}: {others.index[0]} has {others.iloc[0]!r} under {cells.name}. "
            f"Write {_MEANING}."
        )
    return numbers


def _check_normal_genes(values: pd.DataFrame, origin: str) -> list[str]:
    """Many tables mean by 0 that a gene is normal, and would knock out nearly everything."""
    lost = (values == 0).to_numpy().mean()
    if values.shape[1] >= _MANY_GENES and lost >= _MOST_LOST:
        raise InputError(
            f"{origin}: {lost:.0%} of the cells are 0, which knocks a gene out. If 0 stands for a "
            f"normal gene here, write {_MEANING}."
        )
    if lost and values.notna().all(axis=None):
        return ["No cell of the mutations is empty, so no gene is normal: each 0 is a knock-out."]
    return []
