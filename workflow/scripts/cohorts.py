from pbnflow.config.data import Design
from pbnflow.data.cohorts import load_cohorts, save_counts
from pbnflow.data.gene_ids import Annotation
from pbnflow.data.geo import read_soft
from pbnflow.data.samples import read_sample_sheet
from pbnflow.jobs.context import job
from pbnflow.tables import write_table

input, output, params = snakemake.input, snakemake.output, snakemake.params
settings = snakemake.params.settings
with job(snakemake) as running:
    kind, translate = settings.pop("values"), settings.pop("translate_ids")
    design, origin = Design(**settings), input.get("soft") or input.samples
    sheet = read_soft(origin) if input.get("soft") else read_sample_sheet(origin, design)
    annotation = Annotation(params.downloads) if translate else None
    cohorts = load_cohorts(input.counts, sheet, origin, design, kind, annotation)
    save_counts(output.counts, cohorts.counts)
    write_table(output.samples, cohorts.samples)
    running.note(cohorts.notes)
