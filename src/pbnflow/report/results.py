"""An analysis's saved tables, under the user's own names for the cohorts."""

from pathlib import Path
from typing import Any

import pandas as pd

from pbnflow.config.workflow import Analysis
from pbnflow.files import read_json
from pbnflow.tables import read_table


class AnalysisResults:
    def __init__(self, folder: Path, settings: Analysis) -> None:
        self.folder, self.settings = folder, settings
        self.from_data = settings.model is None
        self.labels = settings.cohort_labels
        if settings.model and not settings.reference_model:
            del self.labels["reference"]
        self.cohorts = list(self.labels.values())

    def table(self, name: str) -> pd.DataFrame:
        table = read_table(self.folder / f"{name}.tsv")
        if "cohort" in table:
            table["cohort"] = table.cohort.map(lambda cohort: self.labels.get(cohort, cohort))
        return table

    def json(self, name: str) -> Any:
        return read_json(self.folder / f"{name}.json")

    def notes(self, *stages: str) -> list[str]:
        texts = ((self.folder / "notes" / f"{stage}.txt").read_text("utf-8") for stage in stages)
        return [line for text in texts for line in text.splitlines()]
