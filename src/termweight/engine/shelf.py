"""Memory for tables and waiting batches, which comes cheaply and then goes back to the system.

Memory from `malloc` would stay with the process while the matrix grows beside it.
"""

import mmap
import threading
from contextlib import suppress
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

_HUGE_PAGE = 1 << 21  # Getting one takes a fifteenth of the time of its 512 small ones.
_CACHE_LINE = 64


class Shelf:
    """Lays arrays side by side in blocks, each freed with its last array. Threads may share one.

    Only an array of `least` bytes or more starts a block. Within the first `singly` bytes, such an
    array has a block of just its size.
    """

    def __init__(self, least: int, singly: int = 0) -> None:
        self._least, self._singly = least, singly
        self._free = np.empty(0, np.uint8)
        self._lock = threading.Lock()

    def zeros(self, count: int, dtype: DTypeLike) -> NDArray[Any]:
        size = count * np.dtype(dtype).itemsize
        with self._lock:
            if size > len(self._free):
                if size < self._least:
                    return np.zeros(count, dtype)
                self._free = _block(size if self._singly > 0 else size + -size % _HUGE_PAGE)
                self._singly -= size
            taken, self._free = self._free[:size], self._free[size + -size % _CACHE_LINE :]
        return taken.view(dtype)

    def copy(self, array: NDArray[Any], count: int | None = None) -> NDArray[Any]:
        """With a `count`, zeros follow up to that length."""
        copy = self.zeros(len(array) if count is None else count, array.dtype)
        copy[: len(array)] = array
        return copy


def for_batches() -> Shelf:
    """The first batches are written out last, when a whole block would add to the peak."""
    return Shelf(1 << 15, singly=_HUGE_PAGE // 3)


def grown(array: NDArray[Any], count: int) -> NDArray[Any]:
    """A copy of `array` with zeros after it."""
    return Shelf(_HUGE_PAGE // 2).copy(array, count)


def _block(size: int) -> NDArray[np.uint8]:
    pages = mmap.mmap(-1, size, access=mmap.ACCESS_COPY)
    with suppress(AttributeError, OSError):  # Only Linux has them, and not every build of it.
        pages.madvise(mmap.MADV_HUGEPAGE)
    return np.frombuffer(pages, np.uint8)
