"""BooleanNet's text: starts such as `A = B = True`, and rules such as `C* = A and not B`."""

import re

from pbnflow.errors import InputError
from pbnflow.network.formats.inputs import check_names, with_inputs
from pbnflow.network.model import Network
from pbnflow.network.parser import NAME, parse_expression
from pbnflow.network.rule import Rule

RULE = re.compile(rf"^[ \t]*(?:(\d+)[ \t]*:[ \t]*)?({NAME.pattern})[ \t]*\*[ \t]*=(.*)", re.M)
_START_CHANCES = {"true": 1.0, "false": 0.0, "1": 1.0, "0": 0.0, "random": 0.5}


def _starts(line: str) -> dict[str, float]:
    *nodes, value = map(str.strip, line.split("="))
    if not nodes or value.lower() not in _START_CHANCES or not all(map(NAME.fullmatch, nodes)):
        raise InputError("expected `NAME* = rule`, or `NAME = True`, False or Random")
    return dict.fromkeys(nodes, _START_CHANCES[value.lower()])


def _rule(formula: str) -> Rule:
    function = parse_expression(formula)
    if function == "Random":
        return Rule((True, False), (0.5, 0.5))
    if "Random" in Rule((function,)).regulators:
        raise InputError("Random within a rule cannot be represented; give it a node of its own")
    return Rule((function,))


def read(text: str) -> Network:
    rules: dict[str, Rule] = {}
    starts: dict[str, float] = {}
    ranks = set()
    for number, whole in enumerate(text.split("\n"), 1):
        line = whole.partition("#")[0].strip()
        try:
            if found := RULE.fullmatch(line):
                rank, gene, formula = found.groups()
                if gene in rules:
                    raise InputError(f"{gene} is defined twice")
                rules[gene] = _rule(formula)
                ranks.add(int(rank or 1))
            elif line:
                starts |= _starts(line)
            if len(ranks) > 1:
                raise InputError("ranks, which order the updates, cannot be represented")
        except InputError as error:
            raise InputError(f"line {number}: {error}") from error
    chances = {node: chance for node, chance in starts.items() if chance != 0.5}
    network = Network(rules, [*rules, *sorted(starts)], start_chances=chances)
    check_names(network, starts, "{0}* = {0}")
    return with_inputs(network)
