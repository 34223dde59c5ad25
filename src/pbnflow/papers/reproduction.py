"""The papers' claims beside our results. Each verdict follows from a stated tolerance."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from pbnflow.papers.melanoma import Measured, MelanomaMeasures
from pbnflow.papers.reachability import ReachabilityMeasures

_COLUMNS = ["analysis", "claim", "paper", "ours", "tolerance", "verdict", "remark", "source"]


def judge(paper: str, ours: Any, tolerance: str) -> tuple[str, str]:
    """Our value as text, and the verdict. Without a tolerance the two must be the same words."""
    if ours is None:
        return "", "not testable"
    if isinstance(ours, bool | np.bool_):
        ours = "yes" if ours else "no"
    if not paper:
        return str(ours), "not in the paper"
    if isinstance(ours, str):
        return ours, "reproduced" if ours == paper else "differs"
    close = abs(ours - float(paper)) <= float(tolerance)
    return f"{ours:.7g}", "reproduced" if close else "differs"


def _measured(source: str, measure: str, results: Path, name: str) -> Measured:
    """`measure` is a method's name, and then its arguments."""
    method, *arguments = measure.split()
    measures: object = MelanomaMeasures(results / name)
    if source == "reachability":
        measures = ReachabilityMeasures(results / "reachability" / name)
    try:
        return getattr(measures, method)(*arguments)
    except LookupError:
        return None, "this run lacks the gene, action or contrast"


def reproduction_table(claims_file: str, results: Path, present: Sequence[str]) -> pd.DataFrame:
    """One row for each claim and each analysis or experiment of this run that tests it."""
    claims = pd.read_csv(claims_file, sep="\t", dtype=str, keep_default_na=False)
    rows = []
    for name in present:
        for claim in claims.itertuples():
            if name not in claim.tested_by.split():
                continue
            value, remark = _measured(claim.source, claim.measure, results, name)
            ours, verdict = judge(claim.paper, value, claim.tolerance)
            judged = (claim.paper, ours, claim.tolerance, verdict, remark)
            rows.append((name, claim.claim, *judged, claim.source))
    return pd.DataFrame(rows, columns=_COLUMNS)
