"""pbnflow's own lines on the terminal, and the marks that bring a job's lines back at the end."""

import sys

PREFIX = "pbnflow"
ERROR, VERDICT = "ERROR: ", "VERDICT: "


def say(text: str, about: str = "") -> None:
    """Every line starts with the prefix, by which `pbnflow run` tells it from Snakemake's."""
    speaker = f"{PREFIX} ({about})" if about else PREFIX
    # One write, so that jobs which speak at once do not split each other's lines.
    sys.stderr.write("".join(f"{speaker}: {line}\n" for line in text.splitlines()))
    sys.stderr.flush()
