"""What a search for attractors finds."""

from dataclasses import dataclass
from typing import Literal, NamedTuple, Self

import numpy as np

from pbnflow.compiled import Bits
from pbnflow.network.states import FREE

Kind = Literal["fixed point", "cycle", "set of states", "trap space", "oscillation"]


class Attractor(NamedTuple):
    kind: Kind
    space: Bits  # a pattern row: the value of each steady node, and FREE for those that vary
    states: Bits  # in numerical order; none for a trap space or oscillation, known by `space` alone
    basin: float  # the chance of ending there from a uniformly drawn state
    probability: float = 1.0  # that a network with its functions drawn once has it

    @classmethod
    def of_states(cls, kind: Kind, states: Bits, basin: float, probability: float = 1.0) -> Self:
        space = np.where((states == states[0]).all(axis=0), states[0], np.uint8(FREE))
        return cls("fixed point" if len(states) == 1 else kind, space, states, basin, probability)

    @classmethod
    def of_space(cls, space: Bits, basin: float = 0.0, kind: Kind = "trap space") -> Self:
        if FREE in space:
            return cls(kind, space, space[None][:0], basin)
        return cls("fixed point", space, space[None], basin)

    @property
    def rank(self) -> tuple[float, float, bytes]:
        """Sorts the largest basin first, whatever the rounding errors."""
        first = self.states[:64] if len(self.states) else self.space
        return -round(self.basin, 12), -round(self.probability, 12), first.tobytes()


@dataclass(frozen=True)
class Landscape:
    attractors: list[Attractor]
    method: str
    gaps: tuple[str, ...] = ()  # sentences that say what the list may lack
    found: int = 0  # if more were found than are listed

    @property
    def complete(self) -> bool:
        return not self.gaps
