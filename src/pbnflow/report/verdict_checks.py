"""Each check of a verdict as a question, what was found, and what would help."""

from collections.abc import Mapping

from pbnflow.evidence.links import Link
from pbnflow.evidence.separation import DERIVED_P, LEAST_GAP, Target
from pbnflow.evidence.verdict import LEAST_SKILL, CheckName, Refutation, Verdict
from pbnflow.inference.networks import CohortFit
from pbnflow.report.parts import Finding
from pbnflow.report.words import counted, hold_words, joined

_MORE = "More subjects, above all in the group to be steered."
_FOLLOW = (
    "Sample each subject at least twice (set subject and time), or hold a gene in an experiment "
    "with controls (set perturbed)."
)


def _link_words(link: Link) -> str:
    verb = "activates" if link.sign > 0 else "inhibits"
    shown = "over time" if link.evidence == "time" else "by experiment"
    return f"{link.regulator} {verb} {link.gene} (shown {shown})"


def _target(target: Target | None, passed: bool, labels: Mapping[str, str]) -> Finding:
    question = "Does the target tell the groups apart?"
    if target is None:
        reason = "There is no target, and there are no two groups from which to derive one."
        return Finding(question, passed, reason, "Give a target, or set cohorts.")
    healthy, other = "first", "last"
    if target.contrast == "cohorts":
        healthy, other = f"“{labels['reference']}”", f"“{labels['source']}”"
    lead = "It does." if passed else "The difference between the groups is small, or may be chance."
    finding = (
        f"{lead} Of subjects that had no part in choosing the target, {target.reference_share:.0%} "
        f"of the {healthy} samples are in it and {target.source_share:.0%} of the {other} ones "
        f"(p = {target.p_value:.3f}, by shuffling the labels). The gap must be "
        f"{100 * LEAST_GAP:.0f} points, and p at most {DERIVED_P}."
    )
    return Finding(question, passed, finding, "More subjects, or a target of your own.")


def _no_direction(verdict: Verdict, fit: CohortFit) -> tuple[str, str]:
    dataset = fit.dataset
    if verdict.links:
        shown = counted(len(verdict.links), "link")
        return (
            f"The data show {shown}, but none leads to the target from a gene that may be held.",
            "Other candidate genes, another target, or more subjects.",
        )
    if (dataset.samples.held != "").any():
        return (
            "No gene moved beyond chance when an experiment held another.",
            "More replicates of each hold, and of controls taken at the same time.",
        )
    if dataset.timing == "snapshots":
        return (
            "One sample per subject shows which genes go together, but not which drives which.",
            f"{_FOLLOW} Or personalise a published model with these samples (set model).",
        )
    if not dataset.followed:
        return (
            "A time course shows which genes answer early and which late, but not that one "
            "drives another.",
            _FOLLOW,
        )
    return (
        "No gene predicts another's next value beyond that gene's own past, the visit's mean, "
        "and a trait that several genes share.",
        "More subjects followed over time, or an experiment that holds a gene (set perturbed).",
    )


def _direction(verdict: Verdict, passed: bool, fit: CohortFit) -> Finding:
    question = "Do the data show that a gene drives the target?"
    if not passed:
        return Finding(question, passed, *_no_direction(verdict, fit))
    if verdict.candidate is None:
        return Finding(question, passed, f"They show {counted(len(verdict.links), 'link')}.", "")
    route = joined([_link_words(link) for link in verdict.candidate.links])
    return Finding(question, passed, f"{route}.", "")


def _gain(verdict: Verdict, passed: bool, least_gain: float) -> Finding:
    finding = "In the fitted network, no hold with a route to the target does better than none."
    if candidate := verdict.candidate:
        size = "large enough" if passed else "too small"
        gain = 100 * candidate.effect.gain
        finding = f"The gain is {size}: {gain:.1f} points, where the bar is {100 * least_gain:g}."
    remedy = "Other candidate genes, or a target that the group does not reach by itself."
    return Finding("Is the gain worth an experiment?", passed, finding, remedy)


def _certainty(verdict: Verdict, passed: bool) -> Finding:
    assert verdict.candidate
    spread = verdict.candidate.spread
    lead = "It is." if passed else "The gain could be luck."
    finding = (
        f"{lead} Allowing for all the holds that were tried, the assured gain is "
        f"{100 * spread.assured:.1f} points. It and the interval must lie above 0."
    )
    return Finding("Is the gain more than the luck of the best of many?", passed, finding, _MORE)


def _fit(verdict: Verdict, passed: bool) -> Finding:
    scores = [f"{one.gene} {one.brier:.3f} against {one.baseline:.3f}" for one in verdict.skills]
    lead = "They do." if passed else "A rule on the route fails on held-out subjects."
    finding = (
        f"{lead} Their Brier scores must be {LEAST_SKILL:.0%} below the base rates': "
        f"{joined(scores)}."
    )
    return Finding("Do the rules on the route predict held-out subjects?", passed, finding, _MORE)


def _refuted(refutation: Refutation) -> str:
    what = {
        "target": f"the target ({hold_words(refutation.item)}) does not tell the groups apart",
        "rule": f"the rule of {refutation.item} does not predict",
        "edge": f"the edge {refutation.item} does not recur",
    }
    return f"In {refutation.cohort}, {what[refutation.measure]}."


def _validation(verdict: Verdict, passed: bool) -> Finding:
    failures = " ".join(map(_refuted, verdict.refutations))
    finding = failures or "All that it rests on holds there, as far as it could be measured."
    remedy = "Find out how the cohorts differ, or fit on both together."
    return Finding("Does it hold in other samples?", passed, finding, remedy)


def finding(name: CheckName, verdict: Verdict, fit: CohortFit) -> Finding:
    passed = verdict.checks[name]
    match name:
        case "target":
            return _target(verdict.target, passed, fit.settings.cohort_labels)
        case "direction":
            return _direction(verdict, passed, fit)
        case "gain":
            return _gain(verdict, passed, fit.settings.evidence.least_gain)
        case "certainty":
            return _certainty(verdict, passed)
        case "fit":
            return _fit(verdict, passed)
        case "validation":
            return _validation(verdict, passed)
