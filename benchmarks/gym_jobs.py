"""Both sides of the jobs that the melanoma paper does with gym-PBN: simulation and PPO."""

import copy
from typing import Any

import gymnasium
import numpy as np

import pbnflow
from benchmarks.inputs import hard_problem, paper_problem
from benchmarks.measure import Timed, best_of, timed
from pbnflow.config.control import Ppo
from pbnflow.control.ppo import training
from pbnflow.network.expression import renamed, to_text
from pbnflow.network.states import all_states

_SIMULATED_STEPS = 10_000_000
_GOOD_ENOUGH = 0.9  # of the optimum
_STRETCH = training.EPISODES * training.ROLLOUT  # steps between two looks at an agent
_MOST_STRETCHES = 60


def _gym_pbn(problem: pbnflow.ControlProblem) -> Any:
    from gym_PBN.envs.pbn_env import PBNEnv

    network, words = problem.network, {"!": "not ", "&": "and", "|": "or"}
    # Its parser wants names that end in digits, and words for operators.
    short = {node: f"x{k}" for k, node in enumerate(network.nodes)}

    def spelt(function: Any) -> str:
        return to_text(renamed(function, short), ("False", "True")).translate(str.maketrans(words))

    functions = [[(spelt(f), p) for f, p in rule.choices] for rule in network.rules.values()]
    everything = all_states(len(network))
    target = set(map(tuple, everything[problem.goal.target.met_by(everything)].tolist()))
    return PBNEnv(
        logic_func_data=(list(short.values()), functions),
        goal_config={"target": target, "all_attractors": []},
        reward_config={"successful_reward": 1, "wrong_attractor_cost": 0, "action_cost": 0},
    )


def our_simulation() -> Timed:
    problem = paper_problem("published")
    starts = problem.origin.draw(_SIMULATED_STEPS // 100, np.random.default_rng(0))
    run = best_of(lambda: problem.network.simulate(starts, 100, 0))
    return run._replace(answer=run.answer[50:].mean(axis=(0, 1)))


def gym_simulation() -> Timed:
    environment, steps = _gym_pbn(paper_problem("published")), 100_000
    environment.reset(seed=0)
    run = timed(
        lambda: [environment.step(0)[0] for _ in range(steps)],
        _SIMULATED_STEPS / steps,
        "1% of the steps",
    )
    return run._replace(answer=np.mean(run.answer[50:], axis=0))


class _SameEpisodes(gymnasium.Wrapper):
    """gym-PBN with pbnflow's starts, deadline and rewards, and nodes seen as -1 and 1."""

    def __init__(self, environment: Any, problem: pbnflow.ControlProblem, seed: int) -> None:
        super().__init__(environment)
        self.observation_space = gymnasium.spaces.Box(-1, 1, (len(problem.network),))
        self._problem, self._rng = problem, np.random.default_rng(seed)

    def reset(self, **options: Any) -> tuple[Any, dict[str, Any]]:
        start = self._problem.starts[0] > 0
        if self._rng.random() < Ppo().random_starts:
            start = self._rng.random(len(start)) < 0.5
        self.env.PBN.state, self._clock = start, 0
        return 2 * start.astype(np.float32) - 1, {}

    def step(self, action: Any) -> tuple[Any, float, bool, bool, dict[str, Any]]:
        state, reward, hit, _, _ = self.env.step(action)
        self._clock += 1
        missed = not hit and self._clock == self._problem.horizon
        return 2 * state.astype(np.float32) - 1, reward - missed, hit or missed, False, {}


def _peer_agent(problem: pbnflow.ControlProblem, tuned: bool, seed: int) -> Any:
    """With Stable-Baselines3's defaults, as in the paper, or with pbnflow's own settings."""
    from stable_baselines3 import PPO
    from stable_baselines3.common.vec_env import DummyVecEnv

    model = _gym_pbn(problem)
    copies = [
        _SameEpisodes(copy.deepcopy(model), problem, seed * training.EPISODES + k)
        for k in range(training.EPISODES if tuned else 1)
    ]
    environment = DummyVecEnv([lambda one=one: one for one in copies])
    if tuned:
        return training.new_agent(environment, Ppo(), seed)
    return PPO("MlpPolicy", environment, seed=seed, device="cpu")


def _time_to_learn(problem: pbnflow.ControlProblem, agent: Any) -> Timed:
    """Scoring is exact, and off the clock. The answer says whether the agent got there."""
    wanted, seconds = _GOOD_ENOUGH * pbnflow.solve(problem).optimal.success, 0.0
    for _ in range(_MOST_STRETCHES):
        seconds += timed(lambda: agent.learn(_STRETCH, reset_num_timesteps=False)).seconds
        success = pbnflow.evaluate(problem, training.policy_of(agent, problem)).success
        if success >= wanted:
            break
    return Timed(seconds, success >= wanted, f"{agent.num_timesteps:,} steps")


def our_ppo(seed: int) -> Timed:
    from pbnflow.control.environment import BatchedControlEnv

    problem = hard_problem()
    training.train_ppo(problem, Ppo(steps=1))
    environment = BatchedControlEnv(problem, training.EPISODES, Ppo().random_starts, seed)
    return _time_to_learn(problem, training.new_agent(environment, Ppo(), seed))


def gym_ppo(seed: int, tuned: bool) -> Timed:
    problem = hard_problem()
    training.train_ppo(problem, Ppo(steps=1))
    return _time_to_learn(problem, _peer_agent(problem, tuned, seed))
