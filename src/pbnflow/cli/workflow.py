"""The commands that set up and run the workflow."""

import os
import sys
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from pbnflow.errors import InputError

commands = typer.Typer()
CONFIG = Path("config.yaml")
_TEMPLATES = {"starter": "starter.yaml", "demo": "demo.yaml", "papers": "config.yaml"}

Template = StrEnum("Template", ["starter", "demo", "papers"])


@commands.command()
def init(
    template: Annotated[
        Template, typer.Argument(help="A config to edit, the demo, or the two papers.")
    ] = Template.starter,
) -> None:
    """Write config.yaml in this folder. It runs as it is."""
    from pbnflow.config.workflow import BUNDLE
    from pbnflow.files import write_bytes

    if CONFIG.exists():
        raise InputError(f"{CONFIG} exists already. Move it away, or use another folder.")
    write_bytes(CONFIG, (BUNDLE / "config" / _TEMPLATES[template]).read_bytes())
    print(f"Wrote {CONFIG}. Edit it if you like, then: pbnflow run --cores all")


@commands.command(context_settings={"allow_extra_args": True, "ignore_unknown_options": True})
def run(context: typer.Context) -> None:
    """Run the workflow in this folder, on config.yaml if there is one.

    Without a config it reproduces both papers. Every option goes to Snakemake, for example
    --cores 4, --configfile my.yaml, --dry-run, or --workflow-profile slurm.
    """
    from pbnflow.config.workflow import BUNDLE

    arguments = ["--snakefile", str(BUNDLE / "workflow" / "Snakefile"), *context.args]
    if CONFIG.exists() and not any(word.startswith("--configfile") for word in arguments):
        arguments += ["--configfile", str(CONFIG)]
    os.execv(sys.executable, [sys.executable, "-m", "snakemake", *arguments])
