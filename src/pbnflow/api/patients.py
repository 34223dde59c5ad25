"""Personalising a model to each sample of a cohort."""

import logging
from collections.abc import Collection, Mapping, Sequence
from typing import TYPE_CHECKING, Any

import pandas as pd

from pbnflow.api.screens import TableSource, as_sheet, take_control
from pbnflow.config.data import Design
from pbnflow.config.screens import QUESTION, SAMPLE_SETTINGS, Response, Screen
from pbnflow.data.dataset import Dataset
from pbnflow.data.design import named_columns
from pbnflow.data.gene_ids import Annotation
from pbnflow.data.loading import DataFiles, dataset_of, load_dataset
from pbnflow.errors import InputError
from pbnflow.files import StrPath
from pbnflow.network.model import Network
from pbnflow.network.states import Pattern
from pbnflow.patients.nodes import NodeGenes
from pbnflow.patients.profiles import profiles_of
from pbnflow.patients.responses import no_responses, read_responses, response_titles
from pbnflow.patients.screening import CohortScreen
from pbnflow.patients.verdict import Personalised
from pbnflow.screens.drugs import DRUG_COLUMNS

if TYPE_CHECKING:
    from anndata import AnnData


def _dataset(
    counts: "TableSource | AnnData",
    samples: TableSource | None,
    design: Design,
    annotation: Annotation,
    genes: Collection[str],
) -> Dataset:
    if isinstance(counts, StrPath) and not isinstance(samples, pd.DataFrame):
        return load_dataset(DataFiles(counts, samples), design, annotation, genes)
    if isinstance(counts, StrPath) or isinstance(samples, StrPath):
        raise InputError("Give counts and samples both as files, or both as data frames.")
    return dataset_of(counts, samples, design, annotation, genes)


def _responses(
    options: Mapping[str, Any], samples: TableSource | None, names: Sequence[str]
) -> tuple[pd.DataFrame, str, list[str]]:
    """The measurements, the treatment that they followed, and notes."""
    if not options:
        return no_responses(), "none", []
    response = Response.checked({**options, "table": None})
    sheet = as_sheet(options.get("table", samples), "the response", *response_titles(response))
    if sheet is None:
        raise InputError("response needs a table, or samples.")
    table, notes = read_responses(sheet, response, names)
    return table, response.treatment, notes


def personalise(
    network: Network,
    target: Pattern | str | None = None,
    *,
    counts: "TableSource | AnnData | None" = None,
    mutations: TableSource | None = None,
    samples: TableSource | None = None,
    node_genes: TableSource | None = None,
    drugs: TableSource | None = None,
    response: Mapping[str, Any] | None = None,
    seed: int = 1,
    threads: int = 1,
    downloads: StrPath = "downloads",
    **options: Any,
) -> Personalised:
    """Fit the model to each sample's expression and mutations, and screen each sample's model.

    Tables are files or data frames. `options` are those of `screen`, and those of an analysis
    that say how samples are read, such as `values` and `cohorts`.
    """
    if counts is None and mutations is None:
        raise InputError("Give counts, mutations or both.")
    options["target"] = target
    control = take_control(network, options, QUESTION)
    design = Design.checked({key: options.pop(key) for key in SAMPLE_SETTINGS if key in options})
    screen, annotation = Screen.checked(options), Annotation(downloads)
    listed = as_sheet(node_genes, "node_genes", "node")
    genes = NodeGenes.of(network, listed, annotation if design.translate_ids else None)
    dataset, sheet = None, None
    if counts is None:
        sheet = as_sheet(samples, "the sample sheet", *named_columns(design))
    else:
        dataset = _dataset(counts, samples, design, annotation, genes.names)
    mutated = as_sheet(mutations, "the mutations", *genes.names)
    profiles, notes = profiles_of(genes, dataset, mutated, sheet, design)
    responses, given, remarks = _responses(response or {}, samples, profiles.names)
    for note in [*notes, *remarks]:
        logging.getLogger(__name__).warning(note)
    drug_sheet = as_sheet(drugs, "drugs", *DRUG_COLUMNS)
    cohort = CohortScreen.of(network, profiles, control, screen, drug_sheet, given, seed)
    return Personalised(cohort, cohort.measure(threads=threads), responses)
