"""The commands that examine and convert a model."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from pbnflow.cli.options import AsJson, Model, SeedOption
from pbnflow.errors import InputError

commands = typer.Typer()
_ROWS_AT_ONCE = 2**14

Held = Annotated[str, typer.Option(help="Mutations, drugs or inputs, as in A=0,B=1.")]


@commands.command()
def attractors(
    model: Model,
    target: Annotated[
        str, typer.Option(help="Label those that meet this pattern or formula.")
    ] = "",
    hold: Held = "",
    updates: Annotated[
        Literal["synchronous", "asynchronous"] | None,
        typer.Option(help="By default synchronous, unless the model has rates."),
    ] = None,
    method: Annotated[
        Literal["auto", "exact", "sampled"], typer.Option(help="auto is exact where that fits.")
    ] = "auto",
    networks: Annotated[int, typer.Option(help="Networks to draw when sampling.")] = 100_000,
    most: Annotated[int | None, typer.Option(help="Attractors to list.")] = None,
    seed: SeedOption = 0,
    as_json: AsJson = False,
) -> None:
    """List a model's attractors as a tab-separated table, largest basin first.

    A state's number has the model's first node as its top bit.
    """
    from pbnflow.api import models as api
    from pbnflow.tables import to_tsv

    table = api.attractors(
        api.load(model),
        target,
        seed,
        updates=updates,
        hold=hold,
        method=method,
        networks=networks,
        most=most,
    )
    if as_json:
        print(table.to_json(orient="records", indent=2, double_precision=15))
    else:
        print(to_tsv(table), end="")


@commands.command()
def fixed_points(
    model: Model,
    trap_spaces: Annotated[
        bool, typer.Option("--trap-spaces", help="The minimal trap spaces, fixed points included.")
    ] = False,
    count: Annotated[bool, typer.Option("--count", help="Print their number alone.")] = False,
    hold: Held = "",
) -> None:
    """List every state that no rule changes, for all values of the inputs.

    The table has a column per node. In a trap space, * marks a node that varies.
    """
    from pbnflow.api import models as api

    network = api.load(model)
    if count:
        print(api.count_fixed_points(network, trap_spaces, hold=hold))
        return
    from pbnflow.network.states import FREE, tabbed
    from pbnflow.tables import to_tsv

    table = api.fixed_points(network, trap_spaces, hold=hold)
    print(to_tsv(table[:0]), end="")
    for first in range(0, len(table), _ROWS_AT_ONCE):
        rows = table[first : first + _ROWS_AT_ONCE].to_numpy("uint8", na_value=FREE)
        print(tabbed(rows), end="")


@commands.command()
def convert(
    model: Model,
    out: Annotated[
        Path, typer.Argument(help="A .bn, .bnet, .bnd, .sbml, .prism or .graphml file.")
    ],
    force: Annotated[bool, typer.Option("--force", help="Replace a file that exists.")] = False,
) -> None:
    """Write a model in another format, chosen by the extension."""
    from pbnflow.api import models as api
    from pbnflow.network.io import files_of

    for path in files_of(out):
        if path.exists() and not force:
            raise InputError(f"{path} exists. Choose another name, or add --force to replace it.")
    api.save(api.load(model), out)
