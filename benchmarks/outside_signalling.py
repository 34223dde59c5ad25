"""Phosphoproteins after stimuli, from random signalling cascades, and what inhibitors would move.

Some proteins are not measured, many are faster than the sampling, receptors tire, and the proteins
of one well share an error in loading. The learner assumes none of this.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import expit

MINUTES = (0, 5, 15, 30, 60, 120, 240)
_PROTEINS, _MEASURED, _RECEPTORS, _STIMULI = 45, 35, 5, 8
_STEP = 0.5
_MOVED = 0.2  # log2 units, averaged over the times


@dataclass(frozen=True)
class InhibitorPanel:
    wells: pd.DataFrame
    calls: dict[str, pd.DataFrame]  # by inhibited protein: 1 if moved, by protein and stimulus


class _Cascade:
    def __init__(self, rng: np.random.Generator) -> None:
        self.weights = np.zeros((_PROTEINS, _PROTEINS))
        reach = rng.pareto(1.5, _PROTEINS) + 0.2
        for protein in range(_RECEPTORS, _PROTEINS):
            odds = reach[:protein] / reach[:protein].sum()
            kinases = rng.choice(protein, rng.integers(1, 3), replace=False, p=odds)
            signs = rng.choice([1, -1], len(kinases), p=[0.8, 0.2])
            self.weights[kinases, protein] = signs * rng.uniform(1, 5, len(kinases))
        for _ in range(_PROTEINS // 8):  # negative feedback
            early, late = np.sort(rng.choice(_PROTEINS, 2, replace=False))
            self.weights[late, early] = -rng.uniform(1, 3)
        self.basal = rng.normal(-0.7, 0.7, _PROTEINS) - 0.35 * self.weights.sum(axis=0)
        self.lifetimes = np.exp(rng.uniform(np.log(1), np.log(60), _PROTEINS))
        self.doses = np.zeros((_STIMULI, _PROTEINS))
        bound = rng.random((_STIMULI, _RECEPTORS)) < 0.35
        self.doses[:, :_RECEPTORS] = bound * rng.uniform(1, 5, bound.shape)
        self.tiring = np.exp(rng.uniform(np.log(10), np.log(500), (_STIMULI, 1)))

    def courses(self, working: np.ndarray) -> np.ndarray:
        """Log2 signals by time, inhibitor, stimulus and protein. `working` is 0 where inhibited."""
        active, seen = np.full((len(working), _STIMULI, _PROTEINS), 0.3), []
        for minute in np.arange(-240, MINUTES[-1] + _STEP, _STEP):
            if minute in MINUTES:
                seen.append(np.log2(active + 0.1))
            dose = self.doses * np.exp(-minute / self.tiring) if minute >= 0 else 0
            aim = expit(self.basal + dose + (active * working[:, None]) @ self.weights)
            active = active + _STEP * (aim - active) / self.lifetimes
        return np.array(seen)


def simulate_screen(seed: int) -> InhibitorPanel:
    rng = np.random.default_rng(seed)
    measured = rng.permutation(_PROTEINS)[:_MEASURED]
    working = np.vstack([np.ones(_PROTEINS), 1 - np.eye(_PROTEINS)[measured]])
    signals = _Cascade(rng).courses(working)[..., measured]
    names, stimuli = [f"P{k:02}" for k in range(_MEASURED)], [f"S{k}" for k in range(_STIMULI)]

    design = pd.MultiIndex.from_product(
        [["DMSO"], MINUTES, stimuli, [1, 2]],
        names=["inhibitor", "minutes", "stimulus", "replicate"],
    )
    values = np.vstack(signals[:, 0]).repeat(2, axis=0)
    values += rng.normal(size=values.shape) * rng.uniform(0.05, 0.2, _MEASURED)
    values += np.outer(rng.normal(0, 0.08, len(values)), rng.normal(1, 0.5, _MEASURED))

    moved = abs((signals[:, 1:] - signals[:, :1]).mean(axis=0)) > _MOVED
    calls = {
        name: pd.DataFrame(moved[protein].T.astype(int), names, stimuli)
        for protein, name in enumerate(names)
        if np.delete(moved[protein], protein, axis=1).sum(axis=1).min() >= 3
    }
    return InhibitorPanel(pd.DataFrame(values, design, names).reset_index(), calls)
