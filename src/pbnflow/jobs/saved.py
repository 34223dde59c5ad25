"""The posed problem and its policies, as the rules hand them to one another."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from pbnflow.control.exact.choice import MEMORY_LIMIT, relevant_nodes
from pbnflow.control.exact.full import memory_needed
from pbnflow.control.policy import Policy
from pbnflow.control.problem import ControlProblem
from pbnflow.control.storage import load_policy
from pbnflow.errors import TooLargeError
from pbnflow.files import StrPath, read_json, write_json, write_text
from pbnflow.jobs.context import Job
from pbnflow.network.io import load_network

POLICY, EXCUSE = "policy.npz", "why_not.txt"


def save_problem(path: StrPath, problem: ControlProblem) -> None:
    needed = memory_needed(problem, relevant_nodes(problem))
    size = {
        "nodes": len(problem.network),
        "horizon": problem.horizon,
        "actions": len(problem.actions),
        "exact_mb": (needed if needed <= MEMORY_LIMIT else 10**9) / 1e6,
    }
    write_json(path, {"size": size, "settings": problem.resolved()})


def load_problem(input: Any) -> ControlProblem:
    """From a rule's inputs `model` and `problem`."""
    return ControlProblem(load_network(input.model), **read_json(input.problem)["settings"])


@contextmanager
def excused(folder: StrPath, job: Job) -> Iterator[None]:
    """A solver that does not fit leaves its reason in the policy's place, and the run goes on."""
    try:
        yield
    except TooLargeError as error:
        write_text(Path(folder, EXCUSE), str(error))
        job.say(str(error))


def load_policies(folders: Iterable[StrPath]) -> tuple[dict[str, Policy], dict[str, str]]:
    """Each folder holds a policy, or the reason why there is none."""
    policies, excuses = {}, {}
    for folder in map(Path, folders):
        if (folder / POLICY).exists():
            policies[folder.name] = load_policy(folder / POLICY)
        else:
            excuses[folder.name] = (folder / EXCUSE).read_text(encoding="utf-8")
    return policies, excuses
