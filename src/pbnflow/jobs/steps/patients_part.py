"""Screen the models of one job's share of the samples."""

from pbnflow.jobs.job import Job
from pbnflow.jobs.screening import cohort_screen_of, share_of
from pbnflow.tables import write_table


def run(job: Job) -> None:
    screen = cohort_screen_of(job)
    numbers = share_of(job, len(screen.profiles.names))
    write_table(job.output.table, screen.measure(numbers, job.threads))
