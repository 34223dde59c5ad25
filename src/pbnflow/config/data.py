"""Settings that say how the tables and the sample sheet are read."""

from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field, field_validator

from pbnflow.config.base import InputFile, Label, OneOrMore, Settings

ValueKind = Literal["counts", "estimated", "normalised", "log", "levels"]
CovariateKind = Literal["factor", "trend", "auto"]
Species = Literal["human", "mouse"]


def _with_kinds(covariates: Any) -> Any:
    """A name, or a list of names, as a mapping that leaves their kinds open."""
    if isinstance(covariates, dict):
        return covariates
    names = covariates if isinstance(covariates, list | tuple) else [covariates]
    if not all(isinstance(name, str | int | float) for name in names):
        raise ValueError("give a list of columns, or a mapping such as {batch: factor, age: trend}")
    return dict.fromkeys(names, "auto")


class Cohorts(Settings):
    """Which samples make up the two cohorts. Without it, all samples form one group."""

    column: Label
    """The sample sheet's column, or the GEO characteristic, that tells them apart."""
    source: OneOrMore[Label] = Field(min_length=1)
    """Its values for the state to steer away from."""
    reference: OneOrMore[Label] = Field(min_length=1)
    """Its values for the healthy state."""


class Time(Settings):
    """When each sample was taken. Rules are then fitted on the changes from one time to the next.
    Without `subject`, the samples of one time are replicates that are not followed."""

    column: Label
    """The column that says when a sample was taken."""
    order: tuple[Label, ...] = ()
    """Its values, earliest first; one step of the network is then one interval. Without an order,
    the column holds real times, whose gaps may differ."""
    unit: Label | None = None
    """What the report calls one unit of time. By default, the column's name."""

    @field_validator("order")
    @classmethod
    def _two_or_more(cls, order: tuple[str, ...]) -> tuple[str, ...]:
        if len(order) == 1:
            raise ValueError("give at least two times")
        return order


class Design(Settings):
    """How the table and the sample sheet are read."""

    values: ValueKind = "counts"
    """What `counts` holds. `estimated` vouches for fractional counts that look like TPM;
    `normalised` is TPM, FPKM and the like; `log` is log-scale values, as from microarrays;
    `levels` are chances from 0 to 1 that a gene is on."""
    translate_ids: bool = True
    """Turn human and mouse Entrez and Ensembl IDs into symbols, with NCBI's annotation."""
    species: Species | None = None
    """Vouch that genes named by numbers are this species' Entrez IDs. By default they are
    translated only if nearly all of them are."""
    gene_column: Label | None = None
    """The table's column that names the genes. By default, the one that looks like symbols."""
    gene_table: InputFile | None = None
    """A table that gives the gene of each probe, transcript or other ID, such as the table of a
    GEO platform or `tx2gene.tsv`."""
    sample_column: Label | None = None
    """The sheet's column that names the samples. By default, the one that matches the table.
    The cells of an `.h5ad` file are summed by it."""
    cohorts: Cohorts | None = None
    keep: dict[Label, OneOrMore[Label]] = Field({})
    """Use only the samples with these values in these columns."""
    subject: Label | None = None
    """The column that names the patient or donor. Subjects are held out and resampled whole."""
    time: Time | None = None
    treatment: Label | None = None
    """The column that names an outside influence whose targets are unknown. Each value but
    `none` or empty is an input, which acts from that sample's time to the next."""
    perturbed: Label | None = None
    """The column that names the genes that the experiment held, as `STAT1=0` or `A=0,B=1`."""
    covariates: Annotated[dict[Label, CovariateKind], BeforeValidator(_with_kinds)] = Field({})
    """Columns that enter the test's design and are removed from the values, each as a `factor`
    (groups) or a `trend` (a quantity): `{batch: factor, age: trend}`. A list of columns will do
    where their kinds are clear."""
