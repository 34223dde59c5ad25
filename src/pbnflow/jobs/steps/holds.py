"""Try each hold, and the best pairs, beside a sham."""

from pbnflow.control.priming.sweep import Sweep
from pbnflow.jobs.job import Job
from pbnflow.jobs.saved import load_problem
from pbnflow.tables import write_table

_CURVES = 200


def run(job: Job) -> None:
    problem = load_problem(job.input.model, job.input.problem)
    sweep = Sweep(problem, job.analysis.priming, job.params.seed)
    write_table(job.output.holds, sweep.table())
    write_table(job.output.best_curves, sweep.curves(sweep.effects[:_CURVES]))
    write_table(job.output.single_curves, sweep.single_curves())
    job.note(sweep.notes)
