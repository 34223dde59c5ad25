"""A network's edges, with their signs and strengths."""

from typing import NamedTuple

import numpy as np

from pbnflow.compiled import Bits, Floats
from pbnflow.network.expression import packed, packed_value, signed_names, unpacked
from pbnflow.network.model import Network
from pbnflow.network.rule import Rule
from pbnflow.network.states import all_states

_EXACT_REGULATORS = 16
_SAMPLED = 2**15
_MIXED = 1 / 3  # the share of a fitted effect that must go against the rest
_ROUNDING = 1e-9
STRONG = 0.15  # the effect from which an inferred edge counts as found


class Edge(NamedTuple):
    """Both strengths are means over all settings of the gene's other regulators."""

    regulator: str
    gene: str
    sign: str  # activates, inhibits, mixed, or none where the regulator changes no chance
    influence: float  # the chance that flipping the regulator flips the drawn function
    effect: float  # how far flipping the regulator moves the gene's chance of being on


def _contexts(width: int) -> tuple[Bits, Floats]:
    """Settings of a rule's regulators, and their weights: all, or else a fixed sample.

    Half of a sample has any number of regulators on with equal chance, so that it holds the rare
    settings in which one regulator decides a wide AND or OR.
    """
    if width <= _EXACT_REGULATORS:
        return all_states(width), np.full(2**width, 0.5**width)
    from scipy.special import gammaln

    rng = np.random.default_rng(0)
    densities = np.append(np.full(_SAMPLED // 2, 0.5), rng.random(_SAMPLED // 2))
    contexts = (rng.random((_SAMPLED, width)) < densities[:, None]).astype(np.uint8)
    on = contexts.sum(axis=1, dtype=int)
    log_chance = gammaln(on + 1) + gammaln(width - on + 1) - gammaln(width + 2)
    weights = np.exp(-np.logaddexp(0, log_chance + width * np.log(2)))
    return contexts, weights / weights.sum()


def _sign(raising: float, lowering: float, fitted: bool) -> str:
    if not raising + lowering:
        return "none"
    if min(raising, lowering) > (_MIXED * (raising + lowering) if fitted else 0):
        return "mixed"
    return "activates" if raising > lowering else "inhibits"


def _edges_into(gene: str, rule: Rule, fitted: bool) -> list[Edge]:
    contexts, weights = _contexts(len(rule.regulators))
    columns = dict(zip(rule.regulators, map(packed, contexts.T), strict=True))
    ones = (1 << len(contexts)) - 1
    before = [packed_value(function, columns, ones) for function in rule.functions]
    values = np.array([unpacked(column, len(contexts)) for column in before], float)
    written = {signed for function in rule.functions for signed in signed_names(function)}
    found = []
    for regulator, was_on in zip(rule.regulators, contexts.T, strict=True):
        flipped = columns | {regulator: columns[regulator] ^ ones}
        after = [unpacked(packed_value(f, flipped, ones), len(contexts)) for f in rule.functions]
        changes = np.array(after) - values
        rise = rule.probabilities @ changes * np.where(was_on, -1, 1)
        raising = float(weights @ (rise * (rise > _ROUNDING)))
        lowering = float(weights @ (-rise * (rise < -_ROUNDING)))
        sign = _sign(raising, lowering, fitted)
        if len(rule.regulators) > _EXACT_REGULATORS and not changes.any():
            sign = _sign((regulator, 1) in written, (regulator, -1) in written, fitted)
        effect = raising + lowering
        # Influence depends on how the chances are written as functions, which a fit leaves open.
        influence = effect if fitted else float(rule.probabilities @ np.abs(changes) @ weights)
        found.append(Edge(regulator, gene, sign, influence, effect))
    return found


def edges(network: Network) -> list[Edge]:
    rules = network.rules.items()
    return [edge for gene, rule in rules for edge in _edges_into(gene, rule, network.inferred)]


def strong_edges(network: Network) -> list[tuple[str, str]]:
    return [(edge.regulator, edge.gene) for edge in edges(network) if edge.effect >= STRONG]
