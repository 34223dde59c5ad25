"""The kernel that runs thousands of treatments side by side, one in each lane.

In a run, all lanes start from one drawn state and hear the same Poisson clocks. Each lane alone
follows the model's law exactly, and runs are independent. What a lane does depends on the seed,
the run and its own holds, never on its neighbours; sharing only makes comparisons sharper.
"""

from typing import NamedTuple

import numpy as np

from pbnflow.compiled import Flags, Floats, Ints, kernel, kernel_part, random_bits, uniform
from pbnflow.screens.circuit import LANES_A_WORD, Circuit, Words, assign, compute
from pbnflow.screens.clocks import ASLEEP, CLOCK_BITS, empty_queue, enter, wake

_STARTS = 2**CLOCK_BITS  # a run's random numbers from here on draw its start; those below, clocks
NO_LANE = -1  # in a matchup: an outcome that is always 0
_ALL = np.uint64(2**64 - 1)


class Moves(NamedTuple):
    """Move k sets a node to the circuit's formula k. The moves of one node are adjacent."""

    nodes: Ints
    gaps: Floats  # asynchronous: the mean wait between its ticks, in moments
    chances: Floats  # synchronous: the chance that it is the node's move in a step
    listeners: Ints  # node by node, the moves that a change of that node can give work to
    spans: Ints  # where each node's listeners begin, and one more


class Course(NamedTuple):
    """What is the same in every lane. The moves' formulas are followed by one a term, then by
    the formula of the states to avoid."""

    circuit: Circuit
    moves: Moves
    asynchronous: bool
    start: Floats  # each node's chance of being on
    still: Flags  # nodes with no move, which go back to their start when they are released
    term_weights: Floats


class Block(NamedTuple):
    """The treatments in the lanes, and the times at which a run stops to attend to them."""

    held: Words  # node, word
    held_on: Words
    stops: Ints  # in moments, or in synchronous steps
    readings: Floats  # each stop's part in the outcome
    released: Words  # stop, word
    matchups: Ints  # pairs of lanes, whose difference in outcome is wanted


class Scratch(NamedTuple):
    state: Words
    upcoming: Words
    free: Words
    spoilt: Words  # lanes that have met a state to avoid, and earn no more
    queue: Ints
    outcomes: Floats


@kernel_part
def _start_word(course: Course, run_key: np.uint64, node: int) -> np.uint64:
    return _ALL if uniform(run_key, _STARTS + node) < course.start[node] else np.uint64(0)


@kernel_part
def _begin(course: Course, block: Block, scratch: Scratch, run_key: np.uint64) -> None:
    for node in range(len(course.start)):
        start = _start_word(course, run_key, node)
        for word in range(len(scratch.spoilt)):
            free = ~block.held[node, word]
            scratch.free[node, word] = free
            scratch.state[node, word] = (start & free) | block.held_on[node, word]
    scratch.spoilt[:] = 0
    scratch.queue[:] = ASLEEP
    scratch.outcomes[:] = 0


@kernel_part
def _flow(course: Course, scratch: Scratch, run_key: np.uint64, end: int) -> None:
    """Make every move whose clock ticks before the moment `end`."""
    moves, state, queue = course.moves, scratch.state, scratch.queue
    while queue[1] >> CLOCK_BITS < end:
        now = queue[1]
        move = now & (2**CLOCK_BITS - 1)
        node = moves.nodes[move]
        enter(queue, move, ASLEEP)
        value, flip = compute(course.circuit, move, state)
        if assign(state[node], value, flip, scratch.free[node]):
            for listener in moves.listeners[moves.spans[node] : moves.spans[node + 1]]:
                wake(queue, listener, run_key, moves.gaps[listener], now)


@kernel_part
def _step(course: Course, scratch: Scratch, step_key: np.uint64) -> None:
    """Draw one move for each node, and make them all at once."""
    moves, state, upcoming = course.moves, scratch.state, scratch.upcoming
    draw = 0.0
    for move, node in enumerate(moves.nodes):
        if move == 0 or node != moves.nodes[move - 1]:
            draw = uniform(step_key, node)
        if 0 <= draw < moves.chances[move]:
            value, flip = compute(course.circuit, move, state)
            assign(upcoming[node], value, flip, scratch.free[node])
        draw -= moves.chances[move]
    for node in range(len(course.still)):
        if not course.still[node]:
            assign(state[node], upcoming[node], np.uint64(0), scratch.free[node])


@kernel_part
def _release(course: Course, scratch: Scratch, lanes: Words, run_key: np.uint64) -> None:
    zeros = scratch.state[len(course.start)]
    for node in range(len(course.start)):
        assign(scratch.free[node], zeros, _ALL, lanes)
        if course.still[node]:
            assign(scratch.state[node], zeros, _start_word(course, run_key, node), lanes)


@kernel_part
def _read(course: Course, scratch: Scratch, reading: float) -> None:
    first_term, terms = len(course.moves.nodes), len(course.term_weights)
    avoided, flip = compute(course.circuit, first_term + terms, scratch.state)
    for word in range(len(avoided)):
        scratch.spoilt[word] |= avoided[word] ^ flip
    for term in range(terms if reading else 0):
        value, flip = compute(course.circuit, first_term + term, scratch.state)
        weight = reading * course.term_weights[term]
        for word in range(len(value)):
            bits = (value[word] ^ flip) & ~scratch.spoilt[word]
            outcomes = scratch.outcomes[word * LANES_A_WORD :]
            for lane in range(LANES_A_WORD):
                outcomes[lane] += weight if bits >> np.uint64(lane) & np.uint64(1) else 0.0


@kernel_part
def _run(course: Course, block: Block, scratch: Scratch, run_key: np.uint64) -> None:
    _begin(course, block, scratch, run_key)
    now, disturbed = 0, True
    for stop, end in enumerate(block.stops):
        if course.asynchronous:
            for move in range(len(course.moves.gaps) if disturbed else 0):
                last_tick = (now << CLOCK_BITS) - 1
                wake(scratch.queue, move, run_key, course.moves.gaps[move], last_tick)
            _flow(course, scratch, run_key, end)
        else:
            for step in range(now, end):
                _step(course, scratch, random_bits(run_key, step))
        _read(course, scratch, block.readings[stop])
        now, disturbed = end, False
        for word in block.released[stop]:
            disturbed |= word != 0
        if disturbed:
            _release(course, scratch, block.released[stop], run_key)


@kernel
def _add_runs(
    course: Course,
    block: Block,
    scratch: Scratch,
    key: np.uint64,
    first: int,
    end: int,
    sums: Floats,
) -> None:
    matchups, outcomes = block.matchups, scratch.outcomes
    for run in range(first, end):
        _run(course, block, scratch, random_bits(key, run))
        for row in range(len(matchups)):
            difference = outcomes[matchups[row, 0]] - outcomes[matchups[row, 1]]
            sums[row, 0] += difference
            sums[row, 1] += difference**2


def power_sums(course: Course, block: Block, key: np.uint64, runs: range) -> Floats:
    """For each matchup (row), the sums of its difference and of that squared, over these runs."""
    words = block.held.shape[1]
    scratch = Scratch(
        state=np.zeros((course.circuit.rows, words), np.uint64),
        upcoming=np.zeros_like(block.held),
        free=np.zeros_like(block.held),
        spoilt=np.zeros(words, np.uint64),
        queue=empty_queue(len(course.moves.nodes)),
        outcomes=np.zeros(words * LANES_A_WORD + 1),
    )
    sums = np.zeros((len(block.matchups), 2))
    _add_runs(course, block, scratch, key, runs.start, runs.stop, sums)
    return sums
