"""Which column of a table names its genes, judged by what it holds and then by its title."""

from dataclasses import dataclass
from enum import IntEnum

import pandas as pd

from pbnflow.config.data import Design
from pbnflow.data.gene_ids import CROWDED, Annotation, are_entrez, crowding, parse_id, parse_ids
from pbnflow.data.gene_table import look_up_rows
from pbnflow.data.sheets import MISSING, ROW_NAMES, Sheet, as_numbers, titled
from pbnflow.errors import InputError, listing

# Titles.
_SYMBOL = r".*(symbol|hgnc|hugo|shortname).*"
_NAME = r".*(name|gene).*"
_MAY_HOLD_SYMBOLS = rf"{_SYMBOL}|{_NAME}|description|orf|{ROW_NAMES}"
_OTHER_NAMES = r".*(transcript|protein|uniprot|refseq|ortholog|homolog|band).*"
_ENTREZ = r".*entrez.*|(ncbi)?gene(id)?s?"
_PROBE = r"(probe|spot|feature|transcriptcluster)(set)?(id|name|num|number)?|idref"
_NUMBERED = rf"{ROW_NAMES}|{_ENTREZ}|{_PROBE}|(mgi|hgnc|tax)?ids?|name|(gene)?symbol"
_DETAIL = (
    r"chr(om(osome)?(name)?)?|seqnames?|locus|(gene)?(start|end|stop)|strand|.*(bio|gene)type|type"
    r"|.*length|width|(row)?(total|sum|mean)|alias(es)?|synonyms?"
)
_NO_NAME = (*MISSING, "-", "---", "?")
_ACCESSION = r".*(\d{5}.*|_at)"
_INSPECTED = 1000
_KEPT_NUMBERS = (
    "The genes keep their numbers, which look like row or probe numbers. If they are Entrez IDs, "
    "set species; if they are probes, give gene_table."
)


class _Content(IntEnum):
    """What a column holds, from the least to the most useful name for a gene."""

    NO_NAMES = 0
    ROW_NUMBERS = 1
    PROSE = 2
    BARE_NUMBERS = 3  # which may turn out to be Entrez IDs
    ACCESSIONS = 4
    WORDS = 5  # which may be symbols, though their title does not say so
    IDS = 6
    SYMBOLS = 7


@dataclass(frozen=True)
class _Candidate:
    names: pd.Series
    content: _Content

    def merit(self) -> tuple[_Content, bool, bool]:
        return self.content, titled(self.names.name, _SYMBOL), titled(self.names.name, _NAME)


def describes_genes(title: str) -> bool:
    """Whether a column with this title is no sample, though it may hold numbers."""
    return titled(title, _DETAIL, _NUMBERED)


def _content(column: pd.Series) -> _Content:
    names, title = column[~column.isin(_NO_NAME)], column.name
    if names.empty or titled(title, _DETAIL):
        return _Content.NO_NAMES
    if names.nunique() <= len(names) / 2 and not titled(title, _SYMBOL, _NAME):
        return _Content.NO_NAMES
    some = names.iloc[:: 1 + len(names) // _INSPECTED]
    if as_numbers(some).notna().mean() > 0.5:
        return _numbered_content(names) if titled(title, _NUMBERED) else _Content.NO_NAMES
    if some.map(parse_id).notna().mean() >= 0.5:
        return _Content.IDS
    if some.str.contains(r"[ |]|^[a-z]{7,}$").mean() >= 0.5:
        return _Content.PROSE
    if some.str.fullmatch(_ACCESSION).mean() > 0.9:
        return _Content.ACCESSIONS
    as_symbols = titled(title, _MAY_HOLD_SYMBOLS) and not titled(title, _OTHER_NAMES)
    return _Content.SYMBOLS if as_symbols else _Content.WORDS


def _numbered_content(names: pd.Series) -> _Content:
    numbers = pd.to_numeric(names, errors="coerce").dropna()
    if numbers.empty or (numbers % 1 != 0).any():
        return _Content.NO_NAMES
    if titled(names.name, ".*entrez.*"):
        return _Content.IDS
    if titled(names.name, _ENTREZ):
        return _Content.ROW_NUMBERS if crowding(numbers) > 0.9 and len(names) > 1 else _Content.IDS
    if crowding(numbers) > CROWDED or titled(names.name, _PROBE):
        return _Content.ROW_NUMBERS
    return _Content.BARE_NUMBERS


def name_genes(
    labels: Sheet, settings: Design, annotation: Annotation
) -> tuple[pd.Series, list[str]]:
    """Each row's gene, or "", from the columns that are not samples; and notes."""
    chosen, *others = _candidates(labels, settings.gene_column)
    notes = []
    if settings.gene_table:
        others = [chosen, *others]
        chosen = _candidates(look_up_rows(labels, settings.gene_table), None)[0]
        notes.append(f"The genes are named by {settings.gene_table}.")
    elif others and not settings.gene_column and not titled(chosen.names.name, _SYMBOL):
        title = chosen.names.name
        notes.append(f"The column {title!r} names the genes; gene_column chooses another.")
    names = chosen.names
    # A gene with no symbol goes by its ID. One gene may be called NA, but several are not.
    for ids in (other.names for other in others if other.content >= _Content.BARE_NUMBERS):
        names = names.mask(names.isin(_NO_NAME) & (ids != ""), ids)
    names = names.mask(names.isin(_NO_NAME) & names.duplicated(keep=False), "")
    if not settings.translate_ids:
        return names, notes
    if settings.species or chosen.content in (_Content.IDS, _Content.BARE_NUMBERS):
        symbols, translated = _translate(names, settings, annotation)
        return symbols, notes + translated
    if chosen.content == _Content.ROW_NUMBERS:
        notes.append(_KEPT_NUMBERS)
    elif chosen.content == _Content.ACCESSIONS:
        notes.append(f"The genes keep names such as {names.iloc[0]}; gene_table gives symbols.")
    return names, notes


def _candidates(labels: Sheet, gene_column: str | None) -> list[_Candidate]:
    """The columns that could name the genes, the best first."""
    judged = (_Candidate(cells, _content(cells)) for _, cells in labels.cells.items())
    usable = sorted((c for c in judged if c.content), key=_Candidate.merit, reverse=True)
    if gene_column:
        named = labels.column(gene_column, "gene_column")
        return [_Candidate(named, _content(named.rename("gene"))), *usable]
    if not usable:
        others = f" ({listing(labels.cells)} cannot)" if labels.cells.shape[1] else ""
        raise InputError(
            f"{labels.origin}: no column names the genes{others}. Add a first one that does, or "
            "name it as gene_column."
        )
    return usable


def _translate(
    names: pd.Series, settings: Design, annotation: Annotation
) -> tuple[pd.Series, list[str]]:
    parsed = parse_ids(names)
    if sum(bool(gene.symbol) for gene in parsed.values()) > len(parsed) / 2:
        carried = {name: gene.symbol or gene.id for name, gene in parsed.items()}
        return _renamed(names, carried), ["Genes go by the symbols that are joined to their IDs."]
    ids = {gene.id for gene in parsed.values()}
    symbols = annotation.look_up(ids, settings.species)
    only_numbers = all(gene.id.isdigit() and not gene.symbol for gene in parsed.values())
    vouched_for = settings.species or titled(names.name, ".*entrez.*")
    if only_numbers and not vouched_for and not (ids and are_entrez(ids, symbols)):
        return names, [_KEPT_NUMBERS]
    if ids and not symbols and not any(gene.symbol for gene in parsed.values()):
        return names, ["NCBI's annotation has none of the gene IDs, so all were kept as they are."]
    translated = {name: gene.symbol or symbols.get(gene.id, name) for name, gene in parsed.items()}
    unknown = sum(name == symbol for name, symbol in translated.items())
    notes = [f"{unknown:,} gene IDs have no symbol in NCBI's annotation and keep their IDs."]
    return _renamed(names, translated), notes if unknown else []


def _renamed(names: pd.Series, new_names: dict[str, str]) -> pd.Series:
    return names.map(lambda name: new_names.get(name, name))
