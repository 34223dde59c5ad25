"""Settings of the choice of genes, and of the evidence for a verdict."""

from typing import Annotated

from pydantic import Field, PositiveInt

from pbnflow.config.base import InputFile, Label, OneOrMore, Settings, Share
from pbnflow.config.learning import MAX_GENES


class Simulation(Settings):
    """Counts simulated from a planted network, for the demo and for validation."""

    genes: int = Field(8, ge=5, le=20)
    """Genes in the planted network."""
    subjects: int = Field(60, ge=3, le=5000)
    """Subjects in each cohort."""
    paired: bool = True
    """Two visits per subject, one step apart, or else one snapshot after the network settles."""
    noise: float = Field(0.05, ge=0, le=0.5)
    """The chance that a gene disobeys its rule."""
    independent: bool = False
    """Plant no regulation at all."""
    trait: float = Field(0.0, ge=0, le=10)
    """The spread, in log2 units, of a hidden trait of the subject that the planted genes share."""
    background: int = Field(600, ge=20, le=60_000)
    """Further genes that take no part in the network."""


class Genes(Settings):
    """Which genes may enter the network."""

    include: OneOrMore[Label] = ()
    """Genes that must be in it. So are those that the target or another setting names."""
    pathway: OneOrMore[Annotated[str, Field(pattern=r"^[a-z]{2,4}\d{5}$")]] = ()
    """KEGG pathways, such as `hsa05235`, whose genes are the candidates."""
    prior: OneOrMore[InputFile] = ()
    """Files that do the same: KGML, SIF, an edge table or a gene list."""
    sets: OneOrMore[Label] = ()
    """Of a `.gmt` file in `prior`, use only these gene sets."""
    candidates: int = Field(100, ge=2, le=2000)
    """With no prior, or a larger one, this many genes: those that differ most between the cohorts,
    or over time, and the prior's regulators of them."""
    top: int = Field(12, ge=2, le=MAX_GENES)
    """The number of genes in the network."""
    top_counts_included: bool = True
    """If false, the network is the union of the included genes and the `top` best."""


class Normalisation(Settings):
    """From counts to variance-stabilised values."""

    genome_wide: bool = True
    """If false, PyDESeq2 transforms and tests the chosen genes alone, sample by sample."""


class Ranking(Settings):
    """Random forests that rank each gene's regulators."""

    trees: int = Field(300, ge=1, le=100_000)
    """Trees for each gene."""
    columns_as_time: bool = False
    """Take the samples, in file order, as one time series."""


class Evidence(Settings):
    """Resampling, and the bar that a recommendation must clear."""

    resamples: int = Field(200, ge=20, le=100_000)
    """Plausible networks, each with the subjects drawn afresh, behind every interval."""
    holds: PositiveInt | None = 8
    """The best holds, with all their durations, that are tried on them. `null` tries all."""
    folds: int = Field(5, ge=2, le=100)
    """The subjects are held out in this many groups."""
    choose_in_folds: bool = True
    """Choose the genes afresh without the held-out subjects. If false, they stay as they are."""
    jobs: PositiveInt = 1
    """Jobs that share them. The results do not depend on it."""
    confidence: float = Field(0.95, ge=0.5, lt=1)
    """The level of the intervals, and of the bound that covers all interventions at once."""
    least_gain: Share = 0.05
    """A smaller gain over no treatment is not worth an experiment."""
