"""Reading each covariate as a factor (groups) or as a trend (a quantity)."""

import re
from collections.abc import Mapping

import pandas as pd

from pbnflow.config.data import CovariateKind
from pbnflow.data.design import spelt_alike
from pbnflow.data.sheets import Sheet, as_numbers, folded
from pbnflow.errors import InputError

_FEW_LEVELS = 5  # so few groups cost little, and fit a quantity as well
_GROUPING = (
    r"batch|(?<![a-z])(run|plate|lane|site|cent(er|re)|pool|chip|slide|flow.?cell|cage|litter"
    r"|date|group|donor|patient|subject|id)(?![a-z])"
)
_QUANTITY = r"(?<![a-z])(age|weight|height|bmi|rin|pmi|dose|purity|percent)(?![a-z])"


def read_covariates(
    sheet: Sheet, kinds: Mapping[str, CovariateKind], subjects: pd.Series
) -> tuple[pd.DataFrame, list[str]]:
    """A categorical column for each factor and a float one for each trend; and notes."""
    covariates, notes = pd.DataFrame(index=sheet.cells.index), []
    for name, declared in kinds.items():
        cells = sheet.column(name, "covariates")
        kind = _evident_kind(name, cells, subjects) if declared == "auto" else declared
        if kind == "trend":
            covariates[name] = sheet.numbers(name, "covariates")
        else:
            covariates[name] = spelt_alike(cells).astype("category")
        if declared == "auto" and as_numbers(cells).nunique() > 2:
            notes.append(f"The covariate {name} was read as a {kind}.")
    return covariates, notes


def _evident_kind(name: str, cells: pd.Series, subjects: pd.Series) -> CovariateKind:
    numbers = as_numbers(cells).dropna()
    if numbers.nunique() <= _FEW_LEVELS:
        return "factor"
    if re.search(_QUANTITY, folded(name)):
        return "trend"
    measured = (numbers % 1 != 0).any()
    seldom_shared = numbers.nunique() > subjects.nunique() / 2
    counted_off = numbers.min() <= 1 and numbers.max() <= 2 * numbers.nunique()
    if not re.search(_GROUPING, folded(name)) and (measured or (seldom_shared and not counted_off)):
        return "trend"
    raise InputError(
        f"covariates: {name} holds numbers from {numbers.min():g} to {numbers.max():g}, which "
        f"could label groups or measure a quantity. Say which, as covariates: {{{name}: factor}} "
        f"or covariates: {{{name}: trend}}."
    )
