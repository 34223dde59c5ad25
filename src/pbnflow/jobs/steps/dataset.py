"""Read and check an analysis's table, sample sheet and prior."""

import pandas as pd

from pbnflow.data.dataset import check_fittable, sample_table, save_dataset
from pbnflow.data.gene_ids import Annotation
from pbnflow.data.loading import DataFiles, load_dataset
from pbnflow.data.priors import load_prior
from pbnflow.jobs.job import Job
from pbnflow.tables import write_table


def run(job: Job) -> None:
    settings, annotation = job.analysis, Annotation(job.params.downloads)
    files = DataFiles(job.input.counts, job.input.get("samples") or job.input.get("soft"))
    dataset = load_dataset(files, settings, annotation)
    check_fittable(dataset)
    prior = load_prior(job.input.priors, dataset.values.index, annotation, settings.genes.sets)
    save_dataset(job.output.dataset, dataset)
    write_table(job.output.samples, sample_table(dataset))
    write_table(job.output.prior_genes, pd.DataFrame({"gene": prior.genes}))
    write_table(job.output.prior_edges, prior.edges)
    job.note([*dataset.notes, *prior.notes])
