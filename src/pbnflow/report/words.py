"""Holds, patterns and times, as a biologist would say them."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

_SETTING = re.compile(r"(.+?)=([01])(?:, ?|$)")
_LITERAL = re.compile(r"(!?)([^\s!&|()=]+)")


def joined(items: Sequence[str]) -> str:
    """“A, B and C”."""
    return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def counted(number: int, noun: str) -> str:
    return f"1 {noun}" if number == 1 else f"{number:,} {noun}s"


def pattern_words(pattern: Mapping[str, int]) -> str:
    return joined([f"{gene} {'on' if value else 'off'}" for gene, value in pattern.items()])


def hold_words(text: str) -> str:
    """“A=0,B=1” as “A off and B on”. Other text, such as a formula, stays as it is."""
    if text == "none":
        return "no treatment"
    if _SETTING.sub("", text):
        return text
    return pattern_words({gene: int(value) for gene, value in _SETTING.findall(text)})


def target_words(text: str) -> str:
    """“!A & B” and “A=0, B=1” as “A off and B on”. Other formulas stay as they are."""
    terms = [_LITERAL.fullmatch(term) for term in text.split(" & ")]
    pattern = {term[2]: int(not term[1]) for term in terms if term}
    return pattern_words(pattern) if len(pattern) == len(terms) else hold_words(text)


def policy_words(name: str) -> str:
    known = {"uncontrolled": "no treatment", "q_learning": "Q-learning"}
    return known.get(name, name.replace("ppo", "PPO").replace("_", " "))


@dataclass(frozen=True)
class Clock:
    """The network's steps in the user's unit of time."""

    length: float = 1.0
    unit: str = "step"

    @property
    def units(self) -> str:
        """The plural. An abbreviation, such as h or min, has none."""
        is_word = self.unit in ("step", "second", "minute", "hour", "day", "week", "month", "year")
        return f"{self.unit}s" if is_word else self.unit

    def time(self, steps: float) -> float:
        return float(f"{steps * self.length:.4g}")

    def span(self, steps: float) -> str:
        time = self.time(steps)
        return f"{time:g} {self.unit.removesuffix('s') or 's' if time == 1 else self.units}"

    def window(self, first: int, last: int) -> str:
        if self.unit == "step":
            return f"step {last}" if first == last else f"steps {first} to {last}"
        if first == last:
            return f"{self.span(last)} after the start"
        return f"{self.time(first):g} to {self.span(last)} after the start"

    def duration(self, steps: int | None) -> str:
        return "throughout" if steps is None else f"for {self.span(steps)}"

    @property
    def axis_title(self) -> str:
        return "Step" if self.unit == "step" else f"Time ({self.units})"
