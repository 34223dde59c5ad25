"""A fitted network and its recommendation, held against the planted truth."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from pbnflow.config.analysis import Study
from pbnflow.config.control import Formula
from pbnflow.control.intervention import Intervention
from pbnflow.control.posing import pose
from pbnflow.control.priming.candidates import candidates
from pbnflow.control.priming.trial import Trial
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


class TrueGains(NamedTuple):
    candidate: float
    best: float  # of all single holds


def true_gains(
    truth: Network,
    settings: Study,
    target: Formula,
    starts: pd.DataFrame,
    candidate: Intervention | None,
) -> TrueGains:
    """On the planted network, from the true starts. Genes that were not planted are left out of
    the target, and holding one does nothing."""
    if not isinstance(target, str):
        target = {gene: value for gene, value in target.items() if gene in truth.index}
    if not target:
        return TrueGains(0.0, 0.0)
    problem = pose(truth, settings.model_copy(update={"target": target}), starts=starts)
    trial = Trial(problem, settings.priming.follow_up_steps)
    effects = trial.effects(candidates(problem, settings.priming))
    best = max((effect.gain for effect in effects), default=0.0)
    return TrueGains(trial.effect(candidate).gain if candidate else 0.0, best)
