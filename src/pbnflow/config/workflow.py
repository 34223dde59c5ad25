"""A whole config file: analyses, reachability experiments, and presets."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import Field, NonNegativeInt, PositiveInt, model_validator

from pbnflow.config import control, inference
from pbnflow.config.attractors import Attractors
from pbnflow.config.base import GenePattern, InputFile, Label, OneOrMore, Settings, Share
from pbnflow.config.data import Design
from pbnflow.config.learning import MAX_GENES, Binarisation, Rules
from pbnflow.config.screens import Screening

_PACKAGE = Path(__file__).parents[1]
# A wheel carries workflow/, config/ and resources/ inside the package; a checkout has them on top.
BUNDLE = _PACKAGE / "bundle" if (_PACKAGE / "bundle").exists() else _PACKAGE.parents[1]
NAME_PATTERN = r"[A-Za-z0-9][\w\-]*"
RESERVED_NAMES = ("downloads", "figures", "logs", "reachability")

PRESETS: dict[str, dict[str, Any]] = {
    "paper": {
        "genes": {"top_counts_included": False},
        "normalisation": {"genome_wide": False},
        "ranking": {"trees": 1000, "columns_as_time": True},
        "binarisation": {"method": "mixture", "per_cohort": True},
        "rules": {"method": "best_functions", "pool": 10, "prior_edges": "ignored"},
        "attractors": {"networks": 1_000_000},
        "start": "attractors",
        "rewards": {"success": 100, "failure": 0, "relapse": -5},
        "ppo": {"random_starts": 1},
        "priming": {"follow_up_steps": 14},
    }
}
# What the simulated sample sheet calls things.
_SIMULATED_DESIGN = {
    "cohorts": {"column": "condition", "source": "diseased", "reference": "healthy"},
    "subject": "subject",
}
_SIMULATED_TIME = {"time": {"column": "visit", "order": ["first", "second"]}}


def _over(defaults: Mapping[str, Any], values: Mapping[str, Any]) -> dict[str, Any]:
    merged = {**defaults, **values}
    for key in defaults.keys() & values.keys():
        if isinstance(defaults[key], dict) and isinstance(values[key], dict):
            merged[key] = defaults[key] | values[key]
    return merged


class Labels(Settings):
    """What the report calls the cohorts. By default, their values in the sample sheet."""

    source: Label
    """The cohort to steer away from."""
    reference: Label
    """The healthy cohort."""


class Analysis(control.Control, Design, Screening):
    """One study. Give exactly one of `counts`, `geo`, `model` and `simulate`."""

    counts: InputFile | None = None
    """A table with one row a gene and one column a sample: CSV, TSV or xlsx, gzipped or not."""
    samples: InputFile | None = None
    """The sample sheet; its first column names the samples. Optional with `geo`."""
    geo: Annotated[str, Field(pattern=r"^GSE\d+$")] | None = None
    """A GEO series for which NCBI has generated counts."""
    model: str | None = None
    """A model file, `builtin:lac_operon`, `builtin:t_cell`, `published:responder` or
    `published:non_responder`."""
    reference_model: str | None = None
    """A second model, to compare with `model`."""
    simulate: inference.Simulation | None = None
    values: Literal["counts", "estimated", "normalised", "log"] = "counts"
    """What `counts` holds. `estimated` vouches for fractional counts that look like TPM;
    `normalised` is TPM, FPKM and the like; `log` is log-scale values, as from microarrays."""
    translate_ids: bool = True
    """Turn human Entrez and Ensembl IDs into symbols, with NCBI's annotation."""
    labels: Labels | None = None
    phenotypes: dict[Label, GenePattern] = Field({})
    """Named patterns that label attractors, beside the target."""
    highlight: OneOrMore[Label] = ()
    """Genes whose inhibition the report draws beside the best primings."""
    preset: Literal["paper"] | None = None
    """The melanoma paper's own choices, as defaults for the other settings."""
    genes: inference.Genes = Field(default_factory=inference.Genes)
    normalisation: inference.Normalisation = Field(default_factory=inference.Normalisation)
    ranking: inference.Ranking = Field(default_factory=inference.Ranking)
    binarisation: Binarisation = Field(default_factory=Binarisation)
    rules: Rules = Field(default_factory=Rules)
    evidence: inference.Evidence = Field(default_factory=inference.Evidence)
    attractors: Attractors = Field(default_factory=Attractors)
    ppo: control.Ppo = Field(default_factory=control.Ppo)
    q_learning: control.QLearning = Field(default_factory=control.QLearning)
    priming: control.Priming = Field(default_factory=control.Priming)
    explain: control.Explanation = Field(default_factory=control.Explanation)

    @model_validator(mode="before")
    @classmethod
    def _fill_defaults(cls, values: Any) -> Any:
        if not isinstance(values, dict):
            return values
        if isinstance(simulate := values.get("simulate"), dict):
            time = _SIMULATED_TIME if simulate.get("paired", True) else {}
            values = _over(_SIMULATED_DESIGN | time, values)
        return _over(PRESETS.get(str(values.get("preset")), {}), values)

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        sources = sum(s is not None for s in (self.counts, self.geo, self.model, self.simulate))
        faults = {
            "give exactly one of counts, geo, model and simulate": sources != 1,
            "counts needs samples, the sample sheet": self.counts and not self.samples,
            "data need cohorts, with column, source and reference": not (
                self.model or self.cohorts
            ),
            "a model needs a target": self.model and not self.target,
            "a model has no samples to start from": self.model and self.start == "samples",
            "reference_model needs model": self.reference_model and not self.model,
            "time needs subject, to pair the samples": self.time and not self.subject,
            "rules.prior_edges: required needs genes.pathway or genes.prior": (
                self.rules.prior_edges == "required"
                and not (self.genes.pathway or self.genes.prior)
            ),
            f"a network inferred from data holds at most {MAX_GENES} genes": (
                not self.model and len(self.required_genes) > MAX_GENES
            ),
        }
        if found := [message for message, wrong in faults.items() if wrong]:
            raise ValueError(found[0])
        return self

    @property
    def required_genes(self) -> list[str]:
        """The genes that the network must hold, because a setting names them."""
        start: dict[str, Any] = self.start if isinstance(self.start, dict) else {}
        starts = [pattern for pattern in start.values() if isinstance(pattern, dict)] or [start]
        explained = self.explain.genes, self.explain.primings
        groups = self.genes.include, self.actions.genes, self.target, *explained, *starts
        named = {gene for group in (*groups, *self.phenotypes.values()) for gene in group or ()}
        return sorted(named - {"*"})

    @property
    def cohort_labels(self) -> dict[str, str]:
        if self.labels:
            return self.labels.plain()
        if self.cohorts is None:
            return {"source": "model", "reference": "reference model"}
        source, reference = self.cohorts.source, self.cohorts.reference
        return {"source": " / ".join(source), "reference": " / ".join(reference)}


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
