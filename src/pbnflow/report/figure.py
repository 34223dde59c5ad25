"""A figure is drawn once, as SVG, for the page, for its files and for a notebook."""

import re
import textwrap
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, Literal, Self

import pandas as pd
import vl_convert

from pbnflow.errors import InputError
from pbnflow.files import StrPath, write_bytes
from pbnflow.report.style import specification
from pbnflow.report.templating import templates
from pbnflow.tables import to_tsv

FORMATS = ("svg", "pdf", "tsv")
_SIZE = re.compile(r'width="([\d.]+)" height="([\d.]+)"')
_SHARED_ID = re.compile(r'(id="|url\(#)(gradient_|clip)')
_USUAL_WIDTHS = 420, 700
_TITLE_LETTER, _SUBTITLE_LETTER = 8.6, 5.9  # mean widths, in pixels


@dataclass(frozen=True)
class Drawing:
    svg: str
    controls: Literal["none", "network", "holds"] = "none"  # what the page lets a reader do
    data: Any = None  # what those controls need, as JSON

    @classmethod
    def of(cls, chart: Any, name: str) -> Self:
        """Draw an Altair chart."""
        svg = vl_convert.vegalite_to_svg(specification(chart), allowed_base_urls=[])
        # Drawings share a page, so each needs its own names for its gradients and masks.
        return cls(_SHARED_ID.sub(lambda match: f"{match[1]}{name}-{match[2]}", svg))

    @property
    def size(self) -> tuple[float, float]:
        width, height = _SIZE.findall(self.svg.partition(">")[0])[0]
        return float(width), float(height)


@dataclass(frozen=True, eq=False)
class Figure:
    name: str
    title: str
    caption: str = field(repr=False)
    table: pd.DataFrame = field(repr=False)
    chart: Any = field(repr=False)  # an Altair chart, or a Drawing
    about: str = ""  # the cohort, gene or window that it shows

    @cached_property
    def drawing(self) -> Drawing:
        return self.chart if isinstance(self.chart, Drawing) else Drawing.of(self.chart, self.name)

    @property
    def svg(self) -> str:
        return self.titled()

    @property
    def pdf(self) -> bytes:
        return self.files()["pdf"]

    def titled(self, origin: str = "") -> str:
        """The drawing under its title, so that it can be understood away from the page."""
        narrowest, widest = _USUAL_WIDTHS
        width, height = self.drawing.size
        width = max(width, narrowest)
        scale = max(width / widest, 1)
        room = width / scale - 10
        return templates.get_template("titled.svg").render(
            drawing=self.drawing.svg,
            width=width,
            height=height,
            scale=scale,
            title=textwrap.wrap(self.title, int(room / _TITLE_LETTER)),
            about=textwrap.wrap(self.about, int(room / _SUBTITLE_LETTER)),
            origin=textwrap.wrap(origin, int(room / _SUBTITLE_LETTER)),
        )

    def files(self, origin: str = "") -> dict[str, bytes]:
        """The figure in each of the formats."""
        svg = self.titled(origin)
        return {
            "svg": svg.encode(),
            "pdf": vl_convert.svg_to_pdf(svg),
            "tsv": to_tsv(self.table).encode(),
        }

    def save(self, path: StrPath) -> None:
        """Write the figure as .svg or .pdf, or its table as .tsv."""
        extension = Path(path).suffix.lower().removeprefix(".")
        if extension not in FORMATS:
            raise InputError(f"{path}: a figure is saved as .svg, .pdf or .tsv. Choose one.")
        write_bytes(path, self.files()[extension])

    def _repr_svg_(self) -> str:
        return self.svg
