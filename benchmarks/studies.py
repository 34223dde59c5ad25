"""Simulated studies, as a user would hand them to `pbnflow.fit`."""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

import pbnflow
from benchmarks import negative_controls as nulls
from pbnflow.config.inference import Simulation
from pbnflow.data.simulated import SimulatedStudy, simulate_study

GENES = [f"G{k}" for k in range(nulls.GENES)]


class Handed(NamedTuple):
    table: pd.DataFrame
    samples: pd.DataFrame
    settings: dict[str, Any]

    def fit(self, **settings: Any) -> pbnflow.Fitted:
        return pbnflow.fit(self.table, self.samples, **self.settings | settings)

    def without(self, *names: str) -> "Handed":
        return self._replace(settings={k: v for k, v in self.settings.items() if k not in names})


def visits_of(kind: nulls.Kind, subjects: int, seed: int) -> Handed:
    rng = np.random.default_rng(seed)
    columns, rows = {}, {}
    for cohort, share in (("ill", 0.75), ("well", 0.25)):
        for number, visits in enumerate(kind(nulls.Cohort(subjects, share, rng))):
            for hours, values in zip(nulls.HOURS, visits, strict=False):
                name = f"{cohort}{number}_{hours}"
                columns[name] = 8 + values
                rows[name] = (cohort, f"{cohort}{number}", hours)
    samples = pd.DataFrame.from_dict(rows, "index", columns=["cohort", "subject", "hours"])
    settings = {
        "values": "log",
        "cohorts": {"column": "cohort", "source": "ill", "reference": "well"},
        "subject": "subject",
        "time": {"column": "hours", "order": samples.hours.unique().tolist()},
    }
    return Handed(pd.DataFrame(columns, GENES), samples, settings)


def planted(seed: int, **simulation: Any) -> tuple[Handed, SimulatedStudy]:
    """Counts, of which the planted genes are a few among many."""
    study = simulate_study(Simulation(**simulation), seed)
    settings: dict[str, Any] = {
        "cohorts": {"column": "condition", "source": "diseased", "reference": "healthy"},
        "subject": "subject",
    }
    if simulation.get("paired", True):
        settings["time"] = {"column": "visit", "order": ["first", "second"]}
    return Handed(study.counts, study.sheet.set_index("sample"), settings), study


def trait_in_counts(subjects: int, seed: int) -> Handed:
    """The target is given, so that only the evidence of direction stands in the way."""
    handed, _ = planted(seed, subjects=subjects, independent=True, trait=1, background=20)
    return handed._replace(settings=handed.settings | {"target": {"SIM01": 0, "SIM02": 0}})


def snapshots_with_prior(subjects: int, seed: int) -> Handed:
    handed = visits_of(nulls.steady_trait, subjects, seed).without("time")
    prior = pd.DataFrame({"source": GENES[0], "target": GENES[1:], "sign": 1})
    settings = handed.settings | {"keep": {"hours": 0}, "prior": prior}
    return handed._replace(settings=settings)


def shuffled_labels(subjects: int, seed: int) -> Handed:
    handed = visits_of(nulls.drifting_trait, subjects, seed)
    labels = np.random.default_rng(seed).permutation(handed.samples.cohort[::2])
    return handed._replace(samples=handed.samples.assign(cohort=labels.repeat(2)))


def repeated_biopsies(subjects: int, seed: int) -> Handed:
    """Each biopsy is measured three times."""
    table, samples, settings = visits_of(nulls.trait_answers_treatment, subjects, seed)
    rng, suffixes = np.random.default_rng(seed), ("a", "b", "c")
    runs = [table.add_suffix(suffix) + rng.normal(0, 0.1, table.shape) for suffix in suffixes]
    sheets = [samples.add_suffix(suffix, axis=0) for suffix in suffixes]
    return Handed(pd.concat(runs, axis=1), pd.concat(sheets), settings)


def real_times(subjects: int, seed: int, kind: nulls.Kind = nulls.delays_and_pace) -> Handed:
    """One group of donors, followed at uneven times."""
    handed = visits_of(kind, subjects, seed).without("cohorts")
    settings = handed.settings | {"time": {"column": "hours"}, "keep": {"cohort": "ill"}}
    return handed._replace(settings=settings)


def treated_wells(subjects: int, seed: int) -> Handed:
    """Wells with a drug and without, which are not followed over time."""
    handed = visits_of(nulls.delays, subjects // 10, seed).without("cohorts", "subject")
    drug = handed.samples.cohort.map({"ill": "drug", "well": "none"})
    settings = handed.settings | {"time": {"column": "hours"}, "treatment": "drug"}
    return Handed(handed.table, handed.samples.assign(drug=drug), settings)


def idle_knock_downs(subjects: int, seed: int) -> Handed:
    """Each knock-down lowers its own gene alone, but the transfection stresses two others."""
    rng = np.random.default_rng(seed)
    held = np.repeat(["none", *GENES[:5]], subjects // 10)
    values = 8 + rng.normal(0, 0.5, len(held)) + rng.normal(0, 0.3, (len(GENES), len(held)))
    values -= 2.5 * (np.array(GENES)[:, None] == held)
    values[-2:] -= 1.5 * (held != "none")
    names = [f"well{k}" for k in range(len(held))]
    samples = pd.DataFrame({"held": [h if h == "none" else f"{h}=0" for h in held]}, names)
    settings = {"values": "log", "perturbed": "held", "target": dict.fromkeys(GENES[-3:], 0)}
    return Handed(pd.DataFrame(values, GENES, names), samples, settings)


_OTHER_DESIGNS = (
    *(trait_in_counts, snapshots_with_prior, shuffled_labels, repeated_biopsies),
    *(real_times, treated_wells, idle_knock_downs),
)
NEGATIVE_CONTROLS: dict[str, Callable[[int, int], Handed]] = {
    **{kind.__name__: partial(visits_of, kind) for kind in nulls.KINDS},
    **{design.__name__: design for design in _OTHER_DESIGNS},
}
