"""The one network type. Nodes without a rule are inputs, and make it a control network."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field, replace
from functools import cached_property
from typing import NamedTuple, TypeVar

import numpy as np
from immutabledict import immutabledict

from pbnflow.compiled import Bits, Flags, Floats, Seed, stream_key
from pbnflow.errors import InputError, suggestion
from pbnflow.network import simulation
from pbnflow.network.expression import Expression, conjunction, names_in, renamed, value_in
from pbnflow.network.parser import parse_formula, parse_pattern
from pbnflow.network.rule import Rule
from pbnflow.network.states import FREE, Pattern

Value = TypeVar("Value")


class Rates(NamedTuple):
    """How fast a node turns on and off under asynchronous updates, per unit of time."""

    up: float = 1.0
    down: float = 1.0


@dataclass(frozen=True, repr=False)
class Network:
    """A probabilistic Boolean network. It cannot be edited: `dataclasses.replace` makes a copy.

    Each gene draws one of its functions independently whenever it updates. An input keeps its
    value unless something sets it. `nodes` gives the order of a state's bits; by default the
    genes come first, then the inputs by name.
    """

    rules: Mapping[str, Rule]
    nodes: Sequence[str] = ()
    notes: Sequence[str] = field(default=(), compare=False)
    _: KW_ONLY
    rates: Mapping[str, Rates] = field(default_factory=dict)
    """Of the nodes that have rates of their own; all others have rates of 1."""
    start_chances: Mapping[str, float] = field(default_factory=dict)
    """The chance that a node is on at the start, where the model gives one."""
    genes: Mapping[str, tuple[str, ...]] = field(default_factory=dict, compare=False)
    """The gene symbols or IDs that a node stands for, where the model's file gives them."""
    aliases: Mapping[str, str] = field(default_factory=dict, compare=False)
    """Other names, such as SBML identifiers, and the node that each one means."""
    step_length: float | None = field(default=None, compare=False)
    """How much of `time_unit` one step takes, in a network inferred from real times."""
    time_unit: str = field(default="", compare=False)
    inferred: bool = field(default=False, compare=False)
    """Its functions only spell out fitted chances, so that nothing may depend on their form."""

    def __post_init__(self) -> None:
        read = sorted({name for rule in self.rules.values() for name in rule.regulators})
        nodes = dict.fromkeys([*self.nodes, *self.rules, *read])

        def by_node(values: Mapping[str, Value]) -> Mapping[str, Value]:
            return immutabledict({node: values[node] for node in nodes if node in values})

        rates = {node: Rates(float(up), float(down)) for node, (up, down) in self.rates.items()}
        aliases = {alias: node for alias, node in self.aliases.items() if node in nodes}
        vars(self).update(
            nodes=tuple(nodes),
            notes=tuple(self.notes),
            rules=by_node(self.rules),
            rates=by_node(rates),
            start_chances=by_node(self.start_chances),
            genes=by_node(self.genes),
            aliases=immutabledict(aliases),
        )

    def __len__(self) -> int:
        return len(self.nodes)

    def __repr__(self) -> str:
        drawn = sum(len(rule.functions) > 1 for rule in self.rules.values())
        return f"Network({len(self.rules)} genes, {drawn} probabilistic; {len(self.inputs)} inputs)"

    @cached_property
    def inputs(self) -> tuple[str, ...]:
        return tuple(name for name in self.nodes if name not in self.rules)

    @property
    def certain_inputs(self) -> dict[str, int]:
        """The inputs whose value the model gives."""
        given = self.start_chances
        return {node: int(given[node]) for node in self.inputs if given.get(node) in (0, 1)}

    @cached_property
    def index(self) -> Mapping[str, int]:
        return immutabledict({name: position for position, name in enumerate(self.nodes)})

    @property
    def deterministic(self) -> bool:
        return all(len(rule.functions) == 1 for rule in self.rules.values())

    @property
    def up_rates(self) -> Floats:
        return np.array([self.rates.get(node, Rates()).up for node in self.nodes])

    @property
    def down_rates(self) -> Floats:
        return np.array([self.rates.get(node, Rates()).down for node in self.nodes])

    def rule(self, node: str) -> Rule:
        """A gene's rule, or the one by which an input keeps its value."""
        return self.rules.get(node) or Rule((node,))

    def resolve(self, name: str, role: str) -> str:
        """The node that a user means by `name`: letter case matters only where it must."""
        if name in self.index:
            return name
        if name in self.aliases:
            return self.aliases[name]
        for names in ({node: node for node in self.nodes}, self.aliases):
            same = {node for known, node in names.items() if known.casefold() == name.casefold()}
            if len(same) == 1:
                return same.pop()
        raise InputError(f"{role}: the network has no {name!r}. {suggestion(name, self.nodes)}")

    def formula(self, wanted: str | Pattern, role: str = "formula") -> Expression:
        """A user's pattern, or text such as `A & !B` or `A=1,B=0`, over this network's nodes."""
        if isinstance(wanted, str) and "*=" in wanted.replace(" ", ""):
            wanted = self.parse_pattern(wanted, role)
        if not isinstance(wanted, str):
            return conjunction(self.pattern(self.row(wanted, role)))
        try:
            typed = parse_formula(wanted, [*self.nodes, *self.aliases])
        except InputError as error:
            raise InputError(f"{role}: in {wanted!r}, {error}.") from error
        return renamed(typed, {name: self.resolve(name, role) for name in names_in(typed)})

    def parse_pattern(self, text: str, role: str = "pattern") -> dict[str, int]:
        """Text such as `A=1,B=0` or `*=0`, under this network's names."""
        pattern: dict[str, int] = {}
        for name, value in parse_pattern(text, role):
            node = name if name == "*" else self.resolve(name, role)
            if pattern.setdefault(node, value) != value:
                raise InputError(f"{role}: {node} is given as both 0 and 1.")
        return pattern

    def satisfied(self, expression: Expression, states: Bits) -> Flags:
        """Which states make an expression true."""
        values = {name: states[..., self.index[name]] == 1 for name in set(names_in(expression))}
        return np.full(states.shape[:-1], value_in(expression, values))

    def row(self, pattern: Pattern, role: str = "pattern") -> Bits:
        """A pattern laid out in node order. `*` stands for the other genes; the rest is FREE."""
        row = np.full(len(self), FREE, np.uint8)
        for name in sorted(pattern, key=lambda name: name != "*"):
            if pattern[name] not in (0, 1):
                raise InputError(f"{role}: {name} can be 0 or 1, but not {pattern[name]!r}.")
            for node in self.rules if name == "*" else [self.resolve(name, role)]:
                row[self.index[node]] = pattern[name]
        return row

    def pattern(self, row: Bits) -> dict[str, int]:
        return {name: int(bit) for name, bit in zip(self.nodes, row, strict=True) if bit != FREE}

    @cached_property
    def program(self) -> simulation.Program:
        return simulation.compile_rules([self.rule(node) for node in self.nodes], self.index)

    def on_probabilities(self, states: Bits) -> Floats:
        """P(node is on after one step), for each state (row) and node (column)."""
        return simulation.evaluate(self.program, self._checked(states))

    def simulate(self, states: Bits, steps: int, seed: Seed = None) -> Bits:
        """One trajectory from each state, as an array of step, start, node."""
        return simulation.run(self.program, self._checked(states), steps, stream_key(seed))

    def step(self, states: Bits, seed: Seed = None) -> Bits:
        return self.simulate(states, 1, seed)[1]

    def _checked(self, states: Bits) -> Bits:
        # The kernels check no bounds.
        states = np.atleast_2d(states)
        if states.shape[1] != len(self) or states.min(initial=0) < 0 or states.max(initial=0) > 1:
            raise InputError(f"States must be rows of {len(self)} zeros and ones.")
        return states

    def with_constants(self, values: Pattern) -> "Network":
        constants = {name: Rule((bool(value),)) for name, value in values.items()}
        return replace(self, rules={**self.rules, **constants})

    def upstream(self, nodes: Iterable[str], steps: int | None = None) -> set[str]:
        """These nodes, and all that can affect them within `steps` steps."""
        found = frontier = set(nodes)
        for _ in range(len(self) if steps is None else min(steps, len(self))):
            frontier = {name for node in frontier for name in self.rule(node).regulators} - found
            found = found | frontier
        return found

    def restricted(self, nodes: Collection[str]) -> "Network":
        """The part on these nodes. A gene that reads any other becomes an input."""
        kept = [name for name in self.nodes if name in nodes]
        rules = {
            name: rule
            for name, rule in self.rules.items()
            if name in nodes and all(regulator in nodes for regulator in rule.regulators)
        }
        return replace(self, rules=rules, nodes=kept)
