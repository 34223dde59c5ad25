"""What a controller may do to the state before each step."""

from dataclasses import dataclass
from itertools import combinations
from math import comb

import numpy as np

from pbnflow.compiled import Bits, Ints
from pbnflow.config.control import ActionKind, Actions
from pbnflow.control.intervention import on_or_off
from pbnflow.errors import InputError, TooLargeError, listing
from pbnflow.network.model import Network
from pbnflow.network.states import FREE, Pattern

MAX_ACTIONS = 1024


@dataclass(frozen=True, eq=False)
class ActionSet:
    """Action k turns a state into `state & keep[k] ^ toggle[k]`. Action 0 does nothing.

    Doing nothing leaves each input at its starting value. So an input on which all starts agree
    *rests* there: an action sets it for one step, and it adds no states. Any other input is part
    of the state, and stays as an action leaves it.
    """

    kind: ActionKind
    levers: tuple[str, ...]  # the nodes that may be touched
    resting: Pattern
    names: tuple[str, ...]
    keep: Bits
    toggle: Bits
    sizes: Ints  # nodes touched, in increasing order

    def __len__(self) -> int:
        return len(self.names)

    def __str__(self) -> str:
        if not self.levers:
            return "none"
        verb = "set" if self.kind == "inputs" else self.kind
        return f"{verb} up to {self.sizes[-1]} of {listing(self.levers, 6)} per step"

    @property
    def mismatch(self) -> str:
        """The likeliest remedy where a saved policy or table has other actions."""
        switched = [node for node in self.levers if node not in self.resting]
        if self.kind != "inputs" or not switched:
            return "Pose the problem that it was made for."
        return f"If it was made with the inputs off, start them so: {listing(switched, 6)}."

    def apply(self, states: Bits, actions: Ints) -> Bits:
        return states & self.keep[actions] ^ self.toggle[actions]

    def worded(self, network: Network, state: Bits, action: int) -> str:
        """What an action does in this state, as in `A on and B off`."""
        after = state & self.keep[action] ^ self.toggle[action]
        touched = np.flatnonzero((self.keep[action] == 0) | (self.toggle[action] == 1)).tolist()
        return " and ".join(on_or_off(network.nodes[node], after[node]) for node in touched)


def _levers(
    network: Network, kind: ActionKind, settings: Actions, held: Pattern, useful: set[str]
) -> list[str]:
    named = {network.resolve(name, "actions.genes") for name in settings.genes}
    if mutated := named & held.keys():
        raise InputError(f"actions.genes: {listing(sorted(mutated))} is also under hold. Drop one.")
    if kind != "inputs":
        return [node for node in network.nodes if node in (named or network.index.keys() - held)]
    if not network.inputs:
        raise InputError("actions.kind: the model has no input nodes. Use flip or inhibit.")
    if genes := named - set(network.inputs):
        raise InputError(
            f"actions.genes: {listing(sorted(genes))} is not among the inputs "
            f"({listing(network.inputs)}). To act on genes, set actions.kind (--actions) to "
            "flip, inhibit or activate."
        )
    return [node for node in network.inputs if node in (named or useful - held.keys())]


def _agreed(network: Network, nodes: list[str], starts: Bits) -> dict[str, int]:
    values = {node: np.unique(starts[:, network.index[node]]).tolist() for node in nodes}
    return {node: seen[0] for node, seen in values.items() if len(seen) == 1 and seen != [FREE]}


def _groups(levers: list[str], at_once: int) -> list[tuple[str, ...]]:
    sizes = range(min(at_once, len(levers)) + 1)
    if (count := sum(comb(len(levers), size) for size in sizes)) > MAX_ACTIONS:
        raise TooLargeError(
            f"Touching up to {sizes[-1]} of {len(levers)} nodes at once makes {count:,} actions; "
            f"the limit is {MAX_ACTIONS:,}. Lower actions.at_once (--at-once), or list fewer "
            "nodes under actions.genes (--genes)."
        )
    return [group for size in sizes for group in combinations(levers, size)]


def _name(kind: ActionKind, group: tuple[str, ...], resting: Pattern) -> str:
    if kind != "inputs":
        return f"{kind} {' '.join(group)}"
    briefly = [f"{node}={1 - resting[node]}" for node in group if node in resting]
    for_good = [node for node in group if node not in resting]
    words = (["set", *briefly] if briefly else []) + (["switch", *for_good] if for_good else [])
    return " ".join(words)


def list_actions(
    network: Network, settings: Actions, starts: Bits, held: Pattern, useful: set[str]
) -> ActionSet:
    """`held` nodes cannot be touched. Inputs that are not `useful` are touched only if named."""
    kind = settings.kind or ("inputs" if set(network.inputs) - held.keys() else "flip")
    levers = _levers(network, kind, settings, held, useful)
    resting = _agreed(network, levers, starts) if kind == "inputs" else {}
    groups = _groups(levers, settings.at_once or (len(levers) if kind == "inputs" else 1))
    touched = np.zeros((len(groups), len(network)), np.uint8)
    for row, group in zip(touched, groups, strict=True):
        row[[network.index[node] for node in group]] = 1
    return ActionSet(
        kind=kind,
        levers=tuple(levers),
        resting=resting,
        names=("none", *(_name(kind, group, resting) for group in groups[1:])),
        keep=1 - touched if kind in ("inhibit", "activate") else np.ones_like(touched),
        toggle=np.zeros_like(touched) if kind == "inhibit" else touched,
        sizes=touched.sum(axis=1, dtype=np.int64),
    )
