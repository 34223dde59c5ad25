"""A fitted network and its recommendation, held against the planted truth."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from pbnflow.config.control import Priming
from pbnflow.control.priming.sweep import prime, ranked
from pbnflow.control.problem import ControlProblem
from pbnflow.network.expression import to_text
from pbnflow.network.model import Network
from pbnflow.network.rule import Rule
from pbnflow.network.simulation import compile_rules, evaluate
from pbnflow.network.states import all_states
from pbnflow.network.wiring import strong_edges


def chance_error(fitted: Rule, true: Rule) -> float:
    """The mean squared error of P(gene on | state), over all states."""
    names = sorted({*fitted.regulators, *true.regulators})
    program = compile_rules([fitted, true], {name: k for k, name in enumerate(names)})
    return float((np.diff(evaluate(program, all_states(len(names)))) ** 2).mean())


def recovered_rules(fitted: Network, truth: Network) -> pd.DataFrame:
    """One row a planted gene."""
    found, planted, rows = set(strong_edges(fitted)), set(strong_edges(truth)), []
    for gene, rule in truth.rules.items():
        ours, theirs = ({edge for edge in edges if edge[1] == gene} for edges in (found, planted))
        fit = fitted.rules.get(gene)
        rows.append(
            {
                "gene": gene,
                "planted_rule": to_text(rule.functions[0]),
                "fitted_rule": to_text(fit.functions[0]) if fit else "(not selected)",
                "edges_found": len(ours & theirs),
                "edges_missed": len(theirs - ours),
                "edges_false": len(ours - theirs),
                "squared_error": chance_error(fit, rule) if fit else np.nan,
            }
        )
    return pd.DataFrame(rows)


def true_gains(
    truth: Network,
    posed: Mapping[str, Any],
    starts: Mapping[str, Mapping[str, int]],
    priming: Priming,
    candidate: Mapping[str, Any] | None,
) -> dict[str, float]:
    """What the candidate, and the best of all primings, gain on the planted network."""
    target = {gene: value for gene, value in posed["target"].items() if gene in truth.index}
    if not target or not candidate:
        return {"candidate": 0.0, "best": 0.0}
    problem = ControlProblem(truth, target=target, start=starts, horizon=posed["horizon"])
    table = ranked(prime(problem, settings=priming.model_copy(update={"pairs": 0})).singles)
    gains = table.set_index(["gene", "value", "duration"]).gain
    own = gains.get((candidate["gene"], candidate["value"], candidate["duration"]), 0.0)
    return {"candidate": float(own), "best": float(gains.max())}
