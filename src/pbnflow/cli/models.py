"""The commands that examine and convert a model."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

import typer

from pbnflow.cli.options import AsJson, Model, SeedOption, pattern

commands = typer.Typer()
Method = StrEnum("Method", ["auto", "exact", "sampled"])


@commands.command()
def attractors(
    model: Model,
    target: Annotated[str, typer.Option(help="Label the attractors that show this pattern.")] = "",
    method: Annotated[Method, typer.Option(help="auto is exact where that fits.")] = Method.auto,
    networks: Annotated[int, typer.Option(help="Networks to draw when sampling.")] = 100_000,
    most: Annotated[int, typer.Option(help="Attractors to list.")] = 50,
    seed: SeedOption = 0,
    as_json: AsJson = False,
) -> None:
    """List a model's attractors as a tab-separated table, largest basin first.

    A state's number has the model's first node as its top bit.
    """
    from pbnflow.api import models as api
    from pbnflow.tables import to_tsv

    options: dict[str, Any] = {"method": method.value, "networks": networks, "most": most}
    table = api.attractors(api.load(model), pattern(target, "--target"), seed, **options)
    if as_json:
        print(table.to_json(orient="records", indent=2, double_precision=15))
    else:
        print(to_tsv(table), end="")


@commands.command()
def convert(
    model: Model,
    out: Annotated[Path, typer.Argument(help="A .bn, .bnet, .sbml, .prism or .graphml file.")],
) -> None:
    """Write a model in another format, chosen by the extension."""
    from pbnflow.data.download import locate_model
    from pbnflow.network.io import load_network, save_network

    save_network(load_network(locate_model(model)), out)
