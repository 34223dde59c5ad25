"""Bring a given model into the one format that the other steps read."""

from pbnflow.jobs.job import Job
from pbnflow.network.io import load_network, save_network


def run(job: Job) -> None:
    save_network(load_network(job.input.model), job.output.model)
