"""Starting the run when Snakemake has planned it.

Snakemake calls `onstart` and `onerror` for the outermost workflow alone. Its log's events come in a
module too. No public interface tells the planned jobs, so pyproject.toml bounds its version.
"""

import logging
from pathlib import Path
from typing import Any

from pbnflow.jobs.plan import WorkflowPlan
from pbnflow.jobs.run import PlannedJob, WorkflowRun


class RunWatcher(logging.Filter):
    def __init__(self, plan: WorkflowPlan, workflow: Any) -> None:
        super().__init__()
        self._plan, self._workflow = plan, workflow
        self._run: WorkflowRun | None = None

    def filter(self, record: logging.LogRecord) -> bool:
        has_work = getattr(record, "event", None) == "run_info"
        is_planned = has_work or str(record.msg).startswith("Nothing to be done")
        if is_planned and self._run is None and self._is_real():
            self._run = WorkflowRun(self._plan, self._our_jobs())
            self._run.start(warm=self._is_in_this_environment())
        return True

    def _is_real(self) -> bool:
        workflow = self._workflow
        return workflow.is_main_process and not workflow.dryrun and not workflow.touch

    def _is_in_this_environment(self) -> bool:
        """Neither on a cluster's nodes, nor in a conda environment or a container."""
        deployed = self._workflow.deployment_settings.deployment_method
        return self._workflow.local_exec and not deployed

    def _our_jobs(self) -> list[PlannedJob]:
        """Those of an enclosing workflow are left alone."""
        dag = self._workflow.dag
        return [
            PlannedJob(
                name=next(iter(job.wildcards), ""),
                outputs=tuple(map(Path, job.output)),
                log=Path(job.log[0]),
                pending=dag.needrun(job),
            )
            for job in dag.jobs
            if str(job.rule.script).startswith("../scripts/") and job.log
        ]
