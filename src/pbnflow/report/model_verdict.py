"""What a given model says of its best hold, and what the effect of any hold rests on."""

from dataclasses import asdict
from typing import Any

from pbnflow.control.intervention import Intervention
from pbnflow.control.priming.appraisal import Appraisal
from pbnflow.control.priming.trial import Effect
from pbnflow.control.question import Question
from pbnflow.dynamics.schemes import other_updates
from pbnflow.report.words import Clock, pattern_words

_GIVEN = "The model was given, so this says nothing of how well data support it."


def hold_action(hold: Intervention, clock: Clock = Clock()) -> str:
    return f"hold {pattern_words(hold.pattern)} {clock.duration(hold.duration)}"


def _points(effect: Effect) -> str:
    return f"{round(100 * effect.gain, 1) + 0:.1f} points"


def effect_sentence(effect: Effect, question: Question, clock: Clock = Clock()) -> str:
    window = clock.window(effect.first_step, effect.last_step)
    if question.outcome == "lasting":
        measure = f"The mean share of cells in the target ({window})"
    else:
        measure = f"The chance of being in the target at least once ({window})"
    sentence = (
        f"{measure} is {effect.success:.1%} with the hold and {effect.sham:.1%} without, a gain of "
        f"{_points(effect)} under {question.updates} updates."
    )
    if effect.on_rest:
        sentence += " A held gene gets no credit for its own place in the target."
    if effect.episodes:
        sentence += f" These figures come from {effect.episodes:,} simulated cells."
    return sentence


def _lasting_sentence(appraisal: Appraisal, clock: Clock) -> str:
    sustained, released = appraisal.sustained, appraisal.released
    window = clock.window(sustained.first_step, sustained.last_step)
    gains = f"Late in the run ({window}) the gain is {_points(sustained)} if the hold goes on"
    if released:
        gains += f", and {_points(released)} if it ends after "
        gains += clock.span(released.intervention.duration or 0)
    openings = {
        "survives_release": "The effect survives release.",
        "needs_hold": "Most of the lasting effect needs the hold to go on.",
        "fades": "The effect does not last.",
    }
    return f"{openings[appraisal.lasting]} {gains}."


def appraisal_sentences(appraisal: Appraisal, clock: Clock = Clock()) -> list[str]:
    """Whether the effect lasts, and then each thing that it rests on."""
    sentences = [_lasting_sentence(appraisal, clock)]
    if appraisal.rests_on_self_loop and (cut := appraisal.without_self_loops):
        sentences.append(
            "What is left after release rests on a self-loop, a gene that keeps its own state: "
            f"without self-loops the gain is {_points(cut)}."
        )
    if (other := appraisal.other_scheme) and not appraisal.holds_under_other_scheme:
        sentences.append(
            f"The result does not hold under {other_updates(appraisal.question.updates)} updates, "
            f"where the gain is {_points(other)}."
        )
    return sentences


def effect_figures(effect: Effect, clock: Clock = Clock()) -> dict[str, Any]:
    """`gene` and `value` are those of the first gene held."""
    hold = effect.intervention
    gene, value = hold.holds[0]
    return {
        "action": hold_action(hold, clock),
        "hold": hold.text,
        "gene": gene,
        "value": value,
        "duration": hold.duration,
        "success": effect.success,
        "sham": effect.sham,
        "gain": effect.gain,
        "on_rest": effect.on_rest,
        "episodes": effect.episodes,
        "first_step": effect.first_step,
        "last_step": effect.last_step,
    }


def appraisal_figures(appraisal: Appraisal) -> dict[str, Any]:
    released, other = appraisal.released, appraisal.other_scheme
    return {
        "in_target_at_end": appraisal.in_target_at_end,
        "sham_at_end": appraisal.sham_at_end,
        "lasts": appraisal.lasting == "survives_release",
        "lasting": appraisal.lasting,
        "gain_sustained": appraisal.sustained.gain,
        "gain_released": released and released.gain,
        "rests_on_self_loop": appraisal.rests_on_self_loop,
        "holds_under_other_scheme": appraisal.holds_under_other_scheme,
        "gain_under_other_scheme": other and other.gain,
    }


def _no_hold_helps(question: Question, elsewhere: Effect | None, clock: Clock) -> str:
    explanation = f"None gains a point under {question.updates} updates."
    if elsewhere:
        explanation += (
            f" That does not hold under {other_updates(question.updates)} updates, where to "
            f"{hold_action(elsewhere.intervention, clock)} gains {_points(elsewhere)}."
        )
    return explanation


def model_summary(
    question: Question,
    best: Appraisal | None,
    elsewhere: Effect | None = None,
    clock: Clock = Clock(),
) -> dict[str, Any]:
    """`elsewhere` is a hold that helps under the other scheme, where none does under this one.

    There are no data to judge, so `supported` is None.
    """
    candidate, other = None, other_updates(question.updates)
    if best is None:
        headline = "In this model, none of the holds tried does better than no treatment."
        if elsewhere:
            headline += f" Under {other} updates one does."
        sentences = [_no_hold_helps(question, elsewhere, clock)]
    else:
        candidate = effect_figures(best.effect, clock) | appraisal_figures(best)
        headline = f"In this model, the best choice is to {candidate['action']}."
        sentences = [
            effect_sentence(best.effect, question, clock),
            *appraisal_sentences(best, clock),
        ]
        if best.holds_under_other_scheme is False:
            headline += f" Under {other} updates most of its gain is lost."
    return {
        "supported": None,
        "recommendation": candidate,
        "best_candidate": candidate,
        "headline": headline,
        "explanation": " ".join([*sentences, _GIVEN]),
        "checks": [],
        "question": asdict(question),
        "step": None if clock == Clock() else asdict(clock),
    }
