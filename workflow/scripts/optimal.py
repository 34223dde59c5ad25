from pathlib import Path

from pbnflow.control.exact.optimal import optimise
from pbnflow.control.storage import save_policy
from pbnflow.jobs.context import job
from pbnflow.jobs.saved import POLICY, excused, load_problem

input, output = snakemake.input, snakemake.output
with job(snakemake) as running, excused(output[0], running):
    save_policy(optimise(load_problem(input)).policy, Path(output[0], POLICY))
