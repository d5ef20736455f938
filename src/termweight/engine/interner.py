"""Numbers distinct strings in order of arrival."""

import os

import numpy as np
from numpy.typing import NDArray

from termweight.engine.shelf import Shelf, room_to_fill
from termweight.engine.spans import check_size
from termweight.kernels.counting.interning import HashTable, intern, rehash
from termweight.kernels.counting.keys import CHUNK, NO_KEY

_SEED = int.from_bytes(os.urandom(7)) | 0x5 << 60
_BYTES_PER_STRING = 24
# A table of this size fills one huge page. In smaller ones, memory is cheaper than collisions.
_BLOCK_SIZE = 1 << 16
_LONG_TEXT = 1 << 14  # So many words are likely to be followed by more.


class Interner:
    """String number `n` is `data[offsets[n]:offsets[n + 1]]`. One thread at a time may add."""

    def __init__(self, capacity: int = 1024 - CHUNK) -> None:
        self.size = 0
        self.data = np.empty(0, np.uint8)
        self.offsets = np.zeros(1, np.int64)
        keys = np.full(2, NO_KEY, np.uint64)
        self.table = HashTable(np.empty(0, np.uint32), keys, self.data, self.offsets, _SEED)
        self._reserve(capacity)

    @property
    def capacity(self) -> int:
        return len(self.offsets) - 1

    def add(self, data: NDArray[np.uint8], bounds: NDArray[np.uint32]) -> NDArray[np.uint32]:
        """The number of each span, which is a new one for a new string."""
        check_size(len(data))
        numbers = np.empty(len(bounds) // 2, np.uint32)
        done = 0
        while True:
            rest = bounds[2 * done :], numbers[done:]
            more, self.size = intern(self.table, self.size, data, *rest, True)
            if (done := done + more) == len(numbers):
                return numbers
            self.make_room(len(numbers), int(bounds[2 * done + 1] - bounds[2 * done]))

    def make_room(self, words: int, length: int = 0) -> None:
        """Grows whichever part is full, for a text of so many words, the next of that length."""
        if self.size == self.capacity:
            # A small table leaps ahead of a long text, whose words would fill it many times.
            hoped = words // 4 if words < _LONG_TEXT else _BLOCK_SIZE - CHUNK
            self._reserve(max(self.size + 1, hoped))
        else:
            self._reserve_data(2 * (len(self.data) + length))

    def find(self, data: NDArray[np.uint8], bounds: NDArray[np.uint32]) -> NDArray[np.int32]:
        """The number of each span, or -1."""
        numbers = np.empty(len(bounds) // 2, np.uint32)
        intern(self.table, self.size, data, bounds, numbers, False)
        return numbers.view(np.int32)

    def _reserve(self, least: int) -> None:
        """Room for at least so many strings. From `_BLOCK_SIZE` up, it fills its pages exactly."""
        size = 1 << (least + CHUNK - 1).bit_length()
        shelf = Shelf()
        keys = shelf.copy(self.table.keys[: 2 * self.size + 2], 2 * size)
        slots = shelf.zeros(size * (4 if size < _BLOCK_SIZE else 2), np.uint32)
        self.offsets = shelf.copy(self.offsets[: self.size + 1], size - CHUNK + 1)
        self.table = HashTable(slots, keys, self.data, self.offsets, _SEED)
        self._reserve_data(size * _BYTES_PER_STRING)
        if self.size:
            rehash(self.table, self.size)

    def _reserve_data(self, room: int) -> None:
        if room > len(self.data):
            used, self.data = self.data[: self.offsets[self.size]], room_to_fill(room)
            self.data[: len(used)] = used
            self.table = self.table._replace(data=self.data)
