"""The shortest OR of ANDs for a truth table."""

from collections.abc import Iterable, Sequence
from functools import cache, lru_cache, reduce
from itertools import combinations, count, product
from operator import or_

from pbnflow.compiled import Bits, Flags
from pbnflow.network.expression import Expression, joined, names_in, negation, packed, truth_table

MAX_REGULATORS = 8
_MAX_SEARCHED = 4
Cube = tuple[int | None, ...]


@cache
def _cubes(width: int) -> dict[Cube, int]:
    """Every AND of literals, the shortest first, with the rows it makes true as a bit set."""
    rows = list(product((0, 1), repeat=width))

    def covered(cube: Cube) -> int:
        agree = (all(c in (r, None) for c, r in zip(cube, row, strict=True)) for row in rows)
        return sum(flag << number for number, flag in enumerate(agree))

    cubes = sorted(product((1, 0, None), repeat=width), key=lambda cube: -cube.count(None))
    return {cube: covered(cube) for cube in cubes}


@lru_cache(maxsize=65536)
def _least_cover(wanted: int, width: int) -> tuple[Cube, ...]:
    primes: dict[Cube, int] = {}
    for cube, rows in _cubes(width).items():
        if not rows & ~wanted and all(rows & ~larger for larger in primes.values()):
            primes[cube] = rows

    def missing(cubes: Iterable[Cube]) -> int:
        return wanted & ~reduce(or_, map(primes.__getitem__, cubes), 0)

    chosen = [cube for cube in primes if missing(other for other in primes if other != cube)]
    optional = [cube for cube in primes if cube not in chosen]
    choices = ([*chosen, *c] for size in count() for c in combinations(optional, size))
    fewest = len(next(cubes for cubes in choices if not missing(cubes))) - len(chosen)
    covers = [c for c in combinations(optional, fewest) if not missing([*chosen, *c])]
    return (*chosen, *max(covers, key=lambda cubes: sum(c.count(None) for c in cubes)))


@lru_cache(maxsize=65536)
def _irredundant_cover(needed: int, allowed: int, width: int) -> tuple[tuple[Cube, ...], int]:
    """Minato and Morreale's cover of the needed rows within the allowed ones, and its rows."""
    if not needed:
        return (), 0
    if allowed == (1 << 2**width) - 1:
        return ((None,) * width,), allowed
    half = 2 ** (width - 1)
    needed_on, needed_off = divmod(needed, 1 << half)
    allowed_on, allowed_off = divmod(allowed, 1 << half)
    on, rows_on = _irredundant_cover(needed_on & ~allowed_off, allowed_on, width - 1)
    off, rows_off = _irredundant_cover(needed_off & ~allowed_on, allowed_off, width - 1)
    rest = needed_on & ~rows_on | needed_off & ~rows_off
    either, rows = _irredundant_cover(rest, allowed_on & allowed_off, width - 1)
    parts = {1: on, 0: off, None: either}
    cubes = tuple((first, *cube) for first, part in parts.items() for cube in part)
    return cubes, (rows_on | rows) << half | rows_off | rows


def from_truth_table(table: Bits | Flags, regulators: Sequence[str]) -> Expression:
    """Minimal for up to four regulators; beyond, no term or name of it can be left out."""

    def term(cube: Cube) -> Expression:
        used = [pair for pair in zip(regulators, cube, strict=True) if pair[1] is not None]
        return joined("&", (name if value else negation(name) for name, value in used))

    wanted, width = packed(table), len(regulators)
    if width <= _MAX_SEARCHED:
        return joined("|", map(term, _least_cover(wanted, width)))
    return joined("|", map(term, _irredundant_cover(wanted, wanted, width)[0]))


def simplified(expression: Expression) -> Expression:
    """The shorter of an expression and its minimal form; wide ones are left as they are."""
    regulators = sorted(set(names_in(expression)))
    if len(regulators) > MAX_REGULATORS:
        return expression
    minimal = from_truth_table(truth_table(expression, regulators), regulators)
    return min(minimal, expression, key=lambda form: len(names_in(form)))
