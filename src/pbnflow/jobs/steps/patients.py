"""Rank the holds for each sample and for the cohort, and check the model against the data."""

from dataclasses import asdict

from pbnflow.files import write_json
from pbnflow.jobs.job import Job
from pbnflow.jobs.screening import cohort_screen_of, read_measured
from pbnflow.patients.verdict import Personalised
from pbnflow.report.patients_verdict import patients_summary
from pbnflow.tables import read_table, write_table


def run(job: Job) -> None:
    measured, responses = read_measured(job.input.parts), read_table(job.input.responses)
    results = Personalised(cohort_screen_of(job), measured, responses)
    write_table(job.output.patients, results.patients)
    write_table(job.output.best, results.best)
    write_table(job.output.holds, results.holds)
    write_table(job.output.agreement, results.agreement)
    write_table(job.output.responses, results.responses)
    write_json(job.output.protocol, asdict(results.protocol))
    summary = patients_summary(results, job.analysis.cohort_labels)
    write_json(job.output.summary, summary)
    for check in summary["checks"]:
        job.say(f"{check['name']} {check['finding']}")
    job.conclude(summary["headline"])
