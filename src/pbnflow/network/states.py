"""States and patterns. A state is a row of bits; its number has the first node as top bit."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pbnflow.compiled import Bits, Flags, Ints

Pattern = Mapping[str, int]
FREE = 2  # in a pattern laid out as a row: a node that may be off or on


def bits_of(numbers: Ints, width: int) -> Bits:
    """States from numbers of up to 32 bits."""
    octets = np.asarray(numbers).astype(">u4").view(np.uint8).reshape(-1, 4)
    return np.unpackbits(octets, axis=1)[:, 32 - width :]


def all_states(width: int) -> Bits:
    return bits_of(np.arange(2**width), width)


def number_of(state: Sequence[int] | Bits) -> int:
    """The number of one state of any width."""
    return int.from_bytes(np.packbits(np.asarray(state, np.uint8)).tobytes()) >> -len(state) % 8


def state_of(number: int, width: int) -> Bits:
    octets = np.frombuffer(int(number).to_bytes(width // 8 + 1), np.uint8)
    return np.unpackbits(octets)[8 - width % 8 :]


def keys_of(states: Bits) -> NDArray[Any]:
    """One sortable, hashable value for each state of any width."""
    packed = np.ascontiguousarray(np.packbits(states, axis=1))
    return packed.view(f"V{packed.shape[1]}").ravel()


def matches(states: Bits, pattern: Bits) -> Flags:
    """Which states agree with a pattern row."""
    fixed = np.flatnonzero(pattern != FREE)
    return np.asarray((states[..., fixed] == pattern[fixed]).all(axis=-1))


def describe(pattern: Pattern) -> str:
    return ", ".join(f"{name}={value}" for name, value in pattern.items())


def tabbed(patterns: Bits) -> str:
    """A line of tab-separated 0, 1 and * for each pattern row, quickly enough for millions."""
    text = np.full((*patterns.shape, 2), ord("\t"), np.uint8)
    text[:, :, 0] = np.frombuffer(b"01*", np.uint8)[patterns]
    text[:, -1, 1] = ord("\n")
    return str(text.data, "ascii")
