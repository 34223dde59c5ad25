"""Rank a screen's treatments, and follow up its leaders."""

from dataclasses import asdict

from pbnflow.files import write_json
from pbnflow.jobs.job import Job
from pbnflow.jobs.screening import campaign_of, read_measured
from pbnflow.report.screen_verdict import screen_summary
from pbnflow.screens.campaign import Screened
from pbnflow.tables import write_table


def run(job: Job) -> None:
    screened = Screened(campaign_of(job), read_measured(job.input.parts))
    write_table(job.output.table, screened.table)
    write_table(job.output.leaders, screened.leaders)
    write_json(job.output.protocol, asdict(screened.protocol))
    summary = screen_summary(screened)
    if "summary" in job.output:
        write_json(job.output.summary, summary)
        job.conclude(summary["headline"])
    else:
        job.say(summary["headline"])
