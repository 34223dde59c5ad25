"""What a screen of a given model found, in words."""

from typing import Any

import pandas as pd

from pbnflow.report.screen_words import Wording, treatment_words
from pbnflow.screens.campaign import Screened

_CAVEAT = "The model was given, so this says nothing of how well data support it."


def _release(best: pd.Series) -> str:
    if pd.isna(best.shortest):
        return "The effect does not survive release, so the treatment must go on."
    return f"Given until time {best.shortest:g} and then released, it keeps over half of that."


def screen_summary(screened: Screened) -> dict[str, Any]:
    words, leaders = Wording(screened.protocol), screened.leaders
    untreated = words.share(screened.table.share[0])
    headline = "In this model, no treatment of the screen does better than none."
    findings, recommendation = [f"With no treatment the {words.noun} is {untreated}."], None
    if len(leaders):
        best = leaders.iloc[0]
        headline = (
            f"In this model, the best of {screened.protocol.treatments:,} treatments is "
            f"{treatment_words(best.hold, best.drugs)}."
        )
        effect = words.effect(best.effect, best.effect_low, best.effect_high)
        findings = [
            f"It takes the {words.noun} {words.when} from {untreated} to "
            f"{words.share(best.share)}, an effect of {effect}.",
            _release(best) + words.ties(leaders),
        ]
        recommendation = {"hold": best.hold, "drugs": best.drugs, "duration": None}
    return {
        "supported": None,
        "recommendation": recommendation,
        "headline": headline,
        "explanation": " ".join([*findings, _CAVEAT]),
        "checks": [],
    }
