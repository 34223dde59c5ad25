"""SHAP values of a policy's score for an action."""

from math import comb

import numpy as np

from pbnflow.compiled import Bits, Floats, Ints, kernel
from pbnflow.control.indexing import StateIndex
from pbnflow.control.policy import Policy
from pbnflow.network.states import keys_of

EXACT_NODES = 16
_SAMPLED_COALITIONS = 400  # beyond two for each node


def _coalition_weights(nodes: int) -> Floats:
    """Entry [n, k + 1]: the chance that, of n players, a given k come just before a given one."""
    weights = np.zeros((nodes + 1, nodes + 2))
    for players in range(1, nodes + 1):
        for size in range(players):
            weights[players, size + 1] = 1 / (players * comb(players - 1, size))
    return weights


@kernel
def _add_shapley(scores: Floats, states: Ints, other: int, weights: Floats, values: Floats) -> None:
    """Share out each numbered state's score, less the other's, among the bits where they differ."""
    nodes = values.shape[1]
    players, mixed = np.empty(nodes, np.int64), np.empty(len(scores), np.int64)
    sizes, worth = np.zeros(len(scores), np.int64), np.empty(len(scores))
    for row in range(len(states)):
        count, mixed[0] = 0, other
        for node in range(nodes):
            bit = 1 << (nodes - 1 - node)
            if (states[row] ^ other) & bit:
                for k in range(1 << count):
                    mixed[(1 << count) + k], sizes[(1 << count) + k] = mixed[k] ^ bit, sizes[k] + 1
                players[count] = node
                count += 1
        # A coalition's score counts against every player, and twice over for each of its members.
        against = 0.0
        for k in range(1 << count):
            score = scores[mixed[k]] - scores[other]
            against += score * weights[count, sizes[k] + 1]
            worth[k] = score * (weights[count, sizes[k]] + weights[count, sizes[k] + 1])
        for player in range(count - 1, -1, -1):
            as_member = 0.0
            for k in range(1 << player):
                as_member += worth[(1 << player) + k]
                worth[k] += worth[(1 << player) + k]
            values[row, players[player]] += as_member - against


class Explainer:
    """A node that is absent from a coalition takes its value from a background state.

    For few nodes the values are exact: the policy is tabulated, and every coalition is counted.
    Beyond, the shap library's KernelExplainer samples them.
    """

    def __init__(self, policy: Policy, background: Bits, seed: int = 0) -> None:
        self.policy, self.background, self._seed = policy, background, seed
        columns = np.array([policy.nodes.index(node) for node in policy.reads], int)
        self._index = StateIndex(columns, len(policy.nodes))
        self.exact = len(columns) <= EXACT_NODES

    def values(self, states: Bits, actions: Ints, steps: Ints) -> Floats:
        """For each state (row), each node's part in the score of that row's action.

        Each distinct case is explained once.
        """
        values, columns = np.zeros(states.shape), self._index.columns
        if not len(columns):
            return values
        explain = self._exactly if self.exact else self._by_sampling
        steps = steps * (not self.policy.stationary)
        for step in np.unique(steps).tolist():
            rows = np.flatnonzero(steps == step)
            _, kinds = np.unique(keys_of(states[np.ix_(rows, columns)]), return_inverse=True)
            cases = kinds * len(self.policy.actions) + actions[rows]
            _, first, copies = np.unique(cases, return_index=True, return_inverse=True)
            distinct = rows[first]
            values[np.ix_(rows, columns)] = explain(states[distinct], actions[distinct], step)[
                copies
            ]
        return values

    def _exactly(self, states: Bits, actions: Ints, step: int) -> Floats:
        index, nodes = self._index, len(self._index.columns)
        table = self.policy.scores(index.states(np.arange(len(index))), step)
        weights, values = _coalition_weights(nodes), np.zeros((len(states), nodes))
        for action in np.unique(actions):
            rows, scores = actions == action, np.ascontiguousarray(table[:, action], float)
            numbers, sums = index.locate(states[rows]), values[rows]
            for other in index.locate(self.background).tolist():
                _add_shapley(scores, numbers, other, weights, sums)
            values[rows] = sums / len(self.background)
        return values

    def _by_sampling(self, states: Bits, actions: Ints, step: int) -> Floats:
        columns = self._index.columns
        values = np.zeros((len(states), len(columns)))
        for action in np.unique(actions).tolist():
            rows = actions == action
            values[rows] = self._regressed(states[np.ix_(rows, columns)], action, step)
        return values

    def _regressed(self, seen: Bits, action: int, step: int) -> Floats:
        import shap

        columns = self._index.columns

        def score(rows: Floats) -> Floats:
            states = np.zeros((len(rows), self._index.width), np.uint8)
            states[:, columns] = rows
            return self.policy.scores(states, step)[:, action]

        np.random.seed(self._seed % 2**32)  # KernelExplainer draws from the global generator
        coalitions = 2 * len(columns) + _SAMPLED_COALITIONS
        sampler = shap.KernelExplainer(score, self.background[:, columns].astype(float))
        return sampler.shap_values(seen.astype(float), nsamples=coalitions, l1_reg=0, silent=True)
