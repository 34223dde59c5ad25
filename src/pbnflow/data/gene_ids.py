"""Human and mouse Entrez and Ensembl IDs, and their symbols."""

import re
from collections.abc import Collection
from typing import NamedTuple

import pandas as pd

from pbnflow.config.data import Species
from pbnflow.data.sources import ANNOTATION, MOUSE_ANNOTATION
from pbnflow.files import StrPath

_ENSEMBL = r"(?:gene:)?(?P<id>ENS[A-Z]*G\d+)(?:\.\d+)?(?:_\d+|_PAR_Y|_at)?"
_ENTREZ = r"(?P<id>\d+)(?:\.0|_at)?"
_SYMBOL = r"(?P<symbol>[^\s|]+?)"
_HAS_ENSEMBL = re.compile(_ENSEMBL)
_ENTREZ_FORMS = [
    re.compile(_ENTREZ),
    re.compile(rf"{_ENTREZ}\|{_SYMBOL}"),
    re.compile(rf"{_SYMBOL}(\|| \(){_ENTREZ}\)?"),
]
_ENSEMBL_FORMS = [
    re.compile(_ENSEMBL),
    re.compile(rf"{_ENSEMBL}[|_:;, (-]+{_SYMBOL}\)?(\|.*)?"),
    re.compile(rf"{_SYMBOL}[|_:;, (-]+{_ENSEMBL}\)?"),
]
_ENSEMBL_PREFIXES: dict[Species, str] = {"human": "ENSG", "mouse": "ENSMUSG"}


class GeneId(NamedTuple):
    id: str
    symbol: str
    """The symbol that the name carried beside the ID, if any."""


def parse_id(name: str) -> GeneId | None:
    """The ID in a name such as 7157, ENSG00000141510.3 or ENSG00000141510|TP53."""
    if name.isdigit():
        return GeneId(name, "")
    for form in _ENSEMBL_FORMS if _HAS_ENSEMBL.search(name) else _ENTREZ_FORMS:
        if found := form.fullmatch(name):
            symbol = found.groupdict().get("symbol", "")
            return GeneId(found["id"], "" if symbol in ("?", "NA") else symbol)
    return None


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
        from pbnflow.data.download import fetch

        name, links = (ANNOTATION, "EnsemblGeneID")
        if species == "mouse":
            name, links = (MOUSE_ANNOTATION, "dbXrefs")
        path, columns = fetch(name, self._downloads), ["GeneID", "Symbol", links]
        genes = pd.read_csv(path, sep="\t", usecols=columns, dtype=str, na_filter=False)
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
