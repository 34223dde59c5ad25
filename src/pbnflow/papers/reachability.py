"""Our value for each claim of the reachability paper, read from one experiment's tables."""

from pathlib import Path

import pandas as pd

from pbnflow.papers.melanoma import Measured
from pbnflow.tables import read_table


class ReachabilityMeasures:
    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def _table(self, name: str) -> pd.DataFrame:
        return read_table(self._folder / f"{name}.tsv")

    def shortfall(self) -> Measured:
        runs = self._table("runs")
        gap = round(max((runs.optimum - runs.success).max(), 0), 9)
        return gap, f"the worst of {len(runs)} run(s); optimum {runs.optimum[0]:.7f}"

    def error_left(self) -> Measured:
        errors = self._table("curves").query("method == 'none'").error
        first, last = errors.iloc[[0, -1]]
        return last / first, f"from {first:.2f} to {last:.2f}, with no transfer"

    def reward_gap(self) -> Measured:
        reward, best = self._table("curves").reward.iloc[-1], 2 * self._table("runs").optimum[0] - 1
        return abs(best - reward), f"{reward:.3f} against {best:.3f}"

    def beats(self, method: str, *others: str) -> Measured:
        table = self._table("contrasts").set_index(["measure", "method", "against"])
        rows = table.loc[[("mean_error", method, other) for other in others]]
        remarks = (
            f"mean error lower than {other}'s by {row.lower_by:.3f} ({row.low:.3f} to "
            f"{row.high:.3f})"
            for other, row in zip(others, rows.itertuples(), strict=True)
        )
        return (rows.low > 0).all(), "; ".join(remarks)

    def memory_share(self) -> Measured:
        run = self._table("runs").iloc[0]
        remark = f"{run.table_bytes / 1e3:,.0f} kB against {run.dense_bytes / 1e9:,.0f} GB"
        return run.table_bytes / run.dense_bytes, remark

    def optimum_at(self, steps: str) -> Measured:
        return self._table("horizons").set_index("horizon").optimum[int(steps)], ""

    def fewest_steps(self) -> Measured:
        first = self._table("horizons").query("optimum > 0").iloc[0]
        return first.horizon, f"with probability {first.optimum:g}"
