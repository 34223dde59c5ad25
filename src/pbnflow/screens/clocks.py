"""Poisson clocks whose ticks can be looked up at any time, and the queue that orders them.

A clock's time is cut into slots that hold one tick on average. A slot's ticks are a function of
the clock's key and the slot's number alone, so a clock that could change nothing may sleep, and
wake to the very ticks that it would have had anyway.

A tick is one integer: its moment above, and its clock's number below.
"""

import math

import numpy as np

from pbnflow.compiled import Ints, kernel_part, random_bits, uniform

CLOCK_BITS = 20
MOMENTS = 2**42  # in a whole run
MOST_TICKS = 2.0**26  # a clock with more in a run is as good as instant, and is slowed to this
ASLEEP = 2**63 - 1
_DRAWS_A_SLOT = 32
_AT_MOST = np.cumsum([math.exp(-1) / math.factorial(ticks) for ticks in range(_DRAWS_A_SLOT - 1)])
_AT_MOST[-1] = 1


@kernel_part
def next_tick(clock: int, key: np.uint64, gap: float, now: int) -> int:
    """A clock's first tick after the tick `now`. `gap` is its mean wait, in moments."""
    slot = int((now >> CLOCK_BITS) / gap)
    while slot * gap < MOMENTS:
        first, ticks = ASLEEP, 0
        count = uniform(key, slot * _DRAWS_A_SLOT)
        while count > _AT_MOST[ticks]:
            ticks += 1
            moment = (slot + uniform(key, slot * _DRAWS_A_SLOT + ticks)) * gap
            tick = int(min(moment, MOMENTS + 1)) << CLOCK_BITS | clock
            first = min(first, tick if tick > now else ASLEEP)
        if first != ASLEEP:
            return first
        slot += 1
    return ASLEEP - 1  # awake, but with no tick left in this run


def empty_queue(clocks: int) -> Ints:
    """A tournament tree. Its second half has a leaf a clock, and place 1 the earliest tick."""
    return np.full(2 << max(clocks - 1, 1).bit_length(), ASLEEP, np.int64)


@kernel_part
def enter(queue: Ints, clock: int, tick: int) -> None:
    place = np.uint64(len(queue) // 2 + clock)
    while place:
        queue[place] = tick
        tick = min(tick, queue[place ^ np.uint64(1)])
        place >>= np.uint64(1)


@kernel_part
def wake(queue: Ints, clock: int, run_key: np.uint64, gap: float, now: int) -> None:
    if queue[len(queue) // 2 + clock] == ASLEEP:
        enter(queue, clock, next_tick(clock, random_bits(run_key, clock), gap, now))
