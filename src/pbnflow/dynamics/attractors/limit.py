"""The exact share of time that a network spends in each state in the long run."""

import numpy as np
from scipy.sparse.linalg import LinearOperator, gmres

from pbnflow.compiled import Floats
from pbnflow.dynamics.base import Dynamics
from pbnflow.dynamics.distribution import MOST_NODES
from pbnflow.dynamics.elimination import elimination_order
from pbnflow.errors import TooLargeError

_RESTART = 60


def limit_work(dynamics: Dynamics) -> float:
    """Roughly, the multiply-adds in one round of `limit_distribution`."""
    width = len(dynamics.network)
    if width > MOST_NODES:
        return np.inf
    if dynamics.updates == "asynchronous":
        return (_RESTART + 2 * width**2) * 2**width
    return _RESTART * 2**width + elimination_order(dynamics.network).work


def limit_distribution(dynamics: Dynamics) -> Floats | None:
    """The time average from a uniform start, by state number, or None if it cannot be had.

    GMRES only ever adds vectors in the range of I - P, so of all stationary distributions it finds
    the one that this start leads to, even where the chain is periodic or has several traps.
    """
    nodes = dynamics.network.nodes
    try:
        step = dynamics.exact(nodes)
    except TooLargeError:
        return None
    drift = LinearOperator((step.size, step.size), lambda d: d - step.step(d), dtype=float)
    start = np.full(step.size, 1 / step.size)
    change, failed = gmres(drift, drift @ start, atol=1e-13, rtol=0, restart=_RESTART, maxiter=20)
    if failed:
        return None
    limit = np.maximum(start - change, 0).reshape([2] * len(nodes))
    return limit.transpose([step.nodes.index(node) for node in nodes]).ravel()
