"""What any page can do in a browser, alone in a folder and with the network off."""

import io
import re
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest

from pbnflow.control.intervention import Intervention
from pbnflow.report.hold_figure import hold_explorer
from pbnflow.report.network_figure import network_figure
from pbnflow.report.page import Page, write_page
from pbnflow.report.parts import Checks, Finding, Fold, Headline, Section
from pbnflow.report.prediction_figure import prediction_figure
from pbnflow.report.table import PERCENT, Table
from pbnflow.report.words import Clock
from tests.browsers import pdf_text, started_chromium, started_firefox
from tests.drawings import random_edges
from tests.runs import FORMULA, SCRIPT

pytestmark = pytest.mark.xdist_group("pages")
GENES = [SCRIPT, FORMULA, *(f"G{number}" for number in range(98))]
EDGES = random_edges(GENES, regulators=2, seed=0)
PHONE = 375


def _curve(end):
    return pd.DataFrame({"step": range(6), "share": np.linspace(0.1, end, 6), "sham": 0.1})


def _rows(name, count):
    return pd.DataFrame(
        {
            "start": [f"{name}{number:03}" for number in range(count)],
            "success": np.linspace(0.02, 1, count),
            "course": "step 1: switch JUN off, step 2: switch AXL on, step 3: switch JUN off",
            "ending": [f"end{name}{number:03}" for number in range(count)],
        }
    )


@pytest.fixture(scope="module")
def lone_page(tmp_path_factory):
    changes = pd.DataFrame({"gene": GENES[:3], "change": [1.5, -1, 0.1]})
    changes = changes.assign(low=changes.change - 0.5, high=changes.change + 0.5)
    curves = {
        Intervention.of({"G1": 0}, 2): _curve(0.8),
        Intervention.of({SCRIPT: 1}): _curve(0.35),
    }
    numbers = pd.DataFrame(np.arange(36).reshape(3, 12) + 1000).add_prefix("measure_")
    parts = [
        prediction_figure(changes, "G1=0"),
        hold_explorer(curves, Clock(2.0, "hour"), "non-responders"),
        network_figure(EDGES, GENES, ["G2"], {"G3": "the rule of G3"}, "non-responders"),
        Table("Protocols", "", _rows("open", 60), {"success": PERCENT}),
        Table("Wide", "", numbers),
        Fold("More", [Table("Claims", "", _rows("folded", 46), folded=True)]),
    ]
    checks = Checks([Finding("Do the rules predict?", False, "The Brier score is 0.3.", SCRIPT)])
    page = Page("study", [Section("All", parts)], [Headline(SCRIPT, [checks], "refused")], FORMULA)
    path = tmp_path_factory.mktemp("mailed") / "report.html"
    write_page(path, page)
    assert list(path.parent.iterdir()) == [path]
    return path


@pytest.fixture(scope="module")
def running_chromium():
    with started_chromium() as browser:
        yield browser


@pytest.fixture
def chromium(running_chromium):
    running_chromium.trouble.clear()
    yield running_chromium
    assert not running_chromium.trouble


@pytest.fixture(scope="module")
def firefox(tmp_path_factory):
    with started_firefox(tmp_path_factory.mktemp("firefox")) as browser:
        yield browser


@pytest.fixture(params=["chromium", "firefox"])
def browser(request):
    return request.getfixturevalue(request.param)


def _svg_text(content):
    return " ".join(ElementTree.fromstring(content).itertext())


def test_a_figure_is_taken_out_with_its_title_and_its_table(browser, lone_page):
    browser.open(lone_page)
    files = dict(
        browser.download(f'#priming_over_time [download$=".{extension}"]')
        for extension in ("svg", "pdf", "tsv")
    )
    svg, pdf, table = (files[f"study_priming_over_time.{end}"] for end in ("svg", "pdf", "tsv"))
    for text in (_svg_text(svg), pdf_text(pdf)):
        assert "G1 off for 4 hours; non-responders" in text
        assert "Time (hours)" in text
    assert pd.read_csv(io.BytesIO(table), sep="\t").share.max() == 0.8


def test_every_row_is_printed_to_its_last_column(browser, lone_page):
    browser.open(lone_page)
    text = browser.printed()
    assert len(set(re.findall(r"endopen\d{3}", text))) == 60
    assert len(set(re.findall(r"endfolded\d{3}", text))) == 46
    assert "1,035" in text


def test_a_phone_shows_every_column_or_says_that_there_are_more(browser, lone_page):
    browser.open(lone_page, PHONE)
    assert browser.evaluate("document.documentElement.scrollWidth") <= PHONE
    rights = "[...document.querySelectorAll('.wordy td, .chart > svg')]"
    assert max(browser.evaluate(f"{rights}.map(e => e.getBoundingClientRect().right)")) <= PHONE
    cues = """new Promise(done => requestAnimationFrame(() => requestAnimationFrame(() =>
        done([...document.querySelectorAll('.more')].map(cue => !cue.hidden)))))"""
    assert browser.evaluate(cues) == [False, True, False]


def test_users_text_stays_text(chromium, lone_page):
    page = chromium.open(lone_page)
    assert page.locator(".verdict h2").inner_text() == SCRIPT
    page.locator("#network select").select_option(SCRIPT)
    assert SCRIPT in page.locator("#network .chosen-gene").inner_text()
    assert f"'{FORMULA}" in chromium.download('#prediction [download$=".tsv"]')[1].decode()
    assert SCRIPT in _svg_text(chromium.download('#prediction [download$=".svg"]')[1])


def test_tables_sort_by_number_and_filter(chromium, lone_page):
    table = chromium.open(lone_page).locator("details.table", has_text="Protocols")
    for first in ("2.0%", "100.0%"):
        table.get_by_role("button", name="success").click()
        assert table.locator("td").nth(1).inner_text() == first
    table.locator("input").fill("open01")
    assert table.locator("tbody tr:visible").count() == 10
    assert table.locator(".count").inner_text() == "10 of 60 rows"


def test_a_click_on_a_gene_shows_its_neighbours_and_its_rule(chromium, lone_page):
    figure = chromium.open(lone_page).locator("#network")
    gene = figure.locator('.gene[data-gene="G3"]')
    gene.click()
    own = EDGES[(EDGES.gene == "G3") | (EDGES.regulator == "G3")]
    lit = figure.locator(".gene:not(.dimmed)").evaluate_all("all => all.map(e => e.dataset.gene)")
    assert set(lit) == {*own.gene, *own.regulator}
    assert "the rule of G3" in figure.locator(".chosen-gene").inner_text()
    before = gene.bounding_box()["width"]
    figure.get_by_label("Zoom in").click()
    assert gene.bounding_box()["width"] == pytest.approx(1.5 * before, rel=0.05)


def test_another_hold_is_drawn_and_taken_out(chromium, lone_page):
    figure = chromium.open(lone_page).locator("#priming_over_time")
    figure.locator("select").first.select_option(f"{SCRIPT} on")
    assert "35.0%" in figure.locator(".held_points_marks path").last.get_attribute("aria-label")
    svg = chromium.download('#priming_over_time [download$=".svg"]')[1]
    assert f"{SCRIPT} on throughout" in _svg_text(svg)


def test_values_and_terms_are_reached_by_touch_and_keyboard(chromium, lone_page):
    page = chromium.open(lone_page, PHONE, has_touch=True, is_mobile=True)
    tip = page.locator("#tip")
    page.get_by_role("link", name="Brier score").tap()
    assert tip.is_visible() and "a coin scores 0.25" in tip.inner_text()
    page.locator("#prediction .mark-symbol.role-mark > path").first.tap()
    assert tip.is_visible() and SCRIPT in tip.inner_text()
    page.locator("#priming_over_time .chart").press("ArrowRight")
    assert tip.is_visible() and "10%" in tip.inner_text()


@pytest.mark.parametrize("forced", ["none", "active"])
def test_dark_mode_is_light_on_dark_and_figures_stay_dark_on_light(chromium, lone_page, forced):
    page = chromium.open(lone_page, color_scheme="dark", forced_colors=forced)

    def lightness(selector, name):
        colour = page.locator(selector).first.evaluate(f"e => getComputedStyle(e).{name}")
        return np.mean([float(part) for part in re.findall(r"[\d.]+", colour)[:3]])

    assert lightness("body", "color") > 200 > 50 > lightness("body", "backgroundColor")
    assert lightness(".chart", "backgroundColor") > 200 > 50 > lightness(".chart text", "fill")
