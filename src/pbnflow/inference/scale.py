"""From a gene's values to its level, the chance that it is on, and back."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from pbnflow.compiled import Flags, Floats
from pbnflow.config.data import ValueKind
from pbnflow.config.learning import Binarisation
from pbnflow.data.dataset import Timing
from pbnflow.inference.binarise import bimodality, thresholds

_HEADROOM = 2.0  # on the root's axis: a gene may rise to four times the most that was seen of it
_LEAST_SWAY = 0.2


@dataclass(frozen=True)
class _Axis:
    """The axis on which levels rise evenly: the log values, or the root of the amount."""

    pseudocount: float | None = None
    """Given where the user's values are amounts, and so have a true zero."""
    roots: bool = False

    def position(self, logs: Floats) -> Floats:
        return np.sqrt(self._amounts(logs)) if self.roots else logs

    def logs(self, positions: Floats) -> Floats:
        return np.log2(positions**2 + (self.pseudocount or 0)) if self.roots else positions

    def users(self, positions: Floats) -> Floats:
        if self.roots:
            return positions.clip(min=0) ** 2
        return positions if self.pseudocount is None else self._amounts(positions)

    def _amounts(self, logs: Floats) -> Floats:
        return (2.0**logs - (self.pseudocount or 0)).clip(min=0)


@dataclass(frozen=True)
class Scale:
    """Each gene's level is one half at its threshold. It rises in an S where the gene has two
    modes, and otherwise in a straight line that spans the values it was fitted on."""

    genes: tuple[str, ...]
    axis: _Axis
    cuts: Floats
    off: Floats
    """The positions that levels of 0 and 1 stand for."""
    on: Floats
    highest: Floats
    """The highest position that was seen."""
    switches: Flags
    steepness: Floats

    @property
    def thresholds(self) -> pd.Series:
        return pd.Series(self.axis.logs(self.cuts), list(self.genes))

    @property
    def absent(self) -> Floats:
        """The level of a gene that is knocked out: below 0 if it was never seen that low."""
        if not self.axis.roots:
            return np.zeros(len(self.genes))
        return -self.off / (self.on - self.off)

    @property
    def sways(self) -> Floats:
        """Levels stretch every gene to one range. One that barely moves should count for less."""
        spans = (self.on - self.off) / (self.on if self.axis.roots else 1)
        return np.sqrt(spans / spans.max()).clip(min=_LEAST_SWAY)

    @property
    def bounds(self) -> tuple[Floats, Floats]:
        """The least and the most level that an experiment could bring each gene to."""
        if not self.axis.roots:
            return 0.5 - 0.5 / self.sways, 0.5 + 0.5 / self.sways
        # No gene is taken to outdo the most abundant one.
        ceilings = np.minimum(_HEADROOM * self.highest, self.highest.max()).clip(min=1e-6)
        return self.absent, (ceilings - self.off) / (self.on - self.off)

    def levels(self, values: pd.DataFrame) -> pd.DataFrame:
        distance = (self._positions(values).T - self.cuts) * self.steepness
        rise = np.where(self.switches, np.tanh(distance / 2) / 2, distance.clip(-0.5, 0.5))
        return pd.DataFrame(0.5 + rise.T, list(self.genes), values.columns)

    def bits(self, values: pd.DataFrame) -> pd.DataFrame:
        return (self.levels(values) > 0.5).astype(np.uint8)

    def values_at(self, levels: Floats) -> Floats:
        """The values, on the user's scale, of levels whose last axis is the gene."""
        return self.axis.users(self.off + levels * (self.on - self.off))

    def table(self, values: pd.DataFrame) -> pd.DataFrame:
        modes = bimodality(self._positions(values))
        return pd.DataFrame(
            {
                "gene": self.genes,
                "threshold": self.thresholds.to_numpy(),
                "share_on": self.bits(values).mean(axis=1).to_numpy(),
                "bimodality": modes,
                "bimodal": modes > 0,
            }
        )

    def _positions(self, values: pd.DataFrame) -> Floats:
        return self.axis.position(values.loc[list(self.genes)].to_numpy(float))


def fit_scale(
    values: pd.DataFrame,
    settings: Binarisation,
    kind: ValueKind = "log",
    timing: Timing = "visits",
    pseudocount: float = 0.0,
) -> Scale:
    """`values` are genes by samples, on a log scale: log2(x + pseudocount) if `normalised`."""
    genes = tuple(values.index)
    if kind == "levels":
        ones = np.ones(len(genes))
        return Scale(genes, _Axis(), ones / 2, ones * 0, ones, ones, ones < 0, ones)

    # Kinetics act on amounts, and the root evens out their noise.
    axis = _Axis(pseudocount, roots=timing == "real") if kind == "normalised" else _Axis()
    positions = axis.position(values.to_numpy(float))
    cuts = thresholds(positions, settings)
    reach = abs(positions - cuts[:, None]).max(axis=1).clip(min=1e-6)

    above = positions > cuts[:, None]
    low, high = _class_means(positions, ~above), _class_means(positions, above)
    within = (positions - np.where(above, high[:, None], low[:, None])).var(axis=1) + 1e-6
    # A time course dwells at its ends, and so seems to have two modes; the way between matters.
    switches = (bimodality(positions) > 0) & above.any(axis=1) & (timing != "real")
    return Scale(
        genes,
        axis,
        cuts,
        off=np.where(switches, low, cuts - reach),
        on=np.where(switches, high, cuts + reach),
        highest=positions.max(axis=1),
        switches=switches,
        steepness=np.where(switches, (high - low) / within, 0.5 / reach),
    )


def _class_means(positions: Floats, members: Flags) -> Floats:
    return (positions * members).sum(axis=1) / members.sum(axis=1).clip(min=1)
