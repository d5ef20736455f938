"""All that a corpus contributes to weights: its terms, how often they occur, and its size."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from numbers import Integral, Real

import numpy as np
from numpy.typing import NDArray

from termweight.engine.strings import Strings, merge_sorted
from termweight.errors import TermweightError, whole_number
from termweight.kernels.counting.rows import add_at


@dataclass(frozen=True, eq=False)
class Statistics:
    """For each term, the documents that have it (`df`) and its occurrences (`totals`)."""

    terms: Strings
    df: NDArray[np.int64]
    totals: NDArray[np.int64]
    documents: int

    @property
    def mean_length(self) -> float:
        return int(self.totals.sum()) / max(self.documents, 1)

    @property
    def mean_distinct(self) -> float:
        return int(self.df.sum()) / max(self.documents, 1)

    @classmethod
    def merge(cls, parts: Sequence["Statistics"], threads: int | None = None) -> "Statistics":
        """The statistics of all parts' documents. Order and grouping make no difference."""
        return cls.merge_with_places(parts, threads)[0]

    @classmethod
    def merge_with_places(
        cls, parts: Sequence["Statistics"], threads: int | None = None
    ) -> tuple["Statistics", list[NDArray[np.int32]]]:
        """As `merge`, with the new position of each part's terms, which must be sorted."""
        terms, places = merge_sorted([part.terms for part in parts], threads)
        if len(parts) == 1:
            return parts[0], places
        df, totals = np.zeros(len(terms), np.int64), np.zeros(len(terms), np.int64)
        for part, place in zip(parts, places, strict=True):
            add_at(df, place, part.df)
            add_at(totals, place, part.totals)
        return cls(terms, df, totals, sum(part.documents for part in parts)), places

    def take(self, columns: NDArray[np.integer]) -> "Statistics":
        terms = self.terms.take(columns)
        return Statistics(terms, self.df[columns], self.totals[columns], self.documents)

    def of_terms(self, terms: Strings) -> "Statistics":
        """The statistics of other terms, in their order: zeros for those that never occur."""
        found = self.terms.find(terms)
        df, totals = np.append(self.df, 0)[found], np.append(self.totals, 0)[found]
        return Statistics(terms, df, totals, self.documents)

    def within(self, low: float, high: float, most: int | None = None) -> NDArray[np.int64]:
        """The terms with low <= df <= high, cut to the `most` commonest; ties go to the first."""
        # Whole bounds spare converting every df to a float.
        columns = np.flatnonzero((self.df >= math.ceil(low)) & (self.df <= math.floor(high)))
        if most is not None and most < len(columns):
            totals = self.totals[columns]
            last = np.partition(totals, -most)[-most]
            kept = totals > last
            kept[np.flatnonzero(totals == last)[: most - np.count_nonzero(kept)]] = True
            columns = columns[kept]
        return columns

    def selection(
        self, min_df: float = 1, max_df: float = 1.0, max_features: int | None = None
    ) -> NDArray[np.int64]:
        """The terms to keep. An int bound counts documents, and a float is a share of them."""
        low, high = self._documents("min_df", min_df), self._documents("max_df", max_df)
        most = None if max_features is None else whole_number("max_features", max_features)
        columns = self.within(low, high, most)
        if len(self.terms) and not len(columns):
            if low > self.df.max():
                cause = f"min_df={min_df}: the commonest is in {self.df.max()}"
            elif high < self.df.min():
                cause = f"max_df={max_df}: the rarest is in {self.df.min()}"
            else:
                cause = f"min_df={min_df} and max_df={max_df}: none is in {low:g} to {high:g}"
            raise TermweightError(
                f"No term is left after {cause} of the {self.documents} documents. Loosen that."
            )
        return columns

    def _documents(self, name: str, bound: float) -> float:
        if isinstance(bound, Integral):
            return whole_number(name, bound, least=0)
        if not isinstance(bound, Real) or not 0 <= bound <= 1:
            raise TermweightError(
                f"{name} must be a number of documents, such as 2, or a share of them from 0.0 to "
                f"1.0, not {bound!r}."
            )
        return round(bound * self.documents, 6)  # 0.07 of 100 is 7, not 7.000000000000001.


@dataclass(frozen=True)
class Totals:
    """A sum of statistics, held as parts that each have under half the terms of the one before.

    Merging copies both sides, so a small addition waits for others before it joins a large part.
    """

    parts: tuple[Statistics, ...] = ()

    def plus(self, more: Statistics) -> "Totals":
        parts = list(self.parts)
        while parts and 2 * len(more.terms) >= len(parts[-1].terms):
            more = Statistics.merge([parts.pop(), more])
        return Totals((*parts, more))

    def merged(self) -> Statistics:
        return Statistics.merge(self.parts)
