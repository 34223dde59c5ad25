"""Bring a public file into the results."""

from pbnflow.data.download import fetch
from pbnflow.files import write_bytes
from pbnflow.jobs.job import Job


def run(job: Job) -> None:
    # A copy, because Snakemake deletes outputs and other runs may be reading the original.
    original = fetch(job.wildcards.file, job.params.downloads)
    write_bytes(job.output.file, original.read_bytes())
