"""Timing whole commands by the clock, start-up included."""

import re
import sys
import time
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import psutil

PBNFLOW = str(Path(sys.executable).with_name("pbnflow"))
HEADER = "| run | time | memory | slowest job |\n|---|---|---|---|"


class Usage(NamedTuple):
    seconds: float
    peak_mb: float  # of the command and all its children together


def _memory_mb(process: psutil.Process) -> float:
    """Pages that forks share count once."""
    total = 0
    with suppress(psutil.Error):
        for member in [process, *process.children(recursive=True)]:
            total += member.memory_full_info().pss
    return total / 2**20


def run(folder: Path, *arguments: str, program: str = PBNFLOW) -> Usage:
    start, peak = time.perf_counter(), 0.0
    with (folder / "output.log").open("w") as log:
        process = psutil.Popen([program, *arguments], cwd=folder, stdout=log, stderr=log)
        while process.poll() is None:
            peak = max(peak, _memory_mb(process))
            with suppress(psutil.TimeoutExpired):
                process.wait(0.5)
    if process.returncode:
        raise RuntimeError((folder / "output.log").read_text()[-3000:])
    return Usage(time.perf_counter() - start, peak)


def slowest_job(folder: Path) -> str:
    seconds = {
        log.stem: float(took[1])
        for log in folder.glob("results/logs/**/*.log")
        if (took := re.search(r"^Took ([\d.]+) s", log.read_text(), re.MULTILINE))
    }
    slowest = max(seconds, key=seconds.__getitem__)
    return f"{slowest}, {seconds[slowest]:.1f} s"


def show(name: str, usage: Usage, remark: str = "") -> None:
    print(f"| {name} | {usage.seconds:.3g} s | {usage.peak_mb:,.0f} MB | {remark} |", flush=True)
