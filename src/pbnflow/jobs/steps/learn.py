"""Run a share of a reachability experiment's repetitions."""

from pbnflow.control.problem import ControlProblem
from pbnflow.control.storage import save_q_table
from pbnflow.jobs.job import Job
from pbnflow.network.io import load_network
from pbnflow.reachability.repetitions import Repetitions
from pbnflow.tables import write_table


def run(job: Job) -> None:
    settings = job.experiment
    problem = ControlProblem(load_network(job.input.model), settings)
    repetitions = Repetitions(
        problem, settings.q_learning, settings.transfer, settings.least_visits, job.params.seed
    )
    learned = repetitions.run(job.params.numbers, job.threads)
    write_table(job.output.runs, learned.runs)
    write_table(job.output.curves, learned.curves)
    save_q_table(learned.table, job.output.table)
