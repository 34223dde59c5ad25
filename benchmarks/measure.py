"""Timing a piece of work in a process of its own, on one thread."""

import multiprocessing
import os
import resource
import signal
import time
from collections.abc import Callable
from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor
from pathlib import Path
from typing import Any, NamedTuple

from pbnflow.jobs.launch import ONE_THREAD


class Timed(NamedTuple):
    seconds: float
    answer: Any
    note: str = ""


class Measured(NamedTuple):
    seconds: float
    answer: Any
    note: str
    peak_mb: float  # of the whole process, imports included


def timed(work: Callable[[], Any], scale: float = 1, note: str = "") -> Timed:
    """In CPU time, which other work on the machine changes less than it does the clock's."""
    start = time.process_time()
    answer = work()
    return Timed((time.process_time() - start) * scale, answer, note)


def best_of(work: Callable[[], Any], runs: int = 3) -> Timed:
    """For short work, whose first run also loads the compiled kernels."""
    return min((timed(work) for _ in range(runs)), key=lambda run: run.seconds)


def _in_child(side: Callable[..., Timed], arguments: tuple[Any, ...], limit: float) -> Measured:
    signal.setitimer(signal.ITIMER_VIRTUAL, limit)  # whose signal ends the process
    result = side(*arguments)
    # Not getrusage for this process: it inherits its parent's peak.
    own = Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0]
    children = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss
    return Measured(*result, max(int(own), children) / 1024)


def measure(side: Callable[..., Timed], *arguments: Any, limit: float = 0) -> Measured | None:
    """None if the side needs something that is not installed, or passes a limit in CPU seconds."""
    os.environ.update(ONE_THREAD)
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        try:
            return pool.submit(_in_child, side, arguments, limit).result()
        except ImportError:
            return None
        except BrokenProcessPool:
            if limit:
                return None
            raise
