from pathlib import Path

from pbnflow.config.control import Ppo
from pbnflow.control.ppo.training import train_ppo
from pbnflow.control.storage import save_policy
from pbnflow.jobs.context import job
from pbnflow.jobs.saved import POLICY, load_problem
from pbnflow.tables import write_table

input, output, params = snakemake.input, snakemake.output, snakemake.params
settings = snakemake.params.settings
with job(snakemake):
    training = train_ppo(load_problem(input), Ppo(**settings), params.seed)
    save_policy(training.policy, Path(output[0], POLICY))
    write_table(Path(output[0], "curve.tsv"), training.curve)
