"""Formulas in the style of C, as MaBoSS and AEON write them, read into cases."""

import math
import operator
import re
from collections.abc import Callable, Sequence
from functools import partial

from pbnflow.errors import InputError
from pbnflow.network.expression import Expression, folded, negation, parity
from pbnflow.network.formats.cases import Cases, chosen, combined, constant, indicator, where

_NUMBER = r"(?:\d+\.?\d*|\.\d+)(?:[eE][+-]?\d+)?(?!\w)"
_TOKEN = re.compile(rf"{_NUMBER}|[$@]?\w+|<=>|=>|[<>=!]=|&&|\|\||\S")
_SPELLINGS = {"and": "&", "&&": "&", "or": "|", "||": "|", "xor": "^", "not": "!"}
_TRUTHS = {"true": "1", "false": "0"}


def _logical(gate: Callable[[list[Expression]], Expression]) -> Callable[[Cases, Cases], Cases]:
    return lambda left, right: indicator(gate([where(left), where(right)]))


_BINARY: dict[str, Callable[[Cases, Cases], Cases]] = {
    "&": _logical(partial(folded, "&")),
    "|": _logical(partial(folded, "|")),
    "^": _logical(parity),
    "<=>": _logical(lambda sides: negation(parity(sides))),
    "=>": _logical(lambda sides: folded("|", [negation(sides[0]), sides[1]])),
    "==": partial(combined, operator.eq),
    "!=": partial(combined, operator.ne),
    "<": partial(combined, operator.lt),
    "<=": partial(combined, operator.le),
    ">": partial(combined, operator.gt),
    ">=": partial(combined, operator.ge),
    "+": partial(combined, operator.add),
    "-": partial(combined, operator.sub),
    "*": partial(combined, operator.mul),
    # A division by 0 may lie in a branch that is never taken.
    "/": partial(combined, lambda above, below: above / below if below else math.inf),
}
_UNARY: dict[str, Callable[[Cases], Cases]] = {
    "!": lambda cases: indicator(negation(where(cases))),
    "-": lambda cases: {0 - value: when for value, when in cases.items()},
    "+": lambda cases: cases,
}
_FROM_THE_RIGHT = ("?", "=>")


class _Stacks:
    """The values read so far, and the operators that still await an operand."""

    def __init__(self, precedence: Sequence[str]) -> None:
        self.ranks = {sign: rank for rank, row in enumerate(precedence) for sign in row.split()}
        self.values: list[Cases] = []
        self.waiting: list[str] = []

    def push(self, value: Cases) -> None:
        while self.waiting and self.waiting[-1].startswith("unary"):
            value = _UNARY[self.waiting.pop().removeprefix("unary")](value)
        self.values.append(value)

    def apply_down_to(self, rank: int) -> None:
        while self.waiting and self.waiting[-1] not in ("(", "?"):
            sign = self.waiting[-1]
            if self.ranks["?" if sign == ":" else sign] < rank:
                return
            self.waiting.pop()
            right, left = self.values.pop(), self.values.pop()
            if sign == ":":
                self.values.append(chosen(where(self.values.pop()), left, right))
            else:
                self.values.append(_BINARY[sign](left, right))

    def close(self, opener: str, closer: str) -> None:
        self.apply_down_to(0)
        if not self.waiting or self.waiting.pop() != opener:
            raise InputError(f"a {closer} has no matching {opener}")


def read_formula(text: str, precedence: Sequence[str], meaning: Callable[[str], Cases]) -> Cases:
    """`precedence` has the operators by rows, the loosest first. `meaning` looks up a name."""
    if call := re.search(r"\b(?!(?:and|or|xor|not)\b)(\w+)\s*\(", text, re.IGNORECASE):
        raise InputError(f"the function {call[1]}() cannot be represented; write it out")
    stacks, expect_operand = _Stacks(precedence), True
    for word in _TOKEN.findall(text):
        token = _SPELLINGS.get(word.lower()) or _TRUTHS.get(word.lower(), word)
        if expect_operand and token in (*_UNARY, "("):
            stacks.waiting.append(token if token == "(" else f"unary{token}")
        elif expect_operand and re.match(r"[$@.]?\w", token):
            stacks.push(constant(float(token)) if re.fullmatch(_NUMBER, token) else meaning(token))
            expect_operand = False
        elif expect_operand:
            raise InputError(f"expected a name, a number or ( but found {word!r}")
        elif token == ")":
            stacks.close("(", ")")
            stacks.push(stacks.values.pop())
        elif token == ":":
            stacks.close("?", ":")
            stacks.waiting.append(":")
            expect_operand = True
        elif token in stacks.ranks:
            stacks.apply_down_to(stacks.ranks[token] + (token in _FROM_THE_RIGHT))
            stacks.waiting.append(token)
            expect_operand = True
        else:
            raise InputError(f"expected an operator but found {word!r}")
    if expect_operand:
        raise InputError("the formula ends where a name or number should follow")
    stacks.apply_down_to(0)
    if stacks.waiting:
        raise InputError(f"a {stacks.waiting[-1]} is never closed")
    return stacks.values[0]
