"""Groups rows by average linkage, in memory that does not grow with the number of pairs.

It works in rounds. Each looks for the nearest other groups of every group that may still merge, and
then merges pairs, best first.
"""

from collections.abc import Callable

import numpy as np

from termweight.kernels.joining.linkage import APART, mean_vectors, merge_groups
from termweight.kernels.joining.pairs import Neighbours, list_members
from termweight.kernels.joining.vectors import Vectors
from termweight.kernels.joining.wording import Words
from termweight.matching.blocking import Keys, Rows, within
from termweight.matching.words import words_of

# The neighbours of a group that one round considers. Later rounds find those that were cut off.
_NEIGHBOURS = 8
# So that time stays in step with the rows even if all are alike, as the lines of a log are.
EFFORT = 300.0
_NO_ROWS = np.empty(0, np.int32)
_NO_VECTORS = Vectors(np.zeros(1, np.int64), _NO_ROWS, np.empty(0))


class Linkage:
    """Some rows on their way into groups.

    Args:
        vectors, width: Groups are near if their mean vectors are.
        keys: Groups with different ones never merge.
        words: If given, neither do groups whose wording conflicts.
        score: If given, it scores the pairs that are near, and the mean score between two groups is
            that of such pairs. Otherwise it is the mean cosine of all their pairs.
        apart: Pairs of rows that never come into one group.

    Attributes:
        leaders: The row that names each row's group.
    """

    def __init__(
        self,
        vectors: Vectors,
        width: int,
        keys: Keys,
        threads: int | None,
        words: Words | None = None,
        score: Callable[[Neighbours], Neighbours] | None = None,
        apart: tuple[Rows, Rows] = (_NO_ROWS, _NO_ROWS),
    ) -> None:
        self._vectors, self._width, self._keys = vectors, width, keys
        self._words = words or words_of([])
        self._score, self._threads = score, threads
        self._open = self.leaders = np.arange(vectors.rows, dtype=np.int32)
        self._known = Neighbours.of_pairs(vectors.rows, *apart, np.full(len(apart[0]), APART))

    def look(self, least: float, effort: float = EFFORT) -> Neighbours:
        """The near pairs of open groups, under their leaders, once each."""
        leaders, vectors, keys = self._open, self._vectors, self._keys
        if len(leaders) < vectors.rows:
            indptr, members = list_members(self.leaders, vectors.rows)
            means = mean_vectors(vectors, np.ones(vectors.rows), indptr, members, self._width)
            keys = np.zeros_like(keys)
            np.maximum.at(keys, self.leaders, self._keys)
            vectors, keys = Vectors(*means).take(leaders), keys[leaders]
        found = within(vectors, self._width, keys, _NEIGHBOURS, least, self._threads, effort)
        lefts, rights = leaders[found.owners()], leaders[found.rows]
        found = Neighbours.of_pairs(len(self.leaders), lefts, rights, found.scores).once_each()
        return self._score(found) if self._score else found

    def merge(self, found: Neighbours, least: float) -> bool:
        """Merges what may be merged of these pairs. Returns whether any group is still open."""
        if self._score:
            self._known = self._known.with_more(found.owners(), found.rows, found.scores)
        found = found.where(found.scores >= least)
        lefts, rights, before = found.owners(), found.rows, self.leaders
        order = np.argsort(-found.scores, kind="stable")
        self._take_in_turn(lefts[order], rights[order], 0, least)
        # A merged group scores no higher with anything than its best part did. So a group has
        # something to gain from another round only if it or one of its neighbours has grown.
        has_grown = np.zeros(len(before), np.bool_)
        has_grown[self.leaders[self.leaders != before]] = True
        ends = self.leaders[np.stack([lefts, rights])]
        self._open = np.unique(ends[:, has_grown[ends].any(axis=0)])
        return len(self._open) > 1

    def join(self, lefts: Rows, rights: Rows) -> None:
        """Merges the groups of these pairs, whatever speaks against it."""
        self._take_in_turn(lefts, rights, len(lefts), 0.0)

    def _take_in_turn(self, lefts: Rows, rights: Rows, joined: int, least: float) -> None:
        members = np.flatnonzero(self.leaders != np.arange(len(self.leaders))).astype(np.int32)
        self.leaders = merge_groups(
            _NO_VECTORS if self._score else self._vectors,
            self._known.both_ways(),
            self._words,
            self._keys,
            np.append(self.leaders[members], lefts),
            np.append(members, rights),
            len(members) + joined,
            least,
        )
