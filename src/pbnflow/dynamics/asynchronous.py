"""Genes switch one at a time, in continuous time, as MaBoSS's do. A step is one unit of time."""

from collections.abc import Collection, Iterable, Sequence
from functools import cached_property

import numpy as np

from pbnflow.compiled import Bits, Floats, stream_key
from pbnflow.dynamics.base import Dynamics, ExactStep, Successors
from pbnflow.dynamics.flow import Flow
from pbnflow.dynamics.sampler import Sampler, draw_steps, new_sampler
from pbnflow.errors import TooLargeError
from pbnflow.network.states import Pattern

MOST_EXACT_NODES = 20


class Asynchronous(Dynamics):
    """A gene turns on at its up rate times P(on), and off at its down rate times P(off).

    `noise` is added to both.
    """

    updates = "asynchronous"
    rewrites_every_gene = False
    sampling_cost = 5
    remedy = f"Hold some nodes, so that at most {MOST_EXACT_NODES} bear on the target"

    @cached_property
    def _wiring(self) -> Sampler:
        return self.sampler

    @cached_property
    def _rates(self) -> Floats:
        """For each node (row), its up rate and its down rate."""
        return np.column_stack([self.network.up_rates, self.network.down_rates])

    def sample(self, states: Bits, rng: np.random.Generator, held: Pattern | None = None) -> Bits:
        moving = np.ones(len(self.network))
        moving[[self.network.index[node] for node in held or ()]] = 0
        sampler = self._wiring._replace(
            noise=self.gene_noise * moving,
            rates=self._rates * moving[:, None],
            scratch=np.zeros(len(moving)),
        )
        after = np.ascontiguousarray(self._with_held(states, held))
        draw_steps(sampler, after, stream_key(rng))
        return after

    @property
    def sampler(self) -> Sampler:
        return new_sampler(self.network, self.gene_noise, self._rates)

    def exact(self, nodes: Collection[str], driven: Sequence[str] = ()) -> ExactStep:
        return self._flow(nodes, driven, 1.0)

    def successors(self, states: Bits, budget: float) -> Successors:
        raise TooLargeError("any number of genes can switch within a step")

    def bearing_on(self, nodes: Iterable[str], steps: int | None = None) -> set[str]:
        """A change can travel any distance in any time."""
        return self.network.upstream(nodes)

    def evolved(self, nodes: Collection[str], time: float) -> tuple[ExactStep, int]:
        return self._flow(nodes, (), time), 1

    def _flow(self, nodes: Collection[str], driven: Sequence[str], time: float) -> Flow:
        if len(nodes) > MOST_EXACT_NODES:
            raise TooLargeError(f"the limit is {MOST_EXACT_NODES} under asynchronous updates")
        part = self.restricted(nodes)
        return Flow(part.network, part._rates, self.noise, driven, time)
