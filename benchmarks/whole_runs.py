"""The wait for an answer, from an empty folder: python -m benchmarks.whole_runs.

A first run also compiles the kernels that it needs, so it is timed apart.
"""

import os
import tempfile
from pathlib import Path

from benchmarks.commands import HEADER, run, show, slowest_job
from benchmarks.scenarios import REPORT, VERDICT, cohorts, time_workflow

_SOLVE = "solve", "published:non_responder", "--target", "AXL=0,WNT5A=0,ROR2=1"


def forget_kernels(scratch: Path) -> None:
    os.environ["NUMBA_CACHE_DIR"] = tempfile.mkdtemp(dir=scratch)


def time_template(name: str, template: str, scratch: Path) -> Path:
    folder = Path(tempfile.mkdtemp(dir=scratch))
    run(folder, "init", template)
    show(name, run(folder, "run", "--cores=2"), slowest_job(folder))
    return folder


def main(scratch: Path) -> None:
    print(HEADER)
    forget_kernels(scratch)
    time_workflow("counts to verdict, first run", cohorts(), VERDICT)
    time_workflow("counts to verdict", cohorts(), VERDICT)
    forget_kernels(scratch)
    time_workflow("counts to report, first run", cohorts(), REPORT)
    time_workflow("counts to report", cohorts(), REPORT)
    forget_kernels(scratch)
    time_template("full reproduction, first run", "papers", scratch)
    papers = time_template("full reproduction", "papers", scratch)
    show("the same again, with nothing to do", run(papers, "run", "--cores=2"))
    forget_kernels(scratch)
    time_template("demo, first run", "demo", scratch)
    time_template("demo", "demo", scratch)
    forget_kernels(scratch)
    show("`pbnflow solve`, 12 genes, first run", run(papers, *_SOLVE))
    show("`pbnflow solve`, 12 genes", run(papers, *_SOLVE))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(folder))
