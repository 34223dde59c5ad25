"""The papers' claims beside our results. Each verdict follows from a stated tolerance."""

from collections.abc import Collection
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from pbnflow.papers.melanoma import MelanomaMeasures
from pbnflow.papers.reachability import ReachabilityMeasures

_COLUMNS = ["analysis", "claim", "paper", "ours", "tolerance", "verdict", "remark"]


def judge(paper: str, ours: Any, tolerance: str) -> tuple[str, str]:
    """Our value as text, and the verdict. Without a tolerance the two must be the same words."""
    if ours is None:
        return "", "not testable"
    if isinstance(ours, bool | np.bool_):
        ours = "yes" if ours else "no"
    if isinstance(ours, str):
        return ours, "reproduced" if ours == paper else "differs"
    close = abs(ours - float(paper)) <= float(tolerance)
    return f"{ours:.7g}", "reproduced" if close else "differs"


def reproduction_table(claims_file: str, results: Path, present: Collection[str]) -> pd.DataFrame:
    """One row for each claim and each analysis or experiment of this run that tests it."""
    rows = []
    for claim in pd.read_csv(claims_file, sep="\t", dtype=str, keep_default_na=False).itertuples():
        measure, *arguments = claim.measure.split()
        for name in filter(present.__contains__, claim.tested_by.split()):
            measures: object = MelanomaMeasures(results / name)
            if not hasattr(measures, measure):
                measures = ReachabilityMeasures(results / "reachability" / name)
            try:
                value, remark = getattr(measures, measure)(*arguments)
            except LookupError:
                value, remark = None, "this run lacks the gene, action or contrast"
            ours, verdict = judge(claim.paper, value, claim.tolerance)
            rows.append((name, claim.claim, claim.paper, ours, claim.tolerance, verdict, remark))
    order = {name: rank for rank, name in enumerate(present)}
    return pd.DataFrame(sorted(rows, key=lambda row: order[row[0]]), columns=_COLUMNS)
