"""Draw an analysis's figures and its page."""

from pathlib import Path

from pbnflow.jobs.content import content_hash
from pbnflow.jobs.job import Job
from pbnflow.report.analysis import analysis_page
from pbnflow.report.index import write_entry
from pbnflow.report.page import write_page
from pbnflow.report.results import AnalysisResults


def run(job: Job) -> None:
    path = Path(job.output.page)
    results = AnalysisResults(path.parent, job.analysis)
    digests = {Path(source).name: content_hash(source) for source in job.input.sources}
    page = analysis_page(results, job.params.seed, digests)
    write_page(path, page, Path(job.output.gallery))
    write_entry(Path(job.output.entry), page)
