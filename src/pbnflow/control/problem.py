"""The one problem type: dynamics, starts, actions and a goal."""

from dataclasses import dataclass, fields, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from pbnflow.compiled import Bits, Flags, Floats, Ints
from pbnflow.config.control import Control, Outcome, Rewards, Updates
from pbnflow.control.actions import ActionSet, list_actions
from pbnflow.control.goal import Goal
from pbnflow.control.question import Question
from pbnflow.control.starts import Starts, list_starts
from pbnflow.dynamics.base import Dynamics
from pbnflow.dynamics.schemes import dynamics_of
from pbnflow.errors import InputError, listing
from pbnflow.network.model import Network
from pbnflow.network.states import FREE, Pattern, describe, keys_of

if TYPE_CHECKING:
    from pbnflow.control.exact.space import Space


class Arrival(NamedTuple):
    """Where one step has taken each episode."""

    states: Bits
    rewards: Floats
    earned: Floats  # its part in success
    done: Flags


@dataclass(frozen=True, init=False, eq=False, repr=False)
class ControlProblem:
    """A step applies one action, lets the network move, and then looks at the state.

    Give `Control` settings, or the same as keywords, which go over them. A problem cannot be
    edited: `changed` makes another.
    """

    network: Network
    settings: Control
    dynamics: Dynamics
    goal: Goal
    origin: Starts
    held: Pattern
    actions: ActionSet

    def __init__(self, network: Network, settings: Control | None = None, **keywords: Any) -> None:
        given = {name: getattr(settings, name) for name in Control.model_fields if settings}
        settings = Control.checked(given | keywords)
        held = network.pattern(network.row(settings.hold, "hold"))
        updates = settings.updates or "synchronous"
        unmutated = dynamics_of(network, updates, settings.noise)
        dynamics = unmutated.holding(held)
        goal = Goal.of(network, settings)
        origin = list_starts(unmutated, settings.start, goal.target, held)
        useful = dynamics.bearing_on(goal.nodes)
        actions = list_actions(network, settings.actions, origin.patterns, held, useful)
        if actions.kind == "inputs" and (inputs := goal.nodes.intersection(actions.levers)):
            role = "target" if min(inputs) in goal.target.nodes else "avoid"
            raise InputError(
                f"{role}: {min(inputs)} is an input, which actions set. Name genes only."
            )
        vars(self).update(
            network=network,
            settings=settings,
            dynamics=dynamics,
            goal=goal,
            origin=origin,
            held=held,
            actions=actions,
        )

    def __repr__(self) -> str:
        return f"ControlProblem({self.question}; {len(self.starts)} start(s))"

    @property
    def horizon(self) -> int:
        return self.goal.horizon

    @property
    def rewards(self) -> Rewards:
        return self.settings.rewards

    @property
    def starts(self) -> Bits:
        return self.origin.patterns

    @property
    def start_names(self) -> tuple[str, ...]:
        return self.origin.names

    @cached_property
    def rest(self) -> Bits:
        """The pattern row that every step ends in: the resting inputs, and the mutations."""
        return self.network.row({**self.actions.resting, **self.held})

    @cached_property
    def relapses(self) -> Bits:
        """The states on which the relapse penalty is paid."""
        whole = self.starts[(self.starts != FREE).all(axis=1) & bool(self.rewards.relapse)]
        return whole[~self.goal.wanted.met_by(whole)]

    @cached_property
    def spaces(self) -> dict[frozenset[str], "Space | str"]:
        """The exact space that has been built over each set of nodes, or why there is none."""
        return {}

    @property
    def question(self) -> Question:
        first_step, last_step = self.goal.window
        return Question(
            updates=self.dynamics.updates,
            outcome=self.goal.outcome,
            actions=str(self.actions),
            target=str(self.goal.target),
            avoid=str(self.goal.avoid) if self.goal.avoid.nodes else "",
            hold=describe(self.held),
            noise=self.dynamics.noise,
            first_step=first_step,
            last_step=last_step,
        )

    @property
    def notes(self) -> list[str]:
        """What a reader of the results might not expect."""
        notes, target = [], self.goal.target
        known = self.starts[:, [self.network.index[node] for node in target.nodes]] != FREE
        inside = np.flatnonzero(known.all(axis=1) & target.met_by(self.starts))
        if len(inside):
            names = listing((self.start_names[k] for k in inside), 5)
            notes.append(
                f"Already in the target: {names}. A start does not count, so success there means "
                "being in the target later too."
            )
        if unset := self._unset_inputs():
            notes.append(
                f"The start leaves these inputs on or off at random: {listing(unset, 6)}. "
                "Name them in the start to fix them."
            )
        return notes

    def _unset_inputs(self) -> list[str]:
        bearing = self.dynamics.bearing_on(self.goal.nodes)
        free = (self.starts == FREE).any(axis=0) & (self.origin.chances == 0.5)
        inputs = (node for node in self.network.inputs if node in bearing)
        return [node for node in inputs if free[self.network.index[node]]]

    def resolved(self) -> Control:
        """Settings that pose this problem again, with the starts and the scheme spelt out."""
        starts = dict(zip(self.start_names, map(self.network.pattern, self.starts), strict=True))
        return self.settings.model_copy(update={"start": starts, "updates": self.dynamics.updates})

    def changed(self, **keywords: Any) -> "ControlProblem":
        """The same problem but for these settings."""
        return ControlProblem(self.network, self.settings, **keywords)

    def on(self, network: Network, updates: Updates | None = None) -> "ControlProblem":
        """The same starts, actions and goal, with other rules for the same nodes."""
        updates = updates or self.dynamics.updates
        if (network.nodes, network.inputs) != (self.network.nodes, self.network.inputs):
            return ControlProblem(network, self.resolved(), updates=updates)
        dynamics = dynamics_of(network, updates, self.settings.noise).holding(self.held)
        settings = self.settings.model_copy(update={"updates": updates})
        return self._with(network=network, settings=settings, dynamics=dynamics)

    def judged_as(self, outcome: Outcome) -> "ControlProblem":
        if outcome == self.goal.outcome:
            return self
        settings = self.settings.model_copy(update={"outcome": outcome})
        return self._with(settings=settings, goal=replace(self.goal, outcome=outcome))

    def _with(self, **parts: object) -> "ControlProblem":
        """A copy that is spared the checks, and the search for its starts."""
        problem = object.__new__(ControlProblem)
        vars(problem).update({part.name: getattr(self, part.name) for part in fields(self)} | parts)
        return problem

    def moved(
        self,
        states: Bits,
        rng: np.random.Generator,
        held: Pattern | None = None,
        part: Dynamics | None = None,
    ) -> Bits:
        """One step from states that have been acted on. Given a `part`, the rest stands still."""
        if part is None:
            after = self.dynamics.sample(states, rng, held)
        else:
            columns, after = (
                [self.network.index[node] for node in part.network.nodes],
                states.copy(),
            )
            after[:, columns] = part.sample(states.take(columns, axis=1), rng, held)
        for node, value in self.actions.resting.items():
            after[:, self.network.index[node]] = value
        return after

    def step(
        self, states: Bits, actions: Ints, clock: Ints | int, rng: np.random.Generator
    ) -> Arrival:
        """Advance episodes that have taken `clock` steps by one more."""
        goal, paid = self.goal, self.rewards
        after = self.moved(self.actions.apply(states, actions), rng)
        earned = goal.credit[clock] * goal.wanted.met_by(after)
        done = goal.final.met_by(after) | (rng.random(len(after)) < goal.hazard[clock])
        # Every episode pays for failure as it ends, and success earns that back.
        rewards = (paid.success - paid.failure) * earned + paid.failure * done
        if len(self.relapses):
            rewards += paid.relapse * np.isin(keys_of(after), keys_of(self.relapses))
        rewards -= paid.action_cost * self.actions.sizes[actions]
        return Arrival(after, rewards, earned, done)
