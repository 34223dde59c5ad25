"""Bootstrap resamples, each carried through thresholds, rules, control and priming.

The genes, their normalised values and regulator pools, and the target stay as they are.
"""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from pbnflow.config.control import Priming
from pbnflow.control.evaluation import evaluate
from pbnflow.control.exact.optimal import optimise
from pbnflow.control.policy import NoAction
from pbnflow.control.priming.sweep import Sweep
from pbnflow.control.problem import ControlProblem
from pbnflow.evidence.subjects import Subjects
from pbnflow.inference.study import COHORTS, RuleFitter
from pbnflow.inference.target import first_visits
from pbnflow.network.wiring import strong_edges
from pbnflow.parallel import progress


class Resamples(NamedTuple):
    gains: pd.DataFrame
    edges: pd.DataFrame
    control: pd.DataFrame


def resample(
    fitter: RuleFitter,
    posed: Mapping[str, Any],
    from_samples: bool,
    priming: Priming,
    numbers: Sequence[int],
    seed: int,
) -> Resamples:
    """Each resample has its own seed, so it is the same whichever job computes it.

    `posed` holds the problem's keywords; `from_samples` says that its starts are resampled too.
    """
    study, subjects = fitter.study, Subjects(fitter.study)
    gains, edges, control = [], [], []
    first = first_visits(study.samples)
    for number in progress("resampling", len(numbers), iterable=numbers):
        weights = subjects.resampled(np.random.default_rng([seed, number]))
        bits = study.bits(weights)
        networks = {cohort: fitter.fit(bits, cohort, weights) for cohort in COHORTS}
        edges += [(number, c, *edge) for c, net in networks.items() for edge in strong_edges(net)]

        settings = {**posed, "objective": "success"}
        if from_samples:
            states = np.repeat(bits, weights * first, axis=1).T
            settings["start"] = dict(enumerate(map(networks["source"].pattern, states)))
        problem = ControlProblem(networks["source"], **settings)
        sweep = Sweep(problem, priming, seed)
        runs = sweep.runs(NoAction(problem))
        control.append(
            (number, evaluate(problem, NoAction(problem)).success, optimise(problem).value)
        )
        sham = sweep.success(runs, ())
        for hold in sweep.singles:
            by_duration = zip(sweep.durations, sweep.success(runs, hold) - sham, strict=True)
            gains += [(number, *hold[0], steps, round(gain, 10)) for steps, gain in by_duration]
    return Resamples(
        pd.DataFrame(gains, columns=["resample", "gene", "value", "duration", "gain"]),
        pd.DataFrame(edges, columns=["resample", "cohort", "regulator", "gene"]),
        pd.DataFrame(control, columns=["resample", "uncontrolled", "optimal"]),
    )


def edge_frequencies(resamples: Resamples) -> pd.DataFrame:
    counts = resamples.edges.groupby(["cohort", "regulator", "gene"]).size()
    return (counts / len(resamples.control)).rename("frequency").reset_index()


def intervention_table(
    best_first: pd.DataFrame, resamples: Resamples, confidence: float
) -> pd.DataFrame:
    """Each priming's gain, with its interval and the share of resamples in which it ranks first.

    `assured` is a lower bound that holds for all primings at once: the gain less the most that any
    gain rises in a resample. It is what allows for having picked the best of many.
    """
    keys = ["gene", "value", "duration"]
    table = best_first.drop(columns=["follow_up", "episodes"]).set_index(keys)
    if table.empty:
        return table.reset_index()
    gains = resamples.gains.pivot(index=keys, columns="resample", values="gain").loc[table.index]
    tail = (1 - confidence) / 2
    leads = (gains == gains.max()) & (gains > 0)
    luck = max(gains.sub(table.gain, axis=0).max().quantile(confidence), 0)
    return table.assign(
        low=gains.quantile(tail, axis=1),
        high=gains.quantile(1 - tail, axis=1),
        assured=table.gain - luck,
        ranks_first=(leads / leads.sum().clip(lower=1)).mean(axis=1),
    ).reset_index()
