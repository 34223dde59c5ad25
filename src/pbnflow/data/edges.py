"""Genes and edges from a table: which column is which is told by its title and by its genes."""

import re
from collections.abc import Mapping, Sequence
from itertools import pairwise, zip_longest

import pandas as pd

from pbnflow.data.gene_ids import CROWDED, crowding
from pbnflow.data.grid import Grid
from pbnflow.data.relations import (
    Knowledge,
    PriorEdge,
    all_numbers,
    called,
    describe,
    gives_signs,
    is_relation,
    past,
)
from pbnflow.data.sheets import is_row_numbers, titled
from pbnflow.errors import InputError, listing

Measured = Mapping[str, str]  # the counts' name for each of a source's names that is a gene there

# Titles, without case or punctuation.
_NAMED = "(gene|node|protein)?s?(symbol|name|id)?"
_REGULATOR = (
    rf"{_NAMED}(source|from|tf|(transcription)?factor|regulator[sy]?|regulon|upstream|parent"
    rf"|entitya){_NAMED}"
)
_TARGET = rf"{_NAMED}(target|to|tg|regulated|regulatee|downstream|child|entityb){_NAMED}"
_PARTNER = r".*(gene|node|protein|interactor|participant|name|symbol)[12ab]"
_GENE = r"(hgnc|gene|protein)(symbol|name|id)?s?|symbols?"
# Cells.
_GATE = r"and\d+"  # CellNOpt's node for a conjunction
_NAME = re.compile(r"[^\W\d][\w.-]*")
_MOST_COLUMNS = 30  # of a table with no header


def names_in(cell: str) -> list[str]:
    """The names in a list such as `A, B` or `[('A', 0.5)]`, or in a complex such as `A_B`."""
    names = _NAME.findall(cell)
    return cell.split("_") if names == [cell] else names


def _members(cell: str, measured: Measured) -> list[str]:
    """The genes that a cell stands for."""
    if cell in measured:
        return [cell]
    names = names_in(cell)
    known = sum(name in measured for name in names)
    is_plain_name = _NAME.fullmatch(cell)  # such as Akt_pS473, of which Akt is only a part
    return names if known > bool(is_plain_name) else [cell]


def _known_titles(row: Sequence[str], measured: Measured) -> int:
    """None in a row with genes, but for TF and TG, which are both genes and usual titles."""
    if any(cell in measured and not titled(cell, _REGULATOR, _TARGET) for cell in row):
        return 0
    return sum(titled(title, _REGULATOR, _TARGET, _PARTNER, _GENE) for title in row)


def _found(column: pd.Series, measured: Measured) -> int:
    return sum(name in measured for name in set(column))


def _counts_rows(column: pd.Series) -> bool:
    return not column.name and is_row_numbers(column) and crowding(column.map(int)) > CROWDED


def _ends(columns: Sequence[pd.Series], measured: Measured) -> list[int]:
    """The positions of the regulators and the targets; or one position, for a list of genes."""
    found = [_found(column, measured) for column in columns]
    by_genes = sorted(range(len(columns)), key=lambda k: -found[k])
    regulator = next((k for k in by_genes if titled(columns[k].name, _REGULATOR)), None)
    target = next((k for k in by_genes if titled(columns[k].name, _TARGET)), None)
    if regulator is not None and target is not None:
        return [regulator, target]
    first, *others = [k for k in by_genes if found[k]] or [0]
    # A second name for the same genes, or a weight that happens to be an ID, makes no edges.
    partners = [
        k
        for k in others
        if all_numbers(columns[k]) == all_numbers(columns[first])
        and not titled(columns[k].name, "alias.*|synonym.*")
        and not _same_genes(columns[first], columns[k], measured)
    ]
    if not partners:
        return [first]
    left, right = sorted([first, partners[0]])
    return [right, left] if right == regulator or left == target else [left, right]


def _same_genes(left: pd.Series, right: pd.Series, measured: Measured) -> bool:
    """Whether two columns name the same genes row by row, as symbols and their IDs do."""
    genes = pd.DataFrame({"left": left.map(measured), "right": right.map(measured)}).dropna()
    return bool((genes.left == genes.right).mean() > 0.5)


def knowledge_in(cells: pd.DataFrame, measured: Measured) -> Knowledge:
    """A table of text with one edge or one gene a row."""
    columns = [column for _, column in cells.items()]
    if len(columns) > 1 and _counts_rows(columns[0]):
        del columns[0]
    ends = _ends(columns, measured)
    regulators, targets = columns[ends[0]], columns[ends[-1]]
    if len(ends) == 1:
        reading = f"a list of genes, in {called(regulators)}" if len(columns) > 1 else ""
        return Knowledge(set(regulators) - {""}, [], reading)
    pairs = pd.DataFrame({"regulator": regulators, "gene": targets})
    details = [column for k, column in enumerate(columns) if k not in ends]
    edges, signs = describe(pairs, details, partners=titled(regulators.name, _PARTNER))
    joining = "edges from {} to {}" if edges.directed.any() else "links between {} and {}"
    reading = f"{joining.format(called(regulators), called(targets))}, with {signs}"
    return _between_genes(edges, measured, reading)


def _between_genes(rows: pd.DataFrame, measured: Measured, reading: str) -> Knowledge:
    """Every gene of a list or a complex gets the edge, and gates pass theirs on."""
    members = {cell: _members(cell, measured) for cell in {*rows.regulator, *rows.gene} if cell}
    edges = [
        PriorEdge(regulator, gene, sign, directed)
        for regulators, genes, sign, directed in rows.itertuples(index=False, name=None)
        for regulator in members.get(regulators, ())
        for gene in members.get(genes, ())
    ]
    names = {name for names in members.values() for name in names}
    gates = {name for name in names if re.fullmatch(_GATE, name) and name not in measured}
    return Knowledge(names - gates, list(past(edges, gates)) if gates else edges, reading)


def read_edges(grid: Grid, measured: Measured) -> Knowledge:
    """A table with or without a header, SIF, or a list of genes."""
    if (table := _titled_cells(grid, measured)) is not None:
        return knowledge_in(table, measured)
    rows = [row for row in grid.rows().values() if not row[0].startswith("#")]
    # Only SIF has long lines, and one of them must not widen all the others.
    columns = zip_longest(*(row[:_MOST_COLUMNS] for row in rows), fillvalue="")
    cells = pd.DataFrame({f"column {k}": column for k, column in enumerate(columns, 1)})
    cells = cells.loc[:, (cells != "").any()]
    if _is_sif(cells, measured):
        return _sif(rows, measured)
    words = [column for _, column in cells.items() if not all_numbers(column)]
    if sum(_found(column, measured) > 0 for column in words) <= 2:
        return knowledge_in(cells, measured) if rows else Knowledge(set(), [])
    if len(rows) == 1:
        return Knowledge(set(rows[0]) - {""}, [], "a list of genes")
    raise InputError(
        f"{grid.origin}: more than two columns hold genes ({listing(rows[0], 4)}), so it is "
        "unclear what regulates what. Give one edge a line under a header with source and target, "
        "list one gene a line, or end the name of a file of gene sets in .gmt."
    )


def _titled_cells(grid: Grid, measured: Measured) -> pd.DataFrame | None:
    """The rows under the header, if there is one."""
    lines = list(grid.head)[:3]
    # pandas puts the titles of an index on a line below the others, as in pySCENIC's regulons.
    for previous, line in pairwise(lines):
        upper, lower = grid.head[previous], grid.head[line]
        titles = [title for pair in zip(upper, lower, strict=False) for title in pair if title]
        if not upper[0] and len(titles) == len(upper) and _known_titles(titles, measured) > 1:
            return grid.below(line).iloc[:, : len(titles)].set_axis(titles, axis=1).fillna("")
    line = grid.header_line(lambda row: 2 * (_known_titles(row, measured) > 1))
    if [bool(grid.head[k][0]) for k in lines[:2]] == [False, True]:
        line = lines[0]  # R and pandas leave the title of the row names empty
    return grid.table(line).fillna("") if _is_header(grid, line, measured) else None


def _is_header(grid: Grid, line: int, measured: Measured) -> bool:
    titles = grid.head[line]
    if _known_titles(titles, measured) > 1:
        return True
    below = [row for number, row in grid.head.items() if number > line]
    if not below or any(title in measured for title in titles):
        return False
    last_cells = pd.Series([row[-1] for row in below])
    above_numbers = all_numbers(last_cells) and not all_numbers(pd.Series(titles[-1:]))
    above_row_names = not titles[0] and below[0][0] != ""
    return (
        _known_titles(titles, measured) > 0
        or above_row_names
        or (above_numbers and titles[0][:1] != "#")
    )


def _is_sif(cells: pd.DataFrame, measured: Measured) -> bool:
    """Whether the second column holds relations, and the third genes."""
    if cells.shape[1] < 3:
        return False
    second, third = cells.iloc[:, 1], cells.iloc[:, 2]
    if all(map(is_relation, set(second) - {""})):
        return True
    later = sum(_found(column, measured) for _, column in cells.iloc[:, 2:].items())
    return not _found(second, measured) and later > 0 and not gives_signs(third)


def _sif(rows: Sequence[list[str]], measured: Measured) -> Knowledge:
    """Each line is a regulator, a relation and any number of targets, or one gene alone."""
    triples: set[tuple[str, str, str]] = set()
    for regulator, *rest in (list(filter(None, row)) for row in rows):
        relation, *targets = rest or [""]
        # After the first target, a number beside symbols is a weight.
        later = [gene for gene in targets[1:] if regulator.isdigit() or _NAME.search(gene)]
        triples.update((regulator, gene, relation) for gene in [*(targets[:1] or [""]), *later])
    pairs = pd.DataFrame(sorted(triples), columns=["regulator", "gene", "relation"])
    relation = pairs.pop("relation")
    title = "column 2" if all_numbers(relation) else "relation"
    edges, _ = describe(pairs, [relation.rename(title)], partners=False)
    return _between_genes(edges, measured, "SIF")
