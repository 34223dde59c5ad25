"""Telling a model's inputs from its genes, and from slips of the keyboard."""

import logging
import re
from collections.abc import Collection
from dataclasses import replace

from pbnflow.errors import InputError, listing
from pbnflow.network.model import Network
from pbnflow.network.rule import Rule


def keeps_itself(gene: str, rule: Rule) -> bool:
    return rule.regulators == (gene,) and rule.chances.tolist() == [0, 1]


def with_inputs(network: Network, genes: Collection[str] = ()) -> Network:
    """Other tools write an input as a node that copies itself. These `genes` are not inputs."""
    rules = {
        gene: rule
        for gene, rule in network.rules.items()
        if gene in genes or not keeps_itself(gene, rule)
    }
    return replace(network, rules=rules)


def _skeleton(name: str) -> str:
    return re.sub(r"[-_.]+(?=\w)", "", name).casefold()


def slip_in(network: Network, declared: Collection[str]) -> tuple[str, str] | None:
    """A name with no rule that is more likely a slip than an input, and what is odd about it."""
    known = dict.fromkeys([*network.rules, *declared])
    by_skeleton = {_skeleton(name): name for name in known}
    # Some models tell a protein from its mRNA by letter case alone.
    spelling_matters = len(by_skeleton) < len(known)
    for name in (node for node in network.nodes if node not in known):
        twin = by_skeleton.setdefault(_skeleton(name), name)
        if twin != name and not spelling_matters:
            return name, f"differs from {twin} only in letter case or punctuation"
        parts = re.split(r"[-+/.]", name)
        joins_nodes = len(parts) > 1 and all(part in network.index for part in parts)
        if joins_nodes or re.search(r"\+[^\W_]", name):
            return name, "looks like several names, which & or | should join"
    return None


def check_names(network: Network, declared: Collection[str], declaration: str) -> None:
    """`declaration` is how the format says that {0} is an input."""
    if slip := slip_in(network, declared):
        name, oddity = slip
        raise InputError(
            f"{name} has no rule, and {oddity}. Correct it or, if it is an input, add the line "
            f"`{declaration.format(name)}`"
        )
    undeclared = [name for name in network.inputs if name not in declared]
    if undeclared and with_inputs(network) != network:
        logging.getLogger(__name__).warning(
            "The model lists its inputs, but not %s, which has no rule and is read as one too.",
            listing(undeclared),
        )
