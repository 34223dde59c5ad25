"""Link the pages."""

from pathlib import Path

from pbnflow.jobs.job import Job
from pbnflow.papers.page import claims_sections, introduction, premise_section
from pbnflow.report.index import write_index
from pbnflow.tables import read_table, read_tables


def run(job: Job) -> None:
    path, entries = Path(job.output.page), [Path(entry) for entry in job.input.entries]
    if not job.input.reproduction:
        write_index(path, entries)
        return
    claims = read_tables(job.input.reproduction)
    validations = {Path(table).parent.name: read_table(table) for table in job.input.validations}
    sections = [*claims_sections(claims), premise_section(validations)]
    write_index(path, entries, introduction(claims), sections)
