"""Both sides of the control jobs: exact solving, simulation, PPO, Q-learning and SHAP."""

import random
import tempfile
from typing import Any

import numpy as np

import pbnflow
from benchmarks.inputs import PAPERS, paper_problem, random_problem
from benchmarks.measure import Timed, best_of, timed
from pbnflow.config.control import Ppo
from pbnflow.control.exact.optimal import optimise
from pbnflow.control.policy import NeuralPolicy
from pbnflow.control.ppo.training import train_ppo
from pbnflow.control.qlearning.learner import learn
from pbnflow.control.rollout import draw_starts, roll_out
from pbnflow.explanation.shapley import Explainer
from pbnflow.network.expression import renamed, to_text
from pbnflow.network.formats import prism
from pbnflow.network.states import all_states, matches

_SIMULATED_STEPS = 10_000_000
_PPO_STEPS = 500_000
_EPISODES, _KERNEL_STATES = 10_000, 20


def our_optimum(genes: int) -> Timed:
    optimise(random_problem(6, 0))
    # A problem keeps its tables, so each run gets a new one.
    problems = [random_problem(genes, 0) for _ in range(3 if genes < 22 else 1)]
    return best_of(lambda: optimise(problems.pop()).value, len(problems))


def storm_optimum(genes: int, engine: str) -> Timed:
    import stormpy

    problem = random_problem(genes, 0)
    goal = " & ".join(f"{'!' * (1 - bit)}x_{gene}" for gene, bit in problem.target_pattern.items())
    with tempfile.NamedTemporaryFile("w", suffix=".prism") as file:
        start = problem.network.pattern(problem.starts[0])
        print(prism.write(problem.network, start), file=file, flush=True)
        program = stormpy.parse_prism_program(file.name)
    formulas = stormpy.parse_properties(f"Pmax=? [F<={problem.horizon} {goal}]", program)
    build = stormpy.build_model if engine == "sparse" else stormpy.build_symbolic_model

    def check() -> float:
        model = build(program, formulas)
        result = stormpy.model_checking(model, formulas[0], only_initial_states=True)
        result.filter(stormpy.create_filter_initial_states(model))
        return result.get_min()

    return timed(check, note=f"{engine} engine")


def _gym_pbn(problem: pbnflow.ControlProblem) -> Any:
    from gym_PBN.envs.pbn_env import PBNEnv

    network, words = problem.network, {"!": "not ", "&": "and", "|": "or"}
    # Its parser wants names that end in digits, and words for operators.
    short = {node: f"x{k}" for k, node in enumerate(network.nodes)}

    def spelt(function: Any) -> str:
        return to_text(renamed(function, short), ("False", "True")).translate(str.maketrans(words))

    functions = [[(spelt(f), p) for f, p in rule.choices] for rule in network.rules.values()]
    everything = all_states(len(network))
    target = set(map(tuple, everything[matches(everything, problem.target)].tolist()))
    goal = {"target": target, "all_attractors": [{tuple(s)} for s in problem.starts.tolist()]}
    rewards = {"successful_reward": 100, "wrong_attractor_cost": 5, "action_cost": 0}
    return PBNEnv(
        logic_func_data=(list(short.values()), functions), goal_config=goal, reward_config=rewards
    )


def our_simulation() -> Timed:
    problem = paper_problem("published")
    starts = draw_starts(problem, _SIMULATED_STEPS // 100, np.random.default_rng(0))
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


def our_ppo() -> Timed:
    problem = paper_problem("published")
    train_ppo(problem, Ppo(steps=1))
    run = timed(lambda: train_ppo(problem, Ppo(steps=_PPO_STEPS, random_starts=1), 1).policy)
    return run._replace(answer=pbnflow.evaluate(problem, run.answer).success)


def gym_ppo() -> Timed:
    """Stable-Baselines3's defaults on one environment, as in the paper."""
    import torch
    from gymnasium.wrappers import TimeLimit
    from stable_baselines3 import PPO

    problem, steps = paper_problem("published"), 102_400
    agent = PPO("MlpPolicy", TimeLimit(_gym_pbn(problem), 15), seed=1, device="cpu")
    run = timed(lambda: agent.learn(steps), _PPO_STEPS / steps, "20% of the steps")
    linear = [*agent.policy.mlp_extractor.policy_net[::2], agent.policy.action_net]
    layers = [torch.vstack([m.weight.T, m.bias]).detach().numpy() for m in linear]
    # It saw nodes as 0 and 1; NeuralPolicy gives them as -1 and 1.
    layers[0][:-1] /= 2
    layers[0][-1] += layers[0][:-1].sum(axis=0)
    policy = NeuralPolicy(problem.network.nodes, problem.actions.names, layers)
    return run._replace(answer=pbnflow.evaluate(problem, policy).success)


def our_q_learning() -> Timed:
    problem = paper_problem("experiment_1_fixed")
    settings = PAPERS.reachability["experiment_1_fixed"].q_learning
    run = best_of(lambda: learn(problem, settings, 1))
    table = run.answer.table
    start = run.answer.values_at(problem.starts, np.array([0])).max()
    return Timed(
        run.seconds, start, f"{table.visits.sum() / run.seconds / 1e6:.0f} million steps a second"
    )


def python_q_learning() -> Timed:
    """Algorithm 1 on the lac operon, with the rules written out and a dictionary for a table."""
    episodes, horizon, draw = 3_000_000, 8, random.Random(1).random
    start, goal, table = (False,) * 9, (*(True,) * 6, False, True, True), {}

    def step(x: tuple[bool, ...], u1: bool, u2: bool) -> tuple[bool, ...]:
        x1, x2, x3, x4, x5, x6, x7, x8, x9 = x
        lactose = (not u1 and x2 and u2) if draw() < 0.7 else x5
        trace = (not u1 and (x5 or u2)) if draw() < 0.6 else x9
        return (
            not x7 and x3,
            x1,
            not u1,
            x5 and x6,
            lactose,
            x1,
            not (x4 or x8),
            x4 or x5 or x9,
            trace,
        )

    def train() -> int:
        steps = 0
        for episode in range(1, episodes + 1):
            rate, exploration = min(1, (0.001 * episode) ** -0.54), 1 - 0.99 * episode / episodes
            state = start
            for time in range(horizon):
                row = table.setdefault((state, time), [0.0] * 4)
                action = int(draw() * 4) if draw() < exploration else row.index(max(row))
                state, steps = step(state, action > 1, action % 2 == 1), steps + 1
                if state == goal or time + 1 == horizon:
                    row[action] += rate * ((1 if state == goal else -1) - row[action])
                    break
                row[action] += rate * (max(table.get((state, time + 1), [0.0])) - row[action])
        return steps

    run = timed(train)
    return Timed(
        run.seconds,
        max(table[start, 0]),
        f"{run.answer / run.seconds / 1e6:.2f} million steps a second",
    )


def _visited() -> tuple[Any, ...]:
    """A trained agent, the background, and every state and action of 10,000 episodes."""
    problem, rng = paper_problem("published"), np.random.default_rng(0)
    policy = train_ppo(problem, Ppo(steps=100_000, random_starts=1), 1).policy
    moves = list(roll_out(problem, policy, draw_starts(problem, _EPISODES, rng), rng))
    states = np.vstack([move.states for move in moves])
    actions = np.concatenate([move.actions for move in moves])
    return policy, problem.starts, states, actions, rng.choice(len(states), _KERNEL_STATES)


def our_shap() -> Timed:
    policy, background, states, actions, checked = _visited()
    run = best_of(lambda: Explainer(policy, background).values(states, actions, 0 * actions))
    return Timed(run.seconds, run.answer[checked], f"{len(states):,} states")


def kernel_shap() -> Timed:
    import shap

    policy, background, states, actions, checked = _visited()
    explainer = shap.KernelExplainer(lambda rows: policy.scores(rows, 0), background * 1.0)

    def explain() -> Any:
        return [
            explainer.shap_values(states[k] * 1.0, l1_reg=0, silent=True)[:, actions[k]]
            for k in checked
        ]

    explain()
    return timed(explain, len(states) / len(checked), f"{len(checked)} of the states")
