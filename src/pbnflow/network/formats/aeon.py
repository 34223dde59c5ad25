"""AEON's format: regulations such as `A -> B`, and update functions such as `$B: A & !C`."""

import re
from collections import defaultdict

from pbnflow.errors import InputError, listing
from pbnflow.network.formats.cases import indicator, where
from pbnflow.network.formats.infix import read_formula
from pbnflow.network.formats.inputs import check_names, with_inputs
from pbnflow.network.model import Network
from pbnflow.network.rule import Rule

_PRECEDENCE = ("<=>", "=>", "?", "|", "&", "^")
_REGULATION = re.compile(r"(\w+)\s*(-[>|?]\??)\s*(\w+)")
_FUNCTION = re.compile(r"\$\s*(\w+)\s*:(.*)")


def read(text: str) -> Network:
    rules: dict[str, Rule] = {}
    regulations = defaultdict(set)
    for number, whole in enumerate(text.split("\n"), 1):
        line = whole.partition("#")[0].strip()
        if regulation := _REGULATION.fullmatch(line):
            regulator, arrow, gene = regulation.groups()
            regulations[gene].add((regulator, arrow))
        elif function := _FUNCTION.fullmatch(line):
            gene, formula = function.groups()
            if gene in rules:
                raise InputError(f"line {number}: {gene} is defined twice")
            try:
                rules[gene] = Rule((where(read_formula(formula, _PRECEDENCE, indicator)),))
            except InputError as error:
                raise InputError(f"line {number}: {gene}: {error}") from error
        elif line:
            raise InputError(f"line {number}: expected `A -> B` or `$B: rule`")

    unknown = [g for g, found in regulations.items() if g not in rules and found != {(g, "->")}]
    if unknown:
        raise InputError(
            f"the update function of {listing(unknown)} is left open, which cannot be "
            "represented. Give each a line `$NAME: rule`"
        )
    regulators = sorted({regulator for found in regulations.values() for regulator, _ in found})
    network = Network(rules, [*rules, *regulators])
    check_names(network, regulators, "${0}: {0}")
    return with_inputs(network)
