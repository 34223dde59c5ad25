"""Which nodes are held at which values, and for how long."""

from dataclasses import dataclass, replace
from typing import Self

from pbnflow.network.parser import parse_pattern
from pbnflow.network.states import Pattern

NONE = "none"


def on_or_off(node: str, value: int) -> str:
    return f"{node} {'on' if value else 'off'}"


@dataclass(frozen=True)
class Intervention:
    """It begins at time 0. With no duration it is sustained: the nodes are never let go."""

    holds: tuple[tuple[str, int], ...]
    duration: int | None = None

    @classmethod
    def of(cls, pattern: Pattern, duration: int | None = None) -> Self:
        return cls(tuple((node, int(value)) for node, value in pattern.items()), duration)

    @classmethod
    def parse(cls, text: str, duration: int | None = None) -> Self:
        """The reverse of `text`."""
        return cls(() if text == NONE else tuple(parse_pattern(text, "hold")), duration)

    @property
    def pattern(self) -> dict[str, int]:
        return dict(self.holds)

    @property
    def nodes(self) -> tuple[str, ...]:
        return tuple(node for node, _ in self.holds)

    @property
    def sustained(self) -> bool:
        return self.duration is None

    @property
    def sham(self) -> Self:
        """Waiting as long, and holding nothing."""
        return replace(self, holds=())

    @property
    def text(self) -> str:
        """The holds, as in `A=0,B=1`."""
        return ",".join(f"{node}={value}" for node, value in self.holds) or NONE

    def __str__(self) -> str:
        held = " and ".join(on_or_off(node, value) for node, value in self.holds) or "nothing"
        if self.sustained:
            return f"{held} throughout"
        return f"{held} for {self.duration} {'step' if self.duration == 1 else 'steps'}"
