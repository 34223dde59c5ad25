"""The commands that simulate and screen holds."""

import typer

commands = typer.Typer()
