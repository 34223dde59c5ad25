"""Gather the experiments, and draw their figures and their page."""

from pathlib import Path

from pbnflow.jobs.job import Job
from pbnflow.report.index import write_entry
from pbnflow.report.page import write_page
from pbnflow.report.reachability import reachability_page
from pbnflow.tables import read_tables, write_table


def run(job: Job) -> None:
    summary = read_tables(job.input.summaries)
    write_table(job.output.summary, summary)
    path = Path(job.output.page)
    page = reachability_page(path.parent, summary)
    write_page(path, page, Path(job.output.gallery))
    write_entry(Path(job.output.entry), page)
