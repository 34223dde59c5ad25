"""Links whose direction the data show, and the routes that they make to a target."""

from collections import deque
from collections.abc import Iterable
from typing import Literal, NamedTuple

from pbnflow.network.expression import Expression, Gate

Setting = tuple[str, int]  # a gene, and off or on


class Link(NamedTuple):
    regulator: str
    gene: str
    sign: int
    evidence: Literal["time", "experiment"]
    p_value: float  # allows for all the links that were looked at


Route = tuple[Link, ...]


def wanted_values(target: Expression, value: int = 1) -> list[Setting]:
    """The values of single genes that bring a target closer."""
    if isinstance(target, Gate):
        inner = 1 - value if target.operator == "!" else value
        return [setting for part in target.operands for setting in wanted_values(part, inner)]
    return [] if isinstance(target, bool) else [(target, value)]


def routes(links: Iterable[Link], target: Expression) -> dict[Setting, Route]:
    """The holds that push another gene of the target the right way, each by its shortest route."""
    links = sorted(links, key=lambda link: link.p_value)
    found: dict[Setting, Route] = {}
    pending: deque[tuple[Setting, Route]] = deque((end, ()) for end in wanted_values(target))
    while pending:
        (gene, value), onward = pending.popleft()
        passed = {gene, *(link.gene for link in onward)}
        for link in links:
            hold = link.regulator, value if link.sign > 0 else 1 - value
            if link.gene == gene and link.regulator not in passed and hold not in found:
                found[hold] = (link, *onward)
                pending.append((hold, found[hold]))
    return found
