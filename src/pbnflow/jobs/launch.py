"""The start of every job. It imports nothing heavy, as the warm process does the work."""

import json
import os
import socket
import sys
from pathlib import Path
from typing import Any

WARM_ADDRESS = "PBNFLOW_WARM_ADDRESS"
# Rules with several threads share out whole tasks. Threaded sums would vary with the cores.
ONE_THREAD = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1", "MKL_NUM_THREADS": "1"}


def launch(snakemake: Any) -> int:
    """Run the job that Snakemake describes, and return its exit status."""
    order = json.dumps(
        {
            "input": dict(snakemake.input.items()),
            "output": dict(snakemake.output.items()),
            "params": dict(snakemake.params.items()),
            "wildcards": dict(snakemake.wildcards.items()),
            "threads": snakemake.threads,
            "log": snakemake.log[0],
            "folder": str(Path.cwd()),
        }
    )
    if address := os.environ.get(WARM_ADDRESS):
        return _hand_over(order, address)
    os.environ.update(ONE_THREAD)
    from pbnflow.jobs.execute import execute
    from pbnflow.jobs.job import Job

    return execute(Job.of(json.loads(order)))


def _hand_over(order: str, address: str) -> int:
    with socket.socket(socket.AF_UNIX) as line:
        line.connect(address)
        socket.send_fds(line, [b"\0"], [sys.stderr.fileno()])
        line.sendall(f"{order}\n".encode())
        status = line.recv(1)
    return status[0] if status else 1  # no answer: the work was killed
