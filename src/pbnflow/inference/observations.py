"""What rules are fitted on: each change from one sample to the next, and each steady state."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, fields, replace
from itertools import pairwise
from typing import Any, NamedTuple, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from pbnflow.compiled import Flags, Floats, Ints
from pbnflow.data.dataset import END_POINT, Timing, held_genes

UNTREATED = ""


@dataclass(frozen=True)
class Observations:
    """A row for each transition or steady state. The rows of one series are consecutive."""

    genes: tuple[str, ...]
    treatments: tuple[str, ...]
    """The names of their input nodes."""
    timing: Timing
    time_unit: str
    before: Floats
    """Levels, by row and gene. In a steady state they equal `after`."""
    after: Floats
    time: Floats
    """The time of `after`."""
    elapsed: Floats
    """Infinite for a steady state."""
    series: Ints
    subject: NDArray[np.str_]
    cohort: NDArray[np.str_]
    treated: Floats
    """By row and treatment, 1 where it acted."""
    held: Flags
    """By row and gene. A held gene's level says nothing of its rule."""
    weight: Floats

    def __len__(self) -> int:
        return len(self.before)

    @property
    def steady(self) -> Flags:
        return np.isinf(self.elapsed)

    @property
    def opens_series(self) -> Flags:
        return np.diff(self.series, prepend=-1) != 0

    @property
    def longest_series(self) -> float:
        """In real time, and 0 where there is no series in real time."""
        timed = ~self.steady & (self.timing == "real")
        return float(np.bincount(self.series, np.where(timed, self.elapsed, 0)).max())

    def treated_with(self, names: tuple[str, ...]) -> Floats:
        """Like `treated`, for the treatments of other observations."""
        return self.treated @ (np.array(self.treatments, str)[:, None] == np.array(names, str))

    def where(self, kept: Flags) -> Self:
        values = {field.name: getattr(self, field.name) for field in fields(self)}
        by_row: dict[str, Any] = {
            name: value[kept] for name, value in values.items() if isinstance(value, np.ndarray)
        }
        return replace(self, **by_row)

    def of_cohort(self, cohort: str) -> Self:
        return self.where(self.cohort == cohort)

    def weighted(self, copies: Mapping[str, int]) -> Self:
        """Each subject counted so many times, as in a bootstrap. The others are dropped."""
        weight = np.array([copies.get(subject, 0) for subject in self.subject.tolist()], float)
        return replace(self, weight=weight).where(weight > 0)


def input_name(treatment: str, genes: tuple[str, ...] = ()) -> str:
    """A treatment's node. Cells are often treated with the product of a measured gene."""
    taken = treatment.casefold() in {gene.casefold() for gene in genes}
    return f"{treatment}_treatment" if taken else treatment


class _Condition(NamedTuple):
    treatment: str
    held: str


class _Point(NamedTuple):
    """The replicates of one subject, time and condition."""

    time: float
    condition: _Condition
    number: int


class _Step(NamedTuple):
    before: _Point
    after: _Point
    acting: _Condition


def _series_of(points: list[_Point]) -> Iterator[list[_Step]]:
    """One subject's series, from its points in order of time."""
    course = [point for point in points if point.time != END_POINT]
    times = [point.time for point in course]
    if len(set(times)) == len(times):
        yield [_Step(before, after, before.condition) for before, after in pairwise(course)]
        return

    # Several arms run side by side. One that begins late sets out from a sample that they share.
    for condition in dict.fromkeys(point.condition for point in course):
        arm = [point for point in course if point.condition == condition]
        earlier = [point for point in course if point.time < arm[0].time]
        untouched = [point for point in earlier if point.condition == (UNTREATED, "")]
        shared = untouched[-1:] or (earlier[:1] if times[0] < times[1] else [])
        yield [_Step(before, after, condition) for before, after in pairwise(shared + arm)]


def _steps_of(points: list[_Point], timing: Timing) -> Iterator[list[_Step]]:
    if timing != "snapshots":
        for steps in _series_of(points):  # across a missed visit there is more than one step
            yield [step for step in steps if timing == "real" or _elapsed(step) == 1]
    for point in points:
        if timing == "snapshots" or point.time == END_POINT:
            yield [_Step(point, point, point.condition)]


def _impose_holds(levels: Floats, values: Floats) -> Floats:
    """A held gene keeps its measured level where that shows the hold, as after a knock-down.
    Where it does not, as under an inhibitor, it takes the level that the hold names."""
    levels = levels.copy()
    for gene in np.flatnonzero((values >= 0).any(axis=0)):
        own, value = levels[:, gene], values[:, gene]
        free = own[value < 0] if (value < 0).any() else np.array([0.5])
        low, high = np.quantile(free, [0.25, 0.75])
        own[(value == 0) & (own >= low)] = 0
        own[(value == 1) & (own <= high)] = 1
    return levels


def observe(
    levels: pd.DataFrame, samples: pd.DataFrame, timing: Timing, followed: bool, time_unit: str = ""
) -> Observations:
    """`levels` are genes by samples, and `samples` any rows of `Dataset.samples`.

    Replicates are averaged. Wells that are not followed over time count as one subject a cohort.
    """
    genes = tuple(levels.index)
    pooled = timing != "snapshots" and not followed
    units = samples.cohort if pooled else samples.subject
    columns = [samples.cohort, units, samples.time, samples.treatment, samples.held]
    replicates: dict[tuple[str, str, float, str, str], list[int]] = {}
    for place, key in enumerate(zip(*(column.tolist() for column in columns), strict=True)):
        replicates.setdefault(key, []).append(place)

    measured = levels[samples.index].to_numpy(float).T
    means = np.empty((len(replicates), len(genes)))
    points: dict[tuple[str, str], list[_Point]] = {}
    for number, key in enumerate(sorted(replicates)):
        cohort, subject, time, treatment, held = key
        means[number] = measured[replicates[key]].sum(axis=0) / len(replicates[key])
        point = _Point(time, _Condition(treatment, held), number)
        points.setdefault((cohort, subject), []).append(point)

    series = [(owner, steps) for owner in points for steps in _steps_of(points[owner], timing)]
    steps = [step for _, steps in series for step in steps]
    numbers = np.repeat(np.arange(len(series)), [len(steps) for _, steps in series])
    cohorts, subjects = np.array([owner for owner, _ in series], str)[numbers].T

    acting = np.array([step.acting.treatment for step in steps], str)
    labels = sorted(set(acting.tolist()) - {UNTREATED})
    held_at = np.full((len(steps), len(genes)), -1.0)
    for row, step in enumerate(steps):
        for gene, value in held_genes(step.acting.held).items():
            held_at[row, genes.index(gene)] = value

    after = _impose_holds(means[[step.after.number for step in steps]], held_at)
    before = np.where(held_at >= 0, after, means[[step.before.number for step in steps]])
    return Observations(
        genes,
        tuple(input_name(label, genes) for label in labels),
        timing,
        time_unit,
        before,
        after,
        time=np.array([step.after.time for step in steps], float),
        elapsed=np.array([_elapsed(step) for step in steps], float),
        series=numbers,
        subject=subjects,
        cohort=cohorts,
        treated=(acting[:, None] == np.array(labels, str)).astype(float),
        held=held_at >= 0,
        weight=np.ones(len(steps)),
    )


def _elapsed(step: _Step) -> float:
    return np.inf if step.before == step.after else step.after.time - step.before.time
