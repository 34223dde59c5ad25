"""Settings of a control problem, and of the stages that solve and examine it."""

from typing import Annotated, Any, Literal, Self

from pydantic import (
    AfterValidator,
    Discriminator,
    Field,
    NonNegativeFloat,
    NonNegativeInt,
    PositiveFloat,
    PositiveInt,
    Tag,
    model_validator,
)

from pbnflow.config.base import GenePattern, Label, OneOrMore, Settings, Share

Steps = Annotated[int, Field(ge=1, le=10_000)]
Updates = Literal["synchronous", "asynchronous"]
ActionKind = Literal["flip", "inhibit", "activate", "inputs"]
Outcome = Literal["first_hit", "lasting"]


class RandomHorizon(Settings):
    """A continuous distribution, rounded down to whole steps and clipped to a range."""

    distribution: str
    """A continuous distribution of scipy.stats, such as `norm` or `gamma`."""
    parameters: dict[str, float] = Field({})
    """Its parameters, such as `{loc: 8, scale: 1}`."""
    shortest: Steps
    """Smaller draws count as this many steps."""
    longest: Steps
    """Larger draws count as this many steps."""

    @model_validator(mode="after")
    def _ordered(self) -> Self:
        if self.shortest > self.longest:
            raise ValueError("shortest must not exceed longest")
        return self


def _sums_to_one(table: dict[int, float]) -> dict[int, float]:
    if abs(sum(table.values()) - 1) > 1e-3:
        raise ValueError(f"the probabilities sum to {sum(table.values()):g}, not 1")
    return table


def _horizon_form(value: Any) -> str:
    if not isinstance(value, dict | RandomHorizon):
        return "<steps>"
    is_table = isinstance(value, dict) and all(str(key).isdigit() for key in value)
    return "<table>" if is_table else "<random>"


def _start_form(value: Any) -> str:
    if isinstance(value, dict):
        return "<named>" if any(isinstance(v, dict) for v in value.values()) else "<pattern>"
    return "<word>" if isinstance(value, str) else "<numbers>"


def _formula_form(value: Any) -> str:
    return "<formula>" if isinstance(value, str) else "<pattern>"


Formula = Annotated[
    Annotated[GenePattern, Tag("<pattern>")] | Annotated[str, Tag("<formula>")],
    Discriminator(_formula_form),
]
Horizon = Annotated[
    Annotated[Steps, Tag("<steps>")]
    | Annotated[dict[Steps, Share], AfterValidator(_sums_to_one), Tag("<table>")]
    | Annotated[RandomHorizon, Tag("<random>")],
    Discriminator(_horizon_form),
]
Start = Annotated[
    Annotated[Literal["samples", "attractors"], Tag("<word>")]
    | Annotated[GenePattern, Tag("<pattern>")]
    | Annotated[dict[Label, GenePattern], Tag("<named>")]
    | Annotated[OneOrMore[NonNegativeInt], Field(min_length=1), Tag("<numbers>")],
    Discriminator(_start_form),
]


def _names(formula: Formula | None) -> set[str]:
    if not isinstance(formula, str):
        return set(formula or ())
    # These load NumPy, which a config without formulas need not wait for.
    from pbnflow.network.expression import names_in
    from pbnflow.network.parser import parse_formula

    return set(names_in(parse_formula(formula)))


class Actions(Settings):
    """What the controller may do before each update."""

    kind: ActionKind | None = None
    """By default `inputs` where the model has input nodes, and otherwise `flip`."""
    genes: OneOrMore[Label] = ()
    """The druggable genes, or the inputs that may be set. By default, all."""
    at_once: PositiveInt | None = None
    """How many may be touched in one step. By default one gene, or all inputs."""


class Rewards(Settings):
    """What learners are paid, and what `objective: reward` maximises."""

    success: PositiveFloat = 1.0
    """For meeting the target."""
    failure: float = Field(-1.0, le=0)
    """For passing the deadline."""
    relapse: float = Field(0.0, le=0)
    """For each step that lands on one of the start states."""
    action_cost: NonNegativeFloat = 0.0
    """Charged for each gene or input touched."""


class Control(Settings):
    """The question: steer from where, to where, how and by when."""

    target: Formula | None = None
    """The states to reach: a pattern such as `{AXL: 0, ROR2: 1}`, where `"*"` stands for every
    other gene, or a formula such as `"Apoptosis & !Growth"`. Required for a given model. For data,
    by default the genes that best separate the cohorts."""
    avoid: Formula | None = None
    """A pattern or formula. An episode that is in such a state after a step earns nothing more."""
    outcome: Outcome = "first_hit"
    """`first_hit`: the target is met after any step. `lasting`: the mean share in the target over
    the last third of the horizon."""
    updates: Updates | None = None
    """`synchronous`: all genes at once. `asynchronous`: one at a time, in continuous time. An
    analysis is by default asynchronous if its network is deterministic or has rates. All else is
    synchronous."""
    noise: NonNegativeFloat = 0.0
    """Random flips of each gene: a chance per step if synchronous, and otherwise a rate."""
    hold: GenePattern = Field({})
    """Mutations: nodes that keep these values from time 0 on, such as `{TP53: 0}`."""
    start: Start | None = None
    """A pattern, named patterns, a list of state numbers, `attractors` (those outside the target)
    or `samples` (the source cohort's own, and the default for data). `"*"` stands for every other
    node. A node that is left out is on with the model's own start chance, or else with one half."""
    horizon: Horizon = 15
    """The deadline: a number of steps, a table such as `{8: 0.5, 9: 0.5}`, or a distribution."""
    actions: Actions = Field(default_factory=Actions)
    rewards: Rewards = Field(default_factory=Rewards)
    objective: Literal["success", "reward"] = "success"
    """What the exact solver maximises."""

    @property
    def named_nodes(self) -> set[str]:
        """Every node that these settings mention."""
        named = {*self.hold, *self.actions.genes, *_names(self.target), *_names(self.avoid)}
        if isinstance(self.start, dict):
            for name, value in self.start.items():
                named.update(value if isinstance(value, dict) else [name])
        return named - {"*"}


class Ppo(Settings):
    """Proximal policy optimisation."""

    steps: PositiveInt = 500_000
    """Environment steps of training."""
    seeds: int = Field(1, ge=1, le=100)
    """Independent agents, one job each. The first is the one primed and explained."""
    learning_rate: PositiveFloat = 0.003
    """Adam's step size."""
    random_starts: Share = 0.5
    """The share of training episodes that begin in a uniformly random state."""


class QLearning(Settings):
    """Tabular Q-learning. Exploration falls linearly from 1 to 0.01."""

    episodes: int = Field(500_000, ge=1, le=10**11)
    """Episodes of training."""
    table: Literal["dense", "growing"] = "growing"
    """A row for every state and time, or for those visited."""
    initial_value: float = 0.0
    """The value of an action not yet tried."""
    scale: PositiveFloat = 3.0
    """The learning rate is `min(1, scale / (beta * episode) ** omega)`."""
    beta: PositiveFloat = 1.0
    """See `scale`."""
    omega: float = Field(0.54, gt=0.5, le=1)
    """See `scale`."""
    memory_mb: PositiveInt = 500
    """The most memory for the table. Training stops once a growing one cannot be enlarged in it."""


class Priming(Settings):
    """Holding a gene off or on, for a few steps or throughout."""

    durations: OneOrMore[Steps] = Field((1, 2, 3, 4, 5), min_length=1)
    """Steps of holding. If you name one that reaches the deadline, it is a sustained hold."""
    sustained: bool | None = None
    """Try holds that are never let go. By default, only for a `lasting` outcome."""
    follow_up_steps: Steps | None = None
    """Steps after release, up to the horizon. By default, what is left of it."""
    pairs: int = Field(4, ge=0, le=20)
    """The pairs among this many best single genes are tried too."""
    recommend_pairs: bool = True
    """Let a given model's verdict name a pair, where that clearly beats every single gene."""


class Explanation(Settings):
    """SHAP views of a policy."""

    policy: Literal["ppo", "optimal"] = "optimal"
    """The policy to explain. Where no optimal one fits, PPO's is explained."""
    background: Literal["varied", "starts"] = "varied"
    """The states that SHAP compares with. `starts` is the melanoma paper's choice, under which a
    gene that is the same in all starts can seem unimportant. `varied` lets such genes vary."""
    episodes: int = Field(10_000, ge=1, le=1_000_000)
    """Episodes behind the trajectory map."""
    genes: tuple[Label, Label] | None = None
    """The two genes whose actions are compared. By default the two most used."""
    primings: dict[Label, Steps] | None = None
    """Genes held off and for how long, for residual importance. By default the best two."""
