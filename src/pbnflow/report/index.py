"""The page that links all the others."""

from collections.abc import Sequence
from pathlib import Path

from pbnflow.files import read_json, write_json
from pbnflow.report.page import Page, write_page
from pbnflow.report.parts import Headline, Links, Note, PageLink, Part, Section


def write_entry(path: Path, page: Page) -> None:
    """Keep what the index will say of a page: that page's own subject and headline."""
    box = next(part for part in page.opening if isinstance(part, Headline))
    warnings = [part.text for part in box.parts if isinstance(part, Note)]
    write_json(path, {"subject": page.subject, "headline": " ".join([box.text, *warnings])})


def _link(entry: Path) -> PageLink:
    name, words = entry.parent.name, read_json(entry)
    return PageLink(f"{name}/report.html", name, words["subject"], words["headline"])


def write_index(
    path: Path,
    entries: Sequence[Path],
    introduction: Sequence[Part] = (),
    sections: Sequence[Section] = (),
) -> None:
    links = Links([_link(entry) for entry in entries])
    write_page(path, Page("Results", sections, [*introduction, links], home=None))
