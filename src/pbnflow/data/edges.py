"""Genes and edges from a table: which column is which is told by its title and by its genes."""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd

from pbnflow.data.grid import Grid
from pbnflow.data.sheets import MISSING, Sheet, as_numbers, folded, titled
from pbnflow.errors import InputError, listing

# Titles, without case or punctuation.
_NAMED = "(gene|node|protein)?s?(symbol|name|id)?"
_REGULATOR = rf"(source|from|tf|transcriptionfactor|regulator[sy]?|upstream|parent|entitya){_NAMED}"
_TARGET = rf"(target|to|tg|regulated|regulatee|downstream|child|entityb){_NAMED}"
_PARTNER = r".*(gene|node|protein|interactor|name|symbol)[12ab]"
_GENE = r"(hgnc|gene|protein)(symbol|name|id)?s?|symbols?"
_SIGN = r"sign|mor|effect|mode.*|regulation.*|interaction.*|relation.*|type|direction"
_CORRELATION = r"p?cor(r|relation)?|r|rho|pearson|spearman"
_WEIGHT = rf"weight|score|importance|coef.*|beta|{_CORRELATION}"
_UNTITLED = r"column\d+"
# Cells.
_RAISES = r"^(\+|-+>)$|(?<![a-z])(activat|stimulat|up.?regulat|induc|promot|positive)"
_LOWERS = r"^([-\u2212]|-+\|)$|inhibit|repress|suppress|(in|de)activat|down.?regulat|negative"
_MUTUAL = r"pp|bind.*|interacts?.?with|in.complex.with|form complex"
_RELATION = rf"{_MUTUAL}|pd|pr|rc|cr|gl|pm|mp|[+-]?1"


class Edge(NamedTuple):
    regulator: str
    gene: str
    sign: int = 0
    """1 activates, -1 inhibits, and 0 is unknown."""
    directed: bool = True


@dataclass(frozen=True)
class Knowledge:
    """What one source says, under its own names."""

    genes: set[str]
    edges: list[Edge]
    reading: str = ""
    """How the source was understood, where there was a choice."""


def _known_titles(row: Iterable[str]) -> int:
    return sum(titled(title, _REGULATOR, _TARGET, _PARTNER, _GENE) for title in row)


def _found(column: pd.Series, measured: Collection[str]) -> int:
    return sum(name in measured for name in set(column))


def _holds_numbers(column: pd.Series) -> bool:
    filled = column[~column.isin(MISSING)]
    return len(filled) > 0 and bool(as_numbers(filled).notna().all())


def _word_sign(cell: str) -> int:
    return bool(re.search(_RAISES, folded(cell))) - bool(re.search(_LOWERS, folded(cell)))


def _signs(column: pd.Series) -> pd.Series:
    """From words, and from the signs of numbers."""
    by_word = column.map({cell: _word_sign(cell) for cell in set(column)})
    return np.sign(as_numbers(column)).fillna(by_word).astype(int)


def _gives_signs(column: pd.Series) -> bool:
    """Weights do only if some are negative or all are 1: GENIE3's, say, are strengths."""
    signs = _signs(column)
    if titled(column.name, _SIGN):
        return bool(signs.any())
    if not _holds_numbers(column):
        return bool(signs[column != "-"].astype(bool).mean() >= 0.25)
    is_weight = titled(column.name, _WEIGHT, _UNTITLED)
    return is_weight and bool((signs < 0).any() or (as_numbers(column).dropna() == 1).all())


def _flag(columns: Sequence[pd.Series], title: str) -> pd.Series | None:
    """OmniPath's columns of 0 and 1, or of True and False."""
    flags = (column for column in columns if titled(column.name, title))
    return next((flag.map(folded).isin(["1", "1.0", "true", "yes"]) for flag in flags), None)


def _edge_signs(details: Sequence[pd.Series]) -> tuple[pd.Series | int, str]:
    raises, lowers = _flag(details, "(is)?stimulation"), _flag(details, "(is)?inhibition")
    if raises is not None and lowers is not None:
        return raises.astype(int) - lowers.astype(int), "signs from stimulation and inhibition"
    for column in sorted(details, key=lambda column: not titled(column.name, _SIGN)):
        if _gives_signs(column):
            return _signs(column), f"signs from {_called(column)}"
    return 0, "no signs"


def _called(column: pd.Series) -> str:
    return str(column.name) if titled(column.name, _UNTITLED) else repr(column.name)


def _ends(columns: Sequence[pd.Series], measured: Collection[str]) -> list[int]:
    """The positions of the regulators and the targets; or one position, for a list of genes."""
    by_genes = sorted(range(len(columns)), key=lambda k: -_found(columns[k], measured))
    regulator = next((k for k in by_genes if titled(columns[k].name, _REGULATOR)), None)
    target = next((k for k in by_genes if titled(columns[k].name, _TARGET)), None)
    if regulator is not None and target is not None:
        return [regulator, target]
    with_genes = [k for k in by_genes if _found(columns[k], measured)]
    first, *others = with_genes or [0]
    # A second name for the same genes, or a weight that happens to be an ID, makes no edges.
    same_kind = [k for k in others if _holds_numbers(columns[k]) == _holds_numbers(columns[first])]
    if not same_kind or any(titled(columns[k].name, "alias.*|synonym.*") for k in same_kind):
        return [first]
    left, right = sorted([first, same_kind[0]])
    return [right, left] if right == regulator or left == target else [left, right]


def _same_genes(left: pd.Series, right: pd.Series, measured: Mapping[str, str]) -> bool:
    """Whether two columns name the same genes row by row, as symbols and their IDs do."""
    genes = pd.DataFrame({"left": left.map(measured), "right": right.map(measured)}).dropna()
    return left is right or (genes.left == genes.right).mean() > 0.5


def knowledge_in(sheet: Sheet, measured: Mapping[str, str]) -> Knowledge:
    """A table with one edge or one gene a row. `measured` gives the counts' name for a gene."""
    columns = [cells for _, cells in sheet.cells.items()]
    ends = _ends(columns, measured)
    regulators, targets = columns[ends[0]], columns[ends[-1]]
    says_edges = titled(regulators.name, _REGULATOR) and len(ends) == 2
    if _same_genes(regulators, targets, measured) and not says_edges:
        reading = f"a list of genes, in {_called(regulators)}" if len(columns) > 1 else ""
        return Knowledge(set(regulators) - {""}, [], reading)

    details = [column for k, column in enumerate(columns) if k not in ends]
    partners = titled(regulators.name, _PARTNER)
    if partners:  # a correlation says nothing of which partner acts on which
        details = [column for column in details if not titled(column.name, _CORRELATION)]
    signs, signed = _edge_signs(details)
    mutual = partners and not np.any(signs)
    directed = _flag(details, "(is)?directed")
    edges = pd.DataFrame({"regulator": regulators, "gene": targets, "sign": signs})
    edges["directed"] = not mutual if directed is None else directed
    edges = edges[(regulators != "") & (targets != "")]
    joining = "undirected edges between {} and {}" if mutual else "edges from {} to {}"
    reading = f"{joining.format(_called(regulators), _called(targets))}, with {signed}"
    genes = {*regulators, *targets} - {""}
    return Knowledge(genes, [Edge(*row) for row in edges.itertuples(index=False)], reading)


def read_edges(grid: Grid, measured: Mapping[str, str]) -> Knowledge:
    """A table with or without a header, SIF, or a list of genes."""
    header = grid.header_line(lambda row: 2 * (_known_titles(row) > 1))
    if _is_header(grid, header, measured):
        return knowledge_in(Sheet(grid.table(header).fillna(""), grid.origin), measured)
    rows = [row for row in grid.rows().values() if not row[0].startswith("#")]
    cells = pd.DataFrame(rows).fillna("").rename(columns=lambda k: f"column {k + 1}")
    cells = cells.loc[:, (cells != "").any()]
    if _is_sif(cells, measured):
        return _sif(cells)
    words = [column for _, column in cells.items() if not _holds_numbers(column)]
    if sum(_found(column, measured) > 0 for column in words) <= 2:
        return knowledge_in(Sheet(cells, grid.origin), measured) if rows else Knowledge(set(), [])
    if len(rows) == 1:
        return Knowledge(set(rows[0]) - {""}, [], "a list of genes")
    raise InputError(
        f"{grid.origin}: more than two columns hold genes ({listing(rows[0], 4)}), so it is "
        "unclear what regulates what. Add a header with source and target, list one gene a line, "
        "or end the name of a file of gene sets in .gmt."
    )


def _is_header(grid: Grid, line: int, measured: Collection[str]) -> bool:
    titles = grid.head[line]
    if _known_titles(titles) > 1:
        return True
    below = [row for number, row in grid.head.items() if number > line]
    if not below or any(title in measured for title in titles):
        return False
    last_cells = pd.Series([row[-1] for row in below])
    above_numbers = _holds_numbers(last_cells) and not _holds_numbers(pd.Series(titles[-1:]))
    return _known_titles(titles) > 0 or (above_numbers and titles[0][:1] != "#")


def _is_sif(cells: pd.DataFrame, measured: Collection[str]) -> bool:
    """Whether the second column holds relations, and the third genes."""
    if cells.shape[1] < 3:
        return False
    second, third = cells.iloc[:, 1], cells.iloc[:, 2]
    relations = all(re.fullmatch(_RELATION, folded(c)) or _word_sign(c) for c in set(second) - {""})
    later = sum(_found(column, measured) for _, column in cells.iloc[:, 2:].items())
    return relations or (not _found(second, measured) and later > 0 and not _gives_signs(third))


def _sif(cells: pd.DataFrame) -> Knowledge:
    """Each line is a regulator, a relation and any number of targets."""
    regulators, relations, *targets = (column for _, column in cells.items())
    signs, directed = _signs(relations), ~relations.map(folded).str.fullmatch(_MUTUAL)
    edges = [
        Edge(*edge)
        for genes in targets
        if _holds_numbers(regulators) or not _holds_numbers(genes)
        for edge in zip(regulators, genes, signs, directed, strict=True)
        if edge[1]
    ]
    return Knowledge({*regulators, *(edge.gene for edge in edges)} - {""}, edges)
