"""The one chain from data to verdict. The workflow, `pbnflow.fit`, the tests and the validation
all run these stages. Each is computed when it is first asked for."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import pandas as pd

from pbnflow.config.analysis import Study
from pbnflow.control.intervention import Intervention
from pbnflow.control.posing import pose
from pbnflow.control.priming.appraisal import Appraisal, appraise
from pbnflow.control.priming.sweep import confirming_trial
from pbnflow.control.priming.trial import Effect, Trial
from pbnflow.control.problem import ControlProblem
from pbnflow.data.dataset import Dataset, check_fittable
from pbnflow.data.priors import Prior
from pbnflow.dynamics.condition import Condition
from pbnflow.errors import InputError
from pbnflow.evidence import verdict as checks
from pbnflow.evidence.experiments import links_by_experiment
from pbnflow.evidence.links import Link, Route, Setting, routes
from pbnflow.evidence.pairs_needed import pairs_needed
from pbnflow.evidence.precedence import links_in_time
from pbnflow.evidence.resampling import Resampler
from pbnflow.evidence.rule_fit import rule_fit
from pbnflow.evidence.separation import Target, derived_target, given_target
from pbnflow.evidence.shortlist import routed_holds, shortlist
from pbnflow.evidence.spread import Spread, spreads
from pbnflow.inference.candidates import GenePool, gene_pool
from pbnflow.inference.choice import Choice, Marker, choose, derive_marker
from pbnflow.inference.networks import CohortFit, Core
from pbnflow.inference.normalise import log_values
from pbnflow.inference.selection import edges_among


@dataclass(frozen=True)
class Inference:
    """From the samples to a network for each cohort, a target, and the links that the data show."""

    dataset: Dataset
    prior: Prior
    settings: Study
    seed: int
    threads: int = 1

    @cached_property
    def _logs(self) -> pd.DataFrame:
        check_fittable(self.dataset)
        return log_values(self.dataset)

    @cached_property
    def pool(self) -> GenePool:
        named = self.settings.required_genes
        use_edges = self.settings.rules.prior_edges != "ignored"
        return gene_pool(self.dataset, self._logs, self.prior, named, use_edges)

    @cached_property
    def values(self) -> pd.DataFrame:
        return self._logs.loc[self.pool.genes]

    @cached_property
    def choice(self) -> Choice:
        return choose(self.dataset, self.values, self.pool, self.settings, self.seed, self.threads)

    @cached_property
    def fit(self) -> CohortFit:
        return self._fit_of(self.dataset, self.choice)

    @cached_property
    def target(self) -> Target | None:
        """None where none is given and there are no groups to derive one from."""
        if given := self.settings.target:
            levels = self.fit.levels(self.dataset.samples)
            return given_target(Condition.of(self.fit.network, given), levels, self.dataset)
        if marker := self.choice.marker:
            return derived_target(marker, self._marker_of, self.values, self.dataset, self.seed)
        return None

    @cached_property
    def links(self) -> list[Link]:
        samples = self.dataset.samples[self.dataset.samples.cohort == "source"]
        candidates, genes = self.choice.candidates, self.choice.selection.genes
        links = links_by_experiment(candidates, samples, genes)
        if self.dataset.followed:
            links += links_in_time(candidates, samples, genes, self.choice.selection.tests.p_value)
        return links

    @property
    def notes(self) -> list[str]:
        notes, genes = list(self.pool.notes), self.choice.selection.genes
        if len(self.pool.edges):
            shared = len(edges_among(self.pool.edges, genes))
            notes.append(f"The prior has {shared} edge(s) among the network's {len(genes)} genes.")
        return notes

    def held_out(self, whole: CohortFit) -> pd.DataFrame:
        """How well the rules of `whole`, which is `fit` or a saved copy, predict other subjects."""
        settings = self.settings
        if settings.evidence.choose_in_folds and settings.normalisation.genome_wide:
            return rule_fit(whole, self._chosen_afresh, settings.evidence.folds)
        return rule_fit(whole, lambda part: replace(whole, dataset=part), settings.evidence.folds)

    def _marker_of(self, part: Dataset) -> Marker | None:
        return derive_marker(part, self.values, self.pool, self.settings)

    def _chosen_afresh(self, part: Dataset) -> CohortFit:
        """The folds share the forest's trees, so that all of them cost as much as one choice."""
        ranking, folds = self.settings.ranking, self.settings.evidence.folds
        fewer_trees = ranking.model_copy(update={"trees": -(-ranking.trees // folds)})
        settings = self.settings.model_copy(update={"ranking": fewer_trees})
        choice = choose(part, self.values, self.pool, settings, self.seed, self.threads)
        return self._fit_of(part, choice)

    def _fit_of(self, dataset: Dataset, choice: Choice) -> CohortFit:
        ranked = self.settings.rules.method == "best_functions"
        core = Core(choice.core, self.pool.edges, choice.selection.weights if ranked else None)
        return CohortFit(dataset, core, self.settings, self.seed)


class Judgement:
    """From a fit to the holds that are worth trying, and the verdict on them."""

    def __init__(
        self,
        fit: CohortFit,
        target: Target | None,
        links: Sequence[Link],
        held_out: Callable[[], pd.DataFrame],
        resampled_gains: pd.DataFrame | None = None,
    ) -> None:
        """`resampled_gains` are given where other jobs have computed them."""
        self.fit, self.target, self.links, self.settings = fit, target, links, fit.settings
        self._held_out, self._resampled_gains = held_out, resampled_gains

    @cached_property
    def problem(self) -> ControlProblem:
        if self.target is None:
            raise InputError("Give a target, or cohorts or time from which to derive one.")
        return pose(self.fit.network, self.settings, self.target.pattern, self.fit.starts)

    @cached_property
    def routes(self) -> Mapping[Setting, Route]:
        if not (self.target and self.links):
            return {}
        return routes(self.links, self.problem.goal.target.expression)

    @cached_property
    def shortlist(self) -> list[Intervention]:
        return shortlist(self.problem, self.settings, self.routes, self.fit.seed)

    @cached_property
    def trial(self) -> Trial:
        return confirming_trial(self.problem, self.settings.priming.follow_up_steps, self.fit.seed)

    @cached_property
    def effects(self) -> list[Effect]:
        return self.trial.effects(self.shortlist)

    @cached_property
    def resampler(self) -> Resampler:
        return Resampler(self.fit, self.problem, self.shortlist)

    @cached_property
    def spreads(self) -> list[Spread]:
        evidence, gains = self.settings.evidence, self._resampled_gains
        if gains is None:
            gains = self.resampler.gains(range(evidence.resamples))
        fitted_gains = [effect.gain for effect in self.effects]
        return spreads(fitted_gains, gains, evidence.confidence, self.resampler.bootstraps)

    @cached_property
    def verdict(self) -> checks.Verdict:
        """Before any second cohort."""
        has_route = bool(self.routes and routed_holds(self.problem, self.settings, self.routes))
        verdict = checks.first_checks(self.target, self.links, has_route)
        if verdict.failed:
            return verdict
        candidate = checks.best_candidate(self.effects, self.spreads, self.routes)
        verdict = checks.judge_candidate(verdict, candidate, self.settings.evidence)
        if candidate and (genes := checks.genes_to_predict(candidate)):
            verdict = checks.judge_rules(verdict, genes, self._held_out())
        return verdict

    @cached_property
    def appraisal(self) -> Appraisal | None:
        """What the best candidate's effect rests on."""
        if candidate := self.verdict.candidate:
            hold, priming = candidate.effect.intervention, self.settings.priming
            return appraise(self.problem, hold, priming, self.fit.seed)
        return None

    @cached_property
    def pairs_needed(self) -> int | None:
        """Where only the direction is missing, and the fitted network has a hold worth trying."""
        if self.verdict.failed != ["direction"]:
            return None
        least_gain, dataset = self.settings.evidence.least_gain, self.fit.dataset
        worthwhile = [effect.intervention for effect in self.effects if effect.gain >= least_gain]
        if not worthwhile:
            return None
        candidates = min(self.settings.genes.candidates, len(dataset.values))
        followed = len(self.fit.starts) if dataset.followed else 0
        return pairs_needed(self.problem, worthwhile, candidates, followed, self.fit.seed)
