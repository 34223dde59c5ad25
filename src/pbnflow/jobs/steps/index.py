"""Link the pages."""

from pathlib import Path

from pbnflow.jobs.job import Job
from pbnflow.papers.page import INTRODUCTION, claims_sections
from pbnflow.report.index import write_index
from pbnflow.tables import read_tables


def run(job: Job) -> None:
    path, entries = Path(job.output.page), [Path(entry) for entry in job.input.entries]
    if job.input.reproduction:
        claims = claims_sections(read_tables(job.input.reproduction))
        write_index(path, entries, INTRODUCTION, claims)
    else:
        write_index(path, entries)
