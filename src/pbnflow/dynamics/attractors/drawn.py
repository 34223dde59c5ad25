"""The cycles of the Boolean networks that can be drawn from a small probabilistic one."""

import numpy as np

from pbnflow.config.attractors import Attractors
from pbnflow.dynamics.attractors.chain import analyse_chain
from pbnflow.dynamics.attractors.cycles_exact import walk_paths
from pbnflow.dynamics.attractors.cycles_sampled import sample_basins, sample_probabilities
from pbnflow.dynamics.attractors.ensemble import Ensemble, Tally
from pbnflow.dynamics.attractors.landscape import Landscape

_STEPS = {"sampled": 0, "auto": 3 * 10**7, "exact": 10**9}  # of the exact walk: 1 s and 30 s
_FULLY_SAMPLED = 5000  # with more recurrent states, fewer networks are drawn in proportion


def drawn_cycles(
    ensemble: Ensemble, settings: Attractors, most: int, rng: np.random.Generator
) -> Landscape:
    true, recurrent = ensemble.true_functions(), analyse_chain(ensemble.network).recurrent

    def walked(tally: Tally, basins: bool) -> bool:
        budget = _STEPS[settings.method]
        return walk_paths(true, ensemble.weights, recurrent, tally, basins=basins, budget=budget)

    tally, method, gaps = Tally.empty(), "exact", list[str]()
    if not walked(tally, basins=False):
        share = min(1, _FULLY_SAMPLED / recurrent.sum())
        networks = int(np.ceil(share * settings.networks))
        tally, method = Tally.empty(), f"sampled from {networks:,} networks"
        sample_probabilities(ensemble, true, recurrent, tally, networks, rng)
        gaps.append(f"Attractors that none of {networks:,} drawn networks had are missing.")
    elif not walked(tally, basins=True):
        tally.sums[:, 1], method = 0, "exact, with sampled basins"
    if method != "exact":
        sample_basins(ensemble, true, tally, settings.networks, rng)
    cycles = [cycle.attractor(len(ensemble.network)) for cycle in tally.cycles(most)]
    return Landscape(cycles, method, tuple(gaps), found=int(tally.used[0]))
