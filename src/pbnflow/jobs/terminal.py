"""Running Snakemake so that the terminal shows progress and pbnflow's own lines alone."""

import re
import signal
import subprocess
import sys
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path

from tqdm import tqdm

from pbnflow.errors import InputError
from pbnflow.files import write_text
from pbnflow.jobs.messages import ERROR, PREFIX, say

FULL_OUTPUT = Path(".snakemake/pbnflow/last_run.log")
_OURS = re.compile(rf"{PREFIX}( \(.*?\))?: ")
_TOTAL = re.compile(r"total +(\d+)$")
_DONE = re.compile(r"(\d+) of \d+ steps")
_RULE = re.compile(r"(?:local)?rule (\w+):$")
_END_OF_BANNER = "Building DAG of jobs...\n"
_LINES_OF_CONTEXT = 30


class _Screen:
    """Shows the lines as they come. A terminal gets a bar, and a file a line for each quarter."""

    def __init__(self) -> None:
        self.lines: list[str] = []
        self._bar: tqdm | None = None

    def follow(self, lines: Iterable[str]) -> None:
        for line in map(str.rstrip, lines):
            self.lines.append(line)
            if _OURS.match(line):
                tqdm.write(line, file=sys.stderr)
            elif self._bar is not None:
                self._advance(self._bar, line)
            elif total := _TOTAL.match(line):
                self._bar = _new_bar(int(total[1]))
        if self._bar is not None:
            self._bar.close()

    def _advance(self, bar: tqdm, line: str) -> None:
        if rule := _RULE.match(line):
            bar.set_description_str(rule[1].replace("_", " "))
        elif steps := _DONE.match(line):
            done = int(steps[1])
            if not bar.disable:
                bar.update()
            elif 4 * done // bar.total > 4 * (done - 1) // bar.total:
                say(f"{done} of {bar.total} steps done.")

    @property
    def has_run(self) -> bool:
        return self._bar is not None

    def showed(self, text: str = "") -> bool:
        return any(_OURS.match(line) and text in line for line in self.lines)


def _new_bar(total: int) -> tqdm:
    layout = "{n} of {total} steps |{bar:30}| {elapsed} {desc}"
    return tqdm(total=total, bar_format=layout, disable=None, leave=False, mininterval=0)


def run_quietly(command: Sequence[str], folder: Path = Path()) -> int:
    """Return Snakemake's exit status. Its standard output, such as a dry run's, passes as it is."""
    screen = _Screen()
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, errors="replace") as process:
        # Snakemake ends its jobs in good order, and Ctrl-C reaches it without our help.
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        signal.signal(signal.SIGTERM, lambda number, frame: process.terminate())
        screen.follow(process.stderr or ())
    _finish(screen, folder / FULL_OUTPUT, failed=process.returncode != 0)
    return process.returncode


def _finish(screen: _Screen, log: Path, failed: bool) -> None:
    everything = "".join(f"{line}\n" for line in screen.lines)
    if screen.has_run:
        with suppress(InputError):
            write_text(log, everything)
        if failed and not screen.showed(ERROR):
            print(*screen.lines[-_LINES_OF_CONTEXT:], sep="\n", file=sys.stderr)
            say(f"The run did not finish. Snakemake's full output is in {log}.")
    elif not screen.showed():
        # No job ran, so this answers an option such as --report, or says what is wrong with one.
        sys.stderr.write(everything.rpartition(_END_OF_BANNER)[2])
