"""How well the rules predict subjects that had no part in choosing or fitting them."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
import pandas as pd

from pbnflow.compiled import Floats
from pbnflow.data.dataset import Dataset
from pbnflow.evidence.subjects import Subjects
from pbnflow.inference.information import rule_information
from pbnflow.inference.networks import CohortFit
from pbnflow.inference.observations import Observations
from pbnflow.parallel import progress
from pbnflow.tables import stacked


def _squared_errors(predicted: Floats, tested: Observations) -> pd.DataFrame:
    """By observation and gene; missing where an experiment held the gene."""
    errors = np.where(tested.held, np.nan, (predicted - tested.after) ** 2)
    return pd.DataFrame(errors, columns=list(tested.genes))


def _base_errors(trained: Observations, tested: Observations) -> pd.DataFrame:
    return _squared_errors(trained.after.mean(axis=0), tested)


def _fold_errors(
    whole: CohortFit, part: CohortFit, held_out: pd.DataFrame, cohort: str
) -> pd.DataFrame | None:
    """The rules' and the base rates', side by side. A gene that was not chosen again without the
    held-out subjects has only its base rate."""
    if cohort not in set(held_out.cohort) or cohort not in part.cohorts:
        return None
    trained, tested = part.observations.of_cohort(cohort), part.observe(held_out).of_cohort(cohort)
    if not (len(trained) and len(tested)):
        return None
    rules = _squared_errors(part.posteriors[cohort].expected(tested), tested)
    base = _base_errors(trained, tested)
    if absent := [gene for gene in whole.observations.genes if gene not in tested.genes]:
        seen = whole.observe(part.dataset.samples).of_cohort(cohort)
        unseen = whole.observe(held_out).of_cohort(cohort)
        rules[absent] = base[absent] = _base_errors(seen, unseen)[absent]
    return pd.concat({"brier": rules, "baseline_brier": base}, axis=1)


def rule_fit(whole: CohortFit, refit: Callable[[Dataset], CohortFit], folds: int) -> pd.DataFrame:
    """Each gene's held-out Brier score beside its base rate's; empty where nothing can be held
    out. `refit` repeats the fit on some of the samples."""
    dataset = whole.dataset
    errors: dict[str, list[pd.DataFrame]] = {cohort: [] for cohort in whole.cohorts}
    groups = list(Subjects(dataset).folds(folds))
    for held_out in progress("held-out fit", len(groups), iterable=groups):
        part = refit(replace(dataset, samples=dataset.samples[~held_out]))
        for cohort in whole.cohorts:
            found = _fold_errors(whole, part, dataset.samples[held_out], cohort)
            errors[cohort] += [] if found is None else [found]

    def table(cohort: str) -> pd.DataFrame:
        seen, columns = whole.observations.of_cohort(cohort), ["brier", "baseline_brier"]
        means = pd.concat(errors[cohort]).mean().unstack(0) if errors[cohort] else pd.DataFrame()
        scores = means.reindex(index=list(seen.genes), columns=columns).reset_index(names="gene")
        return scores.assign(information=rule_information(whole.posteriors[cohort].network, seen))

    return stacked({cohort: table(cohort) for cohort in whole.cohorts}, "cohort")
