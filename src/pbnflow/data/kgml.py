"""Genes and signed edges from a KEGG pathway file."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import product
from xml.etree import ElementTree

from pbnflow.config.data import Species
from pbnflow.data.gene_ids import Annotation
from pbnflow.data.relations import Knowledge, PriorEdge, past
from pbnflow.errors import InputError
from pbnflow.files import StrPath, read_bytes

_SIGNS = {"activation": 1, "expression": 1, "inhibition": -1, "repression": -1}
_UNDIRECTED = {"binding/association", "dissociation"}
_SPECIES: dict[str, Species] = {"hsa": "human", "mmu": "mouse"}


def read_kgml(path: StrPath, annotation: Annotation) -> Knowledge:
    """An entry may stand for several genes and a group for several entries; all get the edge."""
    try:
        pathway = ElementTree.fromstring(read_bytes(path))
    except (ElementTree.ParseError, LookupError, ValueError) as error:
        raise InputError(f"{path}: not KGML ({error}). Download it again.") from error
    if pathway.tag != "pathway":
        raise InputError(f"{path}: not KGML. Give a KEGG pathway, or a table of edges.")
    members = _members(pathway, annotation)
    compounds = {entry.get("id", "") for entry in pathway.iterfind("entry[@type='compound']")}
    edges = [
        PriorEdge(regulator, gene, link.sign, link.directed)
        for link in past(_relations(pathway), compounds)
        for regulator, gene in product(members[link.regulator], members[link.gene])
    ]
    return Knowledge({gene for genes in members.values() for gene in genes}, edges)


def _members(pathway: ElementTree.Element, annotation: Annotation) -> dict[str, list[str]]:
    """The genes of each entry."""
    species = _SPECIES.get(pathway.get("org", ""))
    members: dict[str, list[str]] = defaultdict(list)
    for entry in pathway.iterfind("entry[@type='gene']"):
        ids = [name.partition(":")[2] for name in entry.get("name", "").split()]
        if species:
            genes = [annotation.symbols(species).get(key, key) for key in ids]
        else:
            # Without an annotation, only the label's first symbol is known by name.
            labels = [g.get("name", "").split(",")[0].rstrip(".") for g in entry.iter("graphics")]
            genes = labels[:1] + ids[1:]
        members[entry.get("id", "")] = genes
    for group in pathway.iterfind("entry[@type='group']"):
        parts = [members[part.get("id", "")] for part in group.iter("component")]
        members[group.get("id", "")] = [gene for part in parts for gene in part]
    return members


def _relations(pathway: ElementTree.Element) -> Iterator[PriorEdge]:
    """Edges between entries."""
    for relation in pathway.iter("relation"):
        kinds = {subtype.get("name", "") for subtype in relation.iter("subtype")}
        signs = {_SIGNS[kind] for kind in kinds & _SIGNS.keys()}
        directed = not kinds or not kinds <= _UNDIRECTED
        yield PriorEdge(
            relation.get("entry1", ""), relation.get("entry2", ""), sum(signs), directed
        )
