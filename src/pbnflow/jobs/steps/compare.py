"""Score every policy beside no action, and let the chief ones take over after each hold."""

from pathlib import Path

from pbnflow.control.comparison import compare
from pbnflow.control.priming.sweep import Sweep, follow_up, policy_notes
from pbnflow.control.priming.tables import singles_and_pairs
from pbnflow.jobs.job import Job
from pbnflow.jobs.saved import load_policies, load_problem
from pbnflow.tables import read_table, stacked, write_table

_FOLLOWING = ["ppo", "optimal"]


def run(job: Job) -> None:
    problem, seed = load_problem(job.input.model, job.input.problem), job.params.seed
    agents = [Path(policy).parent for policy in job.input.agents]
    saved = load_policies([job.input.optimal, *agents, job.input.q_learning])
    comparison = compare(problem, saved.found, saved.missing, seed)
    write_table(job.output.policies, comparison.policies)
    write_table(job.output.actions, comparison.actions)
    write_table(job.output.protocols, comparison.starts)
    curves = {Path(curve).parent.name: read_table(curve) for curve in job.input.curves}
    write_table(job.output.curves, stacked(curves, "policy"))

    following = {name: saved.found[name] for name in _FOLLOWING if name in saved.found}
    sweep = Sweep(problem, job.analysis.priming, seed)
    singles, pairs = singles_and_pairs(follow_up(sweep, read_table(job.input.holds), following))
    write_table(job.output.singles, singles)
    write_table(job.output.pairs, pairs)
    job.note(policy_notes(following))
