"""Edges and knock-outs, predicted from time series alone, on DREAM4's networks and on our own."""

import time
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.metrics import average_precision_score, roc_auc_score

import pbnflow
from benchmarks.outside_kinetics import TIMES, Challenge
from pbnflow.api.data import Fitted
from pbnflow.inference.ranking import dyngenie3

MOVED = 0.2  # a gene further than this from its mean at time 0 has moved


@dataclass(frozen=True)
class Answers:
    """A method's answers, by regulator or knocked-out gene, and gene."""

    edges: np.ndarray
    changes: np.ndarray
    doubles: np.ndarray  # by pair of knocked-out genes, and gene
    signed: bool = True


def read_dream4(folder: Path) -> Challenge:
    def numbers(name: str, header: int | None = 0) -> np.ndarray:
        return pd.read_csv(folder / f"{name}.tsv", sep="\t", header=header).to_numpy()

    knockouts = numbers("knockouts")
    edges = np.zeros(knockouts.shape, bool)
    for regulator, gene, present in numbers("goldStandard", header=None):
        edges[int(regulator[1:]) - 1, int(gene[1:]) - 1] = present
    series = numbers("timeseries")[:, 1:].reshape(-1, len(TIMES), len(edges))
    pairs, doubles = numbers("dualknockouts_indexes") - 1, numbers("dualknockouts_truth", None)
    return Challenge(series, edges, knockouts, numbers("knockdowns"), pairs, doubles)


def fit_challenge(
    challenge: Challenge, knocked_down: np.ndarray | None = None, seed: int = 1
) -> Fitted:
    table, sheet = challenge.tables(() if knocked_down is None else knocked_down)
    return pbnflow.fit(
        table,
        sheet,
        seed=seed,
        values="normalised",
        subject="series",
        time={"column": "time"},
        treatment="treatment",
        perturbed=None if knocked_down is None else "held",
        genes={"top": len(table)},
    )


def by_pbnflow(fitted: Fitted, challenge: Challenge) -> Answers:
    genes = np.array(challenge.genes)

    def changes(held: np.ndarray) -> pd.Series:
        return fitted.predict(dict.fromkeys(genes[held].tolist(), 0)).change[genes]

    edges = fitted.edges.pivot(index="regulator", columns="gene", values="probability")
    singles = [changes(held) for held in np.arange(len(genes))[:, None]]
    doubles = [changes(pair) for pair in challenge.pairs]
    return Answers(edges.loc[genes, genes].to_numpy(), np.array(singles), np.array(doubles))


def by_correlation(challenge: Challenge) -> Answers:
    correlations = np.corrcoef(np.vstack(challenge.series).T)
    return Answers(abs(correlations), -correlations, -correlations[challenge.pairs].sum(axis=1))


def by_dyngenie3(challenge: Challenge) -> Answers:
    """Its weights say which genes move, but not which way."""
    series = [(TIMES.astype(float), values.T) for values in challenge.series]
    weights = dyngenie3(series, trees=1000 if len(challenge.edges) <= 10 else 100, seed=1)
    return Answers(weights, weights, weights[challenge.pairs].sum(axis=1), signed=False)


def _hits(predicted: np.ndarray, measured: np.ndarray, signed: bool) -> tuple[float, float]:
    """How well the moved genes are ranked, and the share of them whose direction is right."""
    moved = abs(measured) > MOVED
    if not moved.any():
        return np.nan, np.nan
    right = np.mean(predicted[moved] * measured[moved] > 0) if signed else np.nan
    return roc_auc_score(moved, abs(predicted)), right


def scores(answers: Answers, challenge: Challenge) -> dict[str, float]:
    """Held genes are not scored."""
    resting, own = challenge.series[:, 0].mean(axis=0), np.eye(len(challenge.edges), dtype=bool)
    found = {"edges": average_precision_score(challenge.edges[~own], answers.edges[~own])}
    found["knock-outs"], found["direction"] = _hits(
        answers.changes[~own], (challenge.knockouts - resting)[~own], answers.signed
    )
    free = ~own[challenge.pairs].any(axis=1)
    found["doubles"], found["doubles' direction"] = _hits(
        answers.doubles[free], (challenge.doubles - resting)[free], answers.signed
    )
    return found


def coverage(fitted: Fitted, challenge: Challenge) -> dict[str, float]:
    """How often a knock-out's interval comes within 0.01 of its true effect on another gene."""
    if challenge.effects is None:
        return {}
    genes, others = challenge.genes, ~np.eye(len(challenge.edges), dtype=bool)
    bounds = [fitted.predict({gene: 0}).loc[genes, ["low", "high"]] for gene in genes]
    low, high = np.array(bounds)[others].T
    effects = challenge.effects[others]
    covered = pd.Series((low - 0.01 < effects) & (effects < high + 0.01))
    return {"covered": covered.mean(), "of those over 0.05": covered[abs(effects) > 0.05].mean()}


def compare(challenge: Challenge) -> pd.DataFrame:
    """By method. With knock-downs, each half of the genes is trained on in turn, and the knock-outs
    of the other half are predicted."""
    started = time.process_time()
    fitted = fit_challenge(challenge)
    seconds = time.process_time() - started
    alone = by_pbnflow(fitted, challenge)

    odd, even = (np.arange(first, len(challenge.edges), 2) for first in (0, 1))
    by_odd, by_even = (by_pbnflow(fit_challenge(challenge, h), challenge) for h in (odd, even))
    unseen = by_odd.changes.copy()
    unseen[odd] = by_even.changes[odd]
    halves = [Answers(half.edges, unseen, half.doubles) for half in (by_odd, by_even)]
    helped = pd.DataFrame(scores(half, challenge) for half in halves)
    rows = {
        "correlation": scores(by_correlation(challenge), challenge),
        "dynGENIE3": scores(by_dyngenie3(challenge), challenge),
        "pbnflow": scores(alone, challenge) | coverage(fitted, challenge) | {"seconds": seconds},
        "pbnflow, half of the knock-downs": helped.mean().to_dict(),
    }
    return pd.DataFrame.from_dict(rows, "index")
