"""Counts terms in columns that their hashes choose, with no vocabulary."""

import numpy as np
from numpy.typing import DTypeLike, NDArray

from termweight.engine.counting import KEPT_STRINGS
from termweight.engine.counts import SparseRows
from termweight.engine.lane import Lane
from termweight.engine.lanes import Lanes, Parts, with_count
from termweight.engine.recipe import Recipe
from termweight.engine.spans import Spans
from termweight.engine.spool import Spool
from termweight.engine.tally import Convert
from termweight.engine.texts import Texts
from termweight.kernels.counting.hashing import hash_columns, sum_hashed

# The strings that a lane may remember. It only spares hashing the commonest terms again, which a
# lane that fits the cache does best.
_ROOM = 200_000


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
        def own_rows(lane: Lane, batch: Texts) -> SparseRows:
            stream = lane.read(batch)
            lane.find_columns(self.find)
            indptr, indices, sums = sum_hashed(*stream, lane.columns)
            values = np.empty(len(sums), dtype)
            convert(indptr, indices, sums, values)
            return SparseRows(indptr, indices, values)

        if isinstance(texts, Texts) and texts.is_one_batch():
            rows = self._kept.lend(own_rows, texts, KEPT_STRINGS)
            return rows._replace(indices=rows.indices.copy())

        def append(rows: SparseRows) -> None:
            documents = len(rows.indptr) - 1
            start = indices.add(rows.indices, documents).start
            values.add(rows.values, documents)
            indptr.add(rows.indptr[1:] + start, documents)

        total = with_count(texts)[1]
        indptr, indices, values = (Spool(total, kind) for kind in (np.int64, np.int32, dtype))
        indptr.add(np.zeros(1, np.int64), 0)
        Lanes(self._recipe).map(own_rows, texts, _ROOM, append)
        return SparseRows(indptr.finish(), indices.finish(), values.finish())

    def find(self, terms: Spans) -> NDArray[np.int32]:
        return hash_columns(*terms, self.column_count, self._signs)
