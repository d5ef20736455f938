"""Counts streams of numbered terms, and adds up each term's documents and occurrences."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from termweight.engine.shelf import grown
from termweight.kernels.counting.rows import DF_SHIFT, PackedCounts, count_terms

_NO_SUMS = np.empty(0, np.int64)
_MOST_IN_SUMS = 2**31 - 1


class Stream(NamedTuple):
    """The terms of a batch as a lane numbers them, in order, and where each document starts."""

    numbers: NDArray[np.uint32]
    offsets: NDArray[np.int64]


class Tallies:
    """A term's two sums share one word, so that more terms stay in the cache. For one thread."""

    def __init__(self) -> None:
        self.documents = 0
        self._running = np.empty(0, np.uint32)
        self._sums = _NO_SUMS
        self._in_sums = 0  # So many occurrences. No term's sums can be higher.
        self._carried = _NO_SUMS, _NO_SUMS  # What was moved out before they could overflow.

    def count(self, stream: Stream, terms: int, tally: bool = True) -> PackedCounts:
        """The counts of a batch whose numbers are below `terms`. With `tally`, they are added."""
        if len(self._running) < terms:
            self._running = grown(self._running[:0], _with_room(terms))
        if tally:
            if len(self._sums) < terms:
                self._sums = grown(self._sums, _with_room(terms))
            if self._in_sums + len(stream.numbers) > _MOST_IN_SUMS:
                self._carry()
            self._in_sums += len(stream.numbers)
            self.documents += len(stream.offsets) - 1
        bits, sums = 32 - max(terms.bit_length(), 1), self._sums if tally else _NO_SUMS
        return PackedCounts(*count_terms(*stream, self._running, sums, bits), bits)

    def seen(self) -> NDArray[np.intp]:
        """The terms that were tallied."""
        return np.flatnonzero(self._sums > 0)

    def of(self, terms: NDArray[np.integer]) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
        """Their document frequencies and their totals."""
        totals = self._sums.take(terms)
        df = totals >> DF_SHIFT
        totals &= (1 << DF_SHIFT) - 1
        if len(self._carried[0]):
            for sums, carried in zip((df, totals), self._carried, strict=True):
                sums += grown(carried, len(self._sums)).take(terms)
        return df, totals

    def _carry(self) -> None:
        df, totals = self.of(np.arange(len(self._sums)))
        self._sums = np.minimum(totals, 1)  # One occurrence stays, for `seen`.
        self._carried, self._in_sums = (df, totals - self._sums), 1


def _with_room(terms: int) -> int:
    return terms * 4 // 3 + 1024
