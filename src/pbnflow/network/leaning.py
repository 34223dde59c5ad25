"""Which way a rule leans, told from its chances alone and never from how they are written."""

from dataclasses import replace

import numpy as np

from pbnflow.compiled import Floats
from pbnflow.network.model import Network
from pbnflow.network.rule import Rule

TOSS_UP = 0.1  # a chance that is no further than this from one half leans neither way


def leanings(rule: Rule) -> Floats:
    """For each row of the truth table, the likelier value, or one half for a toss-up."""
    decided = np.abs(rule.chances - 0.5) > TOSS_UP + 1e-9
    return np.where(decided, rule.chances.round(), 0.5)


def likeliest(network: Network) -> Network:
    """Without its noise: each gene takes its likelier value, and a coin decides a toss-up."""
    rules = {
        gene: Rule.from_chances(leanings(rule), rule.regulators)
        for gene, rule in network.rules.items()
    }
    return replace(network, rules=rules)
