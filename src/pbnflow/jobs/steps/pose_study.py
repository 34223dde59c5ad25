"""Pose the control problem of a network that was inferred from data."""

from pbnflow.control.posing import pose
from pbnflow.files import read_json
from pbnflow.jobs.job import Job
from pbnflow.jobs.saved import save_problem
from pbnflow.network.io import load_network
from pbnflow.tables import read_table


def run(job: Job) -> None:
    target = read_json(job.input.target)["pattern"]
    starts = read_table(job.input.starts).set_index("start")
    problem = pose(load_network(job.input.model), job.analysis, target, starts)
    save_problem(job.output.problem, problem)
    job.note(problem.notes)
