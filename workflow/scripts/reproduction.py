from pathlib import Path

from pbnflow.jobs.context import job
from pbnflow.papers.reproduction import reproduction_table
from pbnflow.tables import write_table

input, output, params = snakemake.input, snakemake.output, snakemake.params
with job(snakemake):
    write_table(output[0], reproduction_table(input.claims, Path(output[0]).parent, params.names))
