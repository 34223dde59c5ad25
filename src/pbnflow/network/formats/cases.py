"""A number that depends on the state, such as a rate or a level, as conditions for its values."""

from collections import defaultdict
from collections.abc import Callable, Iterable

from pbnflow.errors import InputError
from pbnflow.network.expression import Expression, folded, negation
from pbnflow.network.parser import within_limits

Cases = dict[float, Expression]  # exactly one of the conditions holds in any state
_MAX_VALUES = 4096


def constant(value: float) -> Cases:
    return {float(value): True}


def indicator(condition: Expression) -> Cases:
    """1 where the condition holds, else 0."""
    return merged([(1.0, condition), (0.0, negation(condition))])


def where(cases: Cases, test: Callable[[float], object] = bool) -> Expression:
    """The condition under which the value passes a test; by default, that it is not 0."""
    passing = [condition for value, condition in cases.items() if test(value)]
    return len(passing) == len(cases) or within_limits(folded("|", passing))


def merged(pairs: Iterable[tuple[float, Expression]]) -> Cases:
    conditions = defaultdict(list)
    for value, condition in pairs:
        if condition is not False:
            conditions[float(value)].append(condition)
    if len(conditions) == 1:
        return constant(*conditions)
    if len(conditions) > _MAX_VALUES:
        raise InputError(f"the formula takes more than {_MAX_VALUES:,} values")
    return {value: within_limits(folded("|", ways)) for value, ways in conditions.items()}


def combined(operation: Callable[[float, float], float], left: Cases, right: Cases) -> Cases:
    return merged(
        (operation(first, second), folded("&", [when_first, when_second]))
        for first, when_first in left.items()
        for second, when_second in right.items()
    )


def chosen(condition: Expression, if_true: Cases, if_false: Cases) -> Cases:
    branches = [(condition, if_true), (negation(condition), if_false)]
    return merged(
        (value, folded("&", [taken, when]))
        for taken, cases in branches
        for value, when in cases.items()
    )
