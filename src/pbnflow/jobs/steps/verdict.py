"""Say what the data support, and what a laboratory would measure."""

import pandas as pd

from pbnflow.control.intervention import Intervention
from pbnflow.control.priming.tables import holds_table, ranked, row
from pbnflow.evidence.resampling import Resamples, edge_frequencies
from pbnflow.evidence.spread import Spread
from pbnflow.evidence.verdict import judge_elsewhere
from pbnflow.files import write_json
from pbnflow.inference.posterior import Posterior
from pbnflow.jobs.job import Job
from pbnflow.jobs.saved_fit import open_judgement
from pbnflow.pipeline import Judgement
from pbnflow.report.verdict import summary
from pbnflow.tables import read_table, read_tables, stacked, write_table

_PREDICTED = 4  # of the best holds, and of the most telling experiments


def _interventions(judgement: Judgement) -> pd.DataFrame:
    rows = []
    for effect in judgement.effects:
        curve = judgement.trial.curve(effect.intervention)
        rows.append(row(effect, curve.share[-1], curve.sham[-1]))
    table = holds_table(rows, judgement.problem.question)
    table["routed"] = [set(hold.holds) <= judgement.routes.keys() for hold in judgement.shortlist]
    return ranked(table.join(pd.DataFrame(judgement.spreads, columns=Spread._fields)))


def _predictions(posterior: Posterior, holds: list[str], confidence: float) -> pd.DataFrame:
    changes = {}
    for hold in dict.fromkeys(holds):
        pattern = Intervention.parse(hold).pattern
        if pattern.keys() <= posterior.network.rules.keys():
            treatment = posterior.telling_treatment(pattern)
            predicted = posterior.predict(pattern, treatment, confidence).reset_index()
            changes[hold] = predicted.assign(treatment=treatment)
    return stacked(changes, "hold")


def run(job: Job) -> None:
    input, output = job.input, job.output
    resamples = Resamples(*map(read_tables, (input.gains, input.edges, input.control)))
    judgement = open_judgement(job, resamples.gains)
    verdict = judgement.verdict
    for path in input.validation:
        verdict = judge_elsewhere(verdict, read_table(path))
    words, interventions = summary(judgement, verdict), _interventions(judgement)
    judged = [verdict.candidate.effect.intervention.text] if verdict.candidate else []
    posterior = judgement.fit.posteriors["source"]
    experiments = posterior.next_experiments()
    holds = [*judged, *interventions.hold.unique()[:_PREDICTED], *experiments.hold[:_PREDICTED]]
    predictions = _predictions(posterior, holds, job.analysis.evidence.confidence)
    write_table(output.interventions, interventions)
    write_table(output.frequencies, edge_frequencies(resamples))
    write_table(output.control, resamples.control)
    write_table(output.predictions, predictions)
    write_table(output.next_experiments, experiments)
    write_json(output.summary, words)
    job.conclude(words["headline"])
