"""Human and mouse Entrez and Ensembl IDs, and their symbols."""

import csv
import re
from collections.abc import Collection, Iterable
from typing import NamedTuple

import pandas as pd

from pbnflow.config.data import Species
from pbnflow.data.download import fetch
from pbnflow.data.sources import ANNOTATION, MOUSE_ANNOTATION
from pbnflow.errors import InputError
from pbnflow.files import StrPath

_ENSEMBL = r"(?:gene[:-])?(?P<id>ENS[A-Z]*G\d+)(?:\.\d+)?+(?:_\d+\b|_PAR_Y|_at\b)?+"
_ENTREZ = r"(?:GeneID:|hsa:|mmu:)?(?P<id>\d+)(?:\.0|_at)?"
_SYMBOL = r"(?P<symbol>[^\s|]+?)"
_JOINT = r"[|_:;,. (-]+"
_REST = r"\)?(?:\|.*|_(?:protein_coding|\w+RNA|\w*pseudogene|antisense))?"
_IS_SYMBOL = re.compile(r"(?!NA$).*[A-Za-z]")
_HAS_ENSEMBL = re.compile(_ENSEMBL, re.IGNORECASE)
_ENSEMBL_FORMS = [
    re.compile(form, re.IGNORECASE)
    for form in (
        _ENSEMBL,
        rf"ENS[A-Z]*T[^|]+\|{_ENSEMBL}(?:\|[^|]*){{3}}\|{_SYMBOL}\|.*",  # GENCODE's transcripts
        rf"{_ENSEMBL}{_JOINT}{_SYMBOL}{_REST}",
        rf"{_SYMBOL}{_JOINT}{_ENSEMBL}{_REST}",
    )
]
_OTHER_FORMS = [
    re.compile(form)
    for form in (
        _ENTREZ,
        rf"{_ENTREZ}\|{_SYMBOL}",
        rf"{_SYMBOL}(\|| \(){_ENTREZ}\)?",
        rf"(?P<id>M?STRG\.\d+)(\|{_SYMBOL})?",  # StringTie
        rf"(?P<id>gene-{_SYMBOL})(\|.*)?",  # NCBI's GFF files
        rf"(?P<id>{_SYMBOL})\|(?P=symbol)",
    )
]
CROWDED = 0.25  # see `crowding`
_NEARLY_ALL = 0.8  # of row or probe numbers, up to two in three are some gene's ID by chance
_ENSEMBL_PREFIXES: dict[Species, str] = {"human": "ENSG", "mouse": "ENSMUSG"}


class GeneId(NamedTuple):
    id: str
    symbol: str
    """The symbol that the name carried beside the ID, if any."""


def parse_id(name: str) -> GeneId | None:
    """The ID in a name such as 7157, ENSG00000141510.3 or ENSG00000141510|TP53."""
    if name.isdigit():
        return GeneId(name, "")
    for form in _ENSEMBL_FORMS if _HAS_ENSEMBL.search(name) else _OTHER_FORMS:
        if found := form.fullmatch(name):
            symbol = found.groupdict().get("symbol", "")
            return GeneId(found["id"].upper(), symbol if _IS_SYMBOL.match(symbol) else "")
    return None


def parse_ids(names: Iterable[str]) -> dict[str, GeneId]:
    """Those of the names that have an ID. A word that many IDs carry, as GRCh38, is no symbol."""
    parsed = {name: gene for name in names if (gene := parse_id(name))}
    carrying = {gene.id: gene.symbol for gene in parsed.values() if gene.symbol}
    if carrying and len(set(carrying.values())) <= len(carrying) / 2:
        return {name: GeneId(gene.id, "") for name, gene in parsed.items()}
    return parsed


def crowding(numbers: Collection[int]) -> float:
    """The share of their range that numbers fill. Entrez IDs lie far apart, and row numbers close
    together, even once sorted and filtered."""
    return len(numbers) / (max(numbers) - min(numbers) + 1)


def are_entrez(numbers: Collection[str], symbols: Collection[str]) -> bool:
    """Whether more of these numbers have symbols than row or probe numbers would."""
    return len(symbols) >= _NEARLY_ALL * len(numbers)


class Annotation:
    """NCBI's tables of genes. Each is fetched only if some ID needs it."""

    def __init__(self, downloads: StrPath) -> None:
        self._downloads = downloads
        self._tables: dict[Species, dict[str, str]] = {}

    def symbols(self, species: Species) -> dict[str, str]:
        """The symbol of each Entrez and Ensembl ID."""
        if species not in self._tables:
            self._tables[species] = self._read(species)
        return self._tables[species]

    def _read(self, species: Species) -> dict[str, str]:
        name, links = (ANNOTATION, "EnsemblGeneID")
        if species == "mouse":
            name, links = (MOUSE_ANNOTATION, "dbXrefs")
        path, columns = fetch(name, self._downloads), ["GeneID", "Symbol", links]
        try:
            genes = pd.read_csv(
                path, sep="\t", usecols=columns, dtype=str, na_filter=False, quoting=csv.QUOTE_NONE
            )
        except ValueError as error:
            raise InputError(f"{path} is not NCBI's table ({error}). Delete it.") from error
        genes = genes[genes.Symbol != ""]
        symbols = dict(zip(genes.GeneID, genes.Symbol, strict=True))
        for ensembl_ids, symbol in zip(
            genes[links].str.findall(r"ENS\w+"), genes.Symbol, strict=True
        ):
            symbols.update(dict.fromkeys(ensembl_ids, symbol))
        return symbols

    def look_up(self, ids: Collection[str], species: Species | None = None) -> dict[str, str]:
        """The symbols of those IDs that have one. No ID belongs to two species."""
        found: dict[str, str] = {}
        for candidate in [species] if species else _ENSEMBL_PREFIXES:
            if len(found) > len(ids) / 2:
                break
            prefix = _ENSEMBL_PREFIXES[candidate]
            possible = [key for key in ids if key.isdigit() or key.startswith(prefix)]
            if possible:
                symbols = self.symbols(candidate)
                known = {key: symbols[key] for key in possible if key in symbols}
                found = max(found, known, key=len)
        return found
