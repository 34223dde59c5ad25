"""Hold what was inferred from simulated counts against the planted truth."""

from pbnflow.control.intervention import Intervention
from pbnflow.data.dataset import open_dataset
from pbnflow.evidence.recovery import recovered_rules, true_gains
from pbnflow.files import read_json, write_json
from pbnflow.jobs.job import Job
from pbnflow.network.io import load_network
from pbnflow.tables import read_matrix, write_table


def run(job: Job) -> None:
    truth, states = load_network(job.input.truth), read_matrix(job.input.states)
    samples = open_dataset(job.input.dataset).samples
    first_visits = samples.index[(samples.cohort == "source") & (samples.time == 0)]
    best = read_json(job.input.summary)["best_candidate"]
    candidate = Intervention.parse(best["hold"], best["duration"]) if best else None
    target = read_json(job.input.target)["pattern"]
    gains = true_gains(truth, job.analysis, target, states[first_visits].T, candidate)
    write_table(job.output.rules, recovered_rules(load_network(job.input.model), truth))
    write_json(job.output.gains, gains._asdict())
