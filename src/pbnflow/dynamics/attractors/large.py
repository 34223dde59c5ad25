"""The attractors of a network too large to enumerate: its trap spaces, and what runs end in."""

from collections import Counter
from functools import partial

import numpy as np

from pbnflow.compiled import Bits, Ints
from pbnflow.dynamics.attractors.cycles_sampled import LONGEST_CYCLE, sample_starts
from pbnflow.dynamics.attractors.ensemble import Ensemble
from pbnflow.dynamics.attractors.landscape import Attractor, Landscape
from pbnflow.dynamics.attractors.settling import LONGEST_RUN, containing, settled, steady_parts
from pbnflow.dynamics.attractors.trap_spaces import TrapSpaces
from pbnflow.dynamics.base import Dynamics
from pbnflow.network.model import Network
from pbnflow.network.states import FREE


def _spaces(network: Network, most: int) -> tuple[Bits, str]:
    """The fixed points and other minimal trap spaces, and what a list of them may lack."""
    spaces = TrapSpaces(network).some(most + 1)
    if len(spaces) > most:
        return spaces[:most], (
            f"The network has more than {most:,} fixed points and minimal trap spaces, so only "
            "some are listed. `pbnflow fixed-points` gives them all."
        )
    points = np.count_nonzero((spaces != FREE).all(axis=1))
    return spaces, (
        f"The search found every fixed point ({points:,}) and every other minimal trap space "
        f"({len(spaces) - points:,}). Oscillations that no run reached may be missing."
    )


def sampled_cycles(network: Network, runs: int, most: int, rng: np.random.Generator) -> Landscape:
    """Under synchronous updates, with each run's functions drawn once."""
    cycles = [
        cycle.attractor(len(network)) for cycle in sample_starts(Ensemble(network), runs, rng)
    ]
    spaces, gap = _spaces(network, most)
    first_states = np.array([cycle.states[0] for cycle in cycles]).reshape(-1, len(network))
    unreached = np.setdiff1d(np.arange(len(spaces)), containing(spaces, first_states))
    gaps = [gap]
    if unfinished := round(runs * (1 - sum(cycle.basin for cycle in cycles))):
        gaps.append(
            f"{unfinished:,} of {runs:,} runs closed no cycle within the search, which finds "
            f"cycles of up to {LONGEST_CYCLE:,} states."
        )
    attractors = [*cycles, *map(Attractor.of_space, spaces[unreached])]
    return Landscape(attractors, f"sampled from {runs:,} starts", tuple(gaps))


def _space_of(network: Network, spaces: Bits, states: Bits) -> Ints:
    """As `containing`, but one past the last space for a fixed point that is not among them."""
    index = containing(spaces, states)
    fixed = (network.on_probabilities(states) == states).all(axis=1)
    return np.where(fixed & (index < 0), len(spaces), index)


def sampled_spaces(dynamics: Dynamics, runs: int, most: int, rng: np.random.Generator) -> Landscape:
    spaces, gap = _spaces(dynamics.network, most)
    space_of = partial(_space_of, dynamics.network, spaces)
    ends = settled(dynamics, runs, space_of, rng)
    index = space_of(ends)
    reached = Counter(index.tolist())
    attractors = [Attractor.of_space(space, reached[k] / runs) for k, space in enumerate(spaces)]
    unlisted, gaps = ends[index == len(spaces)], [gap]
    if reached[-1] and dynamics.updates == "synchronous":
        # Genes that step together can circle outside every minimal trap space for good.
        unlisted = np.vstack([unlisted, steady_parts(dynamics, ends[index < 0], rng)])
    elif reached[-1]:
        gaps.append(
            f"{reached[-1]:,} of {runs:,} runs had reached none of those listed after "
            f"{LONGEST_RUN} steps."
        )
    for space, count in zip(*np.unique(unlisted, axis=0, return_counts=True), strict=True):
        attractors.append(Attractor.of_space(space, count / runs, "oscillation"))
    method = f"trap spaces, with basins from {runs:,} starts"
    return Landscape(attractors, method, tuple(gaps))
