"""Name a given model's best hold, and say what its effect rests on."""

from pbnflow.control.priming import tables
from pbnflow.control.priming.appraisal import appraise, best_under_other_scheme
from pbnflow.control.priming.candidates import preferred
from pbnflow.files import write_json
from pbnflow.jobs.job import Job
from pbnflow.jobs.saved import load_problem
from pbnflow.report.model_verdict import model_summary
from pbnflow.report.words import Clock
from pbnflow.tables import read_table


def run(job: Job) -> None:
    problem = load_problem(job.input.model, job.input.problem)
    settings, seed = job.analysis.priming, job.params.seed
    network = problem.network
    clock = Clock(network.step_length, network.time_unit) if network.step_length else Clock()
    holds = read_table(job.input.holds)
    eligible = holds if settings.recommend_pairs else holds[holds.partner.isna()]
    if best := preferred(tables.effects(eligible)):
        appraisal = appraise(problem, best.intervention, settings, seed)
        summary = model_summary(problem.question, appraisal, clock=clock)
    else:
        elsewhere = best_under_other_scheme(problem, settings, seed)
        summary = model_summary(problem.question, None, elsewhere, clock)
    write_json(job.output.summary, summary)
    job.conclude(summary["headline"])
