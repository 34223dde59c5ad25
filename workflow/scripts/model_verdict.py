from pbnflow.control.priming.sweep import ranked
from pbnflow.evidence.verdict import model_verdict
from pbnflow.files import write_json
from pbnflow.jobs.context import job
from pbnflow.tables import read_table

input, output = snakemake.input, snakemake.output
with job(snakemake) as running:
    summary = model_verdict(ranked(read_table(input[0])))
    write_json(output[0], summary)
    running.say(summary["headline"])
