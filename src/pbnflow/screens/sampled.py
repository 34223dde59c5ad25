"""Laying the arms of an assay out in lanes, and running them."""

from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np

from pbnflow.compiled import Bits, Floats, stream_key
from pbnflow.errors import TooLargeError
from pbnflow.network.expression import Expression, joined, negation, renamed
from pbnflow.parallel import map_in_order
from pbnflow.screens.assay import Arm, Assay, Matchup
from pbnflow.screens.circuit import LANES_A_WORD, Words, compile_circuit
from pbnflow.screens.clocks import CLOCK_BITS, MOMENTS
from pbnflow.screens.lanes import NO_LANE, Block, Course, power_sums
from pbnflow.screens.moves import flattened, moves_of
from pbnflow.screens.preparation import start_of

_MOST_LANES = 16_384
_PIECES = 16  # of the runs. Threads do not change them, and so change no sum.


def _switch(node: str, value: int) -> str:
    """The name of an extra input that, where it is held on, grants a node a value."""
    return f"\0{node}={value}"


def _as_seen(node: str) -> Expression:
    not_granted_off = joined("&", [node, negation(_switch(node, 0))])
    return joined("|", [not_granted_off, _switch(node, 1)])


def _rows(assay: Assay) -> dict[str, int]:
    switches = [_switch(node, value) for node in assay.readout.nodes for value in (0, 1)]
    return {name: row for row, name in enumerate([*assay.network.nodes, *switches])}


def _course(assay: Assay) -> Course:
    readout, rows, moves = assay.readout, _rows(assay), moves_of(assay.dynamics)
    if len(moves) >= 2**CLOCK_BITS:
        raise TooLargeError(f"The rules hold {len(moves):,} functions, too many to screen.")
    seen = {node: _as_seen(node) for node in readout.nodes}
    judged = [*(term.formula for term in readout.terms), readout.avoid]
    formulas = [move.formula for move in moves] + [renamed(formula, seen) for formula in judged]
    return Course(
        circuit=compile_circuit(formulas, rows),
        moves=flattened(moves, rows, assay.time),
        asynchronous=assay.dynamics.updates == "asynchronous",
        start=np.pad(start_of(assay.network), (0, len(rows) - len(assay.network))),
        still=np.array([name not in assay.network.rules for name in rows]),
        term_weights=np.array([term.weight for term in readout.terms], np.float64),
    )


def _packed(bits: Bits) -> Words:
    return np.packbits(bits, axis=1, bitorder="little").view(np.uint64)


def _block(assay: Assay, matchups: Sequence[Matchup]) -> Block:
    arms = list(dict.fromkeys(arm for matchup in matchups for arm in matchup if arm))
    rows, readings = _rows(assay), assay.readings
    times = sorted({*readings, *(arm.duration for arm in arms if arm.duration)})
    width = -(-len(arms) // LANES_A_WORD) * LANES_A_WORD
    held, held_on = np.zeros((2, len(rows), width), np.uint8)
    released = np.zeros((len(times), width), np.uint8)
    for lane, arm in enumerate(arms):
        switches = [(_switch(node, value), 1) for node, value in arm.granted]
        for name, value in [*arm.holds, *switches]:
            held[rows[name], lane] = 1
            held_on[rows[name], lane] = value
        if arm.duration:
            released[times.index(arm.duration), lane] = 1
    lanes: dict[Arm | None, int] = {arm: lane for lane, arm in enumerate(arms)}
    lanes[None] = NO_LANE
    unit = MOMENTS / assay.time if assay.dynamics.updates == "asynchronous" else 1
    return Block(
        held=_packed(held),
        held_on=_packed(held_on),
        stops=np.array([round(time * unit) for time in times], np.int64),
        readings=np.array([readings.get(time, 0.0) for time in times]),
        released=_packed(released),
        matchups=np.array([(lanes[arm], lanes[rival]) for arm, rival in matchups], np.int64),
    )


def _batches(matchups: Sequence[Matchup]) -> Iterator[Sequence[Matchup]]:
    """Runs of matchups whose arms fit in one block."""
    first, arms = 0, set[Arm | None]()
    for number, matchup in enumerate(matchups):
        arms.update(matchup)
        if len(arms) > _MOST_LANES:
            yield matchups[first:number]
            first, arms = number, set(matchup)
    yield matchups[first:]


def sampled_moments(
    assay: Assay, matchups: Sequence[Matchup], runs: int, seed: int, threads: int = 1
) -> Floats:
    """For each matchup (row), the mean and the mean square over the runs."""
    course, key, means = _course(assay), stream_key(seed), []
    pieces = [range(runs * k // _PIECES, runs * (k + 1) // _PIECES) for k in range(_PIECES)]
    batches = list(_batches(matchups))
    for number, batch in enumerate(batches, 1):
        work = partial(power_sums, course, _block(assay, batch), key)
        sums = map_in_order(work, pieces, f"Screening block {number} of {len(batches)}", threads)
        means.append(np.sum(sums, axis=0) / runs)
    return np.concatenate(means)
