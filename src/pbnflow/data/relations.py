"""What a prior says of each pair of genes: the sign of the effect, and which way it goes."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd

from pbnflow.data.sheets import MISSING, as_numbers, folded, titled

# Titles, without case or punctuation.
UNTITLED = r"column\d+"
_SIGN = r"sign|mor|effect|mode.*|regulation.*|interaction.*|relation.*|type|direction"
_CORRELATION = r".*cor(r|relation)?|r|rho|pearson|spearman"
_WEIGHT = rf"weight|score|importance|coef.*|beta|{UNTITLED}"
# Cells.
_RAISES = (
    r"^(\+|<?-+>|<-+|up|pos)$"
    r"|(?<![a-z])(activat|stimulat|up.?regulat|induc|promot|increas|positive)"
)
_LOWERS = (
    r"^([-\u2212]|-+\||\|-+|down|neg)$"
    r"|inhibit|repress|suppress|(in|de)activat|down.?regulat|decreas|negative"
)
_MUTUAL = r"pp|bind.*|interacts?.?with|in.complex.with|(form )?complex|undirected|<-+>"
_BACKWARD = r"[<|]-+|.*ed.by"
_ACTS = r".*(control|regulat|phosphorylat).*"
_RELATION = rf"{_MUTUAL}|pd|pr|rc|cr|gl|pm|mp|[+-]?1"


class PriorEdge(NamedTuple):
    regulator: str
    gene: str
    sign: int = 0
    """1 activates, -1 inhibits, and 0 is unknown."""
    directed: bool = True


@dataclass(frozen=True)
class Knowledge:
    """What one source says, under its own names."""

    genes: set[str]
    edges: list[PriorEdge]
    reading: str = ""
    """How the source was understood, where there was a choice."""


def past(edges: Iterable[PriorEdge], waypoints: Collection[str]) -> set[PriorEdge]:
    """The edges, and those through nodes that are not genes, as PI3K's to AKT goes through PIP3."""
    links = set(edges)
    onward = defaultdict(list)
    for link in links:
        if link.regulator in waypoints:
            onward[link.regulator].append(link)
    waiting = [link for link in links if link.directed]
    while waiting:
        first = waiting.pop()
        for second in onward[first.gene]:
            joined = PriorEdge(first.regulator, second.gene, first.sign * second.sign)
            if joined not in links:
                links.add(joined)
                waiting.append(joined)
    return links


def all_numbers(column: pd.Series) -> bool:
    filled = column[~column.isin(MISSING)]
    return len(filled) > 0 and bool(as_numbers(filled).notna().all())


def called(column: pd.Series) -> str:
    return str(column.name) if titled(column.name, UNTITLED) else repr(column.name)


def is_relation(cell: str) -> bool:
    """Whether a cell can stand between two genes in a SIF file, and nowhere else."""
    return bool(re.fullmatch(_RELATION, folded(cell)) or _word_sign(cell))


def _word_sign(cell: str) -> int:
    effect = folded(cell).partition(" by ")[0]  # SIGNOR goes on to name the means
    if re.search(r"\b(no|not)\b", effect):
        return 0
    return bool(re.search(_RAISES, effect)) - bool(re.search(_LOWERS, effect))


def _signs(column: pd.Series) -> pd.Series:
    """From words, and from the signs of numbers."""
    if all_numbers(column):
        return np.sign(as_numbers(column)).fillna(0).astype(int)
    by_word = column.map({cell: _word_sign(cell) for cell in set(column)})
    return np.sign(as_numbers(column)).fillna(by_word).astype(int)


def gives_signs(column: pd.Series) -> bool:
    """Weights do only if some are negative or all are 1: GENIE3's, say, are strengths."""
    if not all_numbers(column):
        signed = _signs(column).astype(bool)
        return bool(
            signed.any() if titled(column.name, _SIGN) else signed[column != "-"].mean() > 0.2
        )
    numbers = as_numbers(column).dropna()
    if titled(column.name, _SIGN):
        return bool(numbers.min() < 0 or numbers.max() == 1)
    is_weight = titled(column.name, _WEIGHT, _CORRELATION)
    return is_weight and bool(numbers.min() < 0 or (numbers == 1).all())


def _flag(details: Sequence[pd.Series], title: str) -> pd.Series | None:
    """OmniPath's columns of 0 and 1, or of True and False."""
    flags = (column for column in details if titled(column.name, title))
    return next((_is(flag, r"1(\.0)?|t(rue)?|yes") for flag in flags), None)


def _is(column: pd.Series, pattern: str) -> pd.Series:
    return column.isin([cell for cell in set(column) if re.fullmatch(pattern, folded(cell))])


def _flagged_signs(details: Sequence[pd.Series], prefix: str) -> pd.Series | None:
    raises, lowers = _flag(details, f"{prefix}stimulation"), _flag(details, f"{prefix}inhibition")
    return None if raises is None or lowers is None else raises.astype(int) - lowers.astype(int)


def _edge_signs(details: Sequence[pd.Series]) -> tuple[pd.Series | int, str]:
    claimed, agreed = _flagged_signs(details, "(is)?"), _flagged_signs(details, "consensus")
    if claimed is not None:
        settled = claimed if agreed is None else claimed.where(claimed != 0, agreed)
        return settled, "signs from stimulation and inhibition"
    for column in sorted(details, key=lambda column: not titled(column.name, _SIGN)):
        if gives_signs(column):
            return _signs(column), f"signs from {called(column)}"
    return 0, "no signs"


def _beside_arrows(column: pd.Series) -> pd.Series:
    """Among arrows, as Reactome writes them, a dash is a line and not a minus."""
    return column.replace("-", "undirected") if column.isin(["->", "<-"]).any() else column


def describe(
    pairs: pd.DataFrame, details: Sequence[pd.Series], partners: bool
) -> tuple[pd.DataFrame, str]:
    """Pairs of `regulator` and `gene` as edges, by the table's other columns; and where the signs
    came from. `partners` have no order, unless their relation gives them one."""
    if partners:  # whose other columns describe the evidence, as "Negative Genetic" does
        details = [c for c in details if titled(c.name, _SIGN, _WEIGHT, ".*directed|aisacting")]
    details = [_beside_arrows(column) for column in details]
    signs, origin = _edge_signs(details)
    edges = pairs.assign(sign=signs, directed=not partners)
    edges["directed"] |= edges.sign != 0
    relations = [column for column in details if titled(column.name, _SIGN, UNTITLED)]
    backward = pd.Series(False, edges.index)
    for column in relations:
        edges["directed"] |= _is(column, _ACTS)
        edges.loc[_is(column, _MUTUAL), ["sign", "directed"]] = 0, False
        backward |= _is(column, _BACKWARD)
    edges.loc[backward, ["regulator", "gene"]] = edges[backward][["gene", "regulator"]].to_numpy()
    if (directed := _flag(details, "(is)?directed|aisacting")) is not None:
        edges["directed"] = directed
    # A list of all pairs, such as a gold standard, gives a weight of 0 to those with no edge.
    for weights in (as_numbers(column) for column in details if titled(column.name, _WEIGHT)):
        if weights.min() == 0 and weights.isin([0, 1]).all():
            return edges[weights > 0], origin
    return edges, origin
