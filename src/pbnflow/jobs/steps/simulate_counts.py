"""Simulate two cohorts from a planted network."""

from pbnflow.data.simulated import simulate_study
from pbnflow.files import write_text
from pbnflow.jobs.job import Job
from pbnflow.network.io import save_network
from pbnflow.tables import write_matrix, write_table


def run(job: Job) -> None:
    assert job.analysis.simulate
    study = simulate_study(job.analysis.simulate, job.params.seed)
    write_matrix(job.output.counts, study.counts)
    write_table(job.output.samples, study.sheet)
    write_text(job.output.candidates, "\n".join(study.candidates) + "\n")
    save_network(study.truth, job.output.truth)
    write_matrix(job.output.states, study.states)
