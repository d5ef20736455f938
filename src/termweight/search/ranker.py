"""`Ranker`: the best documents for counted queries, under one scheme."""

import threading
from collections.abc import Sequence
from itertools import compress
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from termweight.engine.counts import entry_rows
from termweight.engine.spans import Spans
from termweight.kernels.arrays import CountRows
from termweight.kernels.entries import entries_of
from termweight.kernels.ranking.maxscore import HitRows, rank
from termweight.kernels.ranking.weigh_lists import (
    KNOWN_FREQUENCIES,
    LEADERS,
    WeighedLists,
    Weighing,
    open_lists,
    weigh_lists,
)
from termweight.search.postings import InvertedFile
from termweight.weighting.scheme import Scheme
from termweight.weighting.weigher import Weigher

EVERY_DOCUMENT = np.empty(0, bool)
UNKNOWN = -1
_NOTHING, _NO_NUMBERS = np.empty(0), np.empty(0, np.int32)
_MOST_UNKNOWN_KEPT = 1 << 16
# Lists and postings for a few queries. Larger arrays would slow the first search after a commit.
_FIRST_ROOM = 256, 1 << 16
_COUNTS = Scheme.of("counts")


def joined_rows(parts: Sequence[CountRows]) -> CountRows:
    return parts[0] if len(parts) == 1 else CountRows(*_end_to_end(parts, np.int32))


def _end_to_end(parts: Sequence[Any], dtype: DTypeLike) -> tuple[Any, ...]:
    """The arrays of sparse rows, from those of successive runs of rows."""
    sizes = np.concatenate([[0], *(np.diff(indptr) for indptr, _, _ in parts)])
    indices = np.concatenate([np.empty(0, np.int32), *(indices for _, indices, _ in parts)])
    values = np.concatenate([np.empty(0, dtype), *(values for _, _, values in parts)])
    return sizes.cumsum(), indices, values


class Hits(HitRows):
    @classmethod
    def join(cls, parts: Sequence["Hits"]) -> "Hits":
        return parts[0] if len(parts) == 1 else cls(*_end_to_end(parts, np.float64))

    def take(self, queries: NDArray[np.int64]) -> "Hits":
        indptr, entries = entries_of(self.indptr, queries)
        return Hits(indptr, self.documents[entries], self.scores[entries])

    def queries(self) -> NDArray[np.int64]:
        """For each hit, the position of its query."""
        return entry_rows(self.indptr)

    def ranks(self) -> NDArray[np.int64]:
        return np.arange(1, len(self.scores) + 1) - self.indptr[:-1].repeat(np.diff(self.indptr))


class Ranker:
    """A score is the dot product of a query's and a document's weights. Threads may share one.

    A term's list is weighed, and given the next number, when a query first has the term. A counted
    query has these numbers as its columns, in the order of the terms.
    """

    def __init__(self, inverted: InvertedFile, scheme: Scheme) -> None:
        self.inverted, self._scheme = inverted, scheme
        self.terms: list[str] = []  # Of each list so far.
        self._numbers: dict[str, int] = {}
        self._filling = threading.Lock()
        self.lists = _room_for(*_FIRST_ROOM, inverted.documents)
        means = inverted.mean_length, inverted.mean_distinct
        self._query_weigher = None
        if scheme.query != _COUNTS:
            terms = sum(len(part.terms) for part in inverted.parts)
            self._query_weigher = Weigher(scheme.query, np.empty(terms), *means)
        divisors = _NOTHING
        if scheme.norm != "none":
            counts = inverted.to_counts()
            weigher = Weigher.of(scheme, counts.statistics)
            divisors = weigher.norms(counts.indptr, counts.indices, counts.values)
        formula = Weigher(scheme, _NOTHING, *means).formula
        self._weighing = Weighing(formula, divisors, np.zeros(KNOWN_FREQUENCIES))

    def numbers(self, terms: list[str]) -> list[int]:
        """The number of each term's list, or UNKNOWN if no document has the term."""
        try:
            return list(map(self._numbers.__getitem__, terms))
        except KeyError:
            with self._filling:
                if len(self._numbers) > len(self.terms) + _MOST_UNKNOWN_KEPT:
                    self._numbers = {term: number for number, term in enumerate(self.terms)}
                self._weigh([term for term in dict.fromkeys(terms) if term not in self._numbers])
                return list(map(self._numbers.__getitem__, terms))

    def documents_with(self, term: str) -> NDArray[np.int32]:
        [number] = self.numbers([term])
        if number == UNKNOWN:
            return _NO_NUMBERS
        return self.lists.documents[self.lists.starts[number] : self.lists.ends[number]]

    def query_weights(self, queries: CountRows) -> NDArray[np.float64]:
        weigher = self._query_weigher
        return weigher.weigh(*queries) if weigher else queries.counts.astype(np.float64)

    def rank(
        self,
        queries: CountRows,
        top: int,
        allowed: NDArray[np.bool_],
        required: NDArray[np.int32] | None = None,
    ) -> Hits:
        """The best `top` of the allowed documents that have any term of each query.

        Or of those among the ascending documents `required`, which need have no term.
        """
        if required is not None and not len(required):
            return Hits(np.zeros(len(queries.indptr), np.int64), required, _NOTHING)
        among = _NO_NUMBERS if required is None else required
        top = min(top, len(among) or self.inverted.documents or 1)
        indptr = np.empty(len(queries.indptr), np.int64)
        room = top * (len(indptr) - 1)
        hits = Hits(indptr, np.empty(room, np.int32), np.empty(room))
        weights = self.query_weights(queries)
        found = rank(
            self.lists, queries.indptr, queries.indices, weights, top, allowed, among, hits
        )
        if found < room:
            return Hits(indptr, hits.documents[:found].copy(), hits.scores[:found].copy())
        return hits

    def _weigh(self, terms: list[str]) -> None:
        """The lists count only from the last lines on, so work that Ctrl-C cuts off is redone."""
        inverted, first = self.inverted, len(self.terms)
        columns = inverted.find(Spans.of(terms))
        df = inverted.df(columns)
        idf = self._scheme.inverse_frequency(df, inverted.documents)
        lists = np.empty(len(terms), np.int32)
        while not open_lists(df, idf, first, self.lists, lists):
            self._enlarge()
        inverted.read(weigh_lists, columns, lists, self._weighing, self.lists)
        known = list(compress(terms, df.tolist()))
        if weigher := self._query_weigher:
            idf = weigher.scheme.inverse_frequency(df[df > 0], inverted.documents)
            weigher.idf[first : first + len(known)] = idf

        numbers = dict(zip(terms, lists.tolist(), strict=True))
        self.terms += known
        self._numbers |= numbers

    def _enlarge(self) -> None:
        """Makes room for every list. Memory is touched only for those in use."""
        parts, (terms, entries) = self.inverted.parts, _FIRST_ROOM
        terms += sum(len(part.terms) for part in parts)
        entries += sum(part.entries for part in parts)
        larger = _room_for(terms, entries, self.inverted.documents)
        for name in WeighedLists._fields[:-1]:
            old = getattr(self.lists, name)
            getattr(larger, name)[: len(old)] = old
        self.lists = larger


def _room_for(terms: int, entries: int, documents: int) -> WeighedLists:
    return WeighedLists(
        starts=np.empty(terms, np.int64),
        ends=np.empty(terms, np.int64),
        idf=np.empty(terms),
        leaders=np.empty(LEADERS * terms),
        documents=np.empty(entries, np.int32),
        weights=np.empty(entries),
        document_count=documents,
    )
