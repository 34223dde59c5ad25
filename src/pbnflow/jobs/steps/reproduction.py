"""Set the papers' claims beside our results."""

from pathlib import Path

from pbnflow.jobs.job import Job
from pbnflow.papers.reproduction import reproduction_table
from pbnflow.tables import write_table


def run(job: Job) -> None:
    path = Path(job.output.table)
    write_table(path, reproduction_table(job.input.claims, path.parent, job.params.names))
