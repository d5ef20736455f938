"""Numbers distinct strings in order of arrival."""

import os

import numpy as np
from numpy.typing import NDArray

from termweight.engine.shelf import Shelf, grown
from termweight.engine.spans import check_size
from termweight.kernels.counting.interning import HashTable, intern, rehash
from termweight.kernels.counting.keys import CHUNK, NO_KEY
from termweight.kernels.text.strings import PADDING

_SEED = int.from_bytes(os.urandom(7)) | 0x5 << 60
_BYTES_PER_STRING = 16
_WORTH_A_BLOCK = 1 << 19  # With slots of so many bytes, the four arrays about fill one.
_SMALL = 1 << 16  # Below this many strings, memory is cheaper than collisions and regrowth.


class Interner:
    """String number `n` is `data[offsets[n]:offsets[n + 1]]`. One thread at a time may add."""

    def __init__(self, capacity: int = 1024) -> None:
        self.size = 0
        self.data = np.empty(0, np.uint8)
        self.offsets = np.zeros(1, np.int64)
        keys = np.full(2, NO_KEY, np.uint64)
        self.table = HashTable(np.empty(0, np.uint32), keys, self.data, self.offsets, _SEED)
        self._reserve(1 << max(capacity - 1, 1).bit_length())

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
            hoped = min(1 << (words // 4).bit_length(), _SMALL // 2)
            self._reserve(max(2 * self.capacity, hoped))
        else:
            self.data = grown(self.data[: self.offsets[self.size]], 2 * (len(self.data) + length))
            self.table = self.table._replace(data=self.data)

    def find(self, data: NDArray[np.uint8], bounds: NDArray[np.uint32]) -> NDArray[np.int32]:
        """The number of each span, or -1."""
        numbers = np.empty(len(bounds) // 2, np.uint32)
        intern(self.table, self.size, data, bounds, numbers, False)
        return numbers.view(np.int32)

    def _reserve(self, capacity: int) -> None:
        shelf = Shelf(_WORTH_A_BLOCK)
        slot_count = capacity * (4 if capacity < _SMALL else 2)
        slots = shelf.zeros(slot_count, np.uint32)
        keys = shelf.copy(self.table.keys[: 2 * self.size + 2], 2 * (capacity + CHUNK))
        self.offsets = shelf.copy(self.offsets[: self.size + 1], capacity + 1)
        room = max(len(self.data), capacity * _BYTES_PER_STRING + PADDING)
        self.data = shelf.copy(self.data[: self.offsets[self.size]], room)
        self.table = HashTable(slots, keys, self.data, self.offsets, _SEED)
        if self.size:
            rehash(self.table, self.size)
