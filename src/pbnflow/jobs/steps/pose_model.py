"""Pose the control problem of a given model."""

from pbnflow.control.posing import pose
from pbnflow.files import write_json
from pbnflow.jobs.job import Job
from pbnflow.jobs.saved import save_problem
from pbnflow.network.io import load_network


def run(job: Job) -> None:
    problem = pose(load_network(job.input.model), job.analysis)
    target = problem.goal.target
    write_json(job.output.target, {"pattern": target.pattern or str(target), "derived": False})
    save_problem(job.output.problem, problem)
    job.note(problem.notes)
