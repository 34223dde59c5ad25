"""Time courses and knock-outs from random kinetic models, in the manner of GeneNetWeaver.

The learner's design was chosen on these. They share none of its assumptions: regulators act through
hidden proteins and Hill functions, both the molecules and the measurements are noisy, and each
series has a treatment whose targets are not told.
"""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import pandas as pd

TIMES = np.arange(0, 1001, 50)
TREATED_UNTIL = 500
_STEP = 2.5
_SETTLING = 1000
_MOLECULAR_NOISE = 0.05


@dataclass(frozen=True)
class Challenge:
    """What a fit may see, and the outcomes that it is scored against."""

    series: np.ndarray  # series, time, gene
    edges: np.ndarray  # regulator, gene
    knockouts: np.ndarray  # held gene, gene
    knockdowns: np.ndarray
    pairs: np.ndarray  # of genes that were knocked out together
    doubles: np.ndarray  # pair, gene
    effects: np.ndarray | None = None  # of each knock-out with no noise, where that is known

    @property
    def genes(self) -> list[str]:
        return [f"G{number + 1}" for number in range(len(self.edges))]

    def tables(self, knocked_down: Iterable[int] = ()) -> tuple[pd.DataFrame, pd.DataFrame]:
        """The series as a user would bring them: genes by samples, and a sample sheet."""
        rows = [
            (f"s{series}_{time}", f"s{series}", time, f"T{series}")
            for series in range(len(self.series))
            for time in TIMES
        ]
        sheet = pd.DataFrame(rows, columns=["sample", "series", "time", "treatment"])
        sheet.loc[sheet.time >= TREATED_UNTIL, "treatment"] = "none"
        sheet = sheet.set_index("sample").assign(held="")
        values = list(self.series)
        for gene in knocked_down:  # an end point has no time
            name = self.genes[gene]
            sheet.loc[f"{name}_down"] = [f"{name}_down", np.nan, "none", f"{name}=0"]
            values.append(self.knockdowns[gene])
        return pd.DataFrame(np.vstack(values).T, self.genes, sheet.index), sheet


def _wiring(genes: int, rng: np.random.Generator) -> np.ndarray:
    """A few genes regulate many, and most edges run down a hierarchy."""
    reach = np.sort(rng.pareto(1.0, genes).clip(max=genes / 4) + 0.05)[::-1]
    edges = np.zeros((genes, genes), bool)
    for gene in range(genes):
        odds = reach * np.where(np.arange(genes) < gene, 1, 0.3)
        odds[gene] = 0
        count = min(rng.poisson(0.8) + (rng.random() < 0.9), 5) if gene else rng.integers(2)
        edges[rng.choice(genes, count, replace=False, p=odds / odds.sum()), gene] = True
    order = rng.permutation(genes)
    return edges[np.ix_(order, order)]


class _Kinetics:
    """Regulators bind in modules. Each bound module raises or lowers its gene's transcription."""

    def __init__(self, edges: np.ndarray, rng: np.random.Generator) -> None:
        genes = len(edges)
        self.rng = rng
        self.decay = np.log(2) / rng.normal(27.5, 7.5, (2, genes)).clip(5, 50)
        self.regulators, targets = edges.T.nonzero()[::-1]
        self.half_bound = rng.uniform(0.01, 1, len(targets))
        self.hill = rng.normal(2, 2, len(targets)).clip(1, 10)
        opens_module = (np.diff(targets, prepend=-1) > 0) | (rng.random(len(targets)) < 0.55)
        self.blocks = ~opens_module & (rng.random(len(targets)) < 0.4)
        self.modules = np.flatnonzero(opens_module)

        effects = np.zeros((len(self.modules), genes))
        sizes = rng.uniform(0.3, 1, len(self.modules)) * rng.choice([-1, 1], len(self.modules))
        effects[np.arange(len(self.modules)), targets[self.modules]] = sizes
        span = abs(effects).sum(axis=0)
        floor = abs(rng.normal(0, 0.07, genes))
        self.effects = effects * (1 - floor) / np.where(span > 0, span.clip(max=1.3), 1)
        lowered = -self.effects.clip(max=0).sum(axis=0)
        self.basal = np.where(span > 0, (floor + lowered).clip(max=1), 1)

    def _transcription(self, proteins: np.ndarray, shifts: np.ndarray) -> np.ndarray:
        pull = (proteins[:, self.regulators] / self.half_bound) ** self.hill
        favourable = np.where(self.blocks, 1, pull) / (1 + pull)
        bound = np.multiply.reduceat(favourable, self.modules, axis=1)
        return (self.basal + shifts + bound @ self.effects).clip(0, 1)

    def run(self, state: np.ndarray, time: float, shifts=0.0, output=1.0, noisy=True) -> np.ndarray:
        """`state` holds RNA, then protein, by run and gene. `output` scales transcription."""
        decay = self.decay[:, None] * _STEP
        for _ in range(round(time / _STEP)):
            made = decay * np.stack([output * self._transcription(state[1], shifts), state[0]])
            lost = decay * state
            noise = _MOLECULAR_NOISE * np.sqrt(made + lost) * self.rng.normal(size=state.shape)
            state = (state + made - lost + noisy * noise).clip(min=0)
        return state

    def measured(self, state: np.ndarray) -> np.ndarray:
        """Microarray noise, which is relatively larger for rare transcripts (Tu et al. 2002)."""
        variance = 0.001 + 0.689 / (1 + state[0] / 0.01)
        return state[0] * np.exp(np.sqrt(variance) * self.rng.normal(size=variance.shape))


def simulate_challenge(genes: int, seed: int) -> Challenge:
    rng = np.random.default_rng([genes, seed])
    edges = _wiring(genes, rng)
    model = _Kinetics(edges, rng)
    resting = model.run(np.full((2, 1, genes), 0.5), _SETTLING)

    count = 5 if genes <= 10 else 10
    targeted = rng.random((count, genes)) < 1 / 3
    shifts = targeted * (rng.random((count, genes)) - model.basal)
    state = model.run(resting.repeat(count, axis=1), _SETTLING / 4)
    series = [model.measured(state)]
    for time, gap in zip(TIMES, np.diff(TIMES), strict=False):
        state = model.run(state, gap, shifts * (time < TREATED_UNTIL))
        series.append(model.measured(state))

    def settled(outputs: np.ndarray) -> np.ndarray:
        starts = resting.repeat(len(outputs), axis=1)
        return model.measured(model.run(starts, _SETTLING, output=outputs))

    course, own = np.stack(series, axis=1), np.eye(genes)
    knockouts, knockdowns = settled(1 - own), settled(1 - own / 2)
    pairs = np.array([rng.choice(genes, 2, replace=False) for _ in range(count)])
    doubles = settled(1 - own[pairs].sum(axis=1))
    top = max(course.max(), knockouts.max(), knockdowns.max())
    outputs = np.vstack([np.ones(genes), 1 - own])
    calm = model.run(resting.repeat(genes + 1, axis=1), _SETTLING, output=outputs, noisy=False)[0]
    effects = (calm[1:] - calm[0]) / top
    return Challenge(
        course / top, edges, knockouts / top, knockdowns / top, pairs, doubles / top, effects
    )
