"""Which genes moved when an experiment held another: the best evidence of direction."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from pbnflow.data.dataset import held_genes
from pbnflow.evidence.links import Link
from pbnflow.inference.linear import Effects, effects

# Far below the verdict's 5%: this is a link's only test, and real noise has heavy tails.
_FALSE_ALARMS = 0.003
_FEWEST_UNITS = 2  # in the held group, and among its controls
_HOLDS_TO_TELL_STRESS, _MOST_ALIKE = 4, 0.75


def _final(samples: pd.DataFrame) -> pd.DataFrame:
    return samples[samples.time == samples.time.max()]


def _against_controls(
    values: pd.DataFrame, held: pd.DataFrame, unheld: pd.DataFrame
) -> Effects | None:
    """At the experiment's last time, beside the samples that were treated alike. An end point
    that has no controls of its own is set beside their last time."""
    held = _final(held)
    controls, time = unheld[unheld.treatment.isin(held.treatment)], held.time.iloc[0]
    controls = _final(controls) if np.isinf(time) else controls[controls.time == time]
    samples = pd.concat([controls, held])
    keys = [samples.held != "", samples.treatment, samples.subject]
    means = values[samples.index].T.groupby(keys).mean()
    units = means.index.to_frame(index=False)
    if min(units.held.sum(), (~units.held).sum()) < _FEWEST_UNITS:
        return None
    if not set(units.treatment[units.held]) <= set(units.treatment[~units.held]):
        return None
    # Donors that gave both a control and a held sample are compared with themselves.
    paired = (units.groupby("subject").held.nunique() == 2).all()
    blocks = pd.get_dummies(units[["treatment", "subject"] if paired else ["treatment"]])
    return effects(means.to_numpy().T, np.column_stack([blocks, units.held]).astype(float))


def links_by_experiment(
    values: pd.DataFrame, samples: pd.DataFrame, genes: Sequence[str]
) -> list[Link]:
    """Among `genes`, from holds of one gene. Each candidate in `values` counts as a test."""
    unheld, found = samples[samples.held == ""], {}
    for text, held in samples.groupby("held"):
        hold = held_genes(text)
        if len(hold) == 1 and (moved := _against_controls(values, held, unheld)):
            found[hold.popitem()] = moved
    if not found:
        return []
    shifts = pd.DataFrame([np.sign(moved.size) for moved in found.values()], columns=values.index)
    raw = [moved.p_values(np.maximum(moved.error, moved.own_error)) for moved in found.values()]
    p_values = pd.DataFrame(raw, columns=values.index) * shifts.size

    # A gene that nearly every hold moves the same way answers the procedure, not the gene held.
    alike = (shifts * (np.array(raw) < 0.05)).mean().abs()
    stressed = (alike > _MOST_ALIKE) & (len(found) >= _HOLDS_TO_TELL_STRESS)
    return [
        Link(regulator, gene, int(shifts[gene][row]) * (2 * value - 1), "experiment", p_value)
        for row, (regulator, value) in enumerate(found)
        for gene, p_value in p_values.loc[row, list(genes)].items()
        if p_value < _FALSE_ALARMS and gene != regulator and not stressed[gene]
    ]
