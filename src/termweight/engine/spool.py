"""An array of a matrix that is filled batch by batch, before its length is known."""

from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

# The first documents may be unlike the rest, so a forecast from them is trusted only this far.
_MOST_AHEAD = 1 << 26


class Spool:
    """For so many documents, if that is known. Its spare room takes no memory until written."""

    def __init__(self, documents: int | None, dtype: DTypeLike) -> None:
        self._documents, self._done = documents, 0
        self._array, self._size = np.empty(0, dtype), 0

    def add(self, part: NDArray[Any], documents: int) -> slice:
        """Appends what so many documents gave, and returns where it lies."""
        start, self._size = self._size, self._size + len(part)
        self._done += documents
        if self._size > len(self._array):
            earlier, self._array = self._array, np.empty(self._room(), self._array.dtype)
            self._array[:start] = earlier[:start]
        self._array[start : self._size] = part
        return slice(start, self._size)

    def _room(self) -> int:
        forecast = self._size * (self._documents or 0) // max(self._done, 1)
        return max(min(forecast * 3 // 2, self._size + _MOST_AHEAD), 2 * self._size)

    def finish(self) -> NDArray[Any]:
        return shortened(self._array, self._size)


def shortened(array: NDArray[Any], size: int) -> NDArray[Any]:
    """Frees the end of an array that owns its memory, with no copy. No view of it may be in use."""
    array.resize(size, refcheck=False)
    return array
