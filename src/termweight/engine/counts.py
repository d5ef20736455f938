"""Sparse rows, and the counts of a corpus in that form."""

from dataclasses import dataclass, replace
from functools import cache, cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from termweight.engine.statistics import Statistics
from termweight.engine.strings import Strings
from termweight.kernels.counting.rows import tally_columns
from termweight.kernels.entries import entries_of

if TYPE_CHECKING:
    from scipy.sparse import csr_matrix

INT32_MAX = 2**31 - 1


class SparseRows(NamedTuple):
    """The arrays of a CSR matrix whose columns ascend in each row."""

    indptr: NDArray[np.int64]
    indices: NDArray[np.int32]
    values: NDArray[Any]

    def to_csr(self, columns: int, as_array: bool = False) -> "csr_matrix":
        """A SciPy matrix over these arrays, with 32-bit indices if they fit."""
        shape = len(self.indptr) - 1, int(columns)
        # SciPy's checks take longer than vectorising a short text, so an empty matrix is refilled.
        model = _empty_matrix(as_array)
        matrix = object.__new__(type(model))
        vars(matrix).update(vars(model), _shape=shape)
        fits = max(len(self.indices), *shape) <= INT32_MAX
        matrix.indptr = self.indptr.astype(np.int32 if fits else np.int64, copy=not fits)
        matrix.indices = self.indices if fits else self.indices.astype(np.int64)
        matrix.data = self.values
        return matrix


@cache
def _empty_matrix(as_array: bool) -> "csr_matrix":
    from scipy import sparse

    matrix = (sparse.csr_array if as_array else sparse.csr_matrix)((1, 1))
    matrix.has_canonical_format = True
    return matrix


@dataclass(frozen=True, eq=False)
class Counts:
    """How often each document (a row) has each term (a column)."""

    indptr: NDArray[np.int64]
    indices: NDArray[np.int32]
    values: NDArray[np.int32]
    terms: Strings

    def __len__(self) -> int:
        return len(self.indptr) - 1

    @cached_property
    def statistics(self) -> Statistics:
        df, totals = tally_columns(self.indices, self.values, len(self.terms))
        return Statistics(self.terms, df, totals, len(self))

    @property
    def rows(self) -> SparseRows:
        return SparseRows(self.indptr, self.indices, self.values)

    def take(self, rows: ArrayLike) -> SparseRows:
        """The counts of some documents."""
        indptr, entries = entries_of(self.indptr, rows)
        return SparseRows(indptr, self.indices[entries], self.values[entries])

    def with_statistics(self, statistics: Statistics) -> "Counts":
        """The same counts, with statistics that are known already or are of other documents."""
        counts = replace(self)
        vars(counts)["statistics"] = statistics  # Fills the cached property.
        return counts

    def select(
        self, min_df: float = 1, max_df: float = 1.0, max_features: int | None = None
    ) -> "Counts":
        """Without the terms that `Statistics.selection` leaves out."""
        columns = self.statistics.selection(min_df, max_df, max_features)
        if len(columns) == len(self.terms):
            return self
        indices = places_of(columns, len(self.terms))[self.indices]
        kept = np.flatnonzero(indices >= 0)
        indptr = kept.searchsorted(self.indptr)
        return Counts(indptr, indices[kept], self.values[kept], self.terms.take(columns))

    def to_csr(self, values: NDArray[Any] | None = None) -> "csr_matrix":
        """A SciPy matrix of the counts, or of `values` in their places. It shares the arrays."""
        rows = SparseRows(self.indptr, self.indices, self.values if values is None else values)
        return rows.to_csr(len(self.terms))


def entry_rows(indptr: NDArray[np.integer]) -> NDArray[np.int64]:
    """The row that each entry is in."""
    return np.repeat(np.arange(len(indptr) - 1), np.diff(indptr))


def places_of(chosen: NDArray[np.integer], size: int) -> NDArray[np.int32]:
    """For each of `size` things, its position in `chosen`, or -1."""
    places = np.full(size, -1, np.int32)
    places[chosen] = np.arange(len(chosen), dtype=np.int32)
    return places
