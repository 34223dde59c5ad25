"""What was asked, in the words that every result carries."""

from dataclasses import dataclass
from textwrap import shorten

from pbnflow.config.control import Outcome, Updates


@dataclass(frozen=True)
class Question:
    updates: Updates
    outcome: Outcome
    actions: str
    target: str
    avoid: str  # empty if there is nothing to avoid
    hold: str  # the mutations; empty if there are none
    noise: float
    first_step: int  # of those in which success is counted
    last_step: int

    def __str__(self) -> str:
        steps = f"steps {self.first_step} to {self.last_step}"
        target = shorten(self.target, 160, placeholder=" ...")
        if self.outcome == "first_hit":
            outcome = f"first hit of {target} in {steps}"
        else:
            outcome = f"lasting share in {target} over {steps}"
        parts = [
            f"{self.updates} updates" + (f" with noise {self.noise:g}" if self.noise else ""),
            outcome,
            self.avoid and f"avoiding {self.avoid}",
            self.hold and f"holding {self.hold}",
            f"actions: {self.actions}",
        ]
        return "; ".join(filter(None, parts))
