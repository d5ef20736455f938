"""Finds and scores pairs of rows, whether these are texts or records."""

from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from termweight.analysis.analyzer import Analyzer
from termweight.documents.collection import Collection
from termweight.errors import TermweightError
from termweight.kernels.joining.pairs import Neighbours
from termweight.kernels.joining.vectors import shared_features
from termweight.matching.basis import Basis
from termweight.matching.blocking import BlockedJoin, Keys, Rows, within
from termweight.matching.lists import Listed
from termweight.matching.space import Space
from termweight.weighting.scheme import Scheme

if TYPE_CHECKING:
    from termweight.matching.records import RecordScorer

# A record is scored against those that are nearest to it as one text: this many, from this cosine.
_CANDIDATES, CANDIDATE_COSINE = 10, 0.1
# Past this many records, nearly every 3-gram is common, so whole words find the candidates.
_LONG_LIST = 50_000
# Rows with many equally good candidates get more of them, up to this many pairs in all.
_MOST_WIDENED = 1 << 22
# For `Join`. It is enough for an exact search of about 100,000 names.
_EFFORT = 3000.0
_ROWS_LEARNT_FROM = 2000


class Fitted:
    """A list that others, or its own rows, are compared with."""

    def __init__(self, listed: Listed, scheme: Scheme | str | None, keys: Keys, job: str) -> None:
        self.listed, collection = listed, listed.collection
        self.threads, self.keys = collection.threads, keys
        self.columns = []
        if listed.are_records:
            from termweight.matching.column import Column

            self.columns = [Column(listed, name, scheme) for name in listed.columns]
            words = (
                Analyzer(ngrams=(1, 1), fold_accents=True) if len(collection) > _LONG_LIST else None
            )
            collection, scheme = (
                Collection(listed.texts, analyzer=words, threads=self.threads),
                None,
            )
        elif listed.texts is not collection.texts:
            collection = Collection(
                listed.texts, analyzer=collection.analyzer, threads=self.threads
            )
        basis = Basis.to_match(collection, scheme, job)
        counts, statistics = basis.count(collection.texts, self.threads), None
        if job == "dedupe" and not listed.are_records:
            from termweight.matching.form_letters import statistics_without_copies

            statistics = statistics_without_copies(counts, basis, self.threads)
        self.space, self.vectors = Space.fit(basis, counts, statistics)

    @cached_property
    def join(self) -> BlockedJoin:
        return BlockedJoin(self.vectors, self.space.width, self.keys, self.threads)

    @cached_property
    def description(self) -> str:
        if self.columns:
            weights = (f"{column.name!r} (weight {column.weight:.1f})" for column in self.columns)
            return f"records of {', '.join(weights)}"
        source = [f"text from {name!r}" for name in self.listed.columns]
        return "; ".join([*source, self.space.basis.describe()])


class Comparison:
    """A `left` list, with its block `keys`, against the fitted one; or that one within itself."""

    def __init__(
        self, fitted: Fitted, left: Listed | None = None, keys: Keys | None = None
    ) -> None:
        self.fitted, self.is_within = fitted, left is None
        self.left, self.right = left or fitted.listed, fitted.listed
        self._keys = fitted.keys if keys is None else keys
        if len(self._keys) and len(fitted.keys) and self._keys.shape[1] != fitted.keys.shape[1]:
            raise TermweightError(
                "Only one of the two lists has block values, or it has more for each row. Give "
                "them for both, as in match(left, right, block=values, right_block=other_values)."
            )
        self._queries = fitted.vectors
        if self.left.texts is not self.right.texts:
            self._queries = fitted.space.vectors(self.left.texts, fitted.threads)
        self.records: RecordScorer | None = None
        if fitted.columns:
            from termweight.matching import records

            self.records = records.RecordScorer(fitted.columns, left, fitted.threads)

    def neighbours(
        self, top: int | None, least: float, *, exactly: bool, learn: bool
    ) -> Neighbours:
        """Each left row's best, or with no `top` all, that score `least` or more.

        Unless texts are wanted `exactly`, the search of a very long list is cut short.
        With `learn`, records are scored by what the two lists together say of their columns.
        """
        if self.records is None:
            return self._nearest(top, least, np.inf if exactly else _EFFORT)
        found = self.contenders(max(top or 0, _CANDIDATES), CANDIDATE_COSINE)
        if self.is_within:
            found = self.rescored(found.once_each()).both_ways()
        else:
            if learn:
                is_sampled = found.owners() % (len(self._keys) // _ROWS_LEARNT_FROM + 1) == 0
                self.records.learn(self.rescored(found.where(is_sampled)))
            found = self.rescored(found)
        return found.where(found.scores >= least).best(top)

    def contenders(self, top: int, least: float, uncontested: int | None = None) -> Neighbours:
        """The `top` nearest by cosine, and more where the last of them is as near as the first.

        A row may have only so many as `uncontested`, if no other row is likely to take its best.
        """
        depth = uncontested or top
        found = self._nearest(depth, least, _EFFORT)
        if depth < top:
            wanted = _level(found) | (found.ranks() == 0)
            is_shared = np.bincount(found.rows[wanted])[found.rows[wanted]] > 1
            rows = np.union1d(found.owners()[wanted][is_shared], _level_to(found, depth))
            found = self._deepened(found, rows[found.sizes()[rows] == depth], top, least)
            depth = top
        while len(rows := _level_to(found, depth)) and 8 * depth * len(self._keys) <= _MOST_WIDENED:
            depth *= 8
            found = self._deepened(found, rows, depth, least)
        return found.where((found.ranks() < top) | _level(found))

    def scores(self, lefts: Rows, rights: Rows) -> NDArray[np.float64]:
        if self.records:
            return self.records.scores(lefts, rights)
        return shared_features(self._queries, lefts, self.fitted.vectors, rights, 1)[0]

    def rescored(self, found: Neighbours) -> Neighbours:
        owners = found.owners()
        return Neighbours.of_pairs(
            len(found.sizes()), owners, found.rows, self.scores(owners, found.rows)
        )

    def explained(self, lefts: Rows, rights: Rows) -> list[str]:
        """For each pair, the parts that sum to its score."""
        if self.records:
            return self.records.explained(lefts, rights)
        return self.fitted.space.shared_terms(self._queries, lefts, self.fitted.vectors, rights)

    def _nearest(self, top: int | None, least: float, effort: float) -> Neighbours:
        fitted = self.fitted
        if self.is_within:
            vectors, width = fitted.vectors, fitted.space.width
            return within(vectors, width, fitted.keys, top, least, fitted.threads, effort)
        return fitted.join.neighbours(self._queries, self._keys, top, least, effort)

    def _deepened(self, found: Neighbours, rows: Rows, top: int, least: float) -> Neighbours:
        """With the `top` nearest for these rows, in place of those that they have."""
        queries, keys = self._queries.take(rows), self._keys[rows]
        more = self.fitted.join.neighbours(queries, keys, top + self.is_within, least, _EFFORT)
        if self.is_within:
            more = more.where(more.rows != rows[more.owners()]).best(top)
        others = found.where(~np.isin(found.owners(), rows))
        return others.with_more(rows[more.owners()], more.rows, more.scores)


def _level(found: Neighbours) -> NDArray[np.bool_]:
    """Marks the good pairs that are as near, or nearly, as their row's best."""
    return found.scores >= (0.95 * found.scores[found.indptr[found.owners()]]).clip(min=0.5)


def _level_to(found: Neighbours, depth: int) -> Rows:
    """The rows that have so many of those."""
    return found.owners()[_level(found) & (found.ranks() == depth - 1)]
