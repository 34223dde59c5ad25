"""Training, priming and explaining policies."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal

from pbnflow.config import control as settings
from pbnflow.control.evaluation import Evaluation, evaluate
from pbnflow.control.policy import Policy
from pbnflow.control.ppo.training import train_ppo
from pbnflow.control.priming import sweep as priming
from pbnflow.control.problem import ControlProblem
from pbnflow.control.qlearning.learner import learn
from pbnflow.errors import InputError
from pbnflow.explanation.views import ShapViews, explain_policy


@dataclass(frozen=True)
class Trained:
    policy: Policy
    evaluation: Evaluation

    def __repr__(self) -> str:
        return f"{self.policy}: {self.evaluation}\n{self.evaluation.question}"


def train(
    problem: ControlProblem,
    method: Literal["ppo", "q_learning"] = "ppo",
    seed: int = 0,
    **options: Any,
) -> Trained:
    """Learn a policy from simulated episodes, and score it."""
    policy: Policy
    if method == "ppo":
        policy = train_ppo(problem, settings.Ppo.checked(options), seed).policy
    elif method == "q_learning":
        policy = learn(problem, settings.QLearning.checked(options), seed).table.policy()
    else:
        raise InputError(f"method: {method!r} is neither 'ppo' nor 'q_learning'.")
    return Trained(policy, evaluate(problem, policy, seed=seed))


def prime(
    problem: ControlProblem,
    policies: Mapping[str, Policy] | None = None,
    seed: int = 0,
    **options: Any,
) -> priming.PrimingResult:
    """Hold each gene and the best pairs. After a brief hold comes no action, or each policy."""
    return priming.prime(problem, policies, settings.Priming.checked(options), seed)


def explain(problem: ControlProblem, policy: Policy, seed: int = 0, **options: Any) -> ShapViews:
    """SHAP values of a policy's choices."""
    return explain_policy(problem, policy, settings.Explanation.checked(options), seed=seed)
