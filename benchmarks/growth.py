"""Time and memory at the usual size and at ten times it: python -m benchmarks.growth [PART ...].

The part `published` needs the folder PBNFLOW_TEST_DATA/models.
"""

import os
import sys
import tempfile
from pathlib import Path
from typing import Any

import numpy as np

import pbnflow
from benchmarks.commands import HEADER, run, show
from benchmarks.measure import Timed, measure, timed
from benchmarks.scenarios import (
    REPORT,
    VERDICT,
    cohorts,
    model,
    patients,
    time_course,
    time_workflow,
)

MODELS = (
    "bbm070_mapk_cancer_cell_fate",
    "bbm012_t_cell_receptor_signaling",
    "bbm004_erbb_receptor_signaling",
    "bbm247_mammalian_epidermis",
)
_FIT = """
import pandas as pd, pbnflow
table, samples = (pd.read_csv(name, index_col=0) for name in ("counts.csv", "samples.csv"))
pbnflow.fit(table, samples, cohorts={cohorts}).verdict()
"""
_QUESTIONS = {
    "solve": ["--target", "g0=1,g1=0"],
    "attractors": [],
    "simulate": ["--hold", "g2=0", "--updates", "asynchronous"],
    "screen": ["--target", "g0 & !g1", "--size", "1", "--updates", "asynchronous"],
}


def data() -> None:
    print(HEADER)
    for name, scenario in {
        "30 samples": cohorts(),
        "300 samples": cohorts(300),
        "300 samples at two visits": cohorts(300, paired=True),
        "1,000 candidates": cohorts(genes={"candidates": 1000}),
        "20 genes in the network": cohorts(genes={"top": 20}),
        "horizon 150": cohorts(horizon=150),
        "a time course of 24 samples": time_course(4),
        "a time course of 240 samples": time_course(40),
    }.items():
        time_workflow(f"verdict: {name}", scenario, VERDICT)
    time_workflow("report: 300 samples", cohorts(300))
    time_workflow("report: 20 genes in the network", cohorts(genes={"top": 20}))


def models() -> None:
    print(HEADER)
    for name, scenario in {
        "a model of 12 nodes": model(12),
        "a model of 120 nodes": model(120),
        "all pairs of holds on 30 nodes": model(30, screen={}),
        "10 patients on 50 nodes": patients(10),
        "100 patients on 50 nodes": patients(100),
    }.items():
        time_workflow(f"report: {name}", scenario, REPORT)


def interfaces() -> None:
    """The command line and Python, imports included."""
    print(HEADER)
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        for samples in (30, 300):
            program = _FIT.format(**cohorts(samples)(folder))
            usage = run(folder, "-c", program, program=sys.executable)
            show(f"`pbnflow.fit(...).verdict()`, {samples} samples", usage)
        for nodes in (12, 120):
            model(nodes)(folder)
            for command, options in _QUESTIONS.items():
                show(
                    f"`pbnflow {command}`, {nodes} nodes",
                    run(folder, command, "model.bn", *options),
                )


def question(path: Path) -> dict[str, Any]:
    """From all off, set up to two inputs a step to turn on a gene that random inputs seldom do."""
    network, rng = pbnflow.load(path), np.random.default_rng(7)
    posed = {"start": dict.fromkeys(network.nodes, 0), "actions": {"at_once": 2}}
    problem = pbnflow.ControlProblem(network, target={"*": 1}, **posed)
    states, seen = np.repeat(problem.starts, 2000, axis=0), np.zeros((2000, len(network)), bool)
    for step in range(15):
        actions = rng.integers(len(problem.actions), size=2000)
        states = problem.step(states, actions, step, rng).states
        seen |= states > 0
    shares = seen.mean(axis=0)
    rarest = [network.nodes[k] for k in np.argsort(shares, kind="stable") if shares[k] > 0.02]
    return posed | {"target": {rarest[0]: 1}}


def _learners(path: Path) -> Timed:
    problem = pbnflow.ControlProblem(pbnflow.load(path), **question(path))
    solution = pbnflow.solve(problem)
    cells = [
        path.stem[:6],
        len(problem.network),
        len(problem.actions),
        f"{solution.uncontrolled.success:.3f}",
    ]
    for method in ("ppo", "q_learning"):
        trained = timed(lambda: pbnflow.train(problem, method).evaluation.success)  # noqa: B023
        cells.append(f"{trained.answer:.3f} ({trained.seconds:.0f} s)")
    return Timed(
        0, [*cells, f"{solution.optimal.success:.3f}" if solution.optimal else "out of reach"]
    )


def published() -> None:
    if not (shared := os.environ.get("PBNFLOW_TEST_DATA")):
        print("Published models: not measured, as PBNFLOW_TEST_DATA is not set.")
        return
    print("| model | nodes | actions | no action | PPO | Q-learning | optimum |")
    print("|---" * 7 + "|")
    for name in MODELS:
        result = measure(_learners, Path(shared, "models", f"{name}.bnet"))
        print("|", " | ".join(map(str, result.answer)), "|", flush=True)


if __name__ == "__main__":
    parts = {part.__name__: part for part in (data, models, interfaces, published)}
    for name in sys.argv[1:] or parts:
        parts[name]()
