"""The commands that set up and run the workflow."""

import argparse
import os
import sys
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from pbnflow.errors import InputError

commands = typer.Typer()
CONFIG_NAMES = ("config.yaml", "config.yml")
_TEMPLATES = {"starter": "starter.yaml", "demo": "demo.yaml", "papers": "config.yaml"}

Template = StrEnum("Template", ["starter", "demo", "papers"])


@commands.command()
def init(
    template: Annotated[
        Template, typer.Argument(help="A config to edit, the demo, or the two papers.")
    ] = Template.starter,
) -> None:
    """Write config.yaml in this folder. It runs as it is."""
    from pbnflow.files import BUNDLE, write_bytes

    for name in CONFIG_NAMES:
        if Path(name).exists():
            raise InputError(f"{name} exists already. Move it away, or use another folder.")
    write_bytes("config.yaml", (BUNDLE / "config" / _TEMPLATES[template]).read_bytes())
    print("Wrote config.yaml. Edit it if you like, then: pbnflow run --cores all")


@commands.command(context_settings={"allow_extra_args": True, "ignore_unknown_options": True})
def run(
    context: typer.Context,
    full_output: Annotated[
        bool, typer.Option("--full-output", help="Show all that Snakemake prints.")
    ] = False,
) -> None:
    """Run the workflow in this folder, on config.yaml or config.yml if there is one.

    Without a config it reproduces both papers. Every other option goes to Snakemake, for example
    --cores 4, --configfile my.yaml, --dry-run, or --workflow-profile slurm.
    """
    from pbnflow.config.file import read_config
    from pbnflow.files import BUNDLE
    from pbnflow.jobs.standby import STANDBY_ADDRESS, WarmProcess
    from pbnflow.jobs.terminal import run_quietly

    snakefile = BUNDLE / "workflow" / "Snakefile"
    command = [sys.executable, "-m", "snakemake", "--snakefile", str(snakefile), *context.args]
    options = _options_of(context.args)
    configs = options.configfile or _config_in(options.directory)
    for config in configs:
        read_config(config)  # Snakemake would name neither the line nor the fault
    if configs and not options.configfile:
        command += ["--configfile", *map(str, configs)]
    if full_output or options.verbose:
        os.execv(sys.executable, command)
    with WarmProcess() as warm:
        os.environ[STANDBY_ADDRESS] = warm.address
        raise typer.Exit(run_quietly(command, options.directory))


def _options_of(arguments: list[str]) -> argparse.Namespace:
    """Those of Snakemake's options that matter here too."""
    parser = argparse.ArgumentParser("pbnflow run", add_help=False, allow_abbrev=False)
    parser.add_argument("--configfile", "--configfiles", nargs="+", type=Path)
    parser.add_argument("--directory", "-d", type=Path, default=Path())
    parser.add_argument("--verbose", action="store_true")
    return parser.parse_known_args(arguments)[0]


def _config_in(folder: Path) -> list[Path]:
    """The folder's config file, if it has one."""
    found = [folder / name for name in CONFIG_NAMES if (folder / name).exists()]
    if len(found) > 1:
        raise InputError(f"There are {found[0]} and {found[1]}. Choose one with --configfile.")
    return found
