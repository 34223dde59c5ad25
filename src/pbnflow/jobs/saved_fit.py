"""The data and the fit, as the rules hand them to one another."""

from functools import partial

import pandas as pd

from pbnflow.data.dataset import open_dataset
from pbnflow.data.priors import Prior
from pbnflow.evidence.links import Link
from pbnflow.evidence.separation import Target
from pbnflow.files import read_json
from pbnflow.inference.networks import CohortFit, Core
from pbnflow.jobs.job import Job
from pbnflow.pipeline import Inference, Judgement
from pbnflow.tables import read_matrix, read_table


def _prior_edges(job: Job) -> pd.DataFrame:
    return read_table(job.input.prior_edges).astype({"sign": int, "directed": bool})


def open_inference(job: Job) -> Inference:
    prior = Prior(tuple(read_table(job.input.prior_genes).gene), _prior_edges(job), notes=())
    dataset = open_dataset(job.input.dataset)
    return Inference(dataset, prior, job.analysis, job.params.seed, job.threads)


def open_fit(job: Job) -> CohortFit:
    """The rules are quick to learn again, once the genes have been chosen."""
    core = Core(
        read_matrix(job.input.core_values), _prior_edges(job), read_matrix(job.input.ranking)
    )
    return CohortFit(open_dataset(job.input.dataset), core, job.analysis, job.params.seed)


def open_judgement(job: Job, resampled_gains: pd.DataFrame | None = None) -> Judgement:
    target = Target(**read_json(job.input.target))
    links = [Link(*row) for row in read_table(job.input.links).itertuples(index=False)]
    held_out = partial(read_table, job.input.get("rule_fit", ""))
    return Judgement(open_fit(job), target, links, held_out, resampled_gains)
