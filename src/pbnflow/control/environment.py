"""A control problem as a Gymnasium environment, and as a natively vectorised one.

Nodes are observed as -1 and 1. The deadline terminates an episode: nothing lies beyond it.
"""

from typing import Any

import gymnasium
import numpy as np
from numpy.typing import NDArray
from stable_baselines3.common.vec_env import VecEnv

from pbnflow.compiled import Bits, Flags, Floats, Ints
from pbnflow.control.problem import ControlProblem

Observation = NDArray[np.float32]


def _observed(states: Bits) -> Observation:
    return 2 * states.astype(np.float32, order="C") - 1


def _starts(problem: ControlProblem, count: int, anywhere: float, rng: np.random.Generator) -> Bits:
    patterns = problem.starts[rng.integers(len(problem.starts), size=count)]
    patterns[rng.random(count) < anywhere] = problem.rest
    return problem.origin.completed(patterns, rng)


class ControlEnv(gymnasium.Env[Observation, np.int64]):
    """`random_starts` is the share of episodes that begin in a uniformly random state."""

    def __init__(self, problem: ControlProblem, random_starts: float = 0.0) -> None:
        self.problem, self.random_starts = problem, random_starts
        self.observation_space = gymnasium.spaces.Box(-1, 1, (len(problem.network),))
        self.action_space = gymnasium.spaces.Discrete(len(problem.actions))

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        super().reset(seed=seed)
        self._state, self._clock = _starts(self.problem, 1, self.random_starts, self.np_random), 0
        return _observed(self._state[0]), {}

    def step(self, action: np.int64) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        arrival = self.problem.step(self._state, np.array([action]), self._clock, self.np_random)
        self._state, self._clock = arrival.states, self._clock + 1
        reward, done = arrival.rewards.item(), arrival.done.item()
        info = {"is_success": bool(arrival.earned.item())}
        return _observed(self._state[0]), reward, done, False, info


class BatchedControlEnv(VecEnv):
    """Many episodes stepped by one kernel call. Rewards come in units of the success reward."""

    def __init__(self, problem: ControlProblem, size: int, random_starts: float, seed: int) -> None:
        self._single = ControlEnv(problem, random_starts)
        super().__init__(size, self._single.observation_space, self._single.action_space)
        self._rng = np.random.default_rng(seed)
        self._states = np.zeros((size, len(problem.network)), np.uint8)
        self._clocks = np.zeros(size, np.int64)

    def _restart(self, which: Flags) -> Observation:
        problem, anywhere = self._single.problem, self._single.random_starts
        self._states[which] = _starts(problem, int(which.sum()), anywhere, self._rng)
        self._clocks[which] = 0
        return _observed(self._states)

    def reset(self) -> Observation:
        return self._restart(np.ones(self.num_envs, bool))

    def step_async(self, actions: Ints) -> None:
        self._actions = actions

    def step_wait(self) -> tuple[Observation, Floats, Flags, list[dict[str, Any]]]:
        problem = self._single.problem
        arrival = problem.step(self._states, self._actions, self._clocks, self._rng)
        self._states, self._clocks = arrival.states, self._clocks + 1
        rewards = arrival.rewards / problem.rewards.success
        return self._restart(arrival.done), rewards, arrival.done, [{}] * self.num_envs

    def get_attr(self, attr_name: str, indices: Any = None) -> list[Any]:
        return [getattr(self._single, attr_name)] * self.num_envs

    def set_attr(self, attr_name: str, value: Any, indices: Any = None) -> None:
        setattr(self._single, attr_name, value)

    def env_method(self, method_name: str, *args: Any, **kwargs: Any) -> Any:
        raise NotImplementedError("The episodes of a batch have no environments of their own.")

    def env_is_wrapped(self, wrapper_class: Any, indices: Any = None) -> list[bool]:
        return [False] * self.num_envs

    def close(self) -> None:
        """There is nothing to release."""
