"""A .cfg file: the values of the $variables, and each node's chance of starting on."""

import re
from collections import defaultdict
from dataclasses import dataclass, field
from math import isclose, prod

from pbnflow.errors import InputError, listing
from pbnflow.network.formats.cases import Cases, constant
from pbnflow.network.formats.maboss.syntax import line_of, stripped, value_of

_OUTCOME = re.compile(r"([^\[\]]+)\[([^\[\]]*)\]\s*(?:,|$)")


@dataclass
class Configuration:
    variables: dict[str, float] = field(default_factory=dict)
    start_chances: dict[str, float] = field(default_factory=dict)

    def variable(self, name: str) -> Cases:
        if name not in self.variables:
            raise InputError(
                f"{name} has no value. Give it one in a .cfg file of the same name as the .bnd"
            )
        return constant(self.variables[name])

    def _number(self, formula: str) -> float:
        (value,) = value_of(formula, self.variable)
        return value

    def take(self, statement: str) -> None:
        """Settings of MaBoSS's own run and output, such as `max_time`, are passed over."""
        name, equals, formula = map(str.strip, statement.partition("="))
        if not equals or not re.fullmatch(r"\$?\w+|(\w+|\[[\w\s,]+\])\s*\.\s*\w+", name):
            raise InputError("expected `name = value;`")
        subject, _, setting = map(str.strip, name.rpartition("."))
        if name.startswith("$"):
            self.variables[name] = self._number(formula)
        elif setting.lower() == "istate" and subject.startswith("["):
            self._take_weights(re.findall(r"\w+", subject), formula)
        elif setting.lower() == "istate":
            value = self._number(formula)
            self.start_chances[subject] = 0.5 if value < 0 else float(value > 0)
        elif "=" in re.sub(r"[<>=!]=", "", formula):
            raise InputError(f"a ; is missing after {name}")
        elif name.lower() == "discrete_time" and self._number(formula):
            raise InputError("discrete_time cannot be represented; set it to 0 for continuous time")

    def _take_weights(self, nodes: list[str], formula: str) -> None:
        """`[A, B].istate = 0.3 [0, 0], 0.7 [0, 1]`"""
        weights: dict[tuple[bool, ...], float] = defaultdict(float)
        for weight, values in _OUTCOME.findall(formula):
            state = tuple(bool(self._number(value)) for value in values.split(","))
            weights[state] += self._number(weight)
        total = sum(weights.values())
        if _OUTCOME.sub("", formula) or any(len(state) != len(nodes) for state in weights):
            raise InputError("expected weights and values, as in `0.3 [0], 0.7 [1]`")
        if not total > 0 or min(weights.values()) < 0:
            raise InputError(f"the weights of {listing(nodes)} must be positive")
        chances = [
            sum(weight for state, weight in weights.items() if state[place]) / total
            for place in range(len(nodes))
        ]
        for state, weight in weights.items():
            apart = prod(p if on else 1 - p for p, on in zip(chances, state, strict=True))
            if not isclose(weight / total, apart, abs_tol=1e-6):
                raise InputError(
                    f"the starts of {listing(nodes)} depend on each other, which cannot be "
                    "represented. Give each node an istate of its own"
                )
        self.start_chances.update(zip(nodes, chances, strict=True))


def read(text: str) -> Configuration:
    text, configuration = stripped(text), Configuration()
    for statement in re.finditer(r"[^;\s][^;]*", text):
        try:
            configuration.take(statement[0])
        except InputError as error:
            raise InputError(f"line {line_of(text, statement.start())}: {error}") from error
    return configuration
