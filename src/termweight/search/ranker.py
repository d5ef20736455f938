"""`Ranker`: the best documents for counted queries, under one scheme."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from termweight.engine.counts import Counts
from termweight.kernels.ranking import rank
from termweight.kernels.weigh_lists import FLOOR_RANK, measure_documents, weigh_lists
from termweight.search.postings import InvertedFile
from termweight.weighting.scheme import Scheme
from termweight.weighting.weigher import Weigher

EVERY_DOCUMENT = np.empty(0, bool)
_NOTHING = np.empty(0)
_ENTRIES_AHEAD = 1 << 15


class Hits(NamedTuple):
    """Query `i` has the hits from `indptr[i]` to `indptr[i + 1]`, best first."""

    indptr: NDArray[np.int64]
    documents: NDArray[np.int32]
    scores: NDArray[np.float64]

    @classmethod
    def join(cls, parts: list["Hits"]) -> "Hits":
        if len(parts) == 1:
            return parts[0]
        sizes = np.concatenate([[0], *(np.diff(part.indptr) for part in parts)])
        documents = np.concatenate([np.empty(0, np.int32), *(part.documents for part in parts)])
        scores = np.concatenate([_NOTHING, *(part.scores for part in parts)])
        return cls(sizes.cumsum(), documents, scores)

    def queries(self) -> NDArray[np.int64]:
        """For each hit, the position of its query."""
        return np.repeat(np.arange(len(self.indptr) - 1), np.diff(self.indptr))

    def ranks(self) -> NDArray[np.int64]:
        return np.arange(1, len(self.scores) + 1) - self.indptr[:-1].repeat(np.diff(self.indptr))


class Ranker:
    """A score is the dot product of a query's and a document's weights. Threads may share one.

    A term's list is weighed when a query first has the term. `weights` is then filled at the
    term's entries of the inverted file.
    """

    def __init__(self, inverted: InvertedFile, scheme: Scheme) -> None:
        self.inverted = inverted
        self.weigher = Weigher.of(scheme, inverted)
        self._query_weigher = Weigher.of(scheme.query, inverted)
        divisors = _NOTHING
        if scheme.norm != "none":
            counts = inverted.to_counts()
            divisors = self.weigher.norms(counts.indptr, counts.indices, counts.values)
        self.weights = np.empty(len(inverted.numbers))
        self._peaks, self._floors = np.empty((2, len(inverted.terms)))
        self._unweighed = np.ones(len(inverted.terms), bool)
        curve_table, curve, scaling, ln_base, k1, b, mean_length = self.weigher.tf_settings
        sizes, yardsticks = inverted.sizes.reshape(-1), np.empty(inverted.documents)
        measure_documents(sizes, curve, scaling, ln_base, k1, b, mean_length, yardsticks)
        self._weighing = (
            *(inverted.offsets, inverted.numbers, inverted.counts),
            *(self.weigher.idf, yardsticks, divisors, curve_table, curve, scaling, ln_base),
            *(self.weights, self._peaks, self._floors),
        )
        self._swept = 0
        self._never_subtracts = not (self.weigher.idf * self._query_weigher.idf < 0).any()

    def query_weights(self, queries: Counts) -> NDArray[np.float64]:
        return self._query_weigher.weigh(queries.indptr, queries.indices, queries.values)

    def rank(self, queries: Counts, top: int, allowed: NDArray[np.bool_]) -> Hits:
        """The best `top` of the allowed documents that have any term of each query."""
        inverted, terms = self.inverted, queries.indices
        unweighed = terms[self._unweighed.take(terms)]
        if len(unweighed):
            self._weigh(np.array(list(set(unweighed.tolist())), np.int32))
            self._weigh_ahead()
        # A floor bounds the k-th score only if its documents may be hits and lose nothing later.
        floored = top <= FLOOR_RANK and self._never_subtracts and not len(allowed)
        top = min(top, max(inverted.documents, 1))
        indptr = np.empty(len(queries.indptr), np.int64)
        room = top * (len(indptr) - 1)
        documents, scores = np.empty(room, np.int32), np.empty(room)
        found = rank(
            inverted.offsets,
            inverted.numbers,
            self.weights,
            self._peaks,
            self._floors if floored else _NOTHING,
            allowed,
            queries.indptr,
            terms,
            self.query_weights(queries),
            top,
            indptr,
            documents,
            scores,
        )
        if found < room:
            documents, scores = documents[:found].copy(), scores[:found].copy()
        return Hits(indptr, documents, scores)

    def _weigh(self, terms: NDArray[np.int32]) -> None:
        self.inverted.load(terms)
        weigh_lists(terms, *self._weighing)
        self._unweighed.put(terms, False)

    def _weigh_ahead(self) -> None:
        """Sweeps on through the vocabulary: short lists cost far less together than one by one."""
        offsets, first = self.inverted.offsets, self._swept
        last = self._swept = int(offsets[:-1].searchsorted(offsets[first] + _ENTRIES_AHEAD))
        self._weigh(np.arange(first, last, dtype=np.int32)[self._unweighed[first:last]])
