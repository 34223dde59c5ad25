"""The commands that simulate and screen holds."""

import json
import sys
from pathlib import Path
from typing import Annotated, Literal

import typer

from pbnflow.cli.options import AsJson, Model, SeedOption
from pbnflow.errors import InputError

commands = typer.Typer()

Hold = Annotated[str, typer.Option(help="Mutations or drugs from time 0, as in A=0,B=1.")]
Start = Annotated[
    str,
    typer.Option(
        help="As in A=1,B=0; *=0 sets all the others. Nodes left out start as the model says, "
        "or else at random."
    ),
]
When = Annotated[float, typer.Option(help="When to read the outcome.")]
Updates = Annotated[
    Literal["synchronous", "asynchronous"] | None,
    typer.Option(help="By default asynchronous, but synchronous for probabilistic rules."),
]
Noise = Annotated[float, typer.Option(help="Each gene's rate, or chance a step, of random flips.")]
Runs = Annotated[int, typer.Option(help="Trajectories, where the answer is simulated.")]
Method = Annotated[
    Literal["exact", "simulated"] | None,
    typer.Option(help="By default exact where at most 20 nodes matter and that is quick."),
]


def _names(text: str) -> list[str]:
    return [name.strip() for name in text.split(",") if name.strip()]


def _weights(text: str) -> dict[str, str]:
    weights: dict[str, str] = {}
    for part in _names(text):
        name, _, weight = map(str.strip, part.rpartition("="))
        if not name or name in weights:
            raise InputError(f"--readout: cannot use {part!r}. Name each node once: A=1,B=-0.5.")
        weights[name] = weight
    return weights


@commands.command()
def simulate(
    model: Model,
    hold: Hold = "",
    start: Start = "",
    time: When = 50,
    updates: Updates = None,
    noise: Noise = 0.0,
    nodes: Annotated[str, typer.Option(help="Report only these, as in A,B.")] = "",
    runs: Runs = 10_000,
    method: Method = None,
    seed: SeedOption = 0,
    as_json: AsJson = False,
) -> None:
    """Give each node's chance of being on at a time, under mutations or drugs."""
    from pbnflow.api import screens
    from pbnflow.data.download import locate_model
    from pbnflow.network.io import load_network

    fates = screens.simulate(
        load_network(locate_model(model)),
        hold=hold,
        start=start,
        time=time,
        updates=updates,
        noise=noise,
        nodes=_names(nodes),
        runs=runs,
        method=method,
        seed=seed,
    )
    print(json.dumps(fates.figures(), indent=2) if as_json else fates)


@commands.command()
def screen(
    model: Model,
    target: Annotated[str, typer.Option(help="A formula, as in 'Apoptosis & !Growth'.")] = "",
    readout: Annotated[
        str, typer.Option(help="In place of a target, weights of nodes, as in A=1,B=-0.5.")
    ] = "",
    aim: Annotated[
        Literal["raise", "lower"], typer.Option(help="What a good treatment does to the share.")
    ] = "raise",
    avoid: Annotated[str, typer.Option(help="A formula for states that spoil a run.")] = "",
    size: Annotated[int, typer.Option(help="The most nodes or drugs in a treatment.")] = 2,
    drugs: Annotated[
        Path | None, typer.Option(help="A table with the columns drug, inhibits and activates.")
    ] = None,
    nodes: Annotated[str, typer.Option(help="Hold only these, as in A,B.")] = "",
    direction: Annotated[
        Literal["off", "on", "both"], typer.Option(help="How nodes are held.")
    ] = "both",
    hold: Hold = "",
    start: Start = "",
    time: When = 50,
    outcome: Annotated[
        Literal["final", "lasting"] | None,
        typer.Option(
            help="The share at that time, or its mean over the last third. By default final, "
            "but lasting for synchronous updates."
        ),
    ] = None,
    updates: Updates = None,
    noise: Noise = 0.0,
    runs: Runs = 10_000,
    method: Method = None,
    leaders: Annotated[
        Path | None,
        typer.Option(help="Measure the best ten afresh, release them, and write this TSV file."),
    ] = None,
    cores: Annotated[int, typer.Option(min=1, help="The results do not depend on it.")] = 1,
    seed: SeedOption = 0,
) -> None:
    """Try every single and double hold, and print a TSV table, best first."""
    from pbnflow.api import screens
    from pbnflow.data.download import locate_model
    from pbnflow.network.io import load_network
    from pbnflow.tables import to_tsv, write_table

    screened = screens.screen(
        load_network(locate_model(model)),
        target or None,
        readout=_weights(readout),
        aim=aim,
        avoid=avoid or None,
        size=size,
        drugs=drugs,
        nodes=_names(nodes),
        direction=direction,
        hold=hold,
        start=start,
        time=time,
        outcome=outcome,
        updates=updates,
        noise=noise,
        runs=runs,
        method=method,
        seed=seed,
        threads=cores,
    )
    sys.stdout.write(to_tsv(screened.table))
    if leaders:
        write_table(leaders, screened.leaders)
