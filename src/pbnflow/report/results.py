"""An analysis's saved tables, in the user's own names for the cohorts and for time."""

from functools import cached_property
from pathlib import Path
from typing import Any

import pandas as pd

from pbnflow.config.analysis import Analysis
from pbnflow.control.intervention import Intervention
from pbnflow.control.question import Question
from pbnflow.files import read_json
from pbnflow.network.expression import names_in
from pbnflow.network.parser import parse_formula
from pbnflow.report.words import Clock
from pbnflow.tables import read_table


class AnalysisResults:
    def __init__(self, folder: Path, settings: Analysis) -> None:
        self.folder, self.settings = folder, settings
        self.from_data = settings.model is None
        self.labels = settings.cohort_labels
        if not (settings.cohorts or settings.reference_model):
            self.labels.pop("reference", None)
        self.cohorts = list(self.labels.values())

    def table(self, name: str) -> pd.DataFrame:
        table = read_table(self.folder / f"{name}.tsv")
        if "cohort" in table:
            table["cohort"] = table.cohort.replace(self.labels)
        return table

    def json(self, name: str) -> Any:
        return read_json(self.folder / f"{name}.json")

    def notes(self, *stages: str) -> list[str]:
        texts = ((self.folder / "notes" / f"{stage}.txt").read_text("utf-8") for stage in stages)
        return [line for text in texts for line in text.splitlines()]

    @property
    def of_source(self) -> str:
        """Words that name the steered cohort, where there is another."""
        return f" of “{self.cohorts[0]}”" if len(self.cohorts) > 1 else ""

    @cached_property
    def summary(self) -> dict[str, Any]:
        return self.json("summary")

    @property
    def refused(self) -> bool:
        """The page then names no best hold, and gives no protocol."""
        return self.summary["supported"] is False

    @property
    def recommendation(self) -> Intervention | None:
        chosen = self.summary["recommendation"]
        return Intervention.parse(chosen["hold"], chosen["duration"]) if chosen else None

    @cached_property
    def question(self) -> Question:
        return Question(**self.json("problem")["question"])

    @cached_property
    def clock(self) -> Clock:
        step = self.summary.get("step")
        return Clock(step["length"], step["unit"]) if step and step["length"] else Clock()

    @property
    def measure(self) -> str:
        """What success means, without its window."""
        lasting = self.question.outcome == "lasting"
        return "share of time in the target" if lasting else "chance of reaching the target"

    @property
    def window(self) -> str:
        return self.clock.window(self.question.first_step, self.question.last_step)

    @cached_property
    def target_genes(self) -> list[str]:
        target = self.settings.target
        if self.from_data:
            target = self.json("target")["pattern"]
        return list(names_in(parse_formula(target)) if isinstance(target, str) else target or ())


def without_lone_cohort(table: pd.DataFrame) -> pd.DataFrame:
    return table.drop(columns="cohort") if table.cohort.nunique() == 1 else table
