"""Arguments that several commands share."""

from typing import Annotated

import typer

Model = Annotated[str, typer.Argument(help="A model file, or a name such as builtin:t_cell.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON.")]
SeedOption = Annotated[int, typer.Option(min=0, help="Matters only where results are sampled.")]
