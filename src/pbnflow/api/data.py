"""From data frames to a fitted network."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from textwrap import fill
from typing import TYPE_CHECKING, Any

import pandas as pd

from pbnflow.config.analysis import Study
from pbnflow.config.data import Design
from pbnflow.control.intervention import Intervention
from pbnflow.control.problem import ControlProblem
from pbnflow.data.download import fetch
from pbnflow.data.gene_ids import Annotation
from pbnflow.data.loading import dataset_of
from pbnflow.data.priors import PriorSource, load_prior
from pbnflow.data.sources import kgml_name
from pbnflow.errors import InputError
from pbnflow.evidence.inherited import inherited
from pbnflow.evidence.links import Link
from pbnflow.evidence.second_cohort import SecondCohort
from pbnflow.evidence.separation import Target
from pbnflow.evidence.verdict import Candidate, CheckName, Verdict, judge_elsewhere
from pbnflow.files import StrPath
from pbnflow.inference.posterior import Posterior
from pbnflow.network.model import Network
from pbnflow.pipeline import Inference, Judgement
from pbnflow.tables import stacked

if TYPE_CHECKING:
    from anndata import AnnData

    from pbnflow.report.figure import Figure


@dataclass(frozen=True, repr=False)
class Answer:
    """A verdict, and the report's words for it."""

    decision: Verdict
    _judgement: Judgement

    @property
    def supported(self) -> bool:
        return self.decision.supported

    @property
    def recommendation(self) -> Candidate | None:
        return self.decision.recommendation

    @property
    def checks(self) -> Mapping[CheckName, bool]:
        return self.decision.checks

    @cached_property
    def summary(self) -> dict[str, Any]:
        """What the workflow writes as summary.json."""
        from pbnflow.report.verdict import summary

        return summary(self._judgement, self.decision)

    def __repr__(self) -> str:
        summary, marks = self.summary, {True: "yes", False: "NO "}
        checks = [f"  {marks[check['passed']]}  {check['name']}" for check in summary["checks"]]
        remedies = [fill(f"What would help: {remedy}", 88) for remedy in summary["would_help"]]
        return "\n".join(
            [summary["headline"], fill(summary["explanation"], 88), *checks, *remedies]
        )


class Fitted:
    """A network fitted to data. Where there are two cohorts, it speaks of the source's."""

    def __init__(self, inference: Inference, annotation: Annotation) -> None:
        self._inference, self._annotation = inference, annotation
        self.networks = {cohort: one.network for cohort, one in inference.fit.posteriors.items()}

    def __repr__(self) -> str:
        likely = self.edges[self.edges.probability > 0.5]
        samples, genes = len(self._inference.dataset.samples), len(self.network.rules)
        title = f"Fitted to {samples} samples: {genes} genes, and {len(likely)} probable edge(s)."
        table = likely.head(15).round(2).to_string(index=False) if len(likely) else ""
        return "\n".join(filter(None, [title, *self.notes, table]))

    def _repr_svg_(self) -> str:
        return self.draw().svg

    @property
    def network(self) -> Network:
        return self.networks["source"]

    @property
    def notes(self) -> list[str]:
        """What was decided in reading the data."""
        inference = self._inference
        return [*inference.dataset.notes, *inference.prior.notes, *inference.notes]

    @property
    def edges(self) -> pd.DataFrame:
        """The sign and probability of an edge for every ordered pair of genes."""
        return self._posterior.edges.copy()

    @property
    def links(self) -> pd.DataFrame:
        """The edges whose direction the data show."""
        return pd.DataFrame(self._inference.links, columns=Link._fields)

    @property
    def tests(self) -> pd.DataFrame:
        """How much each candidate gene differs between the groups."""
        return self._inference.choice.selection.tests.copy()

    @property
    def levels(self) -> pd.DataFrame:
        """The chance that each gene is on in each sample."""
        return self._inference.fit.levels(self._inference.dataset.samples)

    @property
    def target(self) -> Target | None:
        return self._inference.target

    @property
    def problem(self) -> ControlProblem:
        """The question that the verdict answers, for `solve`, `prime` and the like."""
        return self._judgement.problem

    @cached_property
    def held_out(self) -> pd.DataFrame:
        """Each rule's Brier score on held-out subjects, beside its base rate's."""
        return self._inference.held_out(self._inference.fit)

    def predict(self, hold: Mapping[str, int] | str, treatment: str | None = None) -> pd.DataFrame:
        """Each gene's change once the hold has taken effect, with its interval."""
        confidence = self._inference.settings.evidence.confidence
        return self._posterior.predict(self._pattern(hold), treatment, confidence)

    def next_experiments(self) -> pd.DataFrame:
        """Single holds, led by the one on which the plausible models disagree most."""
        return self._posterior.next_experiments()

    def verdict(self, **scores: pd.DataFrame) -> Answer:
        """Give it results of `score`, by name, to withdraw a recommendation that fails there."""
        decision = self._judgement.verdict
        if scores:
            decision = judge_elsewhere(decision, stacked(scores, "cohort"))
        return Answer(decision, self._judgement)

    def score(
        self, table: "pd.DataFrame | AnnData", samples: pd.DataFrame | None = None, **settings: Any
    ) -> pd.DataFrame:
        """Whether the target, the rules and the edges hold in other samples.

        `settings` say how to read them. Those left out are the fit's, where their columns exist.
        """
        own = self._inference.settings
        sheet = samples if samples is not None else getattr(table, "obs", pd.DataFrame())
        given = Design.checked({"values": own.values, **settings})
        design = inherited(given, own, [*sheet.index.names, *sheet.columns])
        dataset = dataset_of(table, samples, design, self._annotation, self.network.nodes)
        target = self.problem.goal.target if self.target else None
        return SecondCohort(dataset, self.networks, target, own.evidence.confidence).scores()

    def draw(
        self, hold: Mapping[str, int] | str | None = None, steps: int | None = None
    ) -> "Figure":
        """The network; or the share in the target over time, under a hold of so many steps."""
        from pbnflow.control.priming.tables import curves_table
        from pbnflow.report.hold_figure import hold_figure
        from pbnflow.report.network_figure import network_figure
        from pbnflow.report.verdict import clock_of

        if hold is None:
            target = self.problem.goal.target.nodes if self.target else ()
            links = [(link.regulator, link.gene) for link in self._inference.links]
            edges = self.edges
            edges["shown"] = edges.set_index(["regulator", "gene"]).index.isin(links)
            return network_figure(edges, list(self.network.rules), target)
        intervention = Intervention.of(self._pattern(hold), steps)
        curve = curves_table({intervention: self._judgement.trial.curve(intervention)})
        return hold_figure(curve, intervention, clock_of(self._inference.fit))

    def _pattern(self, hold: Mapping[str, int] | str) -> dict[str, int]:
        if isinstance(hold, str):
            return self.network.parse_pattern(hold, "hold")
        return self.network.pattern(self.network.row(hold, "hold"))

    @property
    def _posterior(self) -> Posterior:
        return self._inference.fit.posteriors["source"]

    @cached_property
    def _judgement(self) -> Judgement:
        inference = self._inference
        return Judgement(inference.fit, inference.target, inference.links, lambda: self.held_out)


def fit(
    table: "pd.DataFrame | AnnData",
    samples: pd.DataFrame | None = None,
    *,
    prior: pd.DataFrame | None = None,
    seed: int = 1,
    downloads: StrPath = "downloads",
    **settings: Any,
) -> Fitted:
    """Fit a network to genes by samples and a sheet indexed by sample, or to one AnnData.

    `settings` are those of an analysis in the config. `prior` is a table of known edges.
    """
    if not isinstance(prior, pd.DataFrame | None):
        raise InputError("prior: give a data frame. A file goes in genes={'prior': path}.")
    study, annotation = Study.checked(settings), Annotation(downloads)
    dataset = dataset_of(table, samples, study, annotation)
    pathways = [fetch(kgml_name(pathway), downloads) for pathway in study.genes.pathway]
    sources: list[PriorSource] = [*pathways, *study.genes.prior]
    if prior is not None:
        sources.append(prior)
    known = load_prior(sources, dataset.values.index, annotation, study.genes.sets)
    return Fitted(Inference(dataset, known, study, seed), annotation)
