"""The pages in a real browser, with the network off."""

import os
import shutil

import pytest

from pbnflow.papers.reproduction import judge
from tests.runs import SCRIPT

pytestmark = pytest.mark.xdist_group("run")


@pytest.fixture(scope="module")
def browser():
    path = shutil.which("chromium") or shutil.which("google-chrome")
    if not path and not os.environ.get("CI"):
        pytest.skip("no Chromium is installed")
    playwright = pytest.importorskip("playwright.sync_api", reason="Playwright is not installed")
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=path)


@pytest.fixture
def opened(browser, finished):
    context, trouble = browser.new_context(offline=True), []

    def open_page(name, width=1280):
        page = context.new_page()
        page.set_viewport_size({"width": width, "height": 800})
        page.on("console", lambda message: message.type == "error" and trouble.append(message.text))
        page.on("pageerror", trouble.append)
        page.on("dialog", lambda dialog: (trouble.append("a script ran"), dialog.dismiss()))
        page.on("request", lambda r: r.url.startswith(("file:", "data:")) or trouble.append(r.url))
        page.goto((finished[0] / "results" / name).as_uri())
        for chart in page.locator(".chart").all():
            chart.locator("svg.marks").wait_for()
        return page

    yield open_page
    context.close()
    assert not trouble


@pytest.mark.parametrize("width", [1280, 375])
@pytest.mark.parametrize(
    ("name", "charts"), [("study/report.html", 16), ("reachability/report.html", 4)]
)
def test_every_chart_is_drawn_and_the_page_fits(opened, finished, name, charts, width):
    page = opened(name, width)
    drawings = page.locator(".chart svg.marks").all()
    assert len(drawings) == charts
    assert all(drawing.locator(".role-mark > *").count() for drawing in drawings)
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    assert all(
        chart.bounding_box()["width"] <= width for chart in page.locator(".fluid svg.marks").all()
    )
    assert (finished[0] / "results" / name).stat().st_size < 10**7
    for figure in page.locator("figure").all():
        files = (finished[0] / "results" / name).parent.glob(
            f"figures/{figure.get_attribute('id')}.*"
        )
        assert {file.suffix for file in files} == {".svg", ".pdf", ".tsv"}


def test_the_controls_work_and_names_stay_text(opened):
    page = opened("study/report.html")
    assert f"the “{SCRIPT}” network" in page.locator(".verdict").inner_text()

    table = page.locator("details", has_text="Rules side by side").locator("table")
    for descending in (False, True):
        table.get_by_role("button", name="certainty").click()
        numbers = [
            float(c.get_attribute("data-number")) for c in table.locator("td:nth-child(4)").all()
        ]
        assert numbers == sorted(numbers, reverse=descending)

    explorer = page.locator("#priming_over_time")
    for choice, label in ((0, f"{SCRIPT} on"), (1, "2")):
        before = explorer.locator("svg.marks").inner_html()
        explorer.locator("select").nth(choice).select_option(label=label)
        page.wait_for_function(
            "old => document.querySelector('#priming_over_time svg.marks').innerHTML != old",
            arg=before,
        )

    page.locator("#pca .role-mark > path").first.hover(force=True)
    assert SCRIPT in page.locator("#vg-tooltip-element").inner_text()


def test_the_index_links_every_page(opened):
    page = opened("index.html")
    page.get_by_role("link", name="study").click()
    assert page.locator("h1").inner_text() == "study"


@pytest.mark.parametrize(
    ("paper", "ours", "tolerance", "verdict"),
    [
        ("0.9345", 0.934, "0.01", "reproduced"),
        ("1", 0.9921875, "1e-6", "differs"),
        ("yes", False, "", "differs"),
        ("JUN", "JUN", "", "reproduced"),
        ("22", "over 200", "0", "differs"),
    ],
)
def test_verdicts_follow_the_tolerance(paper, ours, tolerance, verdict):
    assert judge(paper, ours, tolerance)[1] == verdict
