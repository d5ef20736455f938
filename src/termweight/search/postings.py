"""Counts stored by term: the posting lists of one segment, and those of many read as one."""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from termweight.analysis.analyzer import Analyzer
from termweight.engine.counts import Counts
from termweight.engine.lanes import Lanes
from termweight.engine.spans import Spans
from termweight.engine.strings import Strings, merge_sorted
from termweight.engine.tallies import Stream, Tallies
from termweight.kernels.arrays import CountRows, Packed
from termweight.kernels.ranking import postings as kernels
from termweight.kernels.ranking.postings import CountedRows, PackedLists
from termweight.parallel import in_groups, parallel_map, stop_if_failed, thread_count
from termweight.search.numbering import Numbering
from termweight.search.terms import term_recipe, unmarked_count
from termweight.search.written import Written

# For each segment, a row with the column of each of some terms there, or -1.
Columns = NDArray[np.int32]

# Successive batches, and the number of their documents that have each term.
_Share = tuple[NDArray[np.int64], list[CountedRows]]

# Each has tables as long as the vocabulary.
_MOST_SHARES = 8
_NOTHING = np.empty(0, np.int32)


class Postings:
    """Some documents' lists, packed as the kernels describe, a column for each sorted term."""

    # The error for lists that cannot be unpacked, which a segment replaces with its own.
    damaged: Callable[[str], Exception] = ValueError

    def __init__(
        self,
        terms: Strings,
        df: NDArray[np.int32],
        starts: NDArray[np.int64],
        data: NDArray[np.uint8],
        sizes: NDArray[np.int32],
    ) -> None:
        """`sizes` has three rows: the documents' lengths, distinct terms and largest counts."""
        self.terms, self.df, self.starts, self.data, self.sizes = terms, df, starts, data, sizes
        self.totals = sizes[:2].sum(axis=1, dtype=np.int64)

    @property
    def entries(self) -> int:
        return int(self.df.sum(dtype=np.int64))

    @classmethod
    def of_texts(cls, texts: Any, analyzer: Analyzer, threads: int | None) -> Self:
        if Written.suits(texts, analyzer):
            return cls.of_written(Written(texts, analyzer, threads), analyzer, threads)
        lanes = Lanes(term_recipe(analyzer), threads)
        counted = lanes.map(lambda lane, batch: lane.count(lane.read(batch)), texts)
        statistics = lanes.finish()
        batches = [CountedRows(batch.packed, batch.lane.columns) for batch in counted]
        del counted
        return cls._of_shares(statistics.terms, [(statistics.df, batches)])

    @classmethod
    def of_written(cls, written: Written, analyzer: Analyzer, threads: int | None) -> Self:
        terms, streams = written.as_tokens(term_recipe(analyzer), threads)
        columns = np.arange(len(terms), dtype=np.int32)

        def count(share: list[Callable[[], Stream]]) -> _Share:
            tallies, batches = Tallies(), []
            for stream in share:
                stop_if_failed()
                batches.append(CountedRows(tallies.count(stream(), len(terms)), columns))
            return tallies.of(columns)[0], batches

        size = -(-len(streams) // min(thread_count(threads), _MOST_SHARES))
        shares = in_groups(streams, size, lambda _: 1)
        return cls._of_shares(terms, parallel_map(count, shares, threads))

    @classmethod
    def _of_shares(cls, terms: Strings, shares: list[_Share]) -> Self:
        """A thread for each share fills its own stretch of every list."""
        df = np.array([own for own, _ in shares])
        offsets = np.append(0, df.sum(axis=0)).cumsum()
        lists = CountRows(offsets, *np.empty((2, offsets[-1]), np.int32))
        rows = np.cumsum([0, *(sum(len(batch.counts.sizes) for batch in own) for _, own in shares)])
        sizes, measured = np.empty((3, rows[-1]), np.int32), unmarked_count(terms)

        def invert(share: int) -> None:
            ends, row = offsets[:-1] + df[:share].sum(axis=0), int(rows[share])
            _, batches = shares[share]
            batches.reverse()
            while batches:  # Each is freed once it is used.
                batch = batches.pop()
                kernels.invert(batch, row, measured, ends, *lists[1:], sizes.reshape(-1))
                row += len(batch.counts.sizes)

        parallel_map(invert, range(len(shares)), len(shares))
        return cls.of_lists(terms, lists, sizes)

    @classmethod
    def of_lists(cls, terms: Strings, lists: CountRows, sizes: NDArray[np.int32]) -> Self:
        starts = np.empty(len(terms) + 1, np.int64)
        entries = len(lists.indices)
        bits = sizes.shape[1].bit_length() + int(lists.counts.max(initial=0)).bit_length()
        blocks = entries // kernels.BLOCK + len(terms)  # Each has two bytes, and part of another.
        room = np.empty(entries * bits // 8 + 3 * blocks + kernels.SPARE, np.uint8)
        kernels.pack(lists, starts, room)
        room.resize(starts[-1] + kernels.SPARE, refcheck=False)
        room[starts[-1] :] = 0
        return cls(terms, np.diff(lists.indptr).astype(np.int32), starts, room, sizes)

    def well_formed(self) -> bool:
        """Whether the kernels can start on these arrays. They check each list as they unpack it."""
        return (
            len(self.terms) == len(self.df) == len(self.starts) - 1
            and self.starts[-1] + kernels.SPARE == len(self.data)
            and self.df.view(np.uint32).max(initial=0) <= self.sizes.shape[1]
        )

    def adds_only_stop_words_to(self, other: "Postings") -> bool:
        terms = self.terms.take(np.arange(unmarked_count(self.terms)))
        return terms == other.terms and np.array_equal(self.sizes, other.sizes)

    def verify(self) -> None:
        numbering = Numbering([np.ones(self.sizes.shape[1], bool)])
        InvertedFile([self], numbering).lists(np.arange(len(self.df), dtype=np.int32)[None])


class Vocabulary(NamedTuple):
    """The sorted terms of the live documents."""

    terms: Strings
    columns: Columns


class InvertedFile:
    """The live documents of several segments, numbered and counted as a fresh build would have.

    A term is looked up, and its list put together, only when it is asked for.
    """

    def __init__(self, parts: Sequence[Postings], numbering: Numbering) -> None:
        self.parts, self.numbering, self.documents = parts, numbering, len(numbering)
        self._packed = []
        totals = np.zeros(2, np.int64)
        for part, dead, first in zip(parts, numbering.dead, numbering.firsts, strict=False):
            arrays = part.data, part.starts, part.df, part.sizes.reshape(-1)
            self._packed.append(PackedLists(*arrays, dead, first))
            totals += part.totals - part.sizes[:2, dead].sum(axis=1) if len(dead) else part.totals
        self.mean_length, self.mean_distinct = (totals / max(self.documents, 1)).tolist()

    def find(self, terms: Spans) -> Columns:
        columns = np.empty((len(self.parts), len(terms.bounds) // 2), np.int32)
        for row, part in zip(columns, self.parts, strict=True):
            kernels.find_columns(Packed(part.terms.data, part.terms.offsets), *terms, row)
        return columns

    def df(self, columns: Columns) -> NDArray[np.int64]:
        df = np.zeros(columns.shape[1], np.int64)
        self.read(kernels.gather, columns, df, _NOTHING, _NOTHING)
        return df

    def lists(self, columns: Columns) -> CountRows:
        """A row for each term, with its documents and counts."""
        offsets = np.append(0, self.df(columns).cumsum())
        lists = CountRows(offsets, *np.empty((2, offsets[-1]), np.int32))
        self.read(kernels.gather, columns, offsets[:-1].copy(), lists.indices, lists.counts)
        return lists

    def read(self, kernel: Callable[..., int], columns: Columns, *arguments: Any) -> None:
        """Calls a kernel with each segment's lists and columns in turn."""
        for part, packed, own in zip(self.parts, self._packed, columns, strict=True):
            if kernel(packed, own, *arguments) == kernels.DAMAGED:
                raise part.damaged("its posting lists are malformed")

    @cached_property
    def sizes(self) -> NDArray[np.int32]:
        pairs = zip(self.parts, self.numbering.dead, strict=True)
        live = [np.delete(part.sizes, dead, axis=1) for part, dead in pairs]
        return np.ascontiguousarray(np.hstack([np.empty((3, 0), np.int32), *live]))

    @cached_property
    def vocabulary(self) -> Vocabulary:
        terms, places = merge_sorted([part.terms for part in self.parts])
        columns = np.full((len(places), len(terms)), -1, np.int32)
        for row, place in zip(columns, places, strict=True):
            row[place] = np.arange(len(place))
        used = np.flatnonzero(self.df(columns))
        return Vocabulary(terms.take(used), columns.take(used, axis=1))

    def merged(self) -> Postings:
        terms, columns = self.vocabulary
        return Postings.of_lists(terms, self.lists(columns), self.sizes)

    def to_counts(self) -> Counts:
        """The counts by document, as the analyzer itself gives them: without stop words."""
        terms, columns = self.vocabulary
        kept = np.arange(unmarked_count(terms))
        rows = _transposed(self.lists(columns.take(kept, axis=1)), self.documents)
        return Counts(*rows, terms.take(kept))


def _transposed(rows: CountRows, columns: int) -> CountRows:
    indptr = np.empty(columns + 1, np.int64)
    indices, counts = np.empty((2, len(rows.indices)), np.int32)
    kernels.transpose(rows, indptr, indices, counts)
    return CountRows(indptr, indices, counts)
