"""Explain a policy with SHAP."""

from pathlib import Path

from pbnflow.control.priming.candidates import leaders
from pbnflow.control.priming.tables import effects
from pbnflow.explanation.views import explain_policy
from pbnflow.jobs.job import Job
from pbnflow.jobs.saved import load_policies, load_problem
from pbnflow.tables import read_table, write_table


def run(job: Job) -> None:
    problem, settings = load_problem(job.input.model, job.input.problem), job.analysis.explain
    policies = load_policies([job.input.optimal, Path(job.input.ppo).parent]).found
    name = settings.policy if settings.policy in policies else "ppo"
    holds = read_table(job.input.holds)
    brief_singles = holds[holds.partner.isna() & holds.duration.notna()]
    best = leaders(effects(brief_singles), 2)
    views = explain_policy(problem, policies[name], settings, best, job.params.seed)
    write_table(job.output.actions, views.actions)
    write_table(job.output.residual, views.residual)
    write_table(job.output.trajectory, views.trajectory.assign(policy=name))
