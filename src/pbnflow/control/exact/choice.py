"""Choosing the exact method for a problem, with its memory estimated first."""

from collections.abc import Iterable
from contextlib import suppress
from weakref import WeakKeyDictionary

from pbnflow.control.exact.full import FullSpace, memory_needed
from pbnflow.control.exact.reachable import ReachableSpace
from pbnflow.control.exact.space import Space
from pbnflow.control.problem import ControlProblem
from pbnflow.errors import TooLargeError

MEMORY_LIMIT = 8 * 10**9
_ALWAYS_FULL = 18  # nodes; so few that a search for reachable states would not pay
_MOST_TRANSITIONS, _MOST_CELLS = 4 * 10**6, 2 * 10**8

_built: WeakKeyDictionary[ControlProblem, dict[frozenset[str], Space | None]] = WeakKeyDictionary()


def relevant_nodes(problem: ControlProblem, reads: Iterable[str] = ()) -> set[str]:
    """The nodes that can bear on the outcome, given that a policy looks at `reads`."""
    network = problem.dynamics
    if len(problem.relapses):
        return set(network.nodes)
    near = network.upstream(problem.target_pattern, problem.horizon)
    # What a policy reads steers it at every step, so all that lies upstream of it matters.
    return near if near >= set(reads) else network.upstream([*near, *reads])


def _build(problem: ControlProblem, nodes: set[str]) -> Space | None:
    if len(nodes) > _ALWAYS_FULL:
        with suppress(TooLargeError):
            budget = min(2 ** (len(nodes) - 3), _MOST_TRANSITIONS, _MOST_CELLS // len(nodes))
            return ReachableSpace(problem, nodes, budget)
    return FullSpace(problem, nodes) if memory_needed(problem, nodes) <= MEMORY_LIMIT else None


def find_space(problem: ControlProblem, reads: Iterable[str] = ()) -> Space | None:
    """The cheaper exact space, or None where neither fits."""
    nodes = frozenset(relevant_nodes(problem, reads))
    spaces = _built.setdefault(problem, {})
    if nodes not in spaces:
        spaces[nodes] = _build(problem, set(nodes))
    return spaces[nodes]


def require_space(problem: ControlProblem) -> Space:
    if space := find_space(problem):
        return space
    nodes = relevant_nodes(problem)
    raise TooLargeError(
        f"No exact method fits: {len(nodes)} nodes bear on the target, which would take "
        f"{memory_needed(problem, nodes) / 1e9:.3g} GB (the limit is {MEMORY_LIMIT / 1e9:g} GB), "
        "and too many of their states are reachable. Fix more of the start, allow fewer actions "
        "or shorten the horizon; or use PPO or Q-learning, which are judged by simulation."
    )
