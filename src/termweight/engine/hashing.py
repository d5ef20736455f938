"""Counts terms in columns that their hashes choose, with no vocabulary."""

from typing import NamedTuple

import numpy as np
from numpy.typing import DTypeLike, NDArray

from termweight.engine.counting import KEPT_STRINGS
from termweight.engine.counts import SparseRows
from termweight.engine.lane import Lane
from termweight.engine.lanes import Lanes, Parts, with_count
from termweight.engine.recipe import Recipe
from termweight.engine.shelf import BatchShelf
from termweight.engine.spans import Spans
from termweight.engine.tally import Convert, joined_rows
from termweight.engine.texts import Texts
from termweight.kernels.counting.hashing import hash_columns, sum_hashed

# The strings that a lane may remember. It only spares hashing the commonest terms again, which a
# lane that fits the cache does best.
_ROOM = 200_000


class _HashedBatch(NamedTuple):
    sizes: NDArray[np.int32]
    indices: NDArray[np.int32]
    sums: NDArray[np.int32]


class Hasher:
    """Counts texts into hashed columns. Threads may share one.

    With `signs`, a term subtracts if its hash is negative.
    """

    def __init__(self, recipe: Recipe, column_count: int, signs: bool) -> None:
        self.column_count = column_count
        self._recipe = recipe
        self._signs = signs
        self._kept = Lanes(recipe)

    def rows(self, texts: Texts | Parts, convert: Convert, dtype: DTypeLike) -> SparseRows:
        if isinstance(texts, Texts) and texts.is_one_batch():
            rows = self._kept.lend(self._sum, texts, KEPT_STRINGS)
            values = np.empty(len(rows.values), dtype)
            convert(*rows, values)
            return SparseRows(rows.indptr, rows.indices.copy(), values)

        def write(batch: _HashedBatch, indices: NDArray, values: NDArray) -> NDArray[np.int64]:
            indptr = np.append(0, np.cumsum(batch.sizes, dtype=np.int64))
            indices[:] = batch.indices
            convert(indptr, indices, batch.sums, values)
            return indptr

        batches = self._stored(texts)
        return joined_rows(
            batches, [len(batch.sums) for batch in batches], write, dtype, None, narrow=True
        )

    def find(self, terms: Spans) -> NDArray[np.int32]:
        return hash_columns(*terms, self.column_count, self._signs)

    def _stored(self, texts: Texts | Parts) -> list[_HashedBatch]:
        def store(lane: Lane, batch: Texts) -> _HashedBatch:
            indptr, indices, sums = self._sum(lane, batch)
            return _HashedBatch(*shelf.keep(np.diff(indptr).astype(np.int32), indices, sums))

        shelf = BatchShelf(with_count(texts)[1])
        return Lanes(self._recipe).map(store, texts, _ROOM)

    def _sum(self, lane: Lane, batch: Texts) -> SparseRows:
        stream = lane.read(batch)
        lane.find_columns(self.find)
        return SparseRows(*sum_hashed(*stream, lane.columns))
