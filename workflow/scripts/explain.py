from pbnflow.config.control import Explanation
from pbnflow.control.priming.sweep import leaders
from pbnflow.errors import InputError
from pbnflow.explanation.views import explain_policy
from pbnflow.jobs.context import job
from pbnflow.jobs.saved import load_policies, load_problem
from pbnflow.tables import read_table, write_table

input, output, params = snakemake.input, snakemake.output, snakemake.params
settings = snakemake.params.settings
with job(snakemake):
    chosen = Explanation(**settings["explain"])
    policies, excuses = load_policies([input.policy])
    if excuses:
        raise InputError(f"Set explain.policy: ppo. {excuses[chosen.policy]}")
    best = leaders(read_table(input.priming), 2)
    views = explain_policy(load_problem(input), policies[chosen.policy], chosen, best, params.seed)
    for name, path in output.items():
        write_table(path, getattr(views, name))
