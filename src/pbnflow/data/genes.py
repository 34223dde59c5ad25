"""Which column of a table names its genes, and which gene a name elsewhere means."""

import re
from collections.abc import Iterable
from enum import IntEnum

import pandas as pd

from pbnflow.config.data import Design
from pbnflow.data.gene_ids import NEARLY_ALL, Annotation, parse_id
from pbnflow.data.sheets import MISSING, Sheet, as_numbers, folded
from pbnflow.errors import InputError, listing, suggestion

_SYMBOL_TITLE = r".*(symbol|hgnc|hugo|shortname).*"
_NAME_TITLE = r".*(name|gene).*"
_NUMBERED_TITLE = (
    r"|x|v1|1|unnamed0|index|ids?|rownames?|name|.*(gene|entrez|probe|feature|idref).*"
)
_PROBE_TITLE = r".*(probe|idref|spot).*"
_DETAIL_TITLE = (
    r"chr(om(osome)?(name)?)?|seqnames?|locus|(gene)?(start|end|stop)|strand|.*(bio|gene)type|type"
    r"|.*length|width|gc|(row)?(total|sum|mean)|alias(es)?|synonyms?"
)
_ACCESSION = r".*(\d{5}|_at$).*"
_INSPECTED = 1000


class _Content(IntEnum):
    """What a column holds, from the least to the most useful name for a gene."""

    NO_NAMES = 0
    ROW_NUMBERS = 1
    PROSE = 2
    ACCESSIONS = 3
    IDS = 4
    SYMBOLS = 5


def _titled(column: pd.Series, pattern: str) -> bool:
    return bool(re.fullmatch(pattern, re.sub(r"[\W_]", "", folded(column.name))))


def describes_genes(column: pd.Series) -> bool:
    """Whether its title shows that a column is no sample, though it may hold numbers."""
    return column.name != "1" and _titled(column, f"{_DETAIL_TITLE}|{_NUMBERED_TITLE}")


def _counts_up(names: pd.Series) -> bool:
    return len(names) > 1 and bool((as_numbers(names).diff().iloc[1:] == 1).mean() > 0.9)


def _content(column: pd.Series) -> _Content:
    names = column[~column.isin([*MISSING, "-"])]
    some = names.iloc[:: 1 + len(names) // _INSPECTED]
    repetitive = names.nunique() <= len(names) / 2 and not _titled(column, _NAME_TITLE)
    if names.empty or _titled(column, _DETAIL_TITLE):
        return _Content.NO_NAMES
    if repetitive and not _titled(column, _SYMBOL_TITLE):
        return _Content.NO_NAMES
    if as_numbers(some).notna().mean() > 0.5:
        if not describes_genes(column) or not some.str.fullmatch(r"\d+(\.0)?").any():
            return _Content.NO_NAMES
        if _counts_up(names.iloc[:_INSPECTED]) and not _titled(column, ".*entrez.*"):
            return _Content.ROW_NUMBERS
        return _Content.ACCESSIONS if _titled(column, _PROBE_TITLE) else _Content.IDS
    if some.map(parse_id).notna().mean() >= 0.5:
        return _Content.IDS
    if some.str.contains(" ").mean() >= 0.5:
        return _Content.PROSE
    return _Content.ACCESSIONS if some.str.fullmatch(_ACCESSION).mean() > 0.5 else _Content.SYMBOLS


def _merit(column: pd.Series) -> tuple[_Content, bool, bool]:
    return _content(column), _titled(column, _SYMBOL_TITLE), _titled(column, _NAME_TITLE)


def name_genes(
    labels: Sheet, settings: Design, annotation: Annotation
) -> tuple[pd.Series, list[str]]:
    """Each row's gene, or "", from the columns that are not samples; and notes."""
    columns = sorted((cells for _, cells in labels.cells.items()), key=_merit, reverse=True)
    usable = [column for column in columns if _content(column)]
    if settings.gene_column:
        usable.insert(0, labels.column(settings.gene_column, "gene_column"))
    if not usable:
        others = f" ({listing(labels.cells)} cannot)" if columns else ""
        raise InputError(
            f"{labels.origin}: no column names the genes{others}. Add a first one that does, or "
            "name it as gene_column."
        )
    names, notes = usable[0], []
    if len(usable) > 1 and not settings.gene_column and not _titled(names, "(gene)?symbol"):
        notes.append(f"The column {names.name!r} names the genes; gene_column chooses another.")
    content = _content(names)
    # A gene with no symbol goes by its ID.
    for ids in (column for column in usable[1:] if _content(column) >= _Content.ACCESSIONS):
        names = names.mask(names.isin([*MISSING, "-"]) & (ids != ""), ids)
    if not settings.translate_ids:
        return names, notes
    if content == _Content.IDS or settings.species:
        symbols, translated = _translate(names, settings, annotation)
        return symbols, notes + translated
    if content != _Content.SYMBOLS and names.str.isdigit().all():
        notes.append(_KEPT_NUMBERS)
    return names, notes


_KEPT_NUMBERS = (
    "The genes keep their numbers, which look like row or probe numbers. If they are Entrez IDs, "
    "set species."
)


def _translate(
    names: pd.Series, settings: Design, annotation: Annotation
) -> tuple[pd.Series, list[str]]:
    parsed = {name: gene for name in names if (gene := parse_id(name))}
    if any(gene.symbol for gene in parsed.values()):
        carried = {name: gene.symbol or gene.id for name, gene in parsed.items()}
        return names.map(carried).fillna(names), ["Genes go by the symbols joined to their IDs."]
    ids = {gene.id for gene in parsed.values()}
    symbols = annotation.look_up(ids, settings.species)
    could_be_anything = all(map(str.isdigit, ids)) and not settings.species
    needed = 0.25 if _titled(names, ".*entrez.*") else NEARLY_ALL
    if could_be_anything and len(symbols) < needed * len(ids):
        return names, [_KEPT_NUMBERS]
    if ids and not symbols:
        return names, ["The gene IDs are neither human nor mouse, so they were kept as they are."]
    translated = names.map({name: symbols.get(gene.id) for name, gene in parsed.items()})
    unknown = len(ids) - len(symbols)
    notes = [f"{unknown:,} gene IDs have no symbol in NCBI's annotation and keep their IDs."]
    return translated.where(translated.notna(), names), notes if unknown else []


class Spelling:
    """Finds a table's genes by name, whatever the letter case, unless two differ only by it."""

    def __init__(self, genes: Iterable[str]) -> None:
        self.genes = dict.fromkeys(genes)
        self._by_folded: dict[str, str | None] = {}
        for gene in self.genes:
            key = folded(gene)
            self._by_folded[key] = None if key in self._by_folded else gene

    def get(self, name: str) -> str | None:
        return name if name in self.genes else self._by_folded.get(folded(name))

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
