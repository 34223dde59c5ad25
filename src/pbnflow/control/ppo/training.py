"""Training a policy with Stable-Baselines3's PPO."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from pbnflow.config.control import Ppo
from pbnflow.control.evaluation import evaluate, simulate_policy
from pbnflow.control.policy import NeuralPolicy
from pbnflow.control.problem import ControlProblem
from pbnflow.parallel import progress

if TYPE_CHECKING:
    from stable_baselines3 import PPO
    from stable_baselines3.common.vec_env import VecEnv

# Wide, short rollouts: the cost of a step is mostly per call, not per episode.
EPISODES, ROLLOUT, _BATCH, _EPOCHS = 1024, 16, 2048, 3
_CHECKPOINTS = 10
_EXACT_CURVE = 16  # nodes; beyond, scoring every checkpoint exactly would outlast the training


@dataclass(frozen=True)
class Training:
    policy: NeuralPolicy
    curve: pd.DataFrame  # success after each stretch of training


def new_agent(environment: "VecEnv", settings: Ppo, seed: int) -> "PPO":
    import torch
    from stable_baselines3 import PPO
    from stable_baselines3.common.logger import Logger

    # One thread is the fastest for so small a model, and gives the same result on any core count.
    torch.set_num_threads(1)
    agent = PPO(
        "MlpPolicy",
        environment,
        learning_rate=settings.learning_rate,
        n_steps=ROLLOUT,
        batch_size=_BATCH,
        n_epochs=_EPOCHS,
        policy_kwargs={"optimizer_kwargs": {"eps": 1e-5, "fused": True}},
        seed=seed % 2**32,
        device="cpu",
    )
    agent.set_logger(Logger(None, []))
    return agent


def policy_of(agent: "PPO", problem: ControlProblem) -> NeuralPolicy:
    import torch

    modules = [*agent.policy.mlp_extractor.policy_net, agent.policy.action_net]
    linear = [module for module in modules if isinstance(module, torch.nn.Linear)]
    layers = [torch.vstack([m.weight.T, m.bias]).detach().numpy() for m in linear]
    return NeuralPolicy(problem.network.nodes, problem.actions.names, layers)


def train_ppo(problem: ControlProblem, settings: Ppo = Ppo(), seed: int = 0) -> Training:
    from pbnflow.control.environment import BatchedControlEnv

    environment = BatchedControlEnv(problem, EPISODES, settings.random_starts, seed)
    agent = new_agent(environment, settings, seed)
    curve: list[tuple[int, float]] = []
    score = evaluate if len(problem.network) <= _EXACT_CURVE else simulate_policy
    goals = np.linspace(0, settings.steps, _CHECKPOINTS + 1).astype(int)
    for goal in progress("PPO", len(goals), iterable=goals):
        if goal > agent.num_timesteps:
            agent.learn(goal - agent.num_timesteps, reset_num_timesteps=False)
        elif curve:
            continue
        success = score(problem, policy_of(agent, problem), 2000, seed).success
        curve.append((agent.num_timesteps, success))
    return Training(policy_of(agent, problem), pd.DataFrame(curve, columns=["steps", "success"]))
