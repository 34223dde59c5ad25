"""A species as Boolean nodes, one for each level above 0, with its names and genes."""

import re
from collections import Counter
from dataclasses import dataclass
from typing import Any
from urllib.parse import unquote

from pbnflow.errors import InputError
from pbnflow.network.expression import Expression, folded, negation
from pbnflow.network.formats.cases import Cases, where
from pbnflow.network.minimise import simplified

MAX_LEVEL = 16
_GENE_LINK = re.compile(
    r"(?:miriam:|identifiers\.org/)(hgnc\.symbol|ncbigene|entrez\.gene|ensembl|hgnc|uniprot)[:/]"
    r'(?:HGNC:)?([^"\s<]+)',
    re.IGNORECASE,
)
_PREFIXES = {"hgnc": "HGNC:", "uniprot": "uniprot:"}


@dataclass(frozen=True)
class Species:
    name: str
    top: int  # its highest level

    @property
    def nodes(self) -> list[str]:
        """Node k is on where the level is at least k."""
        if self.top == 1:
            return [self.name]
        return [f"{self.name}_b{level}" for level in range(1, self.top + 1)]

    @property
    def level(self) -> Cases:
        nodes = self.nodes
        beyond: list[Expression] = [*map(negation, nodes), True]
        return {k: folded("&", [*nodes[:k], beyond[k]]) for k in range(self.top + 1)}

    def functions(self, target: Cases) -> dict[str, Expression]:
        """Each node's function, under which the level moves towards the target by one a step."""
        if max(target) > self.top:
            raise InputError(f"it can reach level {max(target):g}, above its maxLevel")
        if self.top == 1:
            return {self.name: where(target)}
        functions = {}
        for below, node in enumerate(self.nodes):
            wanted = where(target, float(below).__lt__)
            held_up = node != self.nodes[-1] and folded("&", self.nodes[below : below + 2])
            function = folded("&", [*self.nodes[:below], folded("|", [wanted, held_up])])
            functions[node] = simplified(function)
        return functions


def _top(element: Any, highest_result: int) -> int:
    top = element.getMaxLevel() if element.isSetMaxLevel() else highest_result
    if top > MAX_LEVEL:
        raise InputError(f"{element.getId()} has {top} levels; {MAX_LEVEL} can be represented")
    return max(top, 1)


def species_of(qual: Any) -> dict[str, Species]:
    """By identifier. Names read better than identifiers, which stay where a name is shared."""
    elements = list(qual.getListOfQualitativeSpecies())
    highest = Counter({e.getId(): e.getInitialLevel() for e in elements if e.isSetInitialLevel()})
    for transition in qual.getListOfTransitions():
        terms = filter(None, [transition.getDefaultTerm(), *transition.getListOfFunctionTerms()])
        level = max((term.getResultLevel() for term in terms if term.isSetResultLevel()), default=0)
        highest |= {out.getQualitativeSpecies(): level for out in transition.getListOfOutputs()}

    names = {e.getId(): " ".join(e.getName().split()) or e.getId() for e in elements}
    if len(names) < len(elements):
        raise InputError("two species have the same id")
    uses = Counter(names.values())
    species = {}
    for element in elements:
        key = element.getId()
        name = names[key] if uses[names[key]] == 1 or names[key] == key else f"{names[key]}_{key}"
        species[key] = Species(name, _top(element, highest[key]))
    for node, count in Counter(node for one in species.values() for node in one.nodes).items():
        if count > 1:
            raise InputError(f"two species would both be named {node}; rename one")
    return species


def genes_of(element: Any) -> tuple[str, ...]:
    """The genes that a species' annotation links to: their symbols, or else their IDs."""
    links = _GENE_LINK.findall(unquote(element.getAnnotationString()))
    symbols = [gene for registry, gene in links if registry.lower() == "hgnc.symbol"]
    others = [_PREFIXES.get(registry.lower(), "") + gene for registry, gene in links]
    return tuple(dict.fromkeys(symbols or others))
