"""Analyses of a chosen size, on inputs that nothing was tuned to.

Each writes its files into a folder and returns its settings.
"""

import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import yaml

import pbnflow
from benchmarks.commands import run, show, slowest_job
from benchmarks.inputs import random_problem
from pbnflow.config.inference import Simulation
from pbnflow.data.simulated import simulate_study

Analysis = dict[str, Any]
Scenario = Callable[[Path], Analysis]
VERDICT, REPORT = "results/a/summary.json", "results/a/report.html"
_GENES, _SEED = 20_000, 7
_FILES = {"counts": "counts.csv", "samples": "samples.csv"}


def cohorts(samples: int = 30, paired: bool = False, **settings: Any) -> Scenario:
    def write(folder: Path) -> Analysis:
        subjects = samples // (4 if paired else 2)
        study = simulate_study(
            Simulation(subjects=subjects, paired=paired, background=_GENES), _SEED
        )
        study.counts.to_csv(folder / "counts.csv")
        study.sheet.to_csv(folder / "samples.csv", index=False)
        design = {"cohorts": {"column": "condition", "source": "diseased", "reference": "healthy"}}
        if paired:
            design |= {
                "subject": "subject",
                "time": {"column": "visit", "order": ["first", "second"]},
            }
        return _FILES | design | settings

    return write


def time_course(subjects: int) -> Scenario:
    """Each subject is sampled at six uneven times."""
    hours = [0, 1, 2, 4, 8, 12]

    def write(folder: Path) -> Analysis:
        network, rng = random_problem(12, _SEED).network, np.random.default_rng(_SEED)
        starts = rng.integers(2, size=(subjects, len(network)), dtype=np.uint8)
        on = np.vstack(network.simulate(starts, hours[-1], rng)[hours]).T
        steady = np.tile(2 ** rng.uniform(3, 12, (_GENES, 1)), on.shape[1])
        means = np.vstack([100 * 8.0**on, steady])
        sheet = pd.MultiIndex.from_product([hours, range(subjects)], names=["hours", "donor"])
        names = pd.Index([f"d{donor}_{hour}h" for hour, donor in sheet], name="sample")
        genes = [*network.nodes, *(f"BG{number}" for number in range(_GENES))]
        counts = rng.poisson(rng.gamma(16, means / 16))
        pd.DataFrame(counts, genes, names).to_csv(folder / "counts.csv")
        sheet.to_frame().set_axis(names).to_csv(folder / "samples.csv")
        return _FILES | {"subject": "donor", "time": {"column": "hours"}, "target": {"g0": 1}}

    return write


def model(nodes: int, **settings: Any) -> Scenario:
    def write(folder: Path) -> Analysis:
        pbnflow.save(random_problem(nodes, _SEED).network, folder / "model.bn")
        return {"model": "model.bn", "target": {"g0": 1, "g1": 0}} | settings

    return write


def patients(samples: int, nodes: int = 50) -> Scenario:
    def write(folder: Path) -> Analysis:
        levels = np.random.default_rng(_SEED).beta(2, 2, (nodes, samples))
        genes, names = [f"g{k}" for k in range(nodes)], [f"p{k}" for k in range(samples)]
        pd.DataFrame(levels, genes, names).to_csv(folder / "levels.csv")
        return model(nodes, counts="levels.csv", values="levels")(folder)

    return write


def time_workflow(name: str, scenario: Scenario, target: str = REPORT) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        (folder / "config.yaml").write_text(yaml.safe_dump({"analyses": {"a": scenario(folder)}}))
        show(name, run(folder, "run", target, "--cores=2"), slowest_job(folder))
