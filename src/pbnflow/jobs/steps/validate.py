"""Apply a finished model to other cohorts."""

from pbnflow.data.gene_ids import Annotation
from pbnflow.data.loading import DataFiles, load_dataset
from pbnflow.data.sheets import read_sheet
from pbnflow.dynamics.condition import Condition
from pbnflow.errors import listing
from pbnflow.evidence.inherited import inherited
from pbnflow.evidence.second_cohort import SecondCohort
from pbnflow.files import read_json
from pbnflow.jobs.job import Job
from pbnflow.network.io import load_network
from pbnflow.tables import stacked, write_table


def run(job: Job) -> None:
    settings, annotation = job.analysis, Annotation(job.params.downloads)
    cohorts = [cohort for cohort in ("source", "reference") if cohort in job.input]
    networks = {cohort: load_network(job.input[cohort]) for cohort in cohorts}
    wanted = read_json(job.input.target)["pattern"] if job.input.target else settings.target
    target = Condition.of(networks["source"], wanted) if wanted else None
    scores, notes = {}, []
    for name, other in settings.validate_on.items():
        titles = read_sheet(other.samples).cells.columns if other.samples else []
        design, files = inherited(other, settings, titles), DataFiles(other.counts, other.samples)
        dataset = load_dataset(files, design, annotation, networks["source"].nodes)
        cohort = SecondCohort(dataset, networks, target, settings.evidence.confidence)
        scores[name] = cohort.scores()
        notes += [f"{name}: {note}" for note in dataset.notes]
        if cohort.missing:
            notes.append(f"{name} lacks {listing(cohort.missing)}, or they do not vary there.")
        if target and "target" not in set(scores[name].measure):
            notes.append(f"The target is not judged in {name}. Give it cohorts of its own.")
    write_table(job.output.scores, stacked(scores, "cohort"))
    job.note(notes)
