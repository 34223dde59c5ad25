"""Choose the genes, fit the networks, and find the target and the links that the data show."""

from dataclasses import asdict

import pandas as pd

from pbnflow.errors import InputError
from pbnflow.evidence.links import Link
from pbnflow.files import write_json
from pbnflow.inference.components import principal_components
from pbnflow.inference.selection import core_network
from pbnflow.jobs.job import Job, Named
from pbnflow.jobs.saved_fit import open_inference
from pbnflow.network.io import save_network
from pbnflow.pipeline import Inference
from pbnflow.tables import stacked, write_matrix, write_table


def _write_choice(inference: Inference, output: Named) -> None:
    choice, samples = inference.choice, inference.dataset.samples
    write_matrix(output.expression, choice.candidates)
    tests = choice.selection.tests
    write_matrix(output.tests, tests.assign(required=choice.selection.table.required))
    write_table(output.pca, principal_components(choice.candidates, samples))
    write_matrix(output.ranking, choice.selection.weights)
    write_matrix(output.genes, choice.selection.table)
    write_table(output.core_network, core_network(choice.selection, inference.prior.edges))
    write_matrix(output.core_values, choice.core)


def _write_fit(inference: Inference, output: Named) -> None:
    fit = inference.fit
    levels = fit.levels(inference.dataset.samples)
    write_table(output.thresholds, fit.threshold_table())
    write_matrix(output.levels, levels.round(6))
    write_matrix(output.bits, (levels > 0.5).astype(int))
    write_table(output.starts, fit.starts.reset_index())
    edges = {cohort: posterior.edges for cohort, posterior in fit.posteriors.items()}
    write_table(output.edges, stacked(edges, "cohort"))
    for cohort, posterior in fit.posteriors.items():
        save_network(posterior.network, output[cohort])


def run(job: Job) -> None:
    inference = open_inference(job)
    if inference.target is None:
        raise InputError("No two groups of samples are left to derive a target from. Give one.")
    _write_choice(inference, job.output)
    _write_fit(inference, job.output)
    write_json(job.output.target, asdict(inference.target))
    write_table(job.output.links, pd.DataFrame(inference.links, columns=Link._fields))
    job.note(inference.notes)
