"""Every rule's script. It runs the module of pbnflow/jobs/steps/ that `params.step` names."""

import sys

from pbnflow.jobs.launch import launch

sys.exit(launch(snakemake))
