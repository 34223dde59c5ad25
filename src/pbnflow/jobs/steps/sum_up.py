"""Gather a reachability experiment's repetitions."""

from pathlib import Path

from pbnflow.control.problem import ControlProblem
from pbnflow.control.storage import load_q_table, save_policy, save_q_table
from pbnflow.jobs.job import Job
from pbnflow.network.io import load_network
from pbnflow.reachability import summary
from pbnflow.tables import read_tables, write_table


def run(job: Job) -> None:
    problem = ControlProblem(load_network(job.input.model), job.experiment)
    runs, table = read_tables(job.input.runs), load_q_table(job.input.tables[0])
    experiment, network = job.wildcards.experiment, Path(job.input.model).stem
    write_table(job.output.summary, summary.by_method(problem, runs, experiment, network))
    write_table(job.output.runs, runs)
    write_table(job.output.curves, summary.mean_curves(read_tables(job.input.curves)))
    write_table(job.output.contrasts, summary.contrasts(runs))
    write_table(job.output.horizons, summary.optimum_by_horizon(problem))
    write_table(job.output.path, summary.commonest_path(problem, table.policy(), job.params.seed))
    save_q_table(table, job.output.table)
    save_policy(table.policy(), job.output.policy)
    job.note(summary.notes(problem, runs))
