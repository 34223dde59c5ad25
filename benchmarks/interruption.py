"""Kill the demo at random, resume it, and compare: python -m benchmarks.interruption [KILLS]."""

import random
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import psutil

from benchmarks.commands import PBNFLOW, run
from tests.runs import tables


def kill_after(folder: Path, seconds: float) -> None:
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    process = psutil.Popen([PBNFLOW, "run", "-c2"], cwd=folder, **quiet)
    time.sleep(seconds)
    with suppress(psutil.NoSuchProcess):
        process.suspend()
        for member in [*process.children(recursive=True), process]:
            with suppress(psutil.NoSuchProcess):
                member.kill()
    process.wait()


def main(kills: int = 10) -> bool:
    rng, alike = random.Random(1), []
    with tempfile.TemporaryDirectory() as scratch:
        folders = [Path(scratch, str(number)) for number in range(kills + 1)]
        for folder in folders:
            folder.mkdir()
            run(folder, "init", "demo")
        length = run(folders[0], "run", "-c2").seconds
        for folder in folders[1:]:
            kill_after(folder, moment := rng.uniform(0, length))
            run(folder, "run", "-c2")
            alike.append(tables(folder) == tables(folders[0]))
            print(
                f"killed at {moment:4.1f} s: {'same' if alike[-1] else 'DIFFERENT'} tables",
                flush=True,
            )
    return all(alike)


if __name__ == "__main__":
    sys.exit(not main(*map(int, sys.argv[1:])))
