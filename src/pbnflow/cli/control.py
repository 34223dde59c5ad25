"""The command that solves a control problem."""

import json
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

import typer

from pbnflow.cli.options import AsJson, Model, SeedOption, pattern
from pbnflow.errors import InputError

commands = typer.Typer()
Kind = StrEnum("Kind", ["flip", "inhibit", "activate", "inputs"])


@commands.command()
def solve(
    model: Model,
    target: Annotated[str, typer.Option(help="The pattern to reach, as in C=1,D=0.")],
    start: Annotated[
        str, typer.Option(help="As in A=1,B=0. Genes left out are uniform; *=0 sets them all.")
    ] = "",
    horizon: Annotated[int, typer.Option(help="The deadline, in steps.")] = 15,
    actions: Annotated[
        Kind | None, typer.Option(help="By default inputs where the model has any, else flip.")
    ] = None,
    genes: Annotated[str, typer.Option(help="Act only on these, as in A,B.")] = "",
    at_once: Annotated[int | None, typer.Option(help="Nodes touched in one step, at most.")] = None,
    cost: Annotated[
        float, typer.Option(help="Maximise reward: 1 for a hit, -1 for none, less this a touch.")
    ] = 0.0,
    save: Annotated[Path | None, typer.Option(help="Save the policy to this .npz file.")] = None,
    seed: SeedOption = 0,
    as_json: AsJson = False,
) -> None:
    """Find the greatest chance of reaching a target by a deadline, beside doing nothing."""
    from pbnflow.control import solution
    from pbnflow.control.problem import ControlProblem
    from pbnflow.control.storage import save_policy
    from pbnflow.data.download import locate_model
    from pbnflow.network.io import load_network

    allowed = [name.strip() for name in genes.split(",") if name.strip()]
    settings: dict[str, Any] = {
        "start": pattern(start, "--start"),
        "target": pattern(target, "--target"),
        "actions": {"kind": actions and actions.value, "genes": allowed, "at_once": at_once},
        "rewards": {"action_cost": cost},
        "objective": "reward" if cost else "success",
    }
    problem = ControlProblem(load_network(locate_model(model)), horizon=horizon, **settings)
    result = solution.solve(problem, seed)
    print(json.dumps(result.figures(), indent=2) if as_json else result)
    if save and not result.policy:
        raise InputError(f"{save} was not written: there is no optimal policy to save.")
    if save and result.policy:
        save_policy(result.policy, save)
