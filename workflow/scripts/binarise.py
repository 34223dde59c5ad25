import pandas as pd

from pbnflow.config.learning import Binarisation
from pbnflow.data.cohorts import load_counts
from pbnflow.data.samples import read_samples
from pbnflow.inference.normalise import core_values
from pbnflow.inference.study import Study
from pbnflow.jobs.context import job
from pbnflow.tables import read_matrix, write_matrix, write_table

input, output = snakemake.input, snakemake.output
settings = snakemake.params.settings
with job(snakemake):
    samples, selected = read_samples(input.samples), read_matrix(input.genes).selected
    values = read_matrix(input.expression).loc[sorted(selected.index[selected])]
    counts = load_counts(input.counts)
    values = core_values(values, counts, samples, settings["values"], settings["genome_wide"])
    study = Study(values, samples, Binarisation(**settings["binarisation"]))
    write_matrix(output.core_values, study.values)
    write_table(output.thresholds, study.threshold_table())
    write_matrix(output.bits, pd.DataFrame(study.bits(study.once), study.genes, samples.index))
