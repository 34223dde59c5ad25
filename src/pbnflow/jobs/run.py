"""What happens once, on the machine that starts a run: before any job, and after the last."""

import atexit
import logging
import os
import shutil
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock, Timeout

from pbnflow.data.download import UnreachableError, fetch
from pbnflow.errors import InputError
from pbnflow.jobs.content import public_file_hash
from pbnflow.jobs.launch import WARM_ADDRESS
from pbnflow.jobs.messages import ERROR, VERDICT, say
from pbnflow.jobs.plan import DOWNLOADED, WorkflowPlan, at_risk
from pbnflow.jobs.standby import STANDBY_ADDRESS, WarmProcess

_INDEX = Path("results/index.html")
_LEAST_FREE_MB = 50


@dataclass(frozen=True)
class PlannedJob:
    """A job behind the files that were asked for."""

    name: str  # of its analysis or experiment; empty if it has none
    outputs: tuple[Path, ...]
    log: Path
    pending: bool  # or else up to date


class WorkflowRun:
    def __init__(self, plan: WorkflowPlan, jobs: Sequence[PlannedJob]) -> None:
        self._plan, self._jobs = plan, jobs
        self._pending = [job for job in jobs if job.pending]
        # Unlike Snakemake's own lock, this one dies with its process, so a killed run can resume.
        self._lock = FileLock(".snakemake/pbnflow.lock")

    def start(self, warm: bool) -> None:
        """Make ready for the jobs, or end the run at once. With `warm` they run on this machine."""
        try:
            if self._pending:
                self._prepare(warm)
        except InputError as error:
            say(str(error))
            sys.exit(1)
        if self._jobs:
            # By then Snakemake has left the folder that --directory names.
            atexit.register(self._sum_up, Path.cwd())

    def _prepare(self, warm: bool) -> None:
        self._spare_inputs()
        self._claim_folder()
        self._remove_stale_results()
        if warm:
            os.environ[WARM_ADDRESS] = os.environ.get(STANDBY_ADDRESS) or _start_warm_process()
        self._download()

    def _spare_inputs(self) -> None:
        """Snakemake deletes a job's outputs before it starts, even if it never ran before."""
        first_runs = [job for job in self._pending if not job.log.exists()]
        written = [path.resolve() for job in first_runs for path in job.outputs]
        for name in self._plan.names:
            for given in map(Path, self._plan.user_files(name)):
                if given.exists() and any(map(given.resolve().is_relative_to, written)):
                    raise at_risk(name, given)

    def _claim_folder(self) -> None:
        if (free := shutil.disk_usage(".").free // 10**6) < _LEAST_FREE_MB:
            raise InputError(f"{Path.cwd()} has {free} MB free. Free {_LEAST_FREE_MB} MB or more.")
        # Should the disk fill up later, each line that the log cannot take would print a traceback.
        logging.raiseExceptions = False
        try:
            self._lock.acquire(blocking=False)
        except Timeout:
            raise InputError(f"Another run is at work in {Path.cwd()}. Let it end.") from None

    def _remove_stale_results(self) -> None:
        """Should the run fail or be killed, no old page or table passes for its result."""
        for job in self._pending:
            for path in filter(Path.is_file, job.outputs):
                if path.parent != Path(DOWNLOADED):
                    path.unlink()
            if job.log.exists():
                job.log.write_bytes(b"")

    def _download(self) -> None:
        """Fetch the public files first, and stop if no analysis can get its own."""
        outputs = (path for job in self._pending for path in job.outputs)
        wanted = {str(path) for path in outputs if path.parent == Path(DOWNLOADED)}
        failures = []
        for name in self._plan.analyses:
            try:
                for path in filter(wanted.__contains__, self._plan.inputs(name)):
                    self._fetch(Path(path).name)
            except UnreachableError as error:
                failures.append(f"{name}: {error}")
            except InputError:
                continue  # its own job will say why, and the others go on
        if failures and len(failures) == len(self._plan.analyses):
            raise InputError("\n".join(dict.fromkeys(failures)))

    def _fetch(self, file: str) -> None:
        if not public_file_hash(file, self._plan.downloads):
            say(f"Downloading {file}.")
        fetch(file, self._plan.downloads)

    def _sum_up(self, folder: Path) -> None:
        """End with what the other jobs' output has buried, or a cluster has kept."""
        os.chdir(folder)
        if not self._pending:
            say("Nothing to be done: the results are up to date.")
        for name, headline in _marked_lines(self._jobs, VERDICT):
            say(headline, about=name)
        outputs = {path for job in self._jobs for path in job.outputs if path.exists()}
        pages = [_INDEX] if _INDEX in outputs else sorted(p for p in outputs if p.suffix == ".html")
        for page in pages:
            say(f"Open {page.absolute()}")
        for name, cause in dict.fromkeys(_marked_lines(self._pending, ERROR)):
            say(ERROR + cause, about=name)


def _start_warm_process() -> str:
    process = WarmProcess()
    atexit.register(process.stop)
    return process.address


def _marked_lines(jobs: Sequence[PlannedJob], mark: str) -> Iterator[tuple[str, str]]:
    for job in sorted(jobs, key=lambda job: job.log):
        if job.log.exists():
            lines = job.log.read_text(encoding="utf-8", errors="replace").splitlines()
            yield from ((job.name, line[len(mark) :]) for line in lines if line.startswith(mark))
