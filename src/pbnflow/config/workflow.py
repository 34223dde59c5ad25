"""A whole config file: analyses and reachability experiments."""

import re
from typing import Literal, Self

from pydantic import Field, NonNegativeInt, PositiveInt, model_validator

from pbnflow.config import control
from pbnflow.config.analysis import Analysis
from pbnflow.config.base import InputFile, Label, OneOrMore, Settings, Share

NAME_PATTERN = r"[A-Za-z0-9][\w\-]*"
RESERVED_NAMES = ("downloads", "figures", "logs", "reachability")

TransferMethod = Literal["none", "pad", "copy", "shift"]


class Transfer(Settings):
    """Starting from a table learned for a shorter horizon."""

    from_horizon: control.Steps | None = None
    """Learn that table first, for this horizon."""
    from_table: InputFile | None = None
    """Or read it from a file that an earlier run saved."""
    methods: OneOrMore[TransferMethod] = Field(("none", "pad", "copy", "shift"), min_length=1)
    """`pad` is the paper's method 1 and `copy` its method 2; `shift` aligns the deadlines."""

    @model_validator(mode="after")
    def _one_source(self) -> Self:
        if (self.from_horizon is None) == (self.from_table is None):
            raise ValueError("give exactly one of from_horizon and from_table")
        return self


class Experiment(control.Control):
    """Finite-time reachability on a given model, by Q-learning and exactly."""

    model: str
    """A model file, `builtin:lac_operon` or `builtin:t_cell`."""
    q_learning: control.QLearning = Field(default_factory=control.QLearning)
    transfer: Transfer | None = None
    repetitions: int = Field(1, ge=1, le=10_000)
    """Independent runs of each method."""
    jobs: PositiveInt = 1
    """Jobs that share them. The results do not depend on it."""
    least_visits: Share = 0.03
    """Error curves leave out the states met in a smaller share of episodes."""

    @model_validator(mode="after")
    def _posed(self) -> Self:
        if not self.target:
            raise ValueError("an experiment needs a target")
        if isinstance(self.start, str):
            raise ValueError("an experiment starts from patterns or state numbers")
        return self


class Config(Settings):
    """The config file."""

    seed: NonNegativeInt = 1
    """Every random number of the run derives from it."""
    analyses: dict[Label, Analysis] = Field({})
    """Each one writes `results/<name>/`."""
    reachability: dict[Label, Experiment] = Field({})
    """Each one writes `results/reachability/<name>/`."""
    reproduction: bool = False
    """Set the papers' claims beside the results of the analyses and experiments that test them."""
    downloads: str = "downloads"
    """The folder that keeps downloads. Runs may share one."""

    @model_validator(mode="after")
    def _named(self) -> Self:
        if not self.analyses and not self.reachability:
            raise ValueError("nothing to do: add analyses or reachability")
        if shared := self.analyses.keys() & self.reachability.keys():
            raise ValueError(f"{min(shared)!r} names both an analysis and an experiment")
        for name in [*self.analyses, *self.reachability]:
            if name in RESERVED_NAMES or not re.fullmatch(NAME_PATTERN, name):
                raise ValueError(
                    f"{name!r} cannot name a results folder. Use letters, digits, _ and -, "
                    f"and none of {', '.join(RESERVED_NAMES)}"
                )
        return self
