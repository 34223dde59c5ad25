from pbnflow.config.attractors import Attractors
from pbnflow.dynamics.attractors.long_run import long_run_table
from pbnflow.dynamics.attractors.tables import attractor_table, trap_table
from pbnflow.files import read_json
from pbnflow.jobs.context import job
from pbnflow.network.io import load_network
from pbnflow.tables import stacked, write_table

input, output, params = snakemake.input, snakemake.output, snakemake.params
settings = snakemake.params.settings
with job(snakemake):
    networks = {cohort: load_network(path) for cohort, path in input.items() if cohort != "target"}
    phenotypes = {"target": read_json(input.target)["pattern"], **settings["phenotypes"]}
    search = Attractors(**settings["attractors"])
    tables = {
        output.attractors: lambda network: attractor_table(
            network, phenotypes, search, params.seed
        ),
        output.traps: lambda network: trap_table(network, phenotypes, search.most),
        output.long_run: lambda network: long_run_table(network, phenotypes, params.seed),
    }
    for path, table in tables.items():
        write_table(path, stacked({c: table(network) for c, network in networks.items()}, "cohort"))
