"""Networks that the data leave plausible, and how far a hold's gain varies among them.

The genes, their normalised values and the target stay as they are.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd

from pbnflow.config.control import Control
from pbnflow.control.exact.optimal import optimise
from pbnflow.control.intervention import Intervention
from pbnflow.control.posing import pose
from pbnflow.control.priming.trial import QUICK_WORK, Trial
from pbnflow.control.problem import ControlProblem
from pbnflow.evidence.subjects import Subjects
from pbnflow.inference.networks import CohortFit
from pbnflow.network.model import Network
from pbnflow.network.wiring import STRONG, edges
from pbnflow.parallel import progress

_EPISODES = 500


class Resample(NamedTuple):
    """One plausible network for each cohort, and the starts of subjects that were drawn afresh."""

    networks: Mapping[str, Network]
    starts: pd.DataFrame


class Resamples(NamedTuple):
    gains: pd.DataFrame  # resample, hold (its place in the list of interventions), gain
    edges: pd.DataFrame
    control: pd.DataFrame


def quick_trial(problem: ControlProblem, follow_up_steps: int | None, seed: int) -> Trial:
    """For when there are many to run."""
    return Trial(problem, follow_up_steps, seed, _EPISODES, exact_work=QUICK_WORK)


@dataclass(frozen=True)
class Resampler:
    """Each resample has its own seed, so it is the same whichever job computes it."""

    fit: CohortFit
    problem: ControlProblem  # on the fitted network
    interventions: Sequence[Intervention]

    @property
    def bootstraps(self) -> bool:
        """The paper's rules admit no doubt, so they are fitted again on resampled subjects."""
        return self.fit.settings.rules.method == "best_functions"

    def gains(self, numbers: Sequence[int]) -> pd.DataFrame:
        """All that the verdict needs."""
        rows = []
        for number in progress("resampling", len(numbers), iterable=numbers):
            rows += self._gains(self._trial(self._draw(number, ["source"]), number), number)
        return pd.DataFrame(rows, columns=["resample", "hold", "gain"])

    def in_full(self, numbers: Sequence[int]) -> Resamples:
        gains, found, control = [], [], []
        for number in progress("resampling", len(numbers), iterable=numbers):
            resample = self._draw(number, self.fit.cohorts)
            trial = self._trial(resample, number)
            gains += self._gains(trial, number)
            for cohort, network in resample.networks.items():
                strong = [edge for edge in edges(network) if edge.influence >= STRONG]
                found += [(number, cohort, edge.regulator, edge.gene) for edge in strong]
            optimum = np.nan if trial.episodes else optimise(trial.problem).value
            control.append((number, trial.effect(Intervention(())).success, optimum))
        return Resamples(
            pd.DataFrame(gains, columns=["resample", "hold", "gain"]),
            pd.DataFrame(found, columns=["resample", "cohort", "regulator", "gene"]),
            pd.DataFrame(control, columns=["resample", "uncontrolled", "optimal"]),
        )

    @cached_property
    def _subjects(self) -> Subjects:
        return Subjects(self.fit.dataset)

    def _draw(self, number: int, cohorts: Iterable[str]) -> Resample:
        fit, rng = self.fit, np.random.default_rng([self.fit.seed, number])
        if self.bootstraps:
            again = replace(fit, copies=self._subjects.resampled(rng))
            return Resample({c: again.posteriors[c].network for c in cohorts}, again.starts)
        starts = fit.starts.iloc[rng.integers(len(fit.starts), size=len(fit.starts))]
        return Resample({cohort: fit.posteriors[cohort].draw(rng) for cohort in cohorts}, starts)

    def _trial(self, resample: Resample, number: int) -> Trial:
        """Starts that are not the subjects' own, such as attractors, stay those of the fit."""
        own_starts = {"start": None} if self.fit.settings.start in (None, "samples") else {}
        settings = self._posed.model_copy(update={"objective": "success", **own_starts})
        problem = pose(resample.networks["source"], settings, starts=resample.starts)
        return quick_trial(problem, self.fit.settings.priming.follow_up_steps, number)

    @cached_property
    def _posed(self) -> Control:
        return self.problem.resolved()

    def _gains(self, trial: Trial, number: int) -> list[tuple[int, int, float]]:
        effects = enumerate(trial.effects(self.interventions))
        return [(number, place, round(effect.gain, 10)) for place, effect in effects]


def edge_frequencies(resamples: Resamples) -> pd.DataFrame:
    counts = resamples.edges.groupby(["cohort", "regulator", "gene"]).size()
    return (counts / len(resamples.control)).rename("frequency").reset_index()
