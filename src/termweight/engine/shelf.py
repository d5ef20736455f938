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
_WORTH_A_MAPPING, _WORTH_A_BLOCK = 1 << 15, _HUGE_PAGE // 2
_LAST_BYTES = _HUGE_PAGE * 4 // 3
_CACHE_LINE = 64
_MADV_POPULATE_WRITE = 23  # Small pages then come in half the time. Python has no name for it.


class Shelf:
    """Lays arrays side by side in blocks, each freed with its last array."""

    def __init__(self) -> None:
        self._free = np.empty(0, np.uint8)

    def zeros(self, count: int, dtype: DTypeLike) -> NDArray[Any]:
        size = count * np.dtype(dtype).itemsize
        if size > len(self._free):
            if size < _WORTH_A_BLOCK:
                return np.zeros(count, dtype)
            self._free = _block(max(size, _HUGE_PAGE))
        taken, self._free = self._free[:size], self._free[_in_lines(size) :]
        return taken.view(dtype)

    def copy(self, array: NDArray[Any], count: int) -> NDArray[Any]:
        """With zeros after it, up to that length."""
        copy = self.zeros(count, array.dtype)
        copy[: len(array)] = array
        return copy


class BatchShelf(Shelf):
    """For the batches of so many documents, if that is known. Threads may share one.

    The last batches get blocks of just their size. A huge page would stay partly empty, and be
    held until the matrix is complete.
    """

    def __init__(self, documents: int | None) -> None:
        super().__init__()
        self._documents, self._done = documents, 0
        self._lock = threading.Lock()

    def keep(self, sizes: NDArray[np.int32], *others: NDArray[Any]) -> list[NDArray[Any]]:
        """Copies of a batch's arrays. The first has a number for each document."""
        arrays = sizes, *others
        size = sum(_in_lines(array.nbytes) for array in arrays)
        with self._lock:
            to_come = self._done if self._documents is None else self._documents - self._done
            self._done += len(sizes)
            if size > max(len(self._free), _WORTH_A_MAPPING):
                is_late = size * to_come < _LAST_BYTES * len(sizes)
                self._free = _block(size if is_late else max(size, _HUGE_PAGE), at_once=is_late)
            copies = [self.zeros(len(array), array.dtype) for array in arrays]
        for copy, array in zip(copies, arrays, strict=True):
            copy[:] = array
        return copies


def grown(array: NDArray[Any], count: int) -> NDArray[Any]:
    """A copy of `array` with zeros after it."""
    return Shelf().copy(array, count)


def room_to_fill(size: int) -> NDArray[np.uint8]:
    """At least so many bytes, which take memory only as they are written."""
    return _block(size) if size >= _WORTH_A_BLOCK else np.zeros(size, np.uint8)


def _in_lines(size: int) -> int:
    return size + -size % _CACHE_LINE


def _block(size: int, at_once: bool = False) -> NDArray[np.uint8]:
    size += -size % _HUGE_PAGE if size > _HUGE_PAGE else 0
    pages = mmap.mmap(-1, size, access=mmap.ACCESS_COPY)
    with suppress(AttributeError, OSError):  # Only Linux has them, and not every build of it.
        # Small neighbours would otherwise share a huge page, and take all of it at a touch.
        pages.madvise(mmap.MADV_HUGEPAGE if size >= _HUGE_PAGE else mmap.MADV_NOHUGEPAGE)
        if at_once:
            pages.madvise(_MADV_POPULATE_WRITE)
    return np.frombuffer(pages, np.uint8)
