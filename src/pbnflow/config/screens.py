"""Settings of screens, and of models personalised to samples."""

from typing import Annotated, Literal

from pydantic import BeforeValidator, Field, PositiveInt

from pbnflow.config.base import InputFile, Label, OneOrMore, Settings, Share

Method = Literal["exact", "simulated"]
Reading = Literal["final", "lasting"]
Meaning = Literal["good", "bad"]
ReadingTime = Annotated[float, Field(gt=0, le=10_000)]
Runs = Annotated[int, Field(ge=2, le=10**9)]
# YAML reads a bare on or off as a Boolean.
Direction = Annotated[
    Literal["off", "on", "both"],
    BeforeValidator(lambda v: ("on" if v else "off") if isinstance(v, bool) else v),
]

# The settings of `Control` that a simulation reads, and those that a screen reads.
CONDITIONS = ("start", "hold", "updates", "noise")
QUESTION = (*CONDITIONS, "target", "avoid")
# Those of `Design` that a personalised model reads.
SAMPLE_SETTINGS = (
    *("values", "translate_ids", "species", "gene_column", "sample_column"),
    *("cohorts", "keep", "subject"),
)


class Forecast(Settings):
    """One simulation."""

    time: ReadingTime = 50
    """When the nodes are read."""
    nodes: OneOrMore[Label] = ()
    """The nodes to report. By default, all."""
    runs: Runs = 10_000
    """Trajectories, where the answer is simulated."""
    method: Method | None = None
    """By default `exact` where at most 20 nodes bear on them and that is quick."""


class Screen(Settings):
    """Holding nodes off or on from time 0, singly and in sets. `screen: {}` takes the defaults."""

    size: Annotated[int, Field(ge=1, le=4)] | None = None
    """The most nodes or drugs in a set. By default 2, or 1 for a personalised model."""
    nodes: OneOrMore[Label] = ()
    """The nodes that may be held. By default, all."""
    direction: Direction = "both"
    """Whether they are held off, on, or each way."""
    drugs: InputFile | None = None
    """In place of nodes, a table with the columns `drug`, and `inhibits`, `activates` or both."""
    readout: dict[Label, float] = Field({})
    """In place of the target, a weighted sum of nodes, such as `{Survival: 1, Death: -1}`."""
    aim: Literal["raise", "lower"] = "raise"
    """Whether a good treatment raises the share or lowers it."""
    time: ReadingTime = 50
    """When the outcome is read."""
    outcome: Reading | None = None
    """The share at that time, or its mean over the last third. By default `final` for
    asynchronous updates, and `lasting` for synchronous ones, whose cycles keep their phase."""
    runs: Runs | None = None
    """Trajectories of each treatment. By default 10,000, or 1,000 for a personalised model."""
    method: Method | None = None
    """By default `exact` where at most 20 nodes bear on the outcome and that is quick."""
    enough: Share = 0.9
    """The share from which a treatment counts as reaching the target. For a readout, the part of
    the way from its worst value to its best."""
    leaders: int = Field(10, ge=0, le=100)
    """The best treatments, which are measured afresh and then released."""
    jobs: PositiveInt = 1
    """Jobs that share the treatments, or the samples. The results do not depend on it."""


class Response(Settings):
    """A measured response, against which a personalised model is checked."""

    column: Label
    """The column of numbers."""
    table: InputFile | None = None
    """The table that holds it, with a column of sample names. By default the sample sheet."""
    by: Label | None = None
    """A column that splits the table into separate assays."""
    treatment: Label = "none"
    """What the samples were given: a hold such as `BRAF=0`, or one of the drugs."""
    relative: bool = True
    """Whether the response to a treatment is stated against each sample's untreated control."""
    high_is: Meaning | dict[Label, Meaning] | None = None
    """`good` if a high value is nearer to the aim, and `bad` if it is further; or that for each
    assay. By default, agreement either way counts."""
    beside: OneOrMore[Label] = ()
    """Columns of other predictions, to be scored in the same way."""


class Screening(Settings):
    """What an analysis of a given model screens, and for whom."""

    screen: Screen | None = None
    mutations: InputFile | None = None
    """A table with a row a sample, and for each node or gene 0 (lost), 1 (active) or nothing."""
    node_genes: InputFile | None = None
    """A table of nodes and the genes that each stands for. Nodes that it leaves out are matched
    by the model's own annotations, or by name."""
    response: Response | None = None
