"""The priming sweep: hold genes for a few steps, let go, and compare with a sham.

Hits while a gene is held do not count. The sham holds nothing for the same number of steps.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np
import pandas as pd

from pbnflow.compiled import Floats
from pbnflow.config.control import Priming
from pbnflow.control.exact.choice import relevant_nodes
from pbnflow.control.exact.full import FullSpace
from pbnflow.control.policy import NoAction, Policy, TablePolicy
from pbnflow.control.priming.runs import ExactRuns, Runs, SimulatedRuns
from pbnflow.control.problem import ControlProblem
from pbnflow.parallel import map_in_order

Hold = tuple[tuple[str, int], ...]  # genes and their values; the sham is empty
_EXACT_NODES, _EXACT_CELLS = 20, 2**26
_SIMULATED_CELLS = 10**9  # node updates in a simulated sweep
_CONFIRMING_EPISODES, _CONFIRMED = 10_000, 5


@dataclass(frozen=True)
class PrimingResult:
    singles: pd.DataFrame
    pairs: pd.DataFrame
    curves: pd.DataFrame  # the share in the target at each step, with no follow-up

    def __repr__(self) -> str:
        return f"The best primings with no follow-up:\n{ranked(self.singles).head(5)}"


def ranked(table: pd.DataFrame) -> pd.DataFrame:
    """The rows with no follow-up, best first. The shorter priming wins a tie.

    Where primings are simulated, those that were measured afresh lead.
    """
    free = table[table.follow_up == "uncontrolled"]
    measured = free[["episodes", "gain"]].astype(float).fillna(0).round(10)
    return free.iloc[np.lexsort((free.duration, -measured.gain, -measured.episodes))]


def leaders(table: pd.DataFrame, count: int) -> list[tuple[str, int, int]]:
    """The best priming of each of the best genes: gene, value and duration."""
    best = ranked(table).drop_duplicates("gene").head(count)
    return [(row.gene, int(row.value), int(row.duration)) for row in best.itertuples()]


class Sweep:
    def __init__(self, problem: ControlProblem, settings: Priming, seed: int) -> None:
        self.problem, self._seed = problem, seed
        self.durations = sorted({d for d in settings.durations if d < problem.horizon})
        # At which step of the policy's clock each priming hands over, and its chance of doing so.
        fixed = settings.follow_up_steps
        self._releases = {
            d: (max(problem.horizon - fixed, 0), 1.0) if fixed else (d, problem.survival[d])
            for d in self.durations
        }
        # An input that no action drives would keep a held value for good.
        movable = [node for node in problem.network.nodes if node in problem.dynamics.rules]
        named = problem.levers if problem.settings.actions.genes else movable
        values = {"inhibit": [0], "activate": [1]}.get(problem.kind, [0, 1])
        self.singles: list[Hold] = [((n, v),) for n in named if n in movable for v in values]
        self._upstream = problem.dynamics.upstream(problem.target_pattern)
        self._spaces: dict[frozenset[str], FullSpace] = {}

    def runs(self, policy: Policy) -> Runs:
        problem = self.problem
        nodes = frozenset(self._upstream | relevant_nodes(problem, policy.reads))
        if len(nodes) > _EXACT_NODES or problem.horizon * 2 ** len(nodes) > _EXACT_CELLS:
            cells = len(self.singles) * len(self.durations) * problem.horizon * len(problem.network)
            episodes = int(np.clip(_SIMULATED_CELLS // max(cells, 1), 100, 4000))
            return SimulatedRuns(problem, policy, episodes, self._seed)
        if nodes not in self._spaces:
            self._spaces[nodes] = FullSpace(problem, set(nodes))
        releases = [step for step, _ in self._releases.values()]
        return ExactRuns(problem, policy, self._spaces[nodes], releases)

    def success(self, runs: Runs, hold: Hold) -> Floats:
        """For each duration, the chance of a hit after release."""
        row = self.problem.network.row(dict(hold))
        populations = runs.holding(row, max(self.durations, default=0))
        return np.array(
            [
                self._releases[d][1] * runs.success(population, self._releases[d][0])
                for d, population in enumerate(populations)
                if d in self._releases
            ]
        )

    def curves(self, runs: Runs, hold: Hold) -> Floats:
        """For each duration (row), the share in the target at each step up to the deadline."""
        held, curves = list[float](), []
        row = self.problem.network.row(dict(hold))
        for d, population in enumerate(runs.holding(row, max(self.durations))):
            shares = runs.in_target(
                population, self.problem.horizon - d if d in self._releases else 0
            )
            if d in self._releases:
                curves.append([*held, *shares])
            held.append(shares[0])
        return np.array(curves)

    def table(
        self, holds: Sequence[Hold], follow_ups: Mapping[str, Runs]
    ) -> tuple[pd.DataFrame, pd.DataFrame]:
        """Rows for each hold, duration and follow-up; and the curves, the sham's included."""

        def measure(hold: Hold) -> tuple[dict[str, Floats], Floats]:
            successes = {name: self.success(runs, hold) for name, runs in follow_ups.items()}
            return successes, self.curves(follow_ups["uncontrolled"], hold)

        everything = [(), *holds] if self.durations else []
        results = map_in_order(measure, everything, "priming")
        rows, points = [], []
        for hold, (successes, curves) in zip(everything, results, strict=True):
            label = [part for pair in hold for part in pair]
            shams, sham_curves = results[0]
            for k, duration in enumerate(self.durations):
                if len(hold) < 2:
                    name = label or ["none", 0]
                    points += [(*name, duration, *point) for point in enumerate(curves[k])]
                for follow_up, runs in follow_ups.items() if hold else ():
                    success, sham = successes[follow_up][k], shams[follow_up][k]
                    ends = curves[k, -1], sham_curves[k, -1]
                    figures = success, sham, round(success - sham, 12), *ends, runs.episodes
                    rows.append((*label, duration, follow_up, *figures))
        names = ["gene", "value", "partner", "partner_value"][: 2 * len(holds[0]) if holds else 4]
        measures = ["success", "sham", "gain", "in_target_at_end", "sham_at_end", "episodes"]
        return (
            pd.DataFrame(rows, columns=[*names, "duration", "follow_up", *measures]),
            pd.DataFrame(points, columns=["gene", "value", "duration", "step", "share"]),
        )


def prime(
    problem: ControlProblem,
    policies: Mapping[str, Policy] | None = None,
    settings: Priming = Priming(),
    seed: int = 0,
) -> PrimingResult:
    """Sweep single genes and the best pairs, each followed by no action and by each policy."""
    sweep = Sweep(problem, settings, seed)
    follow_ups = {"uncontrolled": sweep.runs(NoAction(problem))}
    for name, policy in (policies or {}).items():
        policy.check_fits(problem)
        # A table of reachable states has no entry for those that priming leads to.
        if not (isinstance(policy, TablePolicy) and policy.index.listed is not None):
            follow_ups[name] = sweep.runs(policy)
    singles, curves = sweep.table(sweep.singles, follow_ups)

    def best(count: int) -> list[Hold]:
        return [((gene, value),) for gene, value, _ in leaders(singles, count)]

    if follow_ups["uncontrolled"].episodes and len(singles):
        # The best of many noisy estimates is too high, so measure the leaders afresh.
        fresh = SimulatedRuns(problem, NoAction(problem), _CONFIRMING_EPISODES, seed + 1)
        confirmed, _ = sweep.table(best(_CONFIRMED), {"uncontrolled": fresh})
        keys = ["gene", "value", "duration", "follow_up"]
        singles = pd.concat([singles, confirmed]).groupby(keys, sort=False).last().reset_index()
    pairs = [first + second for first, second in combinations(best(settings.pairs), 2)]
    return PrimingResult(singles, sweep.table(pairs, follow_ups)[0], curves)
