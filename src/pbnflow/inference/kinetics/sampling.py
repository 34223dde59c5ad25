"""The default learner for real times. Each gene's chain is run afresh in several rounds, and
between the rounds the genes inform each other's priors."""

import numpy as np
from scipy.special import logit

from pbnflow.compiled import Flags, Floats
from pbnflow.config.learning import Rules
from pbnflow.inference.hubs import pooled_chances, usual_chances
from pbnflow.inference.kinetics.chain import Beliefs, Chain, run_chain
from pbnflow.inference.kinetics.courses import Courses
from pbnflow.inference.kinetics.models import KineticModels
from pbnflow.inference.kinetics.terms import FIRST_INPUT, Draws
from pbnflow.inference.known_edges import KnownEdges
from pbnflow.inference.observations import Observations
from pbnflow.inference.scale import Scale

_REGULATORS = 2.0  # that a gene is expected to have
_ROUNDS = 5  # the first only sets the priors
_FEWEST_SWEEPS, _MOST_SWEEPS = 100, 400
_EFFORT = 3e6  # in sweeps times pairs of genes times rows: a small study can afford more sweeps

Round = list[Chain]  # by gene


def _reached(chain: Chain) -> Floats:
    """The chance of each gene and then each input of acting on the chain's gene."""
    inputs = chain.draws.coefficients[:, FIRST_INPUT:] != 0
    return np.append(chain.chances.mean(axis=0), inputs.mean(axis=0))


def _others_variants(chains: Round, variants: int) -> Floats:
    """By gene and variant, a weight: genes tend to be alike in their rates."""
    used = np.array([np.bincount(c.draws.variants, minlength=variants) for c in chains])
    shares = used / used.sum(axis=1, keepdims=True)
    return shares.sum(axis=0) - shares + 0.5


def _among_best(chances: Floats, count: int) -> Flags:
    return np.argsort(np.argsort(-chances, kind="stable")) < count


def _joined(rounds: list[Round], rng: np.random.Generator) -> Draws:
    """By model and gene. They are shuffled, so that any few of them are a fair sample."""
    by_gene = [
        Draws._make(map(np.concatenate, zip(*(chain.draws for chain in chains), strict=True)))
        for chains in zip(*rounds, strict=True)
    ]
    shuffled = [draws.at(rng.permutation(len(draws.variants))) for draws in by_gene]
    return Draws._make(np.stack(column, axis=1) for column in zip(*shuffled, strict=True))


def sample_kinetics(
    observations: Observations, scale: Scale, settings: Rules, known: KnownEdges, seed: int
) -> KineticModels:
    genes, rng = len(observations.genes), np.random.default_rng(seed)
    shared = Courses(observations, scale)
    usual = np.append(usual_chances(observations, _REGULATORS), [0.5] * shared.hidden_count)
    courses = [shared.of(gene) for gene in range(genes)]
    chances: Floats = np.tile(usual, (genes, 1))
    variants: Floats = np.ones((genes, len(shared.rates)))
    allowed = known.allowed.T

    def beliefs(gene: int) -> Beliefs:
        regulators, inputs = np.split(logit(chances[gene]), [genes])
        regulators = np.where(allowed[gene], regulators + np.log(known.odds[:, gene]), -np.inf)
        signs = known.signs[:, gene].copy()
        return Beliefs(regulators, inputs, np.log(variants[gene]), settings.max_regulators, signs)

    sweeps = int(np.clip(_EFFORT / genes**2 / len(observations), _FEWEST_SWEEPS, _MOST_SWEEPS))
    rounds: list[Round] = []
    for _ in range(_ROUNDS):
        rounds.append([run_chain(courses[g], beliefs(g), sweeps, rng) for g in range(genes)])
        reached = np.mean([list(map(_reached, chains)) for chains in rounds], axis=0)
        chances = pooled_chances(reached, usual)
        variants = _others_variants(rounds[-1], len(shared.rates))
        allowed = allowed & _among_best(reached[:, :genes], settings.pool)

    kept = rounds[1:]
    edges = np.mean([[chain.chances.mean(axis=0) for chain in chains] for chains in kept], axis=0)
    effects = np.mean([[chain.effects.mean(axis=0) for chain in chains] for chains in kept], axis=0)
    return KineticModels(observations, scale, edges.T, effects.T, shared, _joined(kept, rng))
