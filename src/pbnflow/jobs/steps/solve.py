"""Find the optimal policy, and learn one by Q-learning."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from pbnflow.control.exact.optimal import optimise
from pbnflow.control.qlearning.learner import learn
from pbnflow.control.storage import save_policy, save_q_table
from pbnflow.errors import TooLargeError
from pbnflow.files import write_text
from pbnflow.jobs.job import Job
from pbnflow.jobs.saved import EXCUSE, POLICY, load_problem


@contextmanager
def _excused(folder: str, job: Job) -> Iterator[Path]:
    """A solver that does not fit leaves its reason in the policy's place, and the run goes on."""
    try:
        yield Path(folder)
    except TooLargeError as error:
        write_text(Path(folder, EXCUSE), str(error))
        job.say(str(error))


def run(job: Job) -> None:
    problem = load_problem(job.input.model, job.input.problem)
    with _excused(job.output.optimal, job) as folder:
        save_policy(optimise(problem).policy, folder / POLICY)
    problem.spaces.clear()  # so that the two never hold their memory at once
    with _excused(job.output.q_learning, job) as folder:
        learner = learn(problem, job.analysis.q_learning, job.params.seed)
        save_policy(learner.table.policy(), folder / POLICY)
        save_q_table(learner.table, folder / "q_table.npz")
        for note in learner.notes:
            job.say(note)
