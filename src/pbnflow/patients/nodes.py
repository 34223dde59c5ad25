"""Which genes of a table stand for which nodes of a model."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple, Self

from pbnflow.data.gene_ids import Annotation
from pbnflow.data.genes import Spelling
from pbnflow.data.sheets import Sheet, is_row_numbers, titled
from pbnflow.errors import InputError, listing
from pbnflow.network.model import Network
from pbnflow.screens.drugs import names_listed

Clue = Literal["table", "annotation", "name"]
_GENE_TITLES = r"(gene|hugo|hgnc|symbol)s?(name|symbol|id)?s?"
# Collections of models put v_ before each name, and X_b2 is the second level of X.
_DECORATION = re.compile(r"^v_|_b\d+$")


class NodeMatch(NamedTuple):
    node: str
    genes: tuple[str, ...]
    matched_by: Clue


def _listed_in(sheet: Sheet, network: Network) -> dict[str, list[str]]:
    """A node's genes may share a cell, or take a row each. The header may be left out."""
    columns = [cells for _, cells in sheet.cells.items() if not is_row_numbers(cells)]
    if len(columns) < 2:
        raise InputError(
            f"node_genes: {sheet.origin} needs a column of nodes and one of genes. "
            f"It has: {listing(sheet.cells.columns)}."
        )
    nodes, *others = sorted(columns, key=lambda cells: not titled(cells.name, "nodes?"))
    genes = next((cells for cells in others if titled(cells.name, _GENE_TITLES)), others[0])
    rows = [(sheet.place(line), nodes[line], genes[line]) for line in nodes.index]
    if nodes.name in network.index:
        rows.append((sheet.origin, nodes.name, genes.name))
    listed: dict[str, list[str]] = {}
    for place, name, cell in rows:
        known = listed.setdefault(network.resolve(name, place), [])
        known += [gene for part in names_listed(cell) for gene in part.split()]
    return listed


@dataclass(frozen=True)
class NodeGenes:
    """A node's genes are those of the first clue that finds any in a table."""

    network: Network
    listed: Mapping[str, Sequence[str]]  # by the user
    annotation: Annotation | None  # to read Entrez and Ensembl IDs

    @classmethod
    def of(cls, network: Network, table: Sheet | None, annotation: Annotation | None) -> Self:
        return cls(network, _listed_in(table, network) if table else {}, annotation)

    @property
    def names(self) -> set[str]:
        """All by which a table might call the nodes or their genes."""
        clues = (clue for node in self.network.nodes for clue in self._clues(node))
        return {name for _, names in clues for name in names}

    def matches(self, measured: Sequence[str]) -> list[NodeMatch]:
        spelling, matches = Spelling(measured), []
        symbols = self._symbols(spelling)
        for node in self.network.nodes:
            for clue, names in self._clues(node):
                found = (spelling.get(symbols.get(name, name)) for name in names)
                if genes := tuple(dict.fromkeys(filter(None, found))):
                    matches.append(NodeMatch(node, genes, clue))
                    break
        return matches

    def _clues(self, node: str) -> Iterator[tuple[Clue, Sequence[str]]]:
        if node in self.listed:
            yield "table", self.listed[node]
            yield "name", [node]
            return
        yield "annotation", self.network.genes.get(node, ())
        aliases = [alias for alias, meant in self.network.aliases.items() if meant == node]
        for name in (node, _DECORATION.sub("", node), *aliases):
            yield "name", [name]

    def _symbols(self, spelling: Spelling) -> dict[str, str]:
        given = [*self.listed.values(), *self.network.genes.values()]
        absent = {gene for genes in given for gene in genes if not spelling.get(gene)}
        ids = {gene for gene in absent if gene.isdigit() or gene.startswith("ENS")}
        return self.annotation.look_up(ids) if self.annotation else {}
