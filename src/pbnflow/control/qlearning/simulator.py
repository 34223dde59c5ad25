"""The simulator that Q-learning draws from. It numbers states, of any width, as they turn up."""

from functools import partial
from typing import NamedTuple

import numpy as np

from pbnflow.compiled import Bits, Floats, Ints, kernel, kernel_part, random_bits, uniform
from pbnflow.control.problem import ControlProblem
from pbnflow.dynamics.sampler import Sampler, draw_step, next_chances, rule_chance
from pbnflow.network.rule import Rule
from pbnflow.network.simulation import Program, compile_rules
from pbnflow.network.states import FREE

OUTCOMES = 8  # a state and action with no more successors than this have them remembered
LEVELS = 2**29
UNSEEN, TOO_MANY = -1, -2
WANTED, FINAL = 1, 2
_MEMO_BYTES = 2**25


class World(NamedTuple):
    states: Bits
    slots: Ints  # hash table of state numbers
    marks: Bits  # the sum of WANTED and FINAL, where they apply
    penalty: Floats  # for arriving
    # Walker's alias tables, for the first states and each action. A slot is drawn; a level under
    # its first entry leads to the state in its second, and any other to that in its third.
    draws: Ints
    used: Ints


class Task(NamedTuple):
    """The problem as arrays."""

    keep: Bits
    toggle: Bits
    rest: Bits
    starts: Bits
    start_chances: Floats
    goal: Program  # two rules: wanted, and final
    sampler: Sampler
    state: Bits  # scratch


def task_of(problem: ControlProblem) -> Task:
    conditions = problem.goal.wanted, problem.goal.final
    return Task(
        keep=problem.actions.keep,
        toggle=problem.actions.toggle,
        rest=problem.rest,
        starts=problem.starts,
        start_chances=problem.origin.chances,
        goal=compile_rules([Rule((c.expression,)) for c in conditions], problem.network.index),
        sampler=problem.dynamics.sampler,
        state=np.zeros(len(problem.network), np.uint8),
    )


def world_bytes(states: int, nodes: int) -> int:
    """The memory that names the states, without the bounded memo of successors."""
    return states * (nodes + 2 * 4 + 1 + 8)


def new_world(
    problem: ControlProblem, task: Task, capacity: int, states: Bits
) -> tuple[World, Ints]:
    """A world that has met the relapse states and then `states`, and the numbers of the latter."""
    actions = len(problem.actions)
    remembered = min(capacity, _MEMO_BYTES // (12 * OUTCOMES * actions))
    world = World(
        states=np.zeros((capacity, len(problem.network)), np.uint8),
        slots=np.full(2 * capacity, -1, np.int32),
        marks=np.zeros(capacity, np.uint8),
        penalty=np.zeros(capacity),
        draws=np.full((remembered, actions, OUTCOMES, 3), UNSEEN, np.int32),
        used=np.zeros(1, np.int64),
    )
    relapses = problem.relapses
    everything = np.ascontiguousarray(np.vstack([relapses, states]), np.uint8)
    numbers = np.zeros(len(everything), np.int64)
    _number_all(world, task, everything, numbers)
    world.penalty[numbers[: len(relapses)]] = problem.rewards.relapse
    return world, numbers[len(relapses) :]


@kernel_part
def _number(world: World, task: Task) -> int:
    """The number of `task.state`, which gets the next free one if it is new."""
    state, key = task.state, np.uint64(0)
    for node in range(len(state)):
        key = key * np.uint64(1099511628211) + np.uint64(state[node])
    slot = np.int64(random_bits(key, 1) % np.uint64(len(world.slots)))
    while world.slots[slot] >= 0:
        number, differs = world.slots[slot], 0
        for node in range(len(state)):
            differs |= world.states[number, node] ^ state[node]
        if not differs:
            return number
        slot = (slot + 1) % len(world.slots)
    number = world.slots[slot] = world.used[0]
    world.used[0] += 1
    for node in range(len(state)):
        world.states[number, node] = state[node]
    for rule, mark in enumerate((WANTED, FINAL)):
        world.marks[number] += mark * (rule_chance(task.goal, rule, state) == 1)
    return number


@kernel
def _number_all(world: World, task: Task, states: Bits, numbers: Ints) -> None:
    for k in range(len(states)):
        for node in range(states.shape[1]):
            task.state[node] = states[k, node]
        numbers[k] = _number(world, task)


@kernel
def draw_start(world: World, task: Task, start: np.uint64, key: np.uint64) -> int:
    for node in range(len(task.state)):
        bit = task.starts[start, node]
        task.state[node] = uniform(key, node) < task.start_chances[node] if bit == FREE else bit
    return _number(world, task)


@kernel_part
def _act(world: World, task: Task, state: np.uint64, action: np.uint64) -> None:
    for node in range(len(task.state)):
        bit = world.states[state, node]
        task.state[node] = bit & task.keep[action, node] ^ task.toggle[action, node]


@kernel_part
def _arrive(world: World, task: Task) -> int:
    """The number of `task.state`, once its resting inputs are back at rest."""
    for node in range(len(task.state)):
        task.state[node] = task.state[node] if task.rest[node] == FREE else task.rest[node]
    return _number(world, task)


@partial(kernel, _nrt=False)  # a part, but not inlined: that slows the episodes that never need it
def draw_afresh(
    world: World, task: Task, state: np.uint64, action: np.uint64, key: np.uint64
) -> int:
    _act(world, task, state, action)
    draw_step(task.sampler, task.state, key)
    return _arrive(world, task)


@kernel
def remember(world: World, task: Task, state: np.uint64, action: np.uint64) -> None:
    """Note every successor with its probability if they are few, so later draws are look-ups."""
    _act(world, task, state, action)
    independent = next_chances(task.sampler, task.state)
    chances, uncertain = task.sampler.scratch, 0
    for chance in chances:
        uncertain += 0 < chance < 1
    slots = world.draws[state, action]
    if not independent or 2.0**uncertain > OUTCOMES:
        slots[:, 0] = TOO_MANY
        return
    # Fewer outcomes than slots repeat, so that the shares always average 1.
    shares = np.full(OUTCOMES, 2.0**uncertain)
    for outcome in range(OUTCOMES):
        bits = outcome
        for node, chance in enumerate(chances):
            task.state[node] = chance == 1
            if 0 < chance < 1:
                task.state[node] = bits & 1
                shares[outcome] *= chance if bits & 1 else 1 - chance
                bits >>= 1
        slots[outcome, 1] = _arrive(world, task)
    # The poorest open slot is topped up from the richest.
    for _ in range(OUTCOMES):
        poor = rich = -1
        for slot in range(OUTCOMES):
            if slots[slot, 0] == UNSEEN:
                poor = slot if poor < 0 or shares[slot] < shares[poor] else poor
                rich = slot if rich < 0 or shares[slot] > shares[rich] else rich
        slots[poor, 0], slots[poor, 2] = round(shares[poor] * LEVELS), slots[rich, 1]
        shares[rich] -= 1 - shares[poor]
