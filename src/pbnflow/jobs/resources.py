"""Memory in MB and run time in minutes for each kind of job, from the size of its input.

They are ceilings for a cluster's scheduler, about three times what a current core needs.
Snakemake asks again once a job's inputs exist.
"""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

from pbnflow.config.inference import Simulation
from pbnflow.config.workflow import Experiment

Estimate = Callable[[Any, Any], int]


def _input_mb(input: Any) -> float:
    """The input's size once unzipped, roughly."""
    paths = map(Path, input)
    return sum(p.stat().st_size * (5 if p.suffix in (".gz", ".xlsx") else 1) for p in paths) / 1e6


def _problem_size(input: Any) -> dict[str, float]:
    return json.loads(Path(input.problem).read_bytes())["size"]


def table_memory(wildcards: Any, input: Any) -> int:
    return round(1000 + 25 * _input_mb(input))


def table_minutes(wildcards: Any, input: Any) -> int:
    return round(5 + _input_mb(input))


def simulation_memory(settings: Simulation) -> int:
    return 1000 + settings.subjects * settings.background // 3000


def learning_minutes(experiment: Experiment, repetitions: int) -> int:
    methods = len(experiment.transfer.methods) if experiment.transfer else 1
    return 5 + (2 + repetitions * methods) * experiment.q_learning.episodes // 5_000_000


def solver_memory(wildcards: Any, input: Any) -> int:
    return round(1500 + _problem_size(input)["exact_mb"])


def solver_minutes(rounds: Callable[[Any], float] = lambda wildcards: 1) -> Estimate:
    """For a job that does as much as `rounds` solutions of the problem."""

    def minutes(wildcards: Any, input: Any) -> int:
        size = _problem_size(input)
        seconds = size["horizon"] * (size["exact_mb"] / 500 + size["nodes"] / 1000)
        return round(5 + rounds(wildcards) * seconds / 60)

    return minutes
