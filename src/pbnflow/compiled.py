"""What the Numba kernels share: how they are compiled, their array types and random numbers."""

import hashlib
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba.core.caching import FunctionCache
from numba.extending import is_jitted
from numpy.typing import NDArray

Bits = NDArray[np.uint8]
Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.integer[Any]]
Flags = NDArray[np.bool_]
Seed = int | np.random.Generator | None

Function = TypeVar("Function", bound=Callable[..., Any])


@cache
def _sources(module: str) -> str:
    """A hash of a module, and of the modules of all the kernels that it can call."""
    names = vars(sys.modules[module])
    called = {value.py_func.__module__ for value in names.values() if is_jitted(value)}
    digest = hashlib.sha256(Path(names["__file__"]).read_bytes())
    for other in sorted(called - {module}):
        digest.update(_sources(other).encode())
    return digest.hexdigest()


class _SharedCache(FunctionCache):
    """Numba's own cache misses edits to the kernels that a kernel calls, and takes no lock.

    Numba has no public hook for either, so pyproject.toml bounds its version.
    """

    def _index_key(self, *arguments: Any) -> tuple[Any, ...]:
        return *super()._index_key(*arguments), _sources(self._py_func.__module__)

    def save_overload(self, *arguments: Any) -> None:
        from filelock import FileLock

        # On a full disk the kernel still runs; it is only compiled again next time.
        with suppress(OSError), FileLock(Path(self.cache_path, "kernels.lock")):
            super().save_overload(*arguments)


def kernel(function: Function, **options: bool) -> Function:
    """Compile once, keep the result on disk, and let other threads run meanwhile."""
    compiled = numba.njit(
        function,
        nogil=True,
        error_model="numpy",
        fastmath={"contract"},
        no_cfunc_wrapper=True,  # no kernel is passed as a value, so that need not be compiled
        **options,
    )
    compiled._cache = _SharedCache(function)
    return cast(Function, compiled)


def kernel_part(function: Function) -> Function:
    """A short kernel that makes no array. It is inlined, and counts no references to its own."""
    return kernel(function, forceinline=True, _nrt=False)


def kernel_step(function: Function) -> Function:
    """A `kernel_part` that is too long to be inlined."""
    return kernel(function, _nrt=False)


@kernel
def random_bits(key: np.uint64, counter: int) -> np.uint64:
    """Number `counter` of the SplitMix64 stream `key`. It has no state, so loops vectorise."""
    z = key + np.uint64(counter) * np.uint64(0x9E3779B97F4A7C15)
    z = (z ^ (z >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    z = (z ^ (z >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return z ^ (z >> np.uint64(31))


@kernel
def uniform(key: np.uint64, counter: int) -> float:
    """Number `counter` of the stream `key`, on [0, 1)."""
    return float(np.int64(random_bits(key, counter) >> np.uint64(11))) * 2.0**-53


def stream_key(seed: Seed) -> np.uint64:
    return np.random.default_rng(seed).integers(2**64, dtype=np.uint64)
