"""Counted batches that wait to be written out, once the columns are known."""

from collections.abc import Callable, Iterator
from itertools import accumulate
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from termweight.engine.counts import INT32_MAX, SparseRows, places_of
from termweight.engine.lane import CountedBatch
from termweight.engine.spool import Spool, shortened
from termweight.kernels.counting.rows import count_kept, write_rows
from termweight.parallel import parallel_map

# Fills its last argument from a batch's indptr, indices and counts. It keeps none of them.
Convert = Callable[[NDArray[np.int64], NDArray[np.int32], NDArray[np.int32], NDArray[Any]], object]

_NO_ENTRIES = np.empty(0, np.uint32)


def copy_counts(indptr: NDArray, indices: NDArray, counts: NDArray, out: NDArray) -> None:
    out[:] = counts


class WaitingBatches:
    """Counted batches, whose entries wait in the memory that the matrix's indices will take."""

    def __init__(self, documents: int | None) -> None:
        self.batches: list[CountedBatch] = []
        self.places: list[slice] = []
        self.entries = Spool(documents, np.int32)

    def add(self, batch: CountedBatch) -> None:
        """One at a time, in the order of their documents."""
        entries, sizes = batch.packed.entries, batch.packed.sizes
        self.places.append(self.entries.add(entries.view(np.int32), len(sizes)))
        self.batches.append(_with_entries(batch, _NO_ENTRIES))


def _with_entries(batch: CountedBatch, entries: NDArray[Any]) -> CountedBatch:
    return CountedBatch(batch.lane, batch.packed._replace(entries=entries.view(np.uint32)))


class Tally:
    """Counted batches, whose columns can still be chosen before they become one matrix.

    `all_kept` says that every term in the batches has one of the `column_count` columns.
    """

    def __init__(
        self, waiting: WaitingBatches, column_count: int, all_kept: bool, threads: int | None
    ) -> None:
        self._batches, self._places = waiting.batches, waiting.places
        self._entries = waiting.entries.finish()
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
        """Sorts each batch into place and converts it while it is in the cache. Call it once.

        With `narrow`, the indptr is for SciPy, not for kernels: it has 32 bits if that is enough.
        """
        starts = list(accumulate(self._kept_of_each(), initial=0))
        first_rows = list(accumulate((len(b.packed.sizes) for b in self._batches), initial=1))
        index_type: Any = np.int32 if narrow and starts[-1] <= INT32_MAX else np.int64
        indptr, indices = np.empty(first_rows[-1], index_type), self._entries
        indptr[0], values = 0, np.empty(starts[-1], dtype)

        def write(numbered: tuple[int, CountedBatch]) -> None:
            position, batch = numbered
            part = slice(*starts[position : position + 2])
            own = _write(batch, self.column_count, indices[part], values[part], convert).indptr
            np.add(own[1:], part.start, out=indptr[slice(*first_rows[position : position + 2])])

        parallel_map(write, enumerate(self._taken_out()), self._threads)
        return SparseRows(indptr, shortened(indices, len(values)), values)

    def _kept_of_each(self) -> list[int]:
        def kept(position: int) -> int:
            batch = _with_entries(self._batches[position], self._entries[self._places[position]])
            return count_kept(batch.packed, batch.lane.columns)

        if self._all_kept:
            return [place.stop - place.start for place in self._places]
        return parallel_map(kept, range(len(self._batches)), self._threads)

    def _taken_out(self) -> Iterator[CountedBatch]:
        """Copies, in order. A batch's indices overwrite its entries, or those of earlier ones."""
        self._batches.reverse()
        for place in self._places:
            yield _with_entries(self._batches.pop(), self._entries[place].copy())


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
