"""Describe each of an analysis's networks: its wiring, its rules, and where it settles."""

from typing import NamedTuple

import pandas as pd

from pbnflow.dynamics import influence
from pbnflow.dynamics.attractors.search import find_attractors
from pbnflow.dynamics.attractors.tables import attractor_table, remarks, trap_table
from pbnflow.dynamics.base import Dynamics
from pbnflow.dynamics.condition import Condition
from pbnflow.dynamics.schemes import dynamics_of, usual_updates
from pbnflow.files import read_json, write_text
from pbnflow.jobs.job import Job
from pbnflow.network.io import load_network
from pbnflow.network.model import Network
from pbnflow.screens.long_run import long_run_table
from pbnflow.tables import stacked, write_table


class _Description(NamedTuple):
    tables: dict[str, pd.DataFrame]  # by the names of the rule's outputs
    remarks: list[str]
    gaps: tuple[str, ...]


def _phenotypes(job: Job, network: Network) -> dict[str, Condition]:
    target = read_json(job.input.target)["pattern"] if job.input.target else job.analysis.target
    formulas = ({"target": target} if target else {}) | job.analysis.phenotypes
    return {name: Condition.of(network, formula, name) for name, formula in formulas.items()}


def _described(job: Job, dynamics: Dynamics) -> _Description:
    network, seed = dynamics.network, job.params.seed
    phenotypes = _phenotypes(job, network)
    holds = network.pattern(network.row(job.analysis.hold, "hold"))
    landscape = find_attractors(dynamics, job.analysis.attractors, seed, holds)
    tables = {
        "attractors": attractor_table(dynamics, landscape, phenotypes),
        "traps": trap_table(dynamics, phenotypes, holds),
        "long_run": long_run_table(dynamics, phenotypes, seed, holds),
        "edges": influence.edge_table(network),
        "influence": influence.influence_table(network),
        "rules": influence.rule_table(network),
        "logic": influence.summary_table(network),
    }
    return _Description(tables, remarks(dynamics, holds), landscape.gaps)


def run(job: Job) -> None:
    cohorts = [cohort for cohort in ("source", "reference") if cohort in job.input]
    networks = {cohort: load_network(job.input[cohort]) for cohort in cohorts}
    by_visits = job.input.target and not networks["source"].rates
    usual = "synchronous" if by_visits else usual_updates(networks["source"])
    updates = job.analysis.updates or usual
    described = {
        cohort: _described(job, dynamics_of(network, updates, job.analysis.noise))
        for cohort, network in networks.items()
    }
    for name in described["source"].tables:
        by_cohort = {cohort: one.tables[name] for cohort, one in described.items()}
        write_table(job.output[name], stacked(by_cohort, "cohort"))
    write_table(job.output.shift, influence.influence_shift(networks))

    notes = list(described["source"].remarks)
    for cohort, one in described.items():
        label = f"{job.params.labels[cohort]}: " if len(cohorts) > 1 else ""
        notes += [label + gap for gap in one.gaps]
    write_text(job.output.notes, "".join(f"{note}\n" for note in notes))
