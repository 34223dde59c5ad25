"""An analysis's page: what to do and why, what that rests on, and last the specialists' parts."""

from collections.abc import Mapping
from pathlib import Path

from pbnflow.config.analysis import Analysis
from pbnflow.report.agreement_section import agreement_section
from pbnflow.report.control_section import control_section
from pbnflow.report.data_section import data_section
from pbnflow.report.dynamics_section import dynamics_section
from pbnflow.report.evidence_section import evidence_section
from pbnflow.report.holds_section import holds_section
from pbnflow.report.methods import methods_section
from pbnflow.report.network_section import network_section
from pbnflow.report.opening import question_facts, verdict_box
from pbnflow.report.page import Page
from pbnflow.report.parts import Note, Part, Section
from pbnflow.report.patients_section import mapping_section, patients_section
from pbnflow.report.prediction_section import prediction_section
from pbnflow.report.results import AnalysisResults
from pbnflow.report.screen_section import screen_section
from pbnflow.report.shap_section import shap_section
from pbnflow.report.validation_section import validation_section


def _source(settings: Analysis) -> str:
    if settings.model:
        personalised = ", personalised to each sample" if settings.personalised else ""
        return f"The model {Path(settings.model).name}{personalised}"
    table = settings.geo or Path(settings.counts or "simulated counts").name
    method = " by the melanoma paper's method" if settings.preset == "paper" else ""
    return f"A network fitted to {table}{method}"


def _subject(results: AnalysisResults) -> str:
    source = _source(results.settings)
    if len(results.cohorts) == 1:
        return source
    return f"{source}: “{results.cohorts[0]}” against “{results.cohorts[1]}”"


def _sections(results: AnalysisResults) -> list[Section]:
    settings = results.settings
    if settings.personalised:
        return [agreement_section(results), patients_section(results), mapping_section(results)]
    sections = [holds_section(results)] if settings.steered else []
    if settings.screen:
        sections.append(screen_section(results))
    if results.from_data:
        sections += [prediction_section(results), evidence_section(results)]
    if settings.validate_on:
        sections.append(validation_section(results))
    sections += [network_section(results), dynamics_section(results)]
    if results.from_data:
        sections.append(data_section(results))
    if settings.steered:
        sections += [control_section(results), shap_section(results)]
    return sorted(sections, key=lambda section: section.folded)


def analysis_page(results: AnalysisResults, seed: int, digests: Mapping[str, str]) -> Page:
    opening: list[Part] = [verdict_box(results)]
    if results.settings.steered:
        opening += [question_facts(results), *map(Note, results.notes("problem"))]
    sections = [*_sections(results), methods_section(results, seed, digests)]
    return Page(results.folder.name, sections, opening, _subject(results))
