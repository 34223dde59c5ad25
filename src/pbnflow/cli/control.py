"""The command that solves a control problem."""

import json
from pathlib import Path
from typing import Annotated, Literal

import typer

from pbnflow.cli.options import AsJson, Model, SeedOption
from pbnflow.errors import InputError

commands = typer.Typer()


@commands.command()
def solve(
    model: Model,
    target: Annotated[str, typer.Option(help='What to reach, as in C=1,D=0 or "C & !D".')],
    avoid: Annotated[str, typer.Option(help="A pattern or formula that ends in failure.")] = "",
    start: Annotated[
        str,
        typer.Option(
            help="As in A=1,B=0; *=0 sets all the others. Nodes left out start as the model says, "
            "or else at random. Or: attractors."
        ),
    ] = "",
    hold: Annotated[str, typer.Option(help="Mutations from time 0, as in A=0,B=1.")] = "",
    horizon: Annotated[int, typer.Option(help="The deadline, in steps.")] = 15,
    outcome: Annotated[
        Literal["first_hit", "lasting"],
        typer.Option(help="One visit to the target, or the share in it over the last third."),
    ] = "first_hit",
    updates: Annotated[
        Literal["synchronous", "asynchronous"],
        typer.Option(help="All genes at once, or one at a time in continuous time."),
    ] = "synchronous",
    noise: Annotated[
        float, typer.Option(help="Each gene's chance per step, or rate, of random flips.")
    ] = 0.0,
    actions: Annotated[
        Literal["flip", "inhibit", "activate", "inputs"] | None,
        typer.Option(help="By default inputs where the model has any, else flip."),
    ] = None,
    genes: Annotated[str, typer.Option(help="Act only on these, as in A,B.")] = "",
    at_once: Annotated[int | None, typer.Option(help="Nodes touched in one step, at most.")] = None,
    cost: Annotated[
        float,
        typer.Option(help="Maximise reward: 1 for success, -1 for failure, less this per touch."),
    ] = 0.0,
    save: Annotated[Path | None, typer.Option(help="Save the policy to this .npz file.")] = None,
    seed: SeedOption = 0,
    as_json: AsJson = False,
) -> None:
    """Find the greatest chance of reaching a target by a deadline, beside doing nothing."""
    from pbnflow.control import solution
    from pbnflow.control.problem import ControlProblem
    from pbnflow.control.storage import check_replaceable, save_policy
    from pbnflow.data.download import locate_model
    from pbnflow.network.io import load_network

    if save:
        check_replaceable(save)
    network = load_network(locate_model(model))
    allowed = [name.strip() for name in genes.split(",") if name.strip()]
    problem = ControlProblem(
        network,
        target=target,
        avoid=avoid or None,
        start=start if start == "attractors" else network.parse_pattern(start, "--start"),
        hold=network.parse_pattern(hold, "--hold"),
        horizon=horizon,
        outcome=outcome,
        updates=updates,
        noise=noise,
        actions={"kind": actions, "genes": allowed, "at_once": at_once},
        rewards={"action_cost": cost},
        objective="reward" if cost else "success",
    )
    result = solution.solve(problem, seed)
    print(json.dumps(result.figures(), indent=2) if as_json else result)
    if save and not result.policy:
        raise InputError(f"{save} was not written: there is no optimal policy to save.")
    if save and result.policy:
        save_policy(result.policy, save)
