"""The rule fitter of an analysis, from the tables that earlier rules saved."""

from typing import Any

from pbnflow.config.learning import Binarisation, Rules
from pbnflow.data.samples import read_samples
from pbnflow.inference.study import RuleFitter, Study
from pbnflow.tables import read_matrix, read_table


def load_fitter(input: Any, settings: dict[str, Any]) -> RuleFitter:
    binarisation = Binarisation(**settings["binarisation"])
    study = Study(read_matrix(input.core_values), read_samples(input.samples), binarisation)
    return RuleFitter(study, read_table(input.core), Rules(**settings["rules"]))
