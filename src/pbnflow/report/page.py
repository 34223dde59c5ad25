"""A page that needs nothing beside it: every figure and table can be taken out of it."""

import base64
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from pbnflow.files import write_bytes, write_text
from pbnflow.report.figure import Figure
from pbnflow.report.figure_folder import replace_figures
from pbnflow.report.glossary import Glossary
from pbnflow.report.parts import Part, Section, figures_in
from pbnflow.report.templating import templates
from pbnflow.tables import write_table

_MEDIA_TYPES = {
    "svg": "image/svg+xml",
    "pdf": "application/pdf",
    "tsv": "text/tab-separated-values",
}


@dataclass(frozen=True)
class Page:
    title: str
    sections: Sequence[Section]
    opening: Sequence[Part] = ()
    subject: str = ""  # what was analysed: under the title, and on each figure that is taken out
    home: str | None = "../index.html"


def _data_address(content: bytes | str, extension: str) -> str:
    data = content.encode() if isinstance(content, str) else content
    return f"data:{_MEDIA_TYPES[extension]};base64,{base64.b64encode(data).decode()}"


def _slug(text: str) -> str:
    return "_".join(re.findall(r"\w+", text.lower()))


def _write_figures(folder: Path, figures: Sequence[Figure], files: Mapping[str, bytes]) -> None:
    replace_figures(folder, files)
    captions = [(figure.name, figure.title, figure.about, figure.caption) for figure in figures]
    columns = ["figure", "title", "about", "caption"]
    write_table(folder / "captions.tsv", pd.DataFrame(captions, columns=columns))


def write_page(path: Path, page: Page, gallery: Path | None = None) -> None:
    """Write the page. With a `gallery`, write its figures beside it too, and their SVGs there."""
    figures = list(figures_in([*page.opening, *page.sections]))
    origin = ": ".join(filter(None, [page.title, page.subject]))
    files = {
        f"{figure.name}.{extension}": content
        for figure in figures
        for extension, content in figure.files(origin).items()
    }
    if gallery:
        _write_figures(path.parent / "figures", figures, files)
        gallery.mkdir(exist_ok=True)
        for figure in figures:
            write_bytes(gallery / f"{figure.name}.svg", files[f"{figure.name}.svg"])
    html = templates.get_template("page.html").render(
        page=page,
        files=files,
        glossary=Glossary(),
        data_address=_data_address,
        slug=_slug,
        kind=lambda part: type(part).__name__,
    )
    write_text(path, html)
