"""The verdict on data in words, as `summary.json` and a notebook give it."""

from dataclasses import asdict
from typing import Any

from pbnflow.evidence.pairs_needed import POWER
from pbnflow.evidence.verdict import Verdict
from pbnflow.inference.networks import CohortFit
from pbnflow.pipeline import Judgement
from pbnflow.report.model_verdict import (
    appraisal_figures,
    appraisal_sentences,
    effect_figures,
    effect_sentence,
    hold_action,
)
from pbnflow.report.parts import Finding
from pbnflow.report.verdict_checks import finding
from pbnflow.report.words import Clock

_HELD_FIXED = (
    "The intervals allow for doubt about the rules and for the subjects' starts. They keep the "
    "choice of genes, their normalised values and the target fixed."
)


def clock_of(fit: CohortFit) -> Clock:
    network = fit.network
    return Clock(network.step_length, network.time_unit) if network.step_length else Clock()


def headline(verdict: Verdict, clock: Clock) -> str:
    if hold := verdict.recommendation:
        return f"These data support one experiment: {hold_action(hold.effect.intervention, clock)}."
    if verdict.withdrawn:
        return "The recommendation is withdrawn: it does not hold in other samples."
    return "These data support no recommendation."


def _assumption(fit: CohortFit) -> str:
    if fit.dataset.timing == "snapshots":
        return "With no samples in time, the rules assume that each sample is a steady state."
    if fit.dataset.timing == "visits":
        return "One step of the network is the interval between two visits."
    return f"Each gene changes at a rate of its own, and one step is {clock_of(fit).span(1)}."


def _reasons(judgement: Judgement, verdict: Verdict, failed: list[Finding]) -> list[str]:
    sentences = [check.finding for check in failed]
    if candidate := verdict.candidate:
        hold = hold_action(candidate.effect.intervention, clock_of(judgement.fit))
        sentences.append(f"The candidate that was judged is to {hold}.")
    if pairs := judgement.pairs_needed:
        sentences.append(
            f"If the fitted network were true, about {pairs} subjects of this group, each sampled "
            f"twice, would show a route to the target in {POWER:.0%} of studies."
        )
    return sentences


def _prospects(judgement: Judgement) -> list[str]:
    candidate, appraisal = judgement.verdict.candidate, judgement.appraisal
    assert candidate and appraisal
    spread, clock = candidate.spread, clock_of(judgement.fit)
    confidence = judgement.settings.evidence.confidence
    return [
        effect_sentence(candidate.effect, appraisal.question, clock),
        f"The gain's {confidence:.0%} interval runs from {100 * spread.low:.1f} to "
        f"{100 * spread.high:.1f} points.",
        *appraisal_sentences(appraisal, clock),
    ]


def _best_candidate(judgement: Judgement) -> dict[str, Any] | None:
    candidate, appraisal = judgement.verdict.candidate, judgement.appraisal
    if candidate is None or appraisal is None:
        return None
    return {
        **effect_figures(candidate.effect, clock_of(judgement.fit)),
        **candidate.spread._asdict(),
        **appraisal_figures(appraisal),
    }


def _rests_on(fit: CohortFit) -> dict[str, int]:
    seen = fit.observations.of_cohort("source")
    samples = fit.dataset.samples[fit.dataset.samples.cohort == "source"]
    return {
        "subjects": len(set(seen.subject if fit.dataset.followed else samples.subject)),
        "transitions": int((~seen.steady).sum()),
        "steady_states": int(seen.steady.sum()),
    }


def summary(judgement: Judgement, verdict: Verdict) -> dict[str, Any]:
    """`verdict` is the judgement's, after any second cohort."""
    fit, clock = judgement.fit, clock_of(judgement.fit)
    findings = [finding(name, verdict, fit) for name in verdict.checks]
    failed = [check for check in findings if not check.passed]
    best = _best_candidate(judgement)
    sentences = _prospects(judgement) if verdict.supported else _reasons(judgement, verdict, failed)
    return {
        "supported": verdict.supported,
        "recommendation": best if verdict.supported else None,
        "best_candidate": best,
        "headline": headline(verdict, clock),
        "explanation": " ".join(sentences),
        "checks": [
            {
                "name": check.question,
                "passed": check.passed,
                "finding": check.finding,
                "remedy": "" if check.passed else check.remedy,
            }
            for check in findings
        ],
        "would_help": list(dict.fromkeys(check.remedy for check in failed)),
        "pairs_needed": judgement.pairs_needed,
        "assumption": _assumption(fit),
        "held_fixed": _HELD_FIXED,
        "question": asdict(judgement.problem.question) if judgement.target else None,
        "step": asdict(clock),
        "rests_on": _rests_on(fit),
    }
