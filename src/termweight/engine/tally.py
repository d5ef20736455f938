"""Counted batches that wait to be written out, once the columns are known."""

from collections.abc import Callable
from itertools import accumulate
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from termweight.engine.counts import INT32_MAX, SparseRows, places_of
from termweight.engine.lane import CountedBatch
from termweight.kernels.counting.rows import count_kept, write_rows
from termweight.parallel import parallel_map

# Fills its last argument from a batch's indptr, indices and counts.
Convert = Callable[[NDArray[np.int64], NDArray[np.int32], NDArray[np.int32], NDArray[Any]], object]
# Fills the indices and the values of a batch, and returns its indptr.
Write = Callable[[Any, NDArray[np.int32], NDArray[Any]], NDArray[np.int64]]


def copy_counts(indptr: NDArray, indices: NDArray, counts: NDArray, out: NDArray) -> None:
    out[:] = counts


class Tally:
    """Counted batches, whose columns can still be chosen before they become one matrix.

    `all_kept` says that every term in the batches has one of the `column_count` columns.
    """

    def __init__(
        self, batches: list[CountedBatch], column_count: int, all_kept: bool, threads: int | None
    ) -> None:
        self._batches = batches
        self.column_count = column_count
        self._all_kept = all_kept
        self._threads = threads

    def keep(self, columns: NDArray[np.integer]) -> None:
        """Makes these the columns, in this order. -1 stands for a column that stays empty."""
        places = places_of(columns, self.column_count + 1)
        places[-1] = -1
        for lane in {batch.lane for batch in self._batches}:
            lane.columns = places[lane.columns]
        self.column_count, self._all_kept = len(columns), False

    def rows(
        self, convert: Convert = copy_counts, dtype: DTypeLike = np.int32, narrow: bool = False
    ) -> SparseRows:
        """Sorts each batch into place and converts it while it is in the cache. Call it once."""

        def write(batch: CountedBatch, indices: NDArray, values: NDArray) -> NDArray[np.int64]:
            return _write(batch, self.column_count, indices, values, convert).indptr

        entries = parallel_map(self._entries, self._batches, 1 if self._all_kept else self._threads)
        return joined_rows(self._batches, entries, write, dtype, self._threads, narrow)

    def _entries(self, batch: CountedBatch) -> int:
        if self._all_kept:
            return len(batch.packed.entries)
        return count_kept(batch.packed, batch.lane.columns)


def joined_rows(
    batches: list[Any],
    entries: list[int],
    write: Write,
    dtype: DTypeLike,
    threads: int | None,
    narrow: bool,
) -> SparseRows:
    """Has `write` put each batch into its place in one matrix, and empties the list as it goes.

    A batch has a row for each of its `sizes`, and as many values as `entries` says.
    With `narrow`, the indptr is for SciPy and not for kernels: it has 32 bits if that is enough.
    """
    indices, values = np.empty(sum(entries), np.int32), np.empty(sum(entries), dtype)
    starts = list(accumulate(entries, initial=0))
    first_rows = list(accumulate((len(batch.sizes) for batch in batches), initial=1))
    index_type: Any = np.int32 if narrow and starts[-1] <= INT32_MAX else np.int64
    indptr = np.empty(first_rows[-1], index_type)
    indptr[0] = 0

    def write_in_place(position: int) -> None:
        batch, batches[position] = batches[position], None  # Its memory is free from here on.
        part = slice(*starts[position : position + 2])
        rows = slice(*first_rows[position : position + 2])
        np.add(write(batch, indices[part], values[part])[1:], part.start, out=indptr[rows])

    parallel_map(write_in_place, range(len(batches)), threads)
    return SparseRows(indptr, indices, values)


def batch_rows(
    batch: CountedBatch, column_count: int, convert: Convert, dtype: DTypeLike
) -> SparseRows:
    """The rows of a single batch, which is too small to be worth measuring first."""
    most = len(batch.packed.entries)
    indices, values = np.empty(most, np.int32), np.empty(most, dtype)
    return _write(batch, column_count, indices, values, convert)


def _write(
    batch: CountedBatch,
    column_count: int,
    indices: NDArray[np.int32],
    values: NDArray[Any],
    convert: Convert,
) -> SparseRows:
    indptr, counts = write_rows(batch.packed, batch.lane.columns, column_count, indices)
    if len(counts) < len(indices):
        indices, values = indices[: len(counts)], values[: len(counts)]
    convert(indptr, indices, counts, values)
    return SparseRows(indptr, indices, values)
