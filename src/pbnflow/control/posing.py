"""An analysis's control problem."""

from collections import Counter

import pandas as pd

from pbnflow.config.control import Control
from pbnflow.control.problem import ControlProblem
from pbnflow.dynamics.schemes import usual_updates
from pbnflow.network.model import Network
from pbnflow.network.states import Pattern


def _patterns(starts: pd.DataFrame) -> dict[str, dict[str, int]]:
    """A name that comes again, as in a resample, gets a number."""
    patterns, seen = {}, Counter[str]()
    for name, row in zip(map(str, starts.index), starts.to_numpy(int).tolist(), strict=True):
        seen[name] += 1
        label = name if seen[name] == 1 else f"{name} ({seen[name]})"
        patterns[label] = dict(zip(starts.columns, row, strict=True))
    return patterns


def pose(
    network: Network,
    settings: Control,
    target: Pattern | str | None = None,
    starts: pd.DataFrame | None = None,
) -> ControlProblem:
    """`target` and `starts` are what the data give, and serve where the settings give none.

    `starts` has a named row for each subject, and a column of 0 and 1 for each node.
    """
    unset = settings.start in (None, "samples")
    start = _patterns(starts) if unset and starts is not None else settings.start
    # A network from data may be deterministic by chance; its step is still that of its visits.
    by_visits = starts is not None and not network.rates
    updates = settings.updates or ("synchronous" if by_visits else usual_updates(network))
    wanted = settings.target or target
    return ControlProblem(network, settings, target=wanted, start=start, updates=updates)
