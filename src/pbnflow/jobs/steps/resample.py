"""Try the leading holds on one job's share of the plausible networks."""

from pbnflow.jobs.job import Job
from pbnflow.jobs.saved_fit import open_judgement
from pbnflow.tables import write_table


def run(job: Job) -> None:
    resamples = open_judgement(job).resampler.in_full(job.params.numbers)
    write_table(job.output.gains, resamples.gains)
    write_table(job.output.edges, resamples.edges)
    write_table(job.output.control, resamples.control)
