"""Links whose direction the data show, and the routes that they make to a target."""

from collections import deque
from collections.abc import Iterable
from typing import Literal, NamedTuple

# Of cohorts with no regulation, this share may show a link by chance. It is far below the
# verdict's 5%, because the tails of real data are heavier than any test assumes.
FALSE_ALARMS = 0.003

Setting = tuple[str, int]  # a gene, and off or on


class Link(NamedTuple):
    regulator: str
    gene: str
    sign: int
    evidence: Literal["time", "experiment"]
    p_value: float  # allows for all the links that were looked at


def routes(links: Iterable[Link], wanted: Iterable[Setting]) -> dict[Setting, tuple[str, ...]]:
    """The holds that push another gene to its wanted value, each with its shortest route."""
    links = sorted(links, key=lambda link: link.p_value)
    found: dict[Setting, tuple[str, ...]] = {}
    pending = deque(((gene, value), (gene,)) for gene, value in wanted)
    while pending:
        (gene, value), onward = pending.popleft()
        for link in links:
            hold = link.regulator, value if link.sign > 0 else 1 - value
            if link.gene == gene and link.regulator not in onward and hold not in found:
                found[hold] = (link.regulator, *onward)
                pending.append((hold, found[hold]))
    return found
