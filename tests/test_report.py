"""What the pages of a whole run say."""

import shutil

import pandas as pd
import pytest

from pbnflow.config.workflow import Config
from pbnflow.files import read_json, write_json
from pbnflow.report.analysis import analysis_page
from pbnflow.report.parts import Checks, Fold, Headline, Section, figures_in
from pbnflow.report.results import AnalysisResults
from pbnflow.report.shap_section import shap_section
from pbnflow.report.table import Table
from pbnflow.report.validation_section import validation_parts
from pbnflow.tables import read_table, write_table
from tests.browsers import started_chromium
from tests.runs import SCRIPT

pytestmark = pytest.mark.xdist_group("run")


@pytest.fixture(scope="module")
def chromium():
    with started_chromium() as browser:
        yield browser
        assert not browser.trouble


@pytest.fixture
def results(finished, tmp_path):
    """A copy, which a test may edit."""
    folder, config = finished
    copy = shutil.copytree(folder / "results" / "study", tmp_path / "study")
    return AnalysisResults(copy, Config.checked(config).analyses["study"])


def _edit_summary(results, **changes):
    path = results.folder / "summary.json"
    write_json(path, read_json(path) | changes)


def _tables(parts):
    found = {}
    for part in parts:
        if isinstance(part, Table):
            found[part.title] = part
        elif isinstance(part, Section | Fold | Headline):
            found |= _tables(part.parts)
    return found


def _page(results):
    """Its tables by title, and its figures by name."""
    sections = analysis_page(results, 1, {}).sections
    return _tables(sections), {figure.name: figure for figure in figures_in(sections)}


@pytest.mark.parametrize("name", ["study", "reachability"])
def test_a_page_fits_a_phone_and_its_figures_are_beside_it(chromium, finished, name):
    folder = finished[0] / "results" / name
    page = chromium.open(folder / "report.html", 375)
    page.evaluate("document.querySelectorAll('details').forEach(fold => fold.open = true)")
    assert page.evaluate("document.documentElement.scrollWidth") <= 375
    drawn = page.locator("figure:has(.role-mark > *)").evaluate_all("all => all.map(e => e.id)")
    assert drawn == list(read_table(folder / "figures" / "captions.tsv").figure)
    for figure in drawn:
        suffixes = {file.suffix for file in folder.glob(f"figures/{figure}.*")}
        assert suffixes == {".svg", ".pdf", ".tsv"}


def test_the_index_gives_each_pages_own_answer_and_is_linked_back_to(chromium, finished):
    page = chromium.open(finished[0] / "results" / "index.html")
    entry = page.locator(".links li").first.inner_text()
    page.get_by_role("link", name="study").click()
    assert page.locator(".verdict h2").inner_text() in entry
    assert SCRIPT in page.locator(".subject").inner_text()
    page.get_by_role("link", name="All results").first.click()
    assert page.locator("h1").inner_text() == "Results"


def test_the_page_leads_with_the_recommended_hold_and_the_verdicts_figures(results):
    chosen = results.summary["recommendation"]
    tables, figures = _page(results)
    first = tables["The leading holds"].rows.iloc[0]
    assert first.window == f"steps {chosen['first_step']} to {chosen['last_step']}"
    assert list(first[["gain", "low", "assured"]]) == pytest.approx(
        [chosen["gain"], chosen["low"], chosen["assured"]]
    )
    assert "assured gain (points)" in tables["The leading holds"].header
    assert figures["priming_over_time"].about.startswith(first.hold)
    assert figures["prediction"].about.startswith(first.hold)
    assert tables["Protocol for each start"].rows.course.str.contains(" on| off").any()


def test_a_refusal_ranks_no_hold_and_prints_no_protocol(results):
    _edit_summary(results, supported=False, recommendation=None)
    tables, figures = _page(results)
    assert not tables.keys() & {"The leading holds", "Protocol for each start", "Actions"}
    assert not figures.keys() & {"priming_over_time", "priming_curves", "shap_residual"}
    assert not tables["Every hold and length"].rows.gain.is_monotonic_decreasing
    assert len(tables["Experiments that would teach most"].rows)


def test_times_are_given_in_the_users_unit(results):
    _edit_summary(results, step={"length": 2.0, "unit": "hours"})
    holds = _page(results)[0]["Every hold and length"].rows
    assert set(holds.window) == {"22 to 30 hours"}
    assert {"2 hours", "10 hours", "throughout"} <= set(holds.length)


def test_an_edge_is_solid_only_where_its_direction_is_shown(results):
    links = results.table("links")
    edges = _page(results)[1]["network_source"].table
    shown = edges[edges.shown]
    assert len(shown)
    assert set(shown.regulator + shown.gene) <= set(links.regulator + links.gene)
    write_table(results.folder / "links.tsv", links.head(0))
    svg = _page(results)[1]["network_source"].svg
    assert svg.count("stroke-dasharray") == len(edges) + 1  # and the legend's


def test_rare_steps_and_constant_genes_stay_out_of_the_shap_map(results):
    rows = [
        (1, "A", 0.2, 5000, False, False),
        (1, "B", 0.0, 5000, False, True),
        (2, "A", 9.0, 2, True, False),
    ]
    table = pd.DataFrame(rows, columns=["step", "gene", "shap", "episodes", "few", "constant"])
    table = table.assign(action="none", policy="optimal", method="exact")
    write_table(results.folder / "shap_trajectory.tsv", table)
    section = shap_section(results)
    drawn = list(figures_in([section]))[-1].chart.data
    assert drawn[["step", "gene"]].to_numpy().tolist() == [[1, "A"]]
    assert any("cannot judge B" in getattr(part, "text", "") for part in section.parts)


def test_a_second_cohort_is_put_in_words():
    rows = [
        ("later", None, "target", "!A & B", 0.3, 0.1, 0.5, 0.2, 40, True),
        ("later", "source", "rules", "all genes", -0.1, -0.2, 0.0, 0.2, 20, False),
        ("later", "source", "edge", "A -> B", 0.6, 0.3, 0.8, None, 20, True),
        ("later", "source", "edge", "B -> C", None, None, None, None, 0, None),
        ("bare", None, "target", "!A & B", None, None, None, None, 0, None),
    ]
    columns = [
        "cohort",
        "network",
        "measure",
        "item",
        "value",
        "low",
        "high",
        "baseline",
        "subjects",
        "holds",
    ]
    labels = {"source": "resistant", "reference": "responders"}
    checks, figure, details = validation_parts(pd.DataFrame(rows, columns=columns), labels)
    assert isinstance(checks, Checks)
    target, rules, unmeasured = checks.findings
    assert [target.passed, rules.passed, unmeasured.passed] == [True, False, None]
    assert "50% of “responders” and 20% of “resistant” have A off and B on" in target.finding
    assert "score is 0.300, and the base rates' is 0.200" in rules.finding
    assert "1 of 1 measurable edges" in rules.finding
    assert list(details.rows.outcome) == ["confirmed", "not measurable"]
    assert "later: whole target" in figure.svg
