"""Both sides of the control jobs: exact solving and Q-learning."""

import random
import tempfile

import numpy as np

from benchmarks.inputs import PAPERS, paper_problem, random_problem
from benchmarks.measure import Timed, best_of, timed
from pbnflow.control.exact.optimal import optimise
from pbnflow.control.qlearning.learner import learn
from pbnflow.network.formats import prism


def our_optimum(genes: int, seed: int) -> Timed:
    optimise(random_problem(6, 0))
    # A problem keeps its tables, so each run gets a new one.
    problems = [random_problem(genes, seed) for _ in range(3 if genes < 22 else 1)]
    return best_of(lambda: optimise(problems.pop()).value, len(problems))


def storm_optimum(genes: int, seed: int, engine: str) -> Timed:
    import stormpy

    problem = random_problem(genes, seed)
    goal = " & ".join(f"{'!' * (1 - bit)}x_{gene}" for gene, bit in problem.settings.target.items())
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
