"""Each gene's influence, and how the rules differ between two networks."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
import pandas as pd

from pbnflow.network.expression import to_text
from pbnflow.network.leaning import leanings
from pbnflow.network.minimise import MAX_REGULATORS, from_truth_table, simplified
from pbnflow.network.model import Network
from pbnflow.network.rule import Rule
from pbnflow.network.wiring import Edge, edges

COIN = "a coin toss"


def edge_table(network: Network) -> pd.DataFrame:
    return pd.DataFrame(edges(network), columns=Edge._fields).astype(
        {"influence": float, "effect": float}
    )


def influence_table(network: Network) -> pd.DataFrame:
    """Each node's influence on others, theirs on it, and the sum."""
    wiring = edge_table(network)
    sums = {
        direction: wiring.groupby(end).influence.sum().reindex(network.nodes, fill_value=0.0)
        for direction, end in {"outgoing": "regulator", "incoming": "gene"}.items()
    }
    table = pd.DataFrame(sums).assign(total=sums["outgoing"] + sums["incoming"])
    return table.reset_index(names="gene")


def influence_shift(networks: Mapping[str, Network]) -> pd.DataFrame:
    """Total influence in each cohort and, given both, the source's less the reference's."""
    totals = {cohort: influence_table(n).set_index("gene").total for cohort, n in networks.items()}
    table = pd.DataFrame(totals).fillna(0.0)
    if "reference" in table:
        table["shift"] = table.source - table.reference
    return table.reset_index(names="gene")


def rule_table(network: Network) -> pd.DataFrame:
    """Every function in its shortest form, each gene's likeliest first."""
    rows = [
        (gene, to_text(simplified(function)), probability)
        for gene, rule in network.rules.items()
        for function, probability in sorted(rule.choices, key=lambda choice: -choice[1])
    ]
    return pd.DataFrame(rows, columns=["gene", "rule", "probability"])


class _Logic(NamedTuple):
    rule: str  # when the gene is more likely on than off
    certainty: float  # the mean chance of its likelier value
    toss_up: str  # when it leans neither way


def _logic(rule: Rule) -> _Logic:
    if len(rule.regulators) > MAX_REGULATORS:
        function, probability = max(rule.choices, key=lambda choice: choice[1])
        return _Logic(to_text(function), probability, "")
    leaning, certainty = leanings(rule), np.maximum(rule.chances, 1 - rule.chances).mean()
    if (leaning == 0.5).all():
        return _Logic(COIN, certainty, "")
    on, undecided = (from_truth_table(leaning == value, rule.regulators) for value in (1, 0.5))
    return _Logic(to_text(on), certainty, to_text(undecided) if undecided else "")


def summary_table(network: Network) -> pd.DataFrame:
    """One line per gene: when it is likely to be on, and how surely."""
    rows = [(gene, *_logic(rule)) for gene, rule in network.rules.items()]
    return pd.DataFrame(rows, columns=["gene", *_Logic._fields])
