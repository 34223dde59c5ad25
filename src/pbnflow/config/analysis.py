"""One analysis: its data or model, its question, and the settings of every stage."""

from collections.abc import Iterator, Mapping
from typing import Annotated, Any, Literal, Self

from pydantic import ConfigDict, Field, model_validator

from pbnflow.config import control, inference
from pbnflow.config.attractors import Attractors
from pbnflow.config.base import GenePattern, InputFile, Label, OneOrMore, Settings
from pbnflow.config.data import Design
from pbnflow.config.learning import MAX_GENES, Binarisation, Rules
from pbnflow.config.screens import Screening

PRESETS: dict[str, dict[str, Any]] = {
    "paper": {
        "genes": {"top_counts_included": False},
        "normalisation": {"genome_wide": False},
        "ranking": {"trees": 1000, "columns_as_time": True},
        "binarisation": {"method": "mixture", "per_cohort": True},
        "rules": {"method": "best_functions", "pool": 10, "prior_edges": "ignored"},
        "evidence": {"folds": 30, "choose_in_folds": False, "holds": None},
        "attractors": {"networks": 1_000_000},
        "start": "attractors",
        "updates": "synchronous",
        "outcome": "first_hit",
        "rewards": {"success": 100, "failure": 0, "relapse": -5},
        "ppo": {"random_starts": 1},
        "priming": {"follow_up_steps": 14, "recommend_pairs": False},
        "explain": {"policy": "ppo", "background": "starts"},
    }
}
# The settings that only a fit reads, and those that say how samples are read.
_FITTING = (
    *("genes", "normalisation", "ranking", "binarisation", "rules", "evidence"),
    *("time", "treatment", "perturbed", "covariates"),
)
_STEERING = (
    *("horizon", "outcome", "actions", "rewards", "objective"),
    *("ppo", "q_learning", "priming", "explain", "highlight"),
)
_SHEET = ("cohorts", "keep", "subject")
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


class OtherSamples(Design):
    """Samples that the model has not seen. `values`, and the columns of the analysis that their
    sheet has too, are taken from the analysis unless they are given here."""

    counts: InputFile
    """Their table."""
    samples: InputFile | None = None
    """Their sample sheet."""


class Study(control.Control, Design):
    """The settings of an analysis that do not say where its data are."""

    outcome: control.Outcome = "lasting"
    """`lasting` is the mean share in the target over the last third of the horizon; `first_hit`
    is the chance of one visit to it."""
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
        if isinstance(others := values.get("validate"), dict) and "values" in values:
            alike = {name: {"values": values["values"]} for name in others}
            values = values | {"validate": _over(alike, others)}
        preset = PRESETS.get(str(values.get("preset")), {})
        if values.get("model"):
            preset = {name: value for name, value in preset.items() if name not in _FITTING}
        return _over(preset, values)

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if fault := next(self._faults(), None):
            raise ValueError(fault)
        return self

    def _faults(self) -> Iterator[str]:
        if self.rules.prior_edges == "required" and not (self.genes.pathway or self.genes.prior):
            yield "rules.prior_edges: required needs genes.pathway or genes.prior"

    @property
    def required_genes(self) -> list[str]:
        """The genes that the network must hold, because a setting names them."""
        groups = self.genes.include, self.explain.genes, self.explain.primings
        named = {gene for group in (*groups, *self.phenotypes.values()) for gene in group or ()}
        return sorted(self.named_nodes | named - {"*"})

    @property
    def cohort_labels(self) -> dict[str, str]:
        if self.labels:
            return self.labels.plain()
        if self.cohorts is None:
            return {"source": "all samples"}
        source, reference = self.cohorts.source, self.cohorts.reference
        return {"source": " / ".join(source), "reference": " / ".join(reference)}


class Analysis(Study, Screening):
    """One study. Give `counts`, `geo` or `simulate` to fit a network, or `model` to use one.
    `model` with `counts`, `geo` or `mutations` personalises it to each sample."""

    model_config = ConfigDict(serialize_by_alias=True)

    counts: InputFile | None = None
    """The expression values: a table of genes and samples, an `.h5ad` file, a GEO series matrix,
    or a folder of per-sample results."""
    samples: InputFile | None = None
    """The sample sheet, a row per sample. Optional where `counts` or `geo` describes them."""
    geo: Annotated[str, Field(pattern=r"^GSE\d+$")] | None = None
    """A GEO series for which NCBI has generated counts."""
    model: str | None = None
    """A model file, `builtin:lac_operon`, `builtin:t_cell`, `published:responder` or
    `published:non_responder`."""
    reference_model: str | None = None
    """A second model, to compare with `model`."""
    simulate: inference.Simulation | None = None
    validate_on: dict[Label, OtherSamples] = Field({}, alias="validate")
    """Other cohorts, by name, on which the finished model is checked."""

    @property
    def personalised(self) -> bool:
        return bool(self.model and (self.counts or self.geo or self.mutations))

    @property
    def steered(self) -> bool:
        """Whether it poses a control problem."""
        return not self.model or bool(self.target and not self.personalised)

    @property
    def cohort_labels(self) -> dict[str, str]:
        if self.model and not (self.labels or self.cohorts):
            return {"source": "model", "reference": "reference model"}
        return super().cohort_labels

    def _given(self, *names: str) -> list[str]:
        """Those of the settings that differ from their defaults."""
        fields = type(self).model_fields
        return [
            fields[name].alias or name
            for name in names
            if getattr(self, name) != fields[name].get_default(call_default_factory=True)
        ]

    def _faults(self) -> Iterator[str]:
        sources = self._given("counts", "geo", "simulate")
        if len(sources) > 1 or not (sources or self.model):
            yield "give exactly one of counts, geo and simulate, or a model"
        yield from self._model_faults() if self.model else self._data_faults()
        yield from super()._faults()

    def _data_faults(self) -> Iterator[str]:
        for name in self._given("reference_model", *Screening.model_fields):
            yield f"{name} needs model"
        if self.simulate and self.samples:
            yield "samples does not apply to simulate, which writes its own"
        if not (self.target or self.cohorts or self.time):
            yield "give a target, or cohorts or time from which to derive one"
        if len(self.required_genes) > MAX_GENES:
            yield f"a network inferred from data holds at most {MAX_GENES} genes"

    def _model_faults(self) -> Iterator[str]:
        for name in self._given("simulate", *_FITTING):
            yield f"{name} does not apply to a given model. Remove it"
        if not (self.target or (self.screen and self.screen.readout)):
            yield "a model needs a target"
        if self.start == "samples":
            yield "a model has no samples to start from"
        if (self.screen or self.personalised) and not _one_pattern(self.start):
            yield "a screen starts from one pattern"
        # A preset fills these in, whether or not they apply.
        for name in () if self.steered or self.preset else self._given(*_STEERING):
            yield f"{name} does not apply to a model that is only screened. Remove it"
        if not self.personalised:
            reading = "samples", "node_genes", "response", *Design.model_fields
            for name in self._given(*reading):
                yield f"{name} does not apply to a model without counts or mutations. Remove it"
            return
        for name in self._given("reference_model", "validate_on", "phenotypes"):
            yield f"{name} does not apply to a personalised model. Remove it"
        if not (self.samples or self.geo or self.counts):
            for name in self._given(*_SHEET):
                yield f"{name} needs samples, the sample sheet"
        if self.response and not (self.response.table or self.samples):
            yield "response needs a table, or samples"


def _one_pattern(start: control.Start | None) -> bool:
    if isinstance(start, dict):
        return all(isinstance(value, int) for value in start.values())
    return start is None
