"""Running one step: errors without tracebacks, and its time and memory in its log."""

import logging
import resource
import sys
import time
import traceback
from importlib import import_module
from types import ModuleType

from pbnflow.errors import InputError
from pbnflow.jobs.job import Job
from pbnflow.jobs.messages import ERROR

_PEAK_UNITS_PER_MB = 2**20 if sys.platform == "darwin" else 2**10


class _Relay(logging.Handler):
    """Passes on what the library logs, such as what a reader has decided."""

    def __init__(self, job: Job) -> None:
        super().__init__()
        self._job = job

    def emit(self, record: logging.LogRecord) -> None:
        self._job.say(record.getMessage())


def step_of(job: Job) -> ModuleType:
    return import_module(f"pbnflow.jobs.steps.{job.params.step['module']}")


def execute(job: Job) -> int:
    """The job's exit status."""
    logging.getLogger("pbnflow").addHandler(_Relay(job))
    started = time.perf_counter()
    try:
        step_of(job).run(job)
    except (InputError, OSError) as error:
        _fail(job, str(error))
        return 1
    except Exception as error:
        traceback.print_exc()
        job.log(traceback.format_exc())
        _fail(job, f"pbnflow itself failed with {error!r}. The details are in {job.log_file}.")
        return 1
    seconds = time.perf_counter() - started
    peak_mb = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / _PEAK_UNITS_PER_MB
    job.log(f"Took {seconds:.2f} s, {time.process_time():.2f} s of CPU and {peak_mb:.0f} MB.")
    return 0


def _fail(job: Job, cause: str) -> None:
    print(ERROR + cause, file=sys.stderr)
    job.log("\n".join(ERROR + line for line in cause.splitlines()))
