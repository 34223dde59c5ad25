"""Finding a table's genes by the names that a setting, a sheet or a prior gives them."""

from collections.abc import Iterable

from pbnflow.data.sheets import folded
from pbnflow.errors import InputError, suggestion


def _plain(name: str) -> str:
    return folded(name).replace(".", "-").replace("_", "-")


class Spelling:
    """Letter case makes no difference, and nor does HLA.DRA, as R writes HLA-DRA, unless that
    alone tells two of the genes apart."""

    def __init__(self, genes: Iterable[str]) -> None:
        self.genes = dict.fromkeys(genes)
        self._by_plain: dict[str, str | None] = {}
        for gene in self.genes:
            key = _plain(gene)
            self._by_plain[key] = None if key in self._by_plain else gene

    def get(self, name: str) -> str | None:
        return name if name in self.genes else self._by_plain.get(_plain(name))

    def find(self, name: str, who: str) -> str:
        if gene := self.get(name):
            return gene
        raise InputError(
            f"{who} names the gene {name!r}, which the counts lack. {suggestion(name, self.genes)}"
        )


def find_genes(names: Iterable[str], measured: Iterable[str]) -> list[str]:
    """The counts' spelling of genes that the config names."""
    spelling = Spelling(measured)
    return [spelling.find(name, "The config") for name in names]
