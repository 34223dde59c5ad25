from pbnflow.config.inference import Evidence
from pbnflow.control.priming.sweep import ranked
from pbnflow.evidence.resampling import Resamples, edge_frequencies, intervention_table
from pbnflow.evidence.verdict import data_verdict
from pbnflow.files import read_json, write_json
from pbnflow.jobs.context import job
from pbnflow.tables import read_table, read_tables, write_table

input, output = snakemake.input, snakemake.output
settings = snakemake.params.settings
with job(snakemake) as running:
    paired, bar = bool(settings.pop("time")), Evidence(**settings)
    resamples = Resamples(*(read_tables(input.get(name)) for name in Resamples._fields))
    interventions = intervention_table(ranked(read_table(input.priming)), resamples, bar.confidence)
    frequencies, target = edge_frequencies(resamples), read_json(input.target)["pattern"]
    fit, core = read_table(input.fit), read_table(input.core)
    summary = data_verdict(interventions, fit, frequencies, core, target, paired, bar)
    write_json(output.summary, summary)
    write_table(output.interventions, interventions)
    write_table(output.frequencies, frequencies)
    write_table(output.control, resamples.control)
    running.say(summary["headline"])
