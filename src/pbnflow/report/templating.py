"""The templates of pages and drawings, in which users' text stays text."""

import jinja2

templates = jinja2.Environment(
    loader=jinja2.PackageLoader("pbnflow.report"),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
