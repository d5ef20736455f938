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
_WORTH_A_BLOCK = _HUGE_PAGE // 2
_CACHE_LINE = 64
_MADV_POPULATE_WRITE = 23  # Small pages then come in half the time. Python has no name for it.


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
            if size <= len(self._free):
                return self._take(size).view(dtype)
            if size < self._least:
                return np.zeros(count, dtype)
            self._singly -= size
            if self._singly < 0:
                self._free = _block(max(size, _HUGE_PAGE))
                return self._take(size).view(dtype)
        return _block(size, at_once=True).view(dtype)

    def _take(self, size: int) -> NDArray[np.uint8]:
        taken, self._free = self._free[:size], self._free[size + -size % _CACHE_LINE :]
        return taken

    def copy(self, array: NDArray[Any], count: int | None = None) -> NDArray[Any]:
        """With a `count`, zeros follow up to that length."""
        copy = self.zeros(len(array) if count is None else count, array.dtype)
        copy[: len(array)] = array
        return copy


def for_batches() -> Shelf:
    """A block that stayed nearly empty would be a large part of a small corpus's memory."""
    return Shelf(1 << 15, singly=_HUGE_PAGE)


def for_tables() -> Shelf:
    return Shelf(_WORTH_A_BLOCK)


def grown(array: NDArray[Any], count: int) -> NDArray[Any]:
    """A copy of `array` with zeros after it."""
    return for_tables().copy(array, count)


def room_to_fill(size: int) -> NDArray[np.uint8]:
    """At least so many bytes, which take memory only as they are written."""
    return _block(size) if size >= _WORTH_A_BLOCK else np.zeros(size, np.uint8)


def _block(size: int, at_once: bool = False) -> NDArray[np.uint8]:
    size += -size % _HUGE_PAGE if size > _HUGE_PAGE else 0
    pages = mmap.mmap(-1, size, access=mmap.ACCESS_COPY)
    with suppress(AttributeError, OSError):  # Only Linux has them, and not every build of it.
        # Small neighbours would otherwise share a huge page, and take all of it at a touch.
        pages.madvise(mmap.MADV_HUGEPAGE if size >= _HUGE_PAGE else mmap.MADV_NOHUGEPAGE)
        if at_once:
            pages.madvise(_MADV_POPULATE_WRITE)
    return np.frombuffer(pages, np.uint8)
