"""Read each sample's expression, mutations and response, and match them to a model's nodes."""

from pbnflow.data.design import named_columns
from pbnflow.data.gene_ids import Annotation
from pbnflow.data.loading import DataFiles, load_dataset
from pbnflow.data.sheets import read_sheet
from pbnflow.jobs.job import Job
from pbnflow.jobs.screening import PROFILE_TABLES
from pbnflow.network.io import load_network
from pbnflow.patients.nodes import NodeGenes
from pbnflow.patients.profiles import profiles_of
from pbnflow.patients.responses import no_responses, read_responses, response_titles
from pbnflow.tables import write_table


def run(job: Job) -> None:
    settings, annotation = job.analysis, Annotation(job.params.downloads)
    listed = read_sheet(settings.node_genes, ["node"]) if settings.node_genes else None
    network = load_network(job.input.model)
    genes = NodeGenes.of(network, listed, annotation if settings.translate_ids else None)
    dataset, sheet = None, None
    if "counts" in job.input:
        files = DataFiles(job.input.counts, settings.samples or job.input.get("soft"))
        dataset = load_dataset(files, settings, annotation, genes.names)
    elif settings.samples:
        sheet = read_sheet(settings.samples, named_columns(settings))
    mutations = read_sheet(settings.mutations, genes.names) if settings.mutations else None
    profiles, notes = profiles_of(genes, dataset, mutations, sheet, settings)

    responses, remarks = no_responses(), list[str]()
    if response := settings.response:
        measured = read_sheet(response.table or job.input.samples, response_titles(response))
        responses, remarks = read_responses(measured, response, profiles.names)
    for name in PROFILE_TABLES:
        write_table(job.output[name], getattr(profiles, name))
    write_table(job.output.responses, responses)
    job.note([*notes, *remarks])
