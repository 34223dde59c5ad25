"""The manual stays true: its examples run, its links lead somewhere, its reference is current."""

import doctest
import re

import pytest
import yaml

from docs import config_reference
from pbnflow.config.workflow import Config
from pbnflow.files import BUNDLE

DOCS = BUNDLE / "docs"
PAGES = [BUNDLE / "README.md", BUNDLE / "config/README.md", *sorted(DOCS.glob("*.md"))]


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", page.read_text(), re.DOTALL)


@pytest.mark.parametrize("page", ["python.md", "tutorial-notebook.md"])
def test_the_python_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    result = doctest.testfile(str(DOCS / page), module_relative=False)
    assert result.attempted > 10
    assert not result.failed


def test_the_config_reference_is_current():
    assert config_reference.PAGE.read_text() == config_reference.render()


def test_the_configs_in_the_manual_are_valid():
    configs = [yaml.safe_load(block) for page in PAGES for block in blocks(page, "yaml")]
    assert len([Config.checked(config) for config in configs]) >= 3


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(BUNDLE)))
def test_links_lead_somewhere(page):
    for name, anchor in re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / name if name else page
        assert target.exists(), name
        if anchor:
            titles = re.findall(r"^#+ (.*)", target.read_text().lower(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", title).replace(" ", "-") for title in titles]


@pytest.mark.xdist_group("run")
def test_every_output_is_described(finished):
    results, text = finished[0] / "results", (DOCS / "outputs.md").read_text()
    assert not [path.name for path in (results / "study").glob("[!.]*") if path.name not in text]
