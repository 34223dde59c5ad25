"""A screen's treatments and amounts, as a biologist would say them."""

from dataclasses import dataclass

import pandas as pd

from pbnflow.errors import listing
from pbnflow.report.table import PERCENT, POINTS
from pbnflow.report.words import hold_words, target_words
from pbnflow.screens.protocol import Protocol

_AS_GOOD = 0.98  # of the best effect
_EFFECTS = ("effect", "effect_low", "effect_high", "synergy", "released")


def treatment_words(hold: str, drugs: object) -> str:
    """By its drugs' names, where it has any."""
    return drugs if isinstance(drugs, str) and drugs else hold_words(hold)


def in_words(table: pd.DataFrame) -> pd.DataFrame:
    """With a column `treatment` that says each row's holds or drugs."""
    return table.assign(treatment=list(map(treatment_words, table.hold, table.drugs)))


@dataclass(frozen=True)
class Wording:
    """A target is met by a share of the cells; a weighted read-out is a plain number."""

    protocol: Protocol

    @property
    def noun(self) -> str:
        return "read-out" if self.protocol.weighted else "share in the target"

    @property
    def share_format(self) -> str:
        return ".3f" if self.protocol.weighted else PERCENT

    @property
    def tip_format(self) -> str:
        return f"+{self.share_format}"

    @property
    def formats(self) -> dict[str, str]:
        """For the columns of a table."""
        effects = dict.fromkeys(_EFFECTS, "+z.3f" if self.protocol.weighted else POINTS)
        return effects | dict.fromkeys(("share", "untreated"), self.share_format)

    def share(self, value: float) -> str:
        return format(value, self.share_format)

    def effect(self, value: float, low: float, high: float) -> str:
        """With its interval, unless it is exact or has none."""
        weighted = self.protocol.weighted
        ends = (f"{x:+z.3f}" if weighted else f"{100 * x:+z.1f}" for x in (value, low, high))
        mean, lowest, highest = ends
        interval = f" (95% interval {lowest} to {highest})" if low < high else ""
        return f"{mean}{'' if weighted else ' points'}{interval}"

    def ties(self, ranked: pd.DataFrame) -> str:
        """A further sentence, if the first of these treatments has equals."""
        sizes = ranked.effect.abs()
        equals = in_words(ranked[sizes >= _AS_GOOD * sizes.iloc[0]]).treatment.iloc[1:]
        return f" About as good: {listing(equals, 5)}." if len(equals) else ""

    @property
    def when(self) -> str:
        final = self.protocol.outcome == "final"
        return (
            f"{'at' if final else 'over the last third of the run to'} time {self.protocol.time:g}"
        )

    @property
    def aim(self) -> str:
        protocol = self.protocol
        what = protocol.readout if protocol.weighted else target_words(protocol.readout)
        sentence = f"The aim is to {protocol.aim} the {self.noun}, {what}, {self.when}"
        if protocol.avoid:
            sentence += f", while avoiding {target_words(protocol.avoid)}"
        if protocol.hold != "none":
            sentence += f", with {hold_words(protocol.hold)} throughout"
        return f"{sentence}."

    @property
    def method(self) -> str:
        protocol = self.protocol
        how = f"simulated {protocol.runs:,} times" if protocol.runs else "solved exactly"
        noise = f", and random flips of {protocol.noise:g}" if protocol.noise else ""
        return (
            f"Each of {protocol.treatments:,} treatments was held from time 0 and {how}, with "
            f"{protocol.updates} updates{noise}."
        )
