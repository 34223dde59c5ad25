"""Setting the model's shares against the cohorts, and against each measured response."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import pandas as pd

from pbnflow.patients.agreement import AUROC, CORRELATION, Agreement, Observed, PredictorScore
from pbnflow.patients.profiles import Profiles
from pbnflow.patients.responses import BESIDE

_DIRECTIONS = {"bad": 1, "good": -1, "either": 0}


@dataclass(frozen=True, eq=False)
class Comparisons:
    """The samples of one subject, in one cohort, count once."""

    profiles: Profiles
    seed: int

    def with_cohorts(self, nearness: pd.Series) -> Agreement:
        """`nearness` to the aim, by sample and with no treatment, should mark the healthy."""
        samples = self.profiles.samples.set_index("sample")
        units = [samples.subject, samples.cohort]
        healthy = (samples.cohort == "reference").groupby(units).mean().droplevel("cohort")
        observed = Observed(AUROC, healthy, 1, self.seed)
        model = observed.score("model", _means(nearness.to_frame("model"), units), 1)
        markers = tuple(self._marker_scores(observed, units))
        return Agreement("cohorts", "cohorts", "none", AUROC, 1, model, markers, ())

    def with_response(self, hold: str, rows: pd.DataFrame) -> Agreement:
        """`rows` are those of one assay, with the `predicted` distance from the aim."""
        rows = rows.set_index("sample")
        units = [self.profiles.samples.set_index("sample").subject[rows.index]]
        direction = _DIRECTIONS[rows.high_is.iloc[0]]
        observed = Observed(CORRELATION, rows.measured.groupby(units).mean(), direction, self.seed)
        model = observed.score("model", _means(rows.predicted.to_frame("model"), units), direction)
        others = rows.filter(regex=f"^{BESIDE}").rename(columns=lambda c: c.removeprefix(BESIDE))
        beside = []
        for _, column in _means(others, units).dropna(axis=1, thresh=3).items():
            known = replace(observed, outcome=observed.outcome[column.notna()])
            beside.append(known.score("beside", column.dropna().to_frame()))
        markers = tuple(self._marker_scores(observed, units))
        assay = str(rows.assay.iloc[0])
        return Agreement(
            "response", assay, hold, CORRELATION, direction, model, markers, tuple(beside)
        )

    def _marker_scores(
        self, observed: Observed, units: list[pd.Series]
    ) -> Iterator[PredictorScore]:
        for kind, rows in self.profiles.markers.groupby("kind"):
            values = rows.pivot(index="sample", columns="gene", values="value")
            if kind == "mutation":
                changes = {"lost": values == 0, "active": values == 1}
                parts = (has.add_suffix(f" {change}") for change, has in changes.items())
                values = pd.concat(parts, axis=1)
            means = _means(values, units)
            varying = means.loc[:, means.nunique() > 1]
            if not varying.empty:
                yield observed.score(kind, varying.fillna(varying.mean()))


def _means(by_sample: pd.DataFrame, units: list[pd.Series]) -> pd.DataFrame:
    return by_sample.loc[units[0].index].groupby(units).mean()
