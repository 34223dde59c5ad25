"""Train one PPO agent.

Torch is imported in the job alone: while the warm process imports, no job can start, and a verdict
would have to wait.
"""

from pbnflow.control.ppo.training import train_ppo
from pbnflow.control.storage import save_policy
from pbnflow.jobs.job import Job
from pbnflow.jobs.saved import load_problem
from pbnflow.tables import write_table


def run(job: Job) -> None:
    problem = load_problem(job.input.model, job.input.problem)
    training = train_ppo(problem, job.analysis.ppo, job.params.seed)
    save_policy(training.policy, job.output.policy)
    write_table(job.output.curve, training.curve)
