"""Simulating and screening holds."""

from collections.abc import Sequence
from typing import Any, TypeAlias

import pandas as pd

from pbnflow.config.control import Control
from pbnflow.config.screens import CONDITIONS, QUESTION, Forecast, Screen
from pbnflow.data.sheets import Sheet, read_sheet, sheet_of
from pbnflow.files import StrPath
from pbnflow.network.model import Network
from pbnflow.network.states import Pattern
from pbnflow.screens.campaign import Campaign, Screened
from pbnflow.screens.drugs import DRUG_COLUMNS
from pbnflow.screens.simulation import Fates, fates

TableSource: TypeAlias = StrPath | pd.DataFrame


def take_control(network: Network, options: dict[str, Any], names: Sequence[str]) -> Control:
    """Take out the options that set the model up. Patterns may be text, such as `A=0,B=1`."""
    given = {name: options.pop(name) for name in names if name in options}
    for name in ("start", "hold"):
        if isinstance(given.get(name), str):
            given[name] = network.parse_pattern(given[name], name)
    return Control.checked(given)


def as_sheet(table: TableSource | None, name: str, *titles: str) -> Sheet | None:
    if isinstance(table, pd.DataFrame):
        return sheet_of(table, name)
    return None if table is None else read_sheet(table, titles)


def simulate(network: Network, *, seed: int = 0, **options: Any) -> Fates:
    """Each node's chance of being on at a time, with `hold` in force from time 0."""
    control = take_control(network, options, CONDITIONS)
    return fates(network, control, Forecast.checked(options), seed)


def screen(
    network: Network,
    target: Pattern | str | None = None,
    *,
    drugs: TableSource | None = None,
    seed: int = 0,
    threads: int = 1,
    **options: Any,
) -> Screened:
    """Try every single and double hold, or every drug and pair of drugs."""
    options["target"] = target
    control = take_control(network, options, QUESTION)
    sheet = as_sheet(drugs, "drugs", *DRUG_COLUMNS)
    campaign = Campaign.of(network, control, Screen.checked(options), sheet, seed, threads)
    return Screened(campaign, campaign.measure())
