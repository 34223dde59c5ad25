"""All genes update at once, each drawing one of its functions independently."""

from collections.abc import Collection, Iterable, Sequence

import numpy as np

from pbnflow.compiled import Bits, Floats
from pbnflow.dynamics.base import Dynamics, ExactStep, Successors
from pbnflow.dynamics.expectation import Expectation
from pbnflow.dynamics.sampler import Sampler, new_sampler
from pbnflow.errors import InputError, TooLargeError
from pbnflow.network.states import Pattern


def outcomes(chances: Floats, budget: float) -> Successors:
    """Every state that each row of independent chances can give."""
    uncertain = (chances > 0) & (chances < 1)
    if np.exp2(uncertain.sum(axis=1).clip(max=64)).sum() > budget:
        raise TooLargeError("too many states are reachable")
    rows, states = np.arange(len(chances)), (chances == 1).astype(np.uint8)
    shares = np.ones(len(rows))
    for node in np.flatnonzero(uncertain.any(axis=0)):
        splits = np.flatnonzero(uncertain[rows, node])
        on, on_shares = states[splits], shares[splits] * chances[rows[splits], node]
        on[:, node] = 1
        shares[splits] -= on_shares
        rows, states = np.append(rows, rows[splits]), np.vstack([states, on])
        shares = np.append(shares, on_shares)
    return Successors(rows, states, shares)


class Synchronous(Dynamics):
    """After the update, each gene flips with the chance `noise`."""

    updates = "synchronous"
    rewrites_every_gene = True
    sampling_cost = 1
    remedy = "Fix more of the start, allow fewer actions or shorten the horizon"

    def sample(self, states: Bits, rng: np.random.Generator, held: Pattern | None = None) -> Bits:
        after = self.network.step(self._with_held(states, held) if held else states, rng)
        return after ^ (rng.random(after.shape) < self.gene_noise) if self.noise else after

    @property
    def sampler(self) -> Sampler:
        return new_sampler(self.network, self.gene_noise, rates=None)

    def exact(self, nodes: Collection[str], driven: Sequence[str] = ()) -> ExactStep:
        return Expectation(self.network.restricted(nodes), driven, self.noise)

    def successors(self, states: Bits, budget: float) -> Successors:
        chances = self.network.on_probabilities(states)
        return outcomes(chances + self.gene_noise * (1 - 2 * chances), budget)

    def bearing_on(self, nodes: Iterable[str], steps: int | None = None) -> set[str]:
        return self.network.upstream(nodes, steps)

    def evolved(self, nodes: Collection[str], time: float) -> tuple[ExactStep, int]:
        if time != int(time):
            raise InputError(f"time: synchronous updates take whole steps, not {time:g}.")
        return self.exact(nodes), int(time)
