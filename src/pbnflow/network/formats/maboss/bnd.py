"""A .bnd file: each node's logic, and the rates at which it turns on and off."""

import math
import re
from dataclasses import dataclass, field

import numpy as np

from pbnflow.errors import InputError, listing, suggestion
from pbnflow.network.expression import Expression, folded, given, negation
from pbnflow.network.formats.cases import Cases, constant, indicator, where
from pbnflow.network.formats.inputs import with_inputs
from pbnflow.network.formats.maboss.cfg import Configuration
from pbnflow.network.formats.maboss.syntax import line_of, stripped, value_of
from pbnflow.network.minimise import simplified
from pbnflow.network.model import Network, Rates
from pbnflow.network.rule import Rule

_NODE = re.compile(r"\s*node\s+(\w+)\s*\{([^{}]*)\}", re.IGNORECASE)
_ATTRIBUTE = re.compile(r"\s*(\w+)\s*=([^;]*);")
_AT_ONCE = 1e100  # MaBoSS's tools write a mutant as a rate of about 1e308


def _blocks(text: str) -> dict[str, re.Match[str]]:
    blocks: dict[str, re.Match[str]] = {}
    position = 0
    while block := _NODE.match(text, position):
        if block[1] in blocks:
            raise InputError(f"line {line_of(text, position)}: {block[1]} is defined twice")
        blocks[block[1]], position = block, block.end()
    if text[position:].strip():
        raise InputError(f"line {line_of(text, position)}: expected `node NAME {{ ... }}`")
    return blocks


@dataclass
class _NodeFormulas:
    """One node's attributes, which may use each other as @name."""

    formulas: dict[str, str]
    nodes: list[str]
    configuration: Configuration
    values: dict[str, Cases | None] = field(default_factory=dict)

    def attribute(self, name: str) -> Cases:
        if name not in self.formulas:
            raise InputError(f"@{name} is not defined")
        if name not in self.values:
            self.values[name] = None
            self.values[name] = value_of(self.formulas[name], self._meaning)
        if (value := self.values[name]) is None:
            raise InputError(f"@{name} is defined by itself")
        return value

    def _meaning(self, name: str) -> Cases:
        if name.startswith("@"):
            return self.attribute(name[1:])
        if name.startswith("$"):
            return self.configuration.variable(name)
        if name not in self.nodes:
            raise InputError(f"{name} is not a node. {suggestion(name, self.nodes).rstrip('.')}")
        return indicator(name)

    def rate(self, name: str, by_logic: str) -> Cases:
        if name in self.formulas:
            rate = self.attribute(name)
        else:
            rate = value_of(by_logic, self._meaning) if "logic" in self.formulas else constant(0)
        if not all(0 <= value < math.inf for value in rate):
            raise InputError(f"{name} can be negative or infinite")
        return rate


def _formulas(body: str) -> dict[str, str]:
    if _ATTRIBUTE.sub("", body).strip():
        raise InputError("expected `name = formula;`, with a ; after each")
    pairs = _ATTRIBUTE.findall(body)
    if len(dict(pairs)) < len(pairs):
        raise InputError("an attribute is given twice")
    return dict(pairs)


def _function(node: str, rises: Expression, stays: Expression) -> Expression:
    if rises == stays:
        return rises
    from_off = folded("&", [negation(node), given(rises, {node: 0})])
    from_on = folded("&", [node, given(stays, {node: 1})])
    return simplified(folded("|", [from_off, from_on]))


def _rule(node: str, up: Cases, down: Cases, fastest: Rates) -> Rule:
    """The rule whose chances, times the fastest rates, give these rates in every state."""
    on_from_off = {rate / fastest.up: condition for rate, condition in up.items()}
    on_from_on = {1 - rate / fastest.down: condition for rate, condition in down.items()}
    levels = sorted({*on_from_off, *on_from_on, 1.0} - {0.0})
    functions = [
        _function(node, where(on_from_off, level.__le__), where(on_from_on, level.__le__))
        for level in levels
    ]
    return Rule.of(zip(functions, np.diff(levels, prepend=0), strict=True))


def read(text: str, configuration: Configuration) -> Network:
    text = stripped(text)
    blocks = _blocks(text)
    starts = {node: p for node, p in configuration.start_chances.items() if p != 0.5}
    if unknown := [node for node in configuration.start_chances if node not in blocks]:
        raise InputError(f"its .cfg gives a start for {listing(unknown)}, which the model lacks")
    rules, rates = {}, {}
    for node, block in blocks.items():
        try:
            formulas = _NodeFormulas(_formulas(block[2]), list(blocks), configuration)
            up, down = (
                formulas.rate("rate_up", "@logic && 1"),
                formulas.rate("rate_down", "!@logic"),
            )
            fastest = Rates(max(up) or 1.0, max(down) or 1.0)
            rules[node] = _rule(node, up, down, fastest)
        except InputError as error:
            raise InputError(f"line {line_of(text, block.start())}: {node}: {error}") from error
        if max(fastest) >= _AT_ONCE and rules[node].functions in ((True,), (False,)):
            starts[node] = float(rules[node].functions == (True,))
        elif fastest != Rates() or len(rules[node].functions) > 1:
            rates[node] = fastest
    return with_inputs(Network(rules, rates=rates, start_chances=starts))
