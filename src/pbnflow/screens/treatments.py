"""Drugs, and the sets of them that a screen tries."""

import math
from collections.abc import Sequence
from itertools import combinations
from typing import NamedTuple

from pbnflow.config.screens import Screen
from pbnflow.control.intervention import Intervention
from pbnflow.errors import TooLargeError
from pbnflow.network.model import Network
from pbnflow.screens.readout import Holds

MOST_TREATMENTS = 1_000_000
_VALUES = {"off": (0,), "on": (1,), "both": (0, 1)}


class Drug(NamedTuple):
    name: str  # empty for the plain hold of one node
    holds: Holds


class Treatment(NamedTuple):
    drugs: tuple[Drug, ...] = ()

    @property
    def holds(self) -> Holds:
        return tuple(dict.fromkeys(hold for drug in self.drugs for hold in drug.holds))

    @property
    def text(self) -> str:
        return Intervention(self.holds).text

    @property
    def name(self) -> str:
        return " + ".join(drug.name for drug in self.drugs if drug.name)

    @property
    def consistent(self) -> bool:
        """Whether no node is held both off and on."""
        holds = self.holds
        return len(dict(holds)) == len(holds)

    def parts(self) -> list["Treatment"]:
        """The treatments made of some of its drugs, but not all."""
        sizes = range(1, len(self.drugs))
        return [Treatment(drugs) for size in sizes for drugs in combinations(self.drugs, size)]


def single_holds(network: Network, screen: Screen) -> list[Drug]:
    allowed = {network.resolve(name, "nodes") for name in screen.nodes} or set(network.nodes)
    nodes = [node for node in network.nodes if node in allowed]
    return [Drug("", ((node, value),)) for node in nodes for value in _VALUES[screen.direction]]


def treatments_of(drugs: Sequence[Drug], size: int) -> list[Treatment]:
    """No treatment, then every consistent set of up to `size` drugs."""
    sizes = range(size + 1)
    count = sum(math.comb(len(drugs), members) for members in sizes)
    if count > MOST_TREATMENTS:
        raise TooLargeError(
            f"Sets of up to {size} among {len(drugs):,} holds number {count:,}; the limit is "
            f"{MOST_TREATMENTS:,}. Lower the size, or name the nodes or drugs to try."
        )
    sets = (Treatment(chosen) for members in sizes for chosen in combinations(drugs, members))
    return [treatment for treatment in sets if treatment.consistent]
