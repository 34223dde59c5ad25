"""Measure one job's share of a screen's treatments."""

from pbnflow.jobs.job import Job
from pbnflow.jobs.screening import campaign_of, share_of
from pbnflow.tables import write_table


def run(job: Job) -> None:
    campaign = campaign_of(job)
    write_table(job.output.table, campaign.measure(share_of(job, len(campaign.treatments))))
