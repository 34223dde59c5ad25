from pbnflow.config.control import Priming
from pbnflow.control.priming.sweep import prime
from pbnflow.jobs.context import job
from pbnflow.jobs.saved import load_policies, load_problem
from pbnflow.tables import write_table

input, output, params = snakemake.input, snakemake.output, snakemake.params
settings = snakemake.params.settings
with job(snakemake):
    policies, _ = load_policies(input.policies)
    result = prime(load_problem(input), policies, Priming(**settings["priming"]), params.seed)
    for name, path in output.items():
        write_table(path, getattr(result, name))
