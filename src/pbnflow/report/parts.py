"""What a page is made of."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from pbnflow.report.figure import Figure
from pbnflow.report.table import Table


@dataclass(frozen=True)
class Note:
    """A caveat that must not be missed."""

    text: str


@dataclass(frozen=True)
class Facts:
    """Short statements, each under a label. Empty ones are left out."""

    statements: Mapping[str, str]


@dataclass(frozen=True)
class Finding:
    question: str
    passed: bool | None
    finding: str
    remedy: str = ""


@dataclass(frozen=True)
class Checks:
    findings: Sequence[Finding]


@dataclass(frozen=True)
class PageLink:
    address: str
    name: str
    subject: str
    result: str


@dataclass(frozen=True)
class Links:
    pages: Sequence[PageLink]


@dataclass(frozen=True)
class Fold:
    """Parts that stay closed until they are asked for, or printed."""

    title: str
    parts: Sequence["Part"]


@dataclass(frozen=True)
class Headline:
    """The answer, in a box at the top of the page."""

    text: str
    parts: Sequence["Part"] = ()
    tone: Literal["supported", "refused", "neutral"] = "neutral"


# Text is a paragraph, and None stands for a part that does not apply.
Part = str | Note | Facts | Checks | Links | Table | Figure | Fold | Headline | None


@dataclass(frozen=True)
class Section:
    title: str
    parts: Sequence[Part]
    folded: bool = False  # for specialists


def figures_in(parts: Sequence[Part | Section]) -> Iterator[Figure]:
    for part in parts:
        if isinstance(part, Figure):
            yield part
        elif isinstance(part, Section | Fold | Headline):
            yield from figures_in(part.parts)
