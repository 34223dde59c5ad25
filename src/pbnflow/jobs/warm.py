"""A process that imports the libraries once, and forks a copy of itself for each local job.

Importing NumPy, pandas and Numba takes longer than most jobs. The process lives as long as the run
that started it, and a fork as long as the job that it works for.
"""

import gc
import json
import multiprocessing
import os
import select
import shutil
import socket
import sys
import threading
from contextlib import suppress
from pathlib import Path

from pbnflow.config.analysis import Analysis
from pbnflow.jobs.execute import execute, step_of
from pbnflow.jobs.job import Job


def _serve(listener: socket.socket) -> None:
    gc.disable()  # what is imported stays, so looking for garbage in it is wasted
    _warm_up()
    while sys.stdin not in select.select([sys.stdin, listener], [], [])[0]:
        line, _ = listener.accept()
        with line, line.makefile("rb") as reader:
            _, terminal, _, _ = socket.recv_fds(line, 1, 1)
            if order := reader.readline():
                _fork(Job.of(json.loads(order)), terminal[0], line)
            for descriptor in terminal:
                os.close(descriptor)
    shutil.rmtree(Path(listener.getsockname()).parent)


def _warm_up() -> None:
    """Pay for what happens on first use: Numba's set-up, and the building of the settings."""
    import pbnflow.tables  # noqa: F401
    from pbnflow.compiled import stream_key, uniform

    uniform(stream_key(0), 0)
    Analysis.model_rebuild()


def _fork(job: Job, terminal: int, line: socket.socket) -> None:
    def work() -> None:
        os.chdir(job.folder)
        os.dup2(terminal, sys.stderr.fileno())
        gc.freeze()
        gc.enable()
        threading.Thread(target=die_with_the_job, daemon=True).start()
        line.sendall(bytes([execute(job)]))

    def die_with_the_job() -> None:
        with suppress(OSError):
            line.recv(1)
        os._exit(1)

    with suppress(Exception):  # the fork will meet it again, and report it as its job's failure
        step_of(job)
    multiprocessing.get_context("fork").Process(target=work).start()


if __name__ == "__main__":
    _serve(socket.socket(fileno=int(sys.argv[1])))
    os._exit(0)  # tidying up the libraries' objects takes a noticeable time
