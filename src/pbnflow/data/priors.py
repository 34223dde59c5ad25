"""Prior knowledge: candidate genes and the edges between them, from sources of several kinds."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TypeAlias

import pandas as pd

from pbnflow.data.edges import knowledge_in, names_in, read_edges
from pbnflow.data.gene_ids import CROWDED, Annotation, are_entrez, crowding, parse_id, parse_ids
from pbnflow.data.genes import Spelling
from pbnflow.data.grid import read_grid
from pbnflow.data.kgml import read_kgml
from pbnflow.data.relations import Knowledge, PriorEdge
from pbnflow.data.sheets import folded, sheet_of
from pbnflow.errors import InputError, listing, suggestion
from pbnflow.files import StrPath, read_text

PriorSource: TypeAlias = StrPath | pd.DataFrame


@dataclass(frozen=True)
class Prior:
    """Under the counts' own spelling of each gene. With no prior, `genes` is empty."""

    genes: tuple[str, ...]
    edges: pd.DataFrame
    """`regulator`, `gene`, `sign` (0 where unknown or disputed) and `directed`. A directed edge
    has one row, and so has a pair of genes that are only known to be linked."""
    notes: tuple[str, ...]


class _Measured:
    """The table's genes, found by their names, their IDs, or the symbols of their IDs."""

    def __init__(self, genes: Iterable[str], annotation: Annotation) -> None:
        self.spelling, self._annotation = Spelling(genes), annotation

    def among(self, names: Collection[str]) -> dict[str, str]:
        """The table's name for each of these that it has. IDs are looked up only where needed."""
        if self._kept_ids:
            return self._among_ids(names)
        found = {name: gene for name in names if (gene := self.spelling.get(name))}
        # Beside symbols, numbers are weights or articles, and not Entrez IDs.
        has_symbols = any(not parse_id(name) for name in found)
        others = [n for n in names if n not in found and not (has_symbols and n.isdigit())]
        for name, symbol in self._symbols(others).items():
            if gene := self.spelling.get(symbol):
                found[name] = gene
        return found

    def _among_ids(self, names: Collection[str]) -> dict[str, str]:
        """By ID where the source has the table's kind of ID, and else through symbols."""
        by_id = {
            name: self._kept_ids[gene.id]
            for name, gene in parse_ids(names).items()
            if gene.id in self._kept_ids
        }
        if len(by_id) >= len(names) / 2 or not all(map(str.isdigit, by_id)):
            return by_id
        # A few numbers may be weights that are IDs by chance, so symbols come first.
        if by_symbol := self._by_symbols({name: name for name in names}):
            return by_symbol
        return by_id or self._by_symbols(self._symbols(names))

    def _by_symbols(self, symbols: Mapping[str, str]) -> dict[str, str]:
        genes = {name: self._by_symbol.get(folded(symbol)) for name, symbol in symbols.items()}
        return {name: gene for name, gene in genes.items() if gene}

    def _symbols(self, names: Iterable[str]) -> dict[str, str]:
        parsed = parse_ids(names)
        symbols = self._annotation.look_up({gene.id for gene in parsed.values() if not gene.symbol})
        named = {name: gene.symbol or symbols.get(gene.id) for name, gene in parsed.items()}
        return {name: symbol for name, symbol in named.items() if symbol}

    @cached_property
    def _kept_ids(self) -> dict[str, str]:
        """The table's name for each ID, if nearly all its genes go by IDs."""
        ids = {gene.id: name for name, gene in parse_ids(self.spelling.genes).items()}
        return ids if len(ids) > 0.9 * len(self.spelling.genes) else {}

    @cached_property
    def _by_symbol(self) -> dict[str, str]:
        """For a table that kept its IDs. Row and probe numbers have no symbols."""
        numbers = [int(name) for name in self._kept_ids.values() if name.isdecimal()]
        if len(numbers) > 1 and crowding(numbers) > CROWDED:
            return {}
        symbols = self._symbols(self._kept_ids.values())
        if numbers and not are_entrez(self._kept_ids, symbols):
            return {}
        return {folded(symbol): gene for gene, symbol in symbols.items()}


def load_prior(
    sources: Sequence[PriorSource],
    measured: Iterable[str],
    annotation: Annotation,
    sets: Collection[str] = (),
) -> Prior:
    """Of a file of gene sets, those named in `sets` are used, or else all."""
    table = _Measured(measured, annotation)
    chosen = _gene_sets(sources, sets)
    genes, edges, notes = set[str](), set[PriorEdge](), []
    for source in sources:
        name = "the prior" if isinstance(source, pd.DataFrame) else str(source)
        knowledge = chosen.get(name) or _read(source, table, annotation)
        if name in chosen and sets and not knowledge.genes:
            continue
        found = table.among(knowledge.genes)
        _check_overlap(name, knowledge, found, table)
        notes += _notes(Path(name).name, knowledge, found)
        genes.update(found.values())
        edges.update(
            PriorEdge(found[edge.regulator], found[edge.gene], edge.sign, edge.directed)
            for edge in knowledge.edges
            if edge.regulator in found and edge.gene in found
        )
    types = {"regulator": object, "gene": object, "sign": int, "directed": bool}
    merged = pd.DataFrame(_merged(edges), columns=list(types)).astype(types)
    return Prior(tuple(sorted(genes)), merged, tuple(notes))


def _suffixes(source: PriorSource) -> set[str]:
    return set() if isinstance(source, pd.DataFrame) else set(Path(str(source).lower()).suffixes)


def _read(source: PriorSource, table: _Measured, annotation: Annotation) -> Knowledge:
    if isinstance(source, pd.DataFrame):
        cells = sheet_of(source, "the prior").cells
        return knowledge_in(cells, table.among(_with_parts(set(cells.to_numpy().ravel()))))
    if _suffixes(source) & {".xml", ".kgml"}:
        return read_kgml(source, annotation)
    grid = read_grid(source)
    return read_edges(grid, table.among(_with_parts(set().union(*grid.rows().values()))))


def _with_parts(cells: set[str]) -> set[str]:
    return cells.union(*map(names_in, cells))


def _gene_sets(sources: Sequence[PriorSource], wanted: Collection[str]) -> dict[str, Knowledge]:
    """The chosen sets of each GMT file, whose lines are a name, a description and genes."""
    chosen, names = {}, set[str]()
    for path in (str(source) for source in sources if ".gmt" in _suffixes(source)):
        lines = [line.split("\t") for line in read_text(path).splitlines() if line.strip()]
        names.update(line[0].strip() for line in lines)
        used = [line for line in lines if not wanted or folded(line[0]) in map(folded, wanted)]
        # Enrichr may follow a gene with a comma and a weight, and pySCENIC adds a score=.
        cells = {cell for line in used for cell in line[2:] if "=" not in cell}
        genes = {cell.split(",")[0].strip() for cell in cells} - {""}
        reading = f"{len(used):,} gene set(s), with no edges: {listing(s[0] for s in used)}"
        chosen[path] = Knowledge(genes, [], reading)
    for name in wanted:
        if folded(name) not in map(folded, names):
            remedy = suggestion(name, names) if names else "Give a .gmt file as genes.prior."
            raise InputError(f"genes.sets: there is no gene set {name!r}. {remedy}")
    return chosen


def _check_overlap(
    name: str, knowledge: Knowledge, found: dict[str, str], table: _Measured
) -> None:
    if not knowledge.genes:
        raise InputError(f"{name} names no genes. Fill it in, or remove it from genes.prior.")
    if not found:
        raise InputError(
            f"{name}: none of its genes ({listing(sorted(knowledge.genes), 5)}) is in the counts "
            f"({listing(table.spelling.genes, 5)}). Use the same kind of name in both."
        )


def _notes(name: str, knowledge: Knowledge, found: dict[str, str]) -> list[str]:
    notes = [f"Read {name} as {knowledge.reading}."] if knowledge.reading else []
    if absent := sorted(knowledge.genes - found.keys()):
        notes.append(f"{len(absent):,} gene(s) of {name} are not in the counts: {listing(absent)}.")
    recased = sorted(
        own for own, gene in found.items() if own != gene and folded(own) == folded(gene)
    )
    if len(recased) > len(found) / 2:
        notes.append(
            f"The genes of {name} were matched by ignoring letter case, as {recased[0]} to "
            f"{found[recased[0]]}. If it describes another species, genes whose names differ "
            "between the species (TP53 and Trp53) are missed, and its edges may not hold here."
        )
    return notes


def _merged(edges: Iterable[PriorEdge]) -> list[PriorEdge]:
    """One edge for each direction that is known, or else one for the pair."""
    signs: dict[tuple[str, str, bool], set[int]] = defaultdict(set)
    for edge in edges:
        signs[edge.regulator, edge.gene, edge.directed].add(edge.sign)
    merged = []
    for (regulator, gene, directed), claimed in sorted(signs.items()):
        has_direction = (regulator, gene, True) in signs or (gene, regulator, True) in signs
        is_second = gene < regulator and (gene, regulator, False) in signs
        if directed or not (has_direction or is_second):
            merged.append(PriorEdge(regulator, gene, sum(claimed), directed))
    return merged
