"""Describe each of an analysis's networks: its wiring, its rules, and where it settles."""

from collections.abc import Mapping

import pandas as pd

from pbnflow.config.control import Formula
from pbnflow.dynamics import influence
from pbnflow.dynamics.attractors.search import find_attractors
from pbnflow.dynamics.attractors.tables import attractor_table, remarks, trap_table
from pbnflow.dynamics.base import Dynamics
from pbnflow.dynamics.condition import Condition
from pbnflow.dynamics.schemes import dynamics_of, usual_updates
from pbnflow.files import read_json, write_text
from pbnflow.jobs.job import Job
from pbnflow.network.io import load_network
from pbnflow.screens.long_run import long_run_table
from pbnflow.tables import stacked, write_table


def _tables(
    job: Job, dynamics: Dynamics, formulas: Mapping[str, Formula]
) -> tuple[dict[str, pd.DataFrame], list[str]]:
    """One network's tables, by the names of the rule's outputs, and the notes on them."""
    network, seed = dynamics.network, job.params.seed
    phenotypes = {name: Condition.of(network, given, name) for name, given in formulas.items()}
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
    return tables, [*remarks(dynamics, holds), *landscape.gaps]


def run(job: Job) -> None:
    analysis = job.analysis
    cohorts = [cohort for cohort in ("source", "reference") if cohort in job.input]
    networks = {cohort: load_network(job.input[cohort]) for cohort in cohorts}
    target = read_json(job.input.target)["pattern"] if job.input.target else analysis.target
    formulas = ({"target": target} if target else {}) | analysis.phenotypes
    updates = analysis.updates or usual_updates(networks["source"])

    tables, notes = {}, list[str]()
    for cohort, network in networks.items():
        tables[cohort], said = _tables(job, dynamics_of(network, updates, analysis.noise), formulas)
        notes += said
    for name in tables["source"]:
        by_cohort = {cohort: tables[cohort][name] for cohort in cohorts}
        write_table(job.output[name], stacked(by_cohort, "cohort"))
    write_table(job.output.shift, influence.influence_shift(networks))
    write_text(job.output.notes, "".join(f"{note}\n" for note in dict.fromkeys(notes)))
