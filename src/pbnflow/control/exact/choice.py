"""Choosing the exact method for a problem, with its memory estimated first."""

from collections.abc import Collection, Iterable
from contextlib import suppress
from decimal import Decimal

from pbnflow.control.exact.full import FullSpace, memory_needed
from pbnflow.control.exact.reachable import ReachableSpace
from pbnflow.control.exact.space import Space
from pbnflow.control.problem import ControlProblem
from pbnflow.errors import TooLargeError

MEMORY_LIMIT = 8 * 10**9
_ALWAYS_FULL = 18  # nodes; so few that a search for reachable states would not pay
_MOST_TRANSITIONS, _MOST_CELLS = 4 * 10**6, 2 * 10**8


def relevant_nodes(problem: ControlProblem, reads: Iterable[str] = ()) -> set[str]:
    """The nodes that can bear on the outcome, given that a policy looks at `reads`."""
    if len(problem.relapses):
        return set(problem.network.nodes)
    near = problem.dynamics.bearing_on(problem.goal.nodes, problem.horizon)
    # What a policy reads steers it at every step, so all that lies upstream of it matters.
    return near if near >= set(reads) else problem.dynamics.bearing_on([*near, *reads])


def full_space(problem: ControlProblem, nodes: Collection[str]) -> FullSpace:
    key = frozenset(nodes)
    if not isinstance(space := problem.spaces.get(key), FullSpace):
        if (needed := memory_needed(problem, key)) > MEMORY_LIMIT:
            size = Decimal(needed) / 10**9  # it may be too large for a float
            raise TooLargeError(
                f"their states would take {size:.3g} GB (the limit is {MEMORY_LIMIT / 1e9:g} GB)"
            )
        space = FullSpace(problem, key)
        problem.spaces.setdefault(key, space)
    return space


def _build(problem: ControlProblem, nodes: frozenset[str]) -> Space:
    if len(nodes) > _ALWAYS_FULL:
        with suppress(TooLargeError):
            budget = min(2 ** (len(nodes) - 3), _MOST_TRANSITIONS, _MOST_CELLS // len(nodes))
            return ReachableSpace(problem, nodes, budget)
    return full_space(problem, nodes)


def require_space(problem: ControlProblem, reads: Iterable[str] = ()) -> Space:
    """The cheaper exact space. Raises TooLargeError where neither fits."""
    nodes = frozenset(relevant_nodes(problem, reads))
    if nodes not in problem.spaces:
        try:
            problem.spaces[nodes] = _build(problem, nodes)
        except TooLargeError as error:
            problem.spaces[nodes] = str(error)
    if isinstance(space := problem.spaces[nodes], str):
        raise TooLargeError(
            f"No exact method fits: {len(nodes)} nodes bear on the target, and {space}. "
            f"{problem.dynamics.remedy}; or use PPO or Q-learning, which are judged by simulation."
        )
    return space


def find_space(problem: ControlProblem, reads: Iterable[str] = ()) -> Space | None:
    with suppress(TooLargeError):
        return require_space(problem, reads)
    return None
