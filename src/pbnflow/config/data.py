"""Settings that say how the tables and the sample sheet are read."""

from pydantic import Field

from pbnflow.config.base import Label, OneOrMore, Settings


class Cohorts(Settings):
    """Which samples make up the two cohorts."""

    column: Label
    """The sample sheet's column, or the GEO characteristic, that tells them apart."""
    source: OneOrMore[Label] = Field(min_length=1)
    """Its values for the state to steer away from."""
    reference: OneOrMore[Label] = Field(min_length=1)
    """Its values for the healthy state."""


class Time(Settings):
    """Repeated samples of each subject. Rules are then fitted on transitions."""

    column: Label
    """The column that says when a sample was taken."""
    order: tuple[Label, ...] = Field(min_length=2)
    """Its values, earliest first. One step of the network is one interval."""


class Design(Settings):
    """How the sample sheet is read."""

    cohorts: Cohorts | None = None
    keep: dict[Label, OneOrMore[Label]] = Field({})
    """Use only the samples with these values in these columns."""
    subject: Label | None = None
    """The column that names the patient or donor. Subjects are held out and resampled whole."""
    time: Time | None = None
    covariates: OneOrMore[Label] = ()
    """Columns such as batch. They enter the test's design and are removed from the values.
    A numeric column with over five distinct values is a trend; any other is a factor."""
