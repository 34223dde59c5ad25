"""Score the rules on held-out subjects."""

from pbnflow.jobs.job import Job
from pbnflow.jobs.saved_fit import open_fit, open_inference
from pbnflow.tables import write_table


def run(job: Job) -> None:
    write_table(job.output.rule_fit, open_inference(job).held_out(open_fit(job)))
