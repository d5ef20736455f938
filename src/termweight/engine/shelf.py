"""Memory for the tables of a lane, which comes cheaply and then goes back to the system.

Memory from `malloc` would stay with the process while the matrix grows beside it.
"""

import mmap
from contextlib import suppress
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

_HUGE_PAGE = 1 << 21  # Getting one takes a fifteenth of the time of its 512 small ones.
_WORTH_A_BLOCK = _HUGE_PAGE // 2
_CACHE_LINE = 64


class Shelf:
    """Lays arrays side by side in blocks, each freed with its last array."""

    def __init__(self) -> None:
        self._free = np.empty(0, np.uint8)

    def zeros(self, count: int, dtype: DTypeLike) -> NDArray[Any]:
        size = count * np.dtype(dtype).itemsize
        if size > len(self._free):
            if size < _WORTH_A_BLOCK:
                return np.zeros(count, dtype)
            self._free = _block(size)
        taken, self._free = self._free[:size], self._free[size + -size % _CACHE_LINE :]
        return taken.view(dtype)

    def copy(self, array: NDArray[Any], count: int) -> NDArray[Any]:
        """With zeros after it, up to that length."""
        copy = self.zeros(count, array.dtype)
        copy[: len(array)] = array
        return copy


def grown(array: NDArray[Any], count: int) -> NDArray[Any]:
    """A copy of `array` with zeros after it."""
    return Shelf().copy(array, count)


def room_to_fill(size: int) -> NDArray[np.uint8]:
    """At least so many bytes, not zeroed, which take memory only as they are written."""
    return _block(size) if size >= _HUGE_PAGE else np.empty(size, np.uint8)


def _block(size: int) -> NDArray[np.uint8]:
    pages = mmap.mmap(-1, size + -size % _HUGE_PAGE, access=mmap.ACCESS_COPY)
    with suppress(AttributeError, OSError):  # Only Linux has them, and not every build of it.
        pages.madvise(mmap.MADV_HUGEPAGE)
    return np.frombuffer(pages, np.uint8)
