"""The pbnflow command. Each subcommand imports only what it needs, so that it starts at once."""

import sys

import typer

from pbnflow.cli import control, models, screens, workflow
from pbnflow.errors import InputError

app = typer.Typer(
    help="Infer probabilistic Boolean networks from RNA-seq counts, and steer them.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
for group in (workflow, screens, models, control):
    app.add_typer(group.commands)


def main() -> None:
    try:
        app()
    except InputError as error:
        sys.exit(f"pbnflow: {error}")
