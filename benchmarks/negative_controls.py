"""Studies in which no gene regulates another, each built to look as if one did.

A kind gives one cohort's log values, by subject, visit and gene. `share` is how common the hidden
trait is in that cohort, so the cohorts really differ and a target can be found.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

GENES = 8
HOURS = np.array([0, 2, 6, 24, 72])
SECOND = np.array([[0], [1]])  # by visit
NOISE = np.linspace(0.6, 1.4, GENES)  # the least noisy gene seems to drive the others


class Cohort(NamedTuple):
    subjects: int
    share: float
    rng: np.random.Generator

    def trait(self) -> np.ndarray:
        """On or off for each subject, at both visits."""
        present = self.rng.random((self.subjects, 1, 1)) < self.share
        return np.repeat(3.0 * present, 2, axis=1)

    def graded(self) -> np.ndarray:
        return np.repeat(self.rng.normal(3 * self.share, 1.3, (self.subjects, 1, 1)), 2, axis=1)

    def noise(self, visits: int = 2) -> np.ndarray:
        return NOISE * self.rng.normal(size=(self.subjects, visits, GENES))

    def some(self, share: float) -> np.ndarray:
        return self.rng.random(self.subjects) < share


def persistent_genes(cohort: Cohort) -> np.ndarray:
    own = 3.0 * (cohort.rng.random((cohort.subjects, 1, GENES)) < cohort.share)
    return own + cohort.noise()


def steady_trait(cohort: Cohort) -> np.ndarray:
    return cohort.trait() + cohort.noise()


def drifting_trait(cohort: Cohort) -> np.ndarray:
    trait = cohort.graded()
    trait[:, 1] += cohort.rng.normal(0, 1.3, (cohort.subjects, 1))
    return trait + cohort.noise()


def trait_answers_treatment(cohort: Cohort) -> np.ndarray:
    trait = cohort.trait()
    trait[cohort.some(0.4), 1] = 0
    return trait + cohort.noise()


def trait_fades(cohort: Cohort) -> np.ndarray:
    return cohort.graded() * np.array([[1.5], [0.6]]) + cohort.noise()


def two_traits(cohort: Cohort) -> np.ndarray:
    """A lasting trait, and one of the day that pulls half of the genes the other way."""
    passing = cohort.rng.normal(0, 1.3, (cohort.subjects, 2, 1))
    return cohort.graded() + passing * np.resize([1, -1], GENES) + cohort.noise()


def traits_of_gene_pairs(cohort: Cohort) -> np.ndarray:
    """No third gene can stand in for a trait."""
    traits = np.concatenate([cohort.trait() for _ in range(GENES // 2)], axis=2)
    return np.tile(traits, 2) + cohort.noise() * np.repeat([0.4, 1], GENES // 2)


def late_reporters(cohort: Cohort) -> np.ndarray:
    """Half of the genes show the trait only under treatment."""
    shown = np.array([np.resize([1, 0], GENES), np.ones(GENES)])
    return cohort.trait() * shown + cohort.noise()


def lagging_reporters(cohort: Cohort) -> np.ndarray:
    """The trait wanders, and half of the genes show what it was one visit ago."""
    steps = cohort.rng.normal(0, 1, (cohort.subjects, 3, 1))
    path = cohort.graded()[:, :1] + steps.cumsum(axis=1)
    return np.where(np.arange(GENES) % 2, path[:, :-1], path[:, 1:]) + cohort.noise()


def tumour_purity(cohort: Cohort) -> np.ndarray:
    """Each gene mixes two tissues, so its log value bends; treatment lowers the purity."""
    purity = cohort.rng.beta(4 * cohort.share, 4 - 4 * cohort.share, (cohort.subjects, 1, 1))
    purity = purity * np.array([[1], [0.5]])
    folds = 2.0 ** np.resize([5, -4, 3, 4], GENES)
    return np.log2(purity * folds + 1 - purity) + cohort.noise() / 3


def noisier_second_visit(cohort: Cohort) -> np.ndarray:
    """Its noise has heavy tails, and a processing batch moves every gene."""
    noise = NOISE * cohort.rng.standard_t(3, (cohort.subjects, 2, GENES)) * np.array([[0.3], [1]])
    noise[cohort.some(0.3), 1] += cohort.rng.normal(0, 1.5, GENES)
    return cohort.trait() + noise.clip(-15, 15)  # beyond that, no log scale is believed


def enrolled_on_a_marker(cohort: Cohort) -> np.ndarray:
    """Subjects enter by their first value of one gene, which then regresses to its mean."""
    screened = Cohort(3 * cohort.subjects, 0.5, cohort.rng)
    values = screened.graded() + screened.noise()
    order = np.argsort(values[:, 0, 3] * np.sign(0.5 - cohort.share))
    return values[order[: cohort.subjects]]


def daily_rhythm(cohort: Cohort) -> np.ndarray:
    """Each gene peaks at its own hour, and the second biopsy is six hours later in the day."""
    phase = cohort.rng.uniform(0, 2 * np.pi, (cohort.subjects, 1, 1)) + SECOND * np.pi / 2
    peaks = cohort.rng.uniform(0, 2 * np.pi, GENES)
    return 3 * cohort.share + 1.5 * np.cos(phase - peaks) + cohort.noise() / 2


def advancing_stage(cohort: Cohort) -> np.ndarray:
    """The disease advances between visits, and each gene turns on at a stage of its own."""
    stage = cohort.rng.normal(2 * cohort.share - 1.5, 1, (cohort.subjects, 1, 1)) + SECOND
    return 3 * (stage > np.linspace(-1, 2, GENES)) + cohort.noise() / 2


def _answers(hours: np.ndarray) -> np.ndarray:
    delays = np.array([1, 4, 4, 12, 12, 48, 48, 12])
    return 2.5 * (hours[..., None] > delays) * np.repeat([-1, 1], GENES // 2)


def delays(cohort: Cohort) -> np.ndarray:
    """Each gene answers a drug after its own delay."""
    return _answers(HOURS) * (cohort.share > 0.5) + cohort.noise(len(HOURS)) / 3


def delays_and_sensitivity(cohort: Cohort) -> np.ndarray:
    sensitivity = cohort.rng.normal(2 * cohort.share - 0.5, 0.4, (cohort.subjects, 1, 1))
    return _answers(HOURS) * sensitivity + cohort.noise(len(HOURS)) / 3


def delays_and_pace(cohort: Cohort) -> np.ndarray:
    """Some subjects run through the same course faster."""
    pace = cohort.rng.lognormal(0, 0.8, (cohort.subjects, 1))
    return _answers(HOURS * pace) * (cohort.share > 0.5) + cohort.noise(len(HOURS)) / 3


def lasting_trait(cohort: Cohort) -> np.ndarray:
    return cohort.graded()[:, :1] + cohort.noise(len(HOURS))


def wandering_trait(cohort: Cohort) -> np.ndarray:
    steps = cohort.rng.normal(0, 0.6, (cohort.subjects, len(HOURS), 1))
    return lasting_trait(cohort) + steps.cumsum(axis=1)


def sample_quality(cohort: Cohort) -> np.ndarray:
    return cohort.rng.normal(0, 1, (cohort.subjects, len(HOURS), 1)) + cohort.noise(len(HOURS))


Kind = Callable[[Cohort], np.ndarray]
KINDS: tuple[Kind, ...] = (
    persistent_genes,
    steady_trait,
    drifting_trait,
    trait_answers_treatment,
    trait_fades,
    two_traits,
    traits_of_gene_pairs,
    late_reporters,
    lagging_reporters,
    tumour_purity,
    noisier_second_visit,
    enrolled_on_a_marker,
    daily_rhythm,
    advancing_stage,
    delays,
    delays_and_sensitivity,
    delays_and_pace,
)
COURSES: tuple[Kind, ...] = (lasting_trait, wandering_trait, sample_quality, *KINDS[-3:])
