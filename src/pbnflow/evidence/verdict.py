"""One decision for an analysis of data: the hold to try, or the check that rules one out."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal, NamedTuple, Self

import pandas as pd

from pbnflow.config.inference import Evidence
from pbnflow.control.priming.candidates import best_first, preferred
from pbnflow.control.priming.trial import Effect
from pbnflow.evidence.links import Link, Route, Setting
from pbnflow.evidence.recurrence import edge_name
from pbnflow.evidence.separation import Target
from pbnflow.evidence.spread import Spread

CheckName = Literal["target", "direction", "gain", "fit", "certainty", "validation"]
LEAST_SKILL = 0.05  # the share of its base rate's error that a gene's rule must remove


class Candidate(NamedTuple):
    """A hold with a route of shown links to the target from each of its genes."""

    effect: Effect
    spread: Spread
    links: Route


class GeneSkill(NamedTuple):
    gene: str
    brier: float
    baseline: float

    @property
    def predicts(self) -> bool:
        return self.brier < (1 - LEAST_SKILL) * self.baseline


class Refutation(NamedTuple):
    """What did not hold in a second cohort."""

    cohort: str
    measure: str
    item: str


@dataclass(frozen=True)
class Verdict:
    """Each check is made only if those before it leave something to check."""

    target: Target | None
    links: Sequence[Link]
    checks: Mapping[CheckName, bool] = field(default_factory=dict)
    candidate: Candidate | None = None
    skills: Sequence[GeneSkill] = ()
    refutations: Sequence[Refutation] = ()

    @property
    def failed(self) -> list[CheckName]:
        return [name for name, passed in self.checks.items() if not passed]

    @property
    def supported(self) -> bool:
        return self.candidate is not None and not self.failed

    @property
    def recommendation(self) -> Candidate | None:
        return self.candidate if self.supported else None

    @property
    def withdrawn(self) -> bool:
        return self.failed == ["validation"]

    def checked(self, name: CheckName, passed: bool) -> Self:
        return replace(self, checks={**self.checks, name: bool(passed)})


def first_checks(target: Target | None, links: Sequence[Link], has_route: bool) -> Verdict:
    """A target that the user gave is the question, and is not itself on trial."""
    verdict = Verdict(target, links)
    if target is None or target.derived:
        verdict = verdict.checked("target", target is not None and target.separates)
    return verdict.checked("direction", has_route) if target else verdict


def best_candidate(
    effects: Sequence[Effect], spreads: Sequence[Spread], routes: Mapping[Setting, Route]
) -> Candidate | None:
    """Each hold stands for its best duration: a briefer one that does nearly as well may do so
    through self-loops alone, which no observation can tell from a trait."""
    at_best: dict[tuple[Setting, ...], Effect] = {}
    for effect in best_first(effects):
        if set(effect.intervention.holds) <= routes.keys():
            at_best.setdefault(effect.intervention.holds, effect)
    if (chosen := preferred(list(at_best.values()))) is None:
        return None
    links = [link for hold in chosen.intervention.holds for link in routes[hold]]
    return Candidate(chosen, spreads[effects.index(chosen)], tuple(dict.fromkeys(links)))


def genes_to_predict(candidate: Candidate) -> list[str]:
    """Those on its route. An experiment that moved a gene has already tested it."""
    return list(dict.fromkeys(link.gene for link in candidate.links if link.evidence == "time"))


def judge_candidate(verdict: Verdict, candidate: Candidate | None, settings: Evidence) -> Verdict:
    if candidate is None:
        return verdict.checked("gain", False)
    verdict = replace(verdict, candidate=candidate)
    verdict = verdict.checked("gain", candidate.effect.gain >= settings.least_gain)
    return verdict.checked("certainty", min(candidate.spread.low, candidate.spread.assured) > 0)


def judge_rules(verdict: Verdict, genes: Sequence[str], rule_fit: pd.DataFrame) -> Verdict:
    scores = rule_fit[rule_fit.cohort == "source"].set_index("gene")
    skills = [GeneSkill(gene, scores.brier[gene], scores.baseline_brier[gene]) for gene in genes]
    return replace(verdict, skills=skills).checked("fit", all(one.predicts for one in skills))


def judge_elsewhere(verdict: Verdict, scores: pd.DataFrame) -> Verdict:
    """What the recommendation rests on must hold again, wherever it can be measured."""
    if verdict.candidate is None or verdict.target is None:
        return verdict
    links = verdict.candidate.links
    items = {edge_name(link.regulator, link.gene) for link in links} | {link.gene for link in links}
    on_route = (scores.network == "source") & scores.measure.isin(["rule", "edge"])
    of_target = (scores.measure == "target") & verdict.target.separates
    relevant = scores[((on_route & scores["item"].isin(items)) | of_target) & scores.low.notna()]
    if relevant.empty:
        return verdict
    failed = relevant.loc[relevant.low <= 0, list(Refutation._fields)]
    refutations = [Refutation(*row) for row in failed.itertuples(index=False)]
    return replace(verdict, refutations=refutations).checked("validation", not refutations)
