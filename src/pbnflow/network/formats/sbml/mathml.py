"""The conditions in a transition's function terms."""

import operator
from collections.abc import Callable, Mapping
from functools import partial, reduce
from itertools import pairwise
from typing import Any

from pbnflow.errors import InputError
from pbnflow.network.expression import Expression, folded, names_in, negation, parity
from pbnflow.network.formats.cases import Cases, combined, constant, indicator, where
from pbnflow.network.minimise import simplified
from pbnflow.network.parser import MAX_DEPTH

_COMPARISONS: dict[str, Callable[[float, float], bool]] = {
    "eq": operator.eq,
    "neq": operator.ne,
    "lt": operator.lt,
    "leq": operator.le,
    "gt": operator.gt,
    "geq": operator.ge,
}
_ARITHMETIC = {"plus": operator.add, "times": operator.mul, "minus": operator.sub}
_GATES: dict[str, Callable[[list[Expression]], Expression]] = {
    "and": partial(folded, "&"),
    "or": partial(folded, "|"),
    "xor": parity,
    "true": lambda _: True,
    "false": lambda _: False,
}


def _operands(node: Any) -> list[Any]:
    """Of an operator, and of the same operator within it: exporters nest long chains."""
    operands, waiting = [], [node]
    while waiting:
        part = waiting.pop()
        if part is node or (part.getType() == node.getType() and node.getName() in _GATES):
            waiting += [part.getChild(k) for k in reversed(range(part.getNumChildren()))]
        else:
            operands.append(part)
    return operands


def _compared(name: str, left: Cases, right: Cases) -> Expression:
    condition = where(combined(_COMPARISONS[name], left, right))
    return simplified(condition) if len(names_in(condition)) > 1 else condition


def value_of(node: Any, symbols: Mapping[str, Cases], depth: int = 0) -> Cases:
    """`symbols` has each species' level, and each input's threshold."""
    if depth > MAX_DEPTH:
        raise InputError(f"the rule nests more than {MAX_DEPTH} levels deep; simplify it")
    if node.isNumber():
        return constant(node.getValue())
    name = node.getName() or node.getOperatorName()
    if node.isName():
        if name not in symbols:
            raise InputError(f"{name!r} is neither a species nor a threshold")
        return symbols[name]
    values = [value_of(operand, symbols, depth + 1) for operand in _operands(node)]
    if name in _GATES:
        return indicator(_GATES[name]([where(value) for value in values]))
    if name == "not" and len(values) == 1:
        return indicator(negation(where(values[0])))
    if name == "implies" and len(values) == 2:
        return indicator(folded("|", [negation(where(values[0])), where(values[1])]))
    if name in _COMPARISONS and len(values) > 1:
        return indicator(folded("&", (_compared(name, *sides) for sides in pairwise(values))))
    if name in _ARITHMETIC and len(values) > 1:
        return reduce(partial(combined, _ARITHMETIC[name]), values)
    raise InputError(f"{name} cannot be represented; use and, or, xor, not, sums and comparisons")
