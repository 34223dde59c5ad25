"""Boolean expressions: a node's name, a constant, or a gate over other expressions."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, reduce
from operator import and_, or_
from typing import Literal, TypeAlias

import numpy as np

from pbnflow.compiled import Bits, Flags

Expression: TypeAlias = "str | bool | Gate"


@dataclass(frozen=True)
class Gate:
    operator: Literal["!", "&", "|"]
    operands: tuple[Expression, ...]

    @cached_property
    def depth(self) -> int:
        return 1 + max(part.depth if isinstance(part, Gate) else 0 for part in self.operands)

    @cached_property
    def size(self) -> int:
        return sum(part.size if isinstance(part, Gate) else 1 for part in self.operands)


def negation(operand: Expression) -> Expression:
    if isinstance(operand, Gate) and operand.operator == "!":
        return operand.operands[0]
    return not operand if isinstance(operand, bool) else Gate("!", (operand,))


def joined(operator: Literal["&", "|"], operands: Iterable[Expression]) -> Expression:
    """The AND or OR of any number of operands, as one flat gate."""
    flat: list[Expression] = []
    for operand in operands:
        if isinstance(operand, Gate) and operand.operator == operator:
            flat.extend(operand.operands)
        else:
            flat.append(operand)
    if not flat:
        return operator == "&"
    return flat[0] if len(flat) == 1 else Gate(operator, tuple(flat))


def folded(operator: Literal["&", "|"], operands: Iterable[Expression]) -> Expression:
    """As `joined`, with the constant operands worked out."""
    neutral = operator == "&"
    kept = [operand for operand in operands if operand is not neutral]
    return not neutral if (not neutral) in kept else joined(operator, kept)


def parity(operands: Sequence[Expression]) -> Expression:
    """True where an odd number of operands are. Halving keeps its size quadratic."""
    if len(operands) < 2:
        return joined("|", operands)
    half = len(operands) // 2
    left, right = parity(operands[:half]), parity(operands[half:])
    return joined("|", [joined("&", [left, negation(right)]), joined("&", [negation(left), right])])


def at_least(count: int, operands: Sequence[Expression]) -> Expression:
    """True where `count` or more of the operands are."""
    if not 0 < count <= len(operands):
        return count <= 0
    if len(operands) == 1:
        return operands[0]
    left, right = operands[: len(operands) // 2], operands[len(operands) // 2 :]
    splits = range(max(0, count - len(right)), min(count, len(left)) + 1)
    ways = (folded("&", [at_least(k, left), at_least(count - k, right)]) for k in splits)
    return joined("|", ways)


def names_in(expression: Expression) -> list[str]:
    """Every mention of a node, from left to right."""
    if isinstance(expression, Gate):
        return [name for operand in expression.operands for name in names_in(operand)]
    return [] if isinstance(expression, bool) else [expression]


def signed_names(expression: Expression, sign: int = 1) -> set[tuple[str, int]]:
    """Each name with 1 where it stands plain, and with -1 where it stands negated."""
    if not isinstance(expression, Gate):
        return set() if isinstance(expression, bool) else {(expression, sign)}
    inner = -sign if expression.operator == "!" else sign
    return {signed for operand in expression.operands for signed in signed_names(operand, inner)}


def conjunction(pattern: Mapping[str, int]) -> Expression:
    return joined("&", (name if value else negation(name) for name, value in pattern.items()))


def pattern_of(expression: Expression) -> dict[str, int] | None:
    """The pattern that an AND of plain and negated names asks for; None for anything else."""
    match expression:
        case True:
            return {}
        case str(name):
            return {name: 1}
        case Gate("!", (str(name),)):
            return {name: 0}
        case Gate("&", operands):
            pattern: dict[str, int] = {}
            for part in map(pattern_of, operands):
                if part is None or any(pattern.get(k, bit) != bit for k, bit in part.items()):
                    return None
                pattern |= part
            return pattern
    return None


def renamed(expression: Expression, names: Mapping[str, Expression]) -> Expression:
    if isinstance(expression, Gate):
        return Gate(expression.operator, tuple(renamed(e, names) for e in expression.operands))
    return expression if isinstance(expression, bool) else names.get(expression, expression)


def given(expression: Expression, values: Mapping[str, int]) -> Expression:
    """What is left once these names have these values."""
    if isinstance(expression, Gate):
        operands = [given(operand, values) for operand in expression.operands]
        if expression.operator == "!":
            return negation(operands[0])
        return folded(expression.operator, operands)
    if isinstance(expression, str) and expression in values:
        return bool(values[expression])
    return expression


def value_in(expression: Expression, values: Mapping[str, Flags]) -> Flags | np.bool_:
    """The value in many states at once, given each name's value in them."""
    if not isinstance(expression, Gate):
        return np.bool_(expression) if isinstance(expression, bool) else values[expression]
    operands = (value_in(operand, values) for operand in expression.operands)
    if expression.operator == "!":
        return ~next(operands)
    return reduce(and_ if expression.operator == "&" else or_, operands)


def to_text(expression: Expression, constants: tuple[str, str] = ("0", "1")) -> str:
    if not isinstance(expression, Gate):
        return constants[expression] if isinstance(expression, bool) else expression
    parts = []
    for operand in expression.operands:
        text = to_text(operand, constants)
        parts.append(f"({text})" if isinstance(operand, Gate) and operand.operator != "!" else text)
    return f"!{parts[0]}" if expression.operator == "!" else f" {expression.operator} ".join(parts)


def packed_value(expression: Expression, columns: Mapping[str, int], ones: int) -> int:
    """The value in many rows at once. A column is one big integer, with a bit for each row."""
    if not isinstance(expression, Gate):
        return ones * expression if isinstance(expression, bool) else columns[expression]
    operands = (packed_value(operand, columns, ones) for operand in expression.operands)
    if expression.operator == "!":
        return ones ^ next(operands)
    return reduce(and_ if expression.operator == "&" else or_, operands)


def packed_table(expression: Expression, regulators: Sequence[str]) -> int:
    rows, columns = 1, dict[str, int]()
    for name in reversed(regulators):
        columns = {other: column | column << rows for other, column in columns.items()}
        columns[name] = ((1 << rows) - 1) << rows
        rows *= 2
    return packed_value(expression, columns, (1 << rows) - 1)


def packed(column: Bits | Flags) -> int:
    return int.from_bytes(np.packbits(column, bitorder="little").tobytes(), "little")


def unpacked(column: int, rows: int) -> Bits:
    octets = np.frombuffer(column.to_bytes((rows + 7) // 8, "little"), np.uint8)
    return np.unpackbits(octets, count=rows, bitorder="little")


def truth_table(expression: Expression, regulators: Sequence[str]) -> Bits:
    """The value in each row; the first regulator is the top bit of the row number."""
    return unpacked(packed_table(expression, regulators), 2 ** len(regulators))
