"""The frame around every script: one thread a library, a log, and errors without tracebacks."""

import os
import sys
import traceback
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from threadpoolctl import threadpool_limits

from pbnflow.errors import InputError
from pbnflow.files import write_text
from pbnflow.jobs.messages import ERROR


class Job:
    def __init__(self, snakemake: Any) -> None:
        self._snakemake = snakemake
        self._label = " ".join([snakemake.rule, *snakemake.wildcards])

    def log(self, text: str) -> None:
        with suppress(OSError), Path(self._snakemake.log[0]).open("a", encoding="utf-8") as file:
            print(text, file=file)

    def say(self, text: str) -> None:
        print(f"pbnflow ({self._label}): {text}", file=sys.stderr)
        self.log(text)

    def note(self, notes: Sequence[str]) -> None:
        """Show notes, and keep them for the report in the rule's `notes` output."""
        for note in notes:
            self.say(note)
        write_text(self._snakemake.output.notes, "".join(" ".join(n.split()) + "\n" for n in notes))


@contextmanager
def job(snakemake: Any) -> Iterator[Job]:
    # Rules with several threads share out whole tasks. Threaded sums would vary with the cores.
    os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1", MKL_NUM_THREADS="1")
    running = Job(snakemake)
    try:
        with threadpool_limits(1):
            yield running
    except (InputError, OSError) as error:
        running.log(f"{ERROR}{error}")
        sys.exit(1)
    except Exception:
        running.log(traceback.format_exc())
        raise
