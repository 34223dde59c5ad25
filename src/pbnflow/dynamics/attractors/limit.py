"""The exact share of time that a network spends in each state in the long run."""

import numpy as np
from scipy.sparse.linalg import LinearOperator, gmres

from pbnflow.compiled import Floats
from pbnflow.dynamics.base import Dynamics
from pbnflow.errors import TooLargeError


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
    change, failed = gmres(drift, drift @ start, atol=1e-13, rtol=0, restart=60, maxiter=20)
    if failed:
        return None
    limit = np.maximum(start - change, 0).reshape([2] * len(nodes))
    return limit.transpose([step.nodes.index(node) for node in nodes]).ravel()
