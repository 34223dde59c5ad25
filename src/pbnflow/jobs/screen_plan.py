"""The jobs of each analysis's screen, and ceilings for a cluster's scheduler."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from pbnflow.config.analysis import Analysis
from pbnflow.config.screens import Screen

_SECONDS_A_UNIT = 1e-10  # of one node, in one run of one treatment, for one unit of time
_IDLE_LANES = 4000  # a few treatments take nearly as long as so many
_PERSONAL_RATES = 5  # how much longer a sample's model takes, with its faster nodes


class _Size(NamedTuple):
    nodes: int
    treatments: int
    samples: int


def _lines(path: str) -> int:
    return sum(not line.startswith(b"#") for line in Path(path).read_bytes().splitlines())


@dataclass(frozen=True)
class ScreenPlan:
    """Each method takes a rule's wildcards, of which the first names the analysis."""

    analyses: Mapping[str, Analysis]

    def jobs(self, wildcards: Any) -> int:
        return self._screen(wildcards).jobs

    def parts(self, wildcards: Any) -> list[str]:
        numbers = range(self.jobs(wildcards))
        return [f"results/{wildcards[0]}/parts/screen_{part}.tsv" for part in numbers]

    def given(self, wildcards: Any) -> str:
        """The treatment that the measured response followed."""
        response = self.analyses[wildcards[0]].response
        return response.treatment if response else "none"

    def memory(self, wildcards: Any, input: Any) -> int:
        size = self._size(wildcards, input)
        return 1000 + min(size.treatments * (size.samples + 4), 5 * 10**6) // 1000

    def minutes(self, wildcards: Any, input: Any) -> int:
        screen, size = self._screen(wildcards), self._size(wildcards, input)
        runs = screen.runs or 10_000
        if self.analyses[wildcards[0]].personalised:
            runs = (screen.runs or 1000) * size.samples * _PERSONAL_RATES
        units = (size.treatments + _IDLE_LANES) * runs * size.nodes * screen.time
        return round(5 + _SECONDS_A_UNIT * units / screen.jobs / 60)

    def _screen(self, wildcards: Any) -> Screen:
        return self.analyses[wildcards[0]].screen or Screen()

    def _size(self, wildcards: Any, input: Any) -> _Size:
        """Roughly, by the lines of the files."""
        screen, nodes = self._screen(wildcards), _lines(input.model)
        personalised = self.analyses[wildcards[0]].personalised
        choices = _lines(screen.drugs) if screen.drugs else 2 * (len(screen.nodes) or nodes)
        members = screen.size or (1 if personalised else 2)
        treatments = min(choices**members // math.factorial(members), 10**6)
        return _Size(nodes, treatments, _lines(input.samples) if personalised else 1)
