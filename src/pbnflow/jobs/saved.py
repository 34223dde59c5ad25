"""The posed problem and its policies, as the rules hand them to one another."""

from collections.abc import Iterable
from dataclasses import asdict
from pathlib import Path
from typing import NamedTuple

from pbnflow.config.control import Control
from pbnflow.control.exact.choice import MEMORY_LIMIT, relevant_nodes
from pbnflow.control.exact.full import memory_needed
from pbnflow.control.policy import Policy
from pbnflow.control.problem import ControlProblem
from pbnflow.control.storage import load_policy
from pbnflow.files import StrPath, read_json, write_json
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
    saved = {
        "size": size,
        "question": asdict(problem.question),
        "starts": problem.start_names,
        "settings": problem.resolved().plain(),
    }
    write_json(path, saved)


def load_problem(model: StrPath, problem: StrPath) -> ControlProblem:
    return ControlProblem(load_network(model), Control.checked(read_json(problem)["settings"]))


class SavedPolicies(NamedTuple):
    found: dict[str, Policy]
    missing: dict[str, str]  # the reason why each did not fit


def load_policies(folders: Iterable[StrPath]) -> SavedPolicies:
    """Each folder holds a policy, or the reason why there is none."""
    saved = SavedPolicies({}, {})
    for folder in map(Path, folders):
        if (folder / POLICY).exists():
            saved.found[folder.name] = load_policy(folder / POLICY)
        else:
            saved.missing[folder.name] = (folder / EXCUSE).read_text(encoding="utf-8")
    return saved
