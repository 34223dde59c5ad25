"""Cohorts simulated from a planted network, as the files that a user would bring."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from pbnflow.compiled import Seed
from pbnflow.config.inference import Simulation
from pbnflow.data.planted import plant
from pbnflow.network.model import Network

_SETTLING_STEPS = 4
_DECOYS = 16


@dataclass(frozen=True)
class SimulatedStudy:
    counts: pd.DataFrame
    sheet: pd.DataFrame
    candidates: list[str]  # the planted genes among decoys
    truth: Network  # the source cohort's
    drivers: list[str]  # the genes of its lever
    states: pd.DataFrame  # the true bits, one column a sample


def simulate_study(settings: Simulation, seed: Seed) -> SimulatedStudy:
    rng = np.random.default_rng(seed)
    networks, drivers = plant(settings, rng)
    genes = list(networks["source"].nodes)
    visits = ["first", "second"] if settings.paired else ["first"]
    rows, states = [], []
    for cohort, condition, driven in (("source", "diseased", 0.8), ("reference", "healthy", 0.2)):
        chances = np.where(np.isin(genes, drivers), driven, 0.5)
        starts = (rng.random((settings.subjects, len(genes))) < chances).astype(np.uint8)
        path = networks[cohort].simulate(starts, 1 if settings.paired else _SETTLING_STEPS, rng)
        for visit, bits in zip(visits, path[-len(visits) :], strict=True):
            subjects = [f"{condition}{number:03}" for number in range(1, settings.subjects + 1)]
            rows += [(f"{subject}_{visit}", condition, subject, visit) for subject in subjects]
            states.append(bits)
    sheet = pd.DataFrame(rows, columns=["sample", "condition", "subject", "visit"])
    on = np.vstack(states).T

    # Negative binomial counts; a planted gene that is on stands 6 to 12 times higher.
    background = [f"BG{number:04}" for number in range(1, settings.background + 1)]
    levels = 2 ** rng.uniform(6, 8, (len(genes), 1)) * rng.uniform(6, 12, (len(genes), 1)) ** on
    if settings.trait:
        subject_of, names = pd.factorize(sheet.subject)
        traits = rng.normal(0, settings.trait, len(names))[subject_of]
        levels *= 2 ** np.outer(rng.uniform(0.5, 1.5, len(genes)), traits)
    steady = np.tile(2 ** rng.uniform(3, 12, (len(background), 1)), len(sheet))
    means = np.vstack([levels, steady]) * rng.lognormal(0, 0.25, len(sheet))
    shape = 1 / (0.06 + 1 / means)
    counts = rng.poisson(rng.gamma(shape, means / shape))
    return SimulatedStudy(
        pd.DataFrame(counts, genes + background, sheet["sample"].tolist()),
        sheet,
        genes + background[:_DECOYS],
        networks["source"],
        drivers,
        pd.DataFrame(on, genes, sheet["sample"].tolist()),
    )
