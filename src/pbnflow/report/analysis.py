"""An analysis's page: the verdict first, then what it rests on."""

from collections.abc import Sequence

from pbnflow.network.states import describe
from pbnflow.report.control_section import control_section
from pbnflow.report.data_section import data_section
from pbnflow.report.dynamics_section import dynamics_section
from pbnflow.report.methods import methods_section
from pbnflow.report.network_section import network_section
from pbnflow.report.opening import verdict_box
from pbnflow.report.page import Page
from pbnflow.report.parts import Section
from pbnflow.report.priming_section import priming_section
from pbnflow.report.results import AnalysisResults
from pbnflow.report.shap_section import shap_section
from pbnflow.report.table import Table


def _question(results: AnalysisResults) -> str:
    target, steps = results.json("target"), results.json("problem")["size"]["horizon"]
    named = results.from_data or results.settings.labels
    whom = f"the “{results.cohorts[0]}” network" if named else "the model"
    aim = f"The aim is to steer {whom} to {describe(target['pattern'])} within {steps} steps."
    if not results.from_data:
        return aim
    origin = "was derived from the data, and " * target["derived"]
    return (
        f"{aim} That target {origin}holds {target['reference_share']:.0%} of the "
        f"“{results.cohorts[1]}” samples and {target['source_share']:.0%} of the "
        f"“{results.cohorts[0]}” ones."
    )


def _truth_section(results: AnalysisResults) -> Section:
    table, gains = results.table("recovery"), results.json("recovery")
    found, missed, false = table[["edges_found", "edges_missed", "edges_false"]].sum()
    summary = (
        f"{found} of {found + missed} planted edges were found, with {false} false ones into "
        "planted genes. On the planted network the best candidate gains "
        f"{100 * gains['candidate']:.1f} points, and the best of all primings "
        f"{100 * gains['best']:.1f}."
    )
    caption = (
        "Each gene's likeliest function, and the mean squared error of its chance of being on."
    )
    return Section(
        "Recovered beside the truth",
        [summary, Table("Planted and fitted rules", caption, table, {"squared_error": ".4f"})],
    )


def analysis_page(results: AnalysisResults, seed: int, sources: Sequence[str]) -> Page:
    settings = results.settings
    sections = [
        *([_truth_section(results)] if settings.simulate else []),
        *([data_section(results)] if results.from_data else []),
        network_section(results),
        dynamics_section(results),
        control_section(results),
        priming_section(results),
        shap_section(results),
        methods_section(results, seed, sources),
    ]
    return Page(results.folder.name, sections, [verdict_box(results), _question(results)])
