import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from stable_baselines3.common.env_checker import check_env as check_for_baselines

from pbnflow.config.control import Ppo
from pbnflow.control.environment import BatchedControlEnv, ControlEnv
from pbnflow.control.evaluation import evaluate
from pbnflow.control.policy import NoAction
from pbnflow.control.ppo.training import train_ppo
from pbnflow.control.problem import ControlProblem
from tests.networks import lac_operon, parse, random_network, t_cell


def test_the_environment_passes_both_checkers():
    check_env(ControlEnv(lac_operon(8), random_starts=0.5), skip_render_check=True)
    check_for_baselines(ControlEnv(lac_operon(8)))


@pytest.mark.parametrize(("horizon", "reward"), [(1, -1), (2, 1)])
def test_the_deadline_terminates_and_a_hit_on_the_last_step_counts(horizon, reward):
    problem = ControlProblem(
        parse("a, 1", "b, a"), start={"*": 0}, target={"b": 1}, horizon=horizon
    )
    environment = ControlEnv(problem)
    environment.reset(seed=0)
    steps = [environment.step(0) for _ in range(horizon)]
    assert steps[-1][1:4] == (reward, True, False)


def test_the_batched_environment_has_the_exact_dynamics():
    problem = ControlProblem(random_network(3), target={"g0": 1, "g1": 0}, horizon={2: 0.5, 4: 0.5})
    batch = BatchedControlEnv(problem, 500, 0, seed=0)
    batch.reset()
    ends = np.concatenate(
        [r[done] for _, r, done, _ in (batch.step(np.zeros(500, int)) for _ in range(300))]
    )
    success = evaluate(problem, NoAction(problem)).success
    assert 0.05 < success < 0.95
    assert (ends > 0).mean() == pytest.approx(success, abs=0.01)


def test_ppo_solves_the_published_model(melanoma):
    training = train_ppo(melanoma, Ppo(random_starts=1), seed=1)
    assert training.curve.steps.iloc[-1] >= 500_000
    assert evaluate(melanoma, training.policy).success >= 0.999


def test_ppo_runs_on_the_t_cell_network_and_repeats_with_its_seed():
    problem, settings = t_cell(9), Ppo(steps=100_000)
    first, second = (train_ppo(problem, settings, seed=2).policy for _ in range(2))
    assert all((a == b).all() for a, b in zip(first.layers, second.layers, strict=True))
    assert evaluate(problem, first).success > 0.9
