"""Every single and double hold of a given model: the leaders, synergy and the smallest sets."""

import pandas as pd

from pbnflow.report.effect_figure import effect_chart
from pbnflow.report.figure import Figure
from pbnflow.report.parts import Section
from pbnflow.report.results import AnalysisResults
from pbnflow.report.screen_words import Wording, in_words
from pbnflow.report.table import Table
from pbnflow.report.words import counted
from pbnflow.screens.effects import has_passenger
from pbnflow.screens.protocol import Protocol

_MOST_LISTED, _MOST_SYNERGIES = 1000, 12


def wording_of(results: AnalysisResults) -> Wording:
    return Wording(Protocol(**results.json("screen")))


def _leaders(leaders: pd.DataFrame, words: Wording) -> Figure:
    caption = (
        "Each treatment's effect over no treatment, with its 95% interval. They were measured "
        "again with new random numbers, so the luck that helped them to the top is gone. A set is "
        "listed only if each of its members adds something."
    )
    chart = effect_chart(leaders, "effect", "Effect", words)
    return Figure("screen_leaders", "The best treatments", caption, leaders, chart, words.when)


def _synergies(table: pd.DataFrame, words: Wording) -> Figure | str | None:
    sets, sign = table[table.synergy.notna()], words.protocol.sign
    sure = sets[~has_passenger(sets, sign)]
    if sure.empty:
        return "No set of holds surely does better than its best member." if len(sets) else None
    best = sure.sort_values("synergy", ascending=sign < 0, kind="stable").head(_MOST_SYNERGIES)
    caption = (
        "What each set does beyond the best of its own parts, with its 95% interval. "
        f"{len(sure):,} of the {len(sets):,} sets do clearly better than all their parts; "
        "among so many, a few small ones may do so by luck."
    )
    chart = effect_chart(best, "synergy", "Synergy", words)
    return Figure("screen_synergy", "The strongest synergies", caption, best, chart, words.when)


def _release(leaders: pd.DataFrame, words: Wording) -> Table:
    time = words.protocol.time
    caption = (
        f"Each leader was given until some time up to {time:g}, released, and judged at twice "
        "that limit. The shortest treatment keeps over half the effect of one that goes on; "
        "where none does, the effect shown is that of the longest."
    )
    shortest = ["does not last" if pd.isna(until) else until for until in leaders.shortest]
    columns = ["treatment", "share", "effect", "shortest", "released"]
    return Table(
        "Does the effect survive release?",
        caption,
        leaders.assign(shortest=shortest)[columns],
        words.formats,
        headings={"shortest": "shortest treatment", "released": "effect after release"},
    )


def _smallest(table: pd.DataFrame, enough: float, words: Wording) -> Table | str:
    smallest = table[table.smallest]
    bar = f"{enough:.0%} of the way from its worst value to its best"
    if not words.protocol.weighted and words.protocol.sign > 0:
        bar = f"{enough:.0%}"
    if smallest.empty:
        return f"No treatment surely takes the {words.noun} to {bar}."
    caption = (
        f"{counted(len(smallest), 'treatment')} surely take the {words.noun} to {bar}, while no "
        "part of one does."
    )
    rows = smallest[["treatment", "share", "effect"]].head(_MOST_LISTED)
    return Table("The smallest sets that reach the target", caption, rows, words.formats)


def screen_section(results: AnalysisResults) -> Section:
    words, settings = wording_of(results), results.settings.screen
    assert settings
    table, leaders = in_words(results.table("screen")), in_words(results.table("screen_leaders"))
    listed = table[["treatment", "share", "effect", "effect_low", "effect_high", "synergy"]]
    caption = "Best first. screen.tsv has every row, and every interval."
    return Section(
        "Screen",
        [
            f"{words.aim} {words.method} With no treatment, the {words.noun} is "
            f"{words.share(table.share[0])}. Holding a node of the read-out itself earns no "
            "effect, but for what it does to the other nodes.",
            _leaders(leaders, words) if len(leaders) else "No treatment does better than none.",
            _release(leaders, words),
            _synergies(table, words),
            _smallest(table, settings.enough, words),
            Table("All treatments", caption, listed.head(_MOST_LISTED), words.formats, folded=True),
        ],
    )
