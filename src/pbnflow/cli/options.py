"""Arguments that several commands share."""

from typing import Annotated

import typer

from pbnflow.errors import InputError

Model = Annotated[
    str, typer.Argument(help="A .bnet, .bn, .sbml or .json file, or a name such as builtin:t_cell.")
]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON.")]
SeedOption = Annotated[int, typer.Option(min=0, help="Matters only where results are sampled.")]


def pattern(text: str, option: str) -> dict[str, int]:
    values: dict[str, int] = {}
    for part in filter(str.strip, text.split(",")):
        name, _, value = map(str.strip, part.rpartition("="))
        if not name or value not in ("0", "1") or values.setdefault(name, int(value)) != int(value):
            raise InputError(f"{option}: cannot use {part!r}. Name each gene once, as in A=1,B=0.")
    return values
