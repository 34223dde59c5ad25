"""A screen as each of its jobs sets it up again, and the rows that they hand to one another."""

from collections.abc import Iterable

import pandas as pd

from pbnflow.config.screens import Screen
from pbnflow.data.sheets import Sheet, read_sheet
from pbnflow.jobs.job import Job
from pbnflow.jobs.shares import Shares
from pbnflow.network.io import load_network
from pbnflow.patients.profiles import Profiles
from pbnflow.patients.screening import CohortScreen
from pbnflow.screens.campaign import Campaign
from pbnflow.screens.drugs import DRUG_COLUMNS
from pbnflow.tables import read_table, read_tables

PROFILE_TABLES = ("samples", "nodes", "settings", "markers")


def _drugs(screen: Screen) -> Sheet | None:
    return read_sheet(screen.drugs, DRUG_COLUMNS) if screen.drugs else None


def campaign_of(job: Job) -> Campaign:
    network, screen = load_network(job.input.model), job.analysis.screen or Screen()
    return Campaign.of(network, job.analysis, screen, _drugs(screen), job.params.seed, job.threads)


def cohort_screen_of(job: Job) -> CohortScreen:
    network, settings = load_network(job.input.model), job.analysis
    profiles = Profiles(*(read_table(job.input[name]) for name in PROFILE_TABLES))
    screen = settings.screen or Screen()
    return CohortScreen.of(
        network, profiles, settings, screen, _drugs(screen), job.params.given, job.params.seed
    )


def share_of(job: Job, total: int) -> list[int]:
    """The pieces that fall to this job. There may be more jobs than pieces."""
    shares, part = Shares(total, job.params.jobs), int(job.wildcards.part)
    return shares.numbers(part) if part in shares.parts else []


def read_measured(parts: Iterable[str]) -> pd.DataFrame:
    table = read_tables(parts)
    return table.assign(drugs=[name if isinstance(name, str) else "" for name in table.drugs])
