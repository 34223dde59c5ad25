"""The melanoma paper's rules: the functions with the highest mutual information."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import pandas as pd

from pbnflow.compiled import Bits, Floats, Ints
from pbnflow.config.learning import Rules
from pbnflow.inference.information import normalised_information, row_counts
from pbnflow.inference.known_edges import KnownEdges
from pbnflow.inference.mechanism import Basis, Mechanism, Terms
from pbnflow.inference.observations import Observations
from pbnflow.inference.posterior import Posterior
from pbnflow.inference.scale import Scale
from pbnflow.network.minimise import from_truth_table
from pbnflow.network.model import Network
from pbnflow.network.rule import Rule
from pbnflow.network.states import state_of


@lru_cache(maxsize=64)
def _scores_by_calls(off: int, on: int) -> Floats:
    """A function matters only through how many of the off and of the on samples it calls on."""
    called = np.stack(np.meshgrid(range(off + 1), range(on + 1), indexing="ij"), axis=-1)
    return normalised_information(np.stack([called, [off, on] - called], axis=-2)).round(12)


def function_scores(counts: Ints) -> Floats:
    """MI / H of every function, by its truth table read as a number with the first row on top."""
    off, on = counts.sum(axis=0).tolist()
    cells = np.zeros(1, np.int64)
    for step in (counts @ [on + 1, 1])[::-1].tolist():
        cells = np.concatenate([cells, cells + step])
    return _scores_by_calls(off, on).take(cells)


def _best_score(counts: Ints) -> float:
    """The best function calls on the rows in which the gene is most often on."""
    order = np.argsort(counts[:, 0] / counts.sum(axis=1).clip(min=1))
    off, on = counts[order].cumsum(axis=0).T
    return float(_scores_by_calls(int(off[-1]), int(on[-1]))[off, on].max())


def best_functions(
    regulators: Bits, names: Sequence[str], gene: Bits, max_regulators: int, kept: int
) -> Rule:
    """`names` come best first; the shortest prefix with the highest score is used."""
    if not names or gene.all() or not gene.any():
        return Rule.from_chances(np.array([gene.mean() if len(gene) else 0.5]), [])
    sizes = range(1, min(max_regulators, len(names)) + 1)
    by_size = [row_counts(regulators[:size], gene) for size in sizes]
    size = 1 + int(np.argmax([_best_score(counts) for counts in by_size]))
    scores, best = function_scores(by_size[size - 1]), []
    for _ in range(min(kept, len(scores))):
        table = int(scores.argmax())
        best.append((table, scores[table] or 1e-300))
        scores[table] = -1
    total = sum(score for _, score in best)
    return Rule.of(
        (from_truth_table(state_of(table, 2**size), names[:size]), round(score / total, 15))
        for table, score in best
    )


@dataclass(frozen=True)
class BestFunctions(Posterior):
    """One network, which the paper's method holds for certain. It ignores treatments."""

    fitted: Network
    mechanism: Mechanism

    @property
    def network(self) -> Network:
        return self.fitted

    def draw(self, rng: np.random.Generator) -> Network:
        return self.fitted

    def expected(self, observations: Observations) -> Floats:
        return self.fitted.on_probabilities((observations.before > 0.5).astype(np.uint8))

    @property
    def _average(self) -> Mechanism:
        return self.mechanism

    @property
    def _plausible(self) -> Mechanism:
        return self.mechanism


def _terms(rule: Rule, network: Network, basis: Basis) -> Terms:
    regulators = np.array([network.index[name] for name in rule.regulators], int)
    members = np.isin(range(len(network)), regulators)
    last_on_top = rule.chances.reshape([2] * len(regulators)).transpose(np.argsort(-regulators))
    return Terms.of_tables(last_on_top.flatten()[None], members[None], basis.origins)


def fit_best_functions(
    observations: Observations,
    scale: Scale,
    settings: Rules,
    known: KnownEdges,
    ranking: pd.DataFrame,
) -> BestFunctions:
    """A gene's own past comes first in its pool, then the prior's regulators, then the others."""
    genes = list(observations.genes)
    weights = ranking.loc[genes, genes].to_numpy()
    rows = np.repeat(np.arange(len(observations)), observations.weight.astype(int))
    before = (observations.before[rows].T > 0.5).astype(np.uint8)
    after = (observations.after[rows].T > 0.5).astype(np.uint8)
    rules = {}
    for gene, name in enumerate(genes):
        others = np.arange(len(genes)) != gene
        order = np.lexsort((-weights[:, gene], known.odds[:, gene] == 1, others))
        pool = order[known.allowed[order, gene]][: settings.pool]
        free = ~observations.held[rows, gene]
        rules[name] = best_functions(
            before[pool][:, free],
            [genes[regulator] for regulator in pool],
            after[gene, free],
            settings.max_regulators,
            settings.functions,
        )
    basis = Basis.fit(observations.before, len(observations.treatments), offsets=0)
    network = Network(rules, genes)
    mechanism = Mechanism.of(
        [_terms(rule, network, basis) for rule in network.rules.values()], basis
    )
    edges = np.array(
        [[a in rule.regulators for rule in network.rules.values()] for a in genes], float
    )
    return BestFunctions(observations, scale, edges, mechanism.slopes(), network, mechanism)
