"""The effects of holds as tables. An empty duration stands for a sustained hold."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from pbnflow.control.intervention import NONE, Intervention
from pbnflow.control.priming.trial import Curve, Effect
from pbnflow.control.question import Question

_WHOLE_NUMBERS = dict.fromkeys(["value", "partner_value", "duration", "episodes"], "Int64")
_NO_GENE = (None, None)


class HoldRow(NamedTuple):
    gene: str
    value: int
    partner: str | None
    partner_value: int | None
    duration: int | None
    success: float
    sham: float
    gain: float
    in_target_at_end: float
    sham_at_end: float
    episodes: int | None
    on_rest: bool
    first_step: int
    last_step: int
    hold: str


def row(effect: Effect, in_target_at_end: float, sham_at_end: float) -> HoldRow:
    hold = effect.intervention
    gene, value = hold.holds[0]
    partner, partner_value = hold.holds[1] if len(hold.holds) > 1 else _NO_GENE
    return HoldRow(
        gene=gene,
        value=value,
        partner=partner,
        partner_value=partner_value,
        duration=hold.duration,
        success=effect.success,
        sham=effect.sham,
        gain=effect.gain,
        in_target_at_end=in_target_at_end,
        sham_at_end=sham_at_end,
        episodes=effect.episodes,
        on_rest=effect.on_rest,
        first_step=effect.first_step,
        last_step=effect.last_step,
        hold=hold.text,
    )


def holds_table(rows: Sequence[HoldRow], question: Question) -> pd.DataFrame:
    table = pd.DataFrame(rows, columns=HoldRow._fields).astype(_WHOLE_NUMBERS)
    return table.assign(updates=question.updates, outcome=question.outcome)


def _whole(cell: float) -> int | None:
    return None if pd.isna(cell) else int(cell)


def interventions(table: pd.DataFrame) -> list[Intervention]:
    """The one that each row is about."""
    holds = []
    for line in table.itertuples():
        pattern = {line.gene: line.value}
        if pd.notna(getattr(line, "partner", None)):
            pattern[line.partner] = line.partner_value
        holds.append(Intervention.of(pattern, _whole(line.duration)))
    return holds


def effects(table: pd.DataFrame) -> list[Effect]:
    """What a table of holds was made from."""
    return [
        Effect(
            intervention=hold,
            success=line.success,
            sham=line.sham,
            on_rest=line.on_rest,
            episodes=_whole(line.episodes),
            first_step=line.first_step,
            last_step=line.last_step,
        )
        for hold, line in zip(interventions(table), table.itertuples(), strict=True)
    ]


def ranked(table: pd.DataFrame) -> pd.DataFrame:
    """The rows with no follow-up, best first."""
    free = table[table.follow_up == "uncontrolled"] if "follow_up" in table else table
    ranks = [effect.rank for effect in effects(free)]
    return free.iloc[sorted(range(len(free)), key=ranks.__getitem__)]


def by_follow_up(parts: Mapping[str, pd.DataFrame]) -> pd.DataFrame:
    """Tables of the same holds in one, where each hold's rows stand together."""
    labelled = []
    for name, part in parts.items():
        table = part.astype(_WHOLE_NUMBERS).astype({"partner": object})
        table.insert(table.columns.get_loc("duration") + 1, "follow_up", name)
        labelled.append(table)
    table = pd.concat([part for part in labelled if len(part)] or labelled, ignore_index=True)
    order = table.groupby(["hold", "duration"], sort=False, dropna=False).ngroup()
    return table.iloc[order.argsort(kind="stable")].reset_index(drop=True)


def singles_and_pairs(table: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame]:
    singles = table[table.partner.isna()].drop(columns=["partner", "partner_value"])
    return singles.reset_index(drop=True), table[table.partner.notna()].reset_index(drop=True)


def _by_step(labels: pd.DataFrame, curves: Mapping[Intervention, Curve]) -> pd.DataFrame:
    durations = pd.array([hold.duration for hold in curves], "Int64")
    points = np.array(list(curves.values())).reshape(len(curves), 2, -1 if curves else 0)
    steps = points.shape[2]
    table = labels.assign(duration=durations).loc[labels.index.repeat(steps)]
    return table.reset_index(drop=True).assign(
        step=np.tile(np.arange(steps), len(curves)),
        share=points[:, 0].ravel(),
        sham=points[:, 1].ravel(),
    )


def curves_table(curves: Mapping[Intervention, Curve]) -> pd.DataFrame:
    return _by_step(pd.DataFrame({"hold": [hold.text for hold in curves]}), curves)


def curves_by_gene(curves: Mapping[Intervention, Curve]) -> pd.DataFrame:
    """For holds of one gene, or of none."""
    genes = [hold.holds[0] if hold.holds else (NONE, 0) for hold in curves]
    return _by_step(pd.DataFrame(genes, columns=["gene", "value"]), curves)
