"""Counts texts: every term, the terms of a fixed vocabulary, or the terms in their order."""

import math
from collections.abc import Iterator
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import DTypeLike, NDArray

from termweight.engine.counts import Counts, SparseRows
from termweight.engine.intake import as_texts
from termweight.engine.lane import CountedBatch, Lane
from termweight.engine.lanes import Ending, Lanes, Parts, with_count
from termweight.engine.recipe import Recipe
from termweight.engine.shelf import grown
from termweight.engine.statistics import Statistics
from termweight.engine.strings import Strings
from termweight.engine.tallies import Stream
from termweight.engine.tally import Convert, Tally, WaitingBatches, batch_rows, copy_counts
from termweight.engine.texts import Texts
from termweight.parallel import fork_safe_lock, in_groups, parallel_map

_FEW_TEXTS = 16
# Setting a lane up costs more than counting a short text. So small calls reuse a lane, until it
# holds this many strings.
KEPT_STRINGS = 1 << 16
_ENTRIES_AT_ONCE = 1 << 19
_indexing = fork_safe_lock()


def count(texts: Any, recipe: Recipe, threads: int | None = None) -> Counts:
    """The counts of every term, in sorted columns."""
    statistics, counted = tally(texts, recipe, threads)
    return Counts(*counted.rows(), statistics.terms).with_statistics(statistics)


def tally(texts: Any, recipe: Recipe, threads: int | None = None) -> tuple[Statistics, Tally]:
    """The statistics, and the counts in a form that can still be pruned and weighed."""
    lanes = Lanes(recipe, threads)
    counted = _waiting_counts(lanes, texts, tally=True, ending=Lane.finish)
    statistics = lanes.finish()
    return statistics, Tally(counted, len(statistics.terms), True, threads)


def _waiting_counts(lanes: Lanes, texts: Any, tally: bool, ending: Ending) -> WaitingBatches:
    def count_batch(lane: Lane, batch: Texts) -> CountedBatch:
        return lane.count(lane.read(batch), tally)

    texts, documents = with_count(texts)
    waiting = WaitingBatches(documents)
    lanes.map(count_batch, texts, then=waiting.add, ending=ending)
    return waiting


def gather(
    texts: Any, recipe: Recipe, threads: int | None = None, room: float = math.inf
) -> Statistics:
    """The statistics alone, in memory that does not grow with the number of texts."""
    lanes = Lanes(recipe, threads)
    lanes.map(tally_batch, texts, room, ending=Lane.finish)
    return lanes.finish()


def tally_batch(lane: Lane, batch: Texts) -> None:
    lane.count(lane.read(batch))


class Sequences(NamedTuple):
    """Each text's terms in order: text `i` has `terms[ids[offsets[i]:offsets[i + 1]]]`."""

    offsets: NDArray[np.int64]
    ids: NDArray[np.int32]
    terms: Strings

    def tolist(self) -> list[list[str]]:
        terms = self.terms.tolist()
        flat, offsets = [terms[number] for number in self.ids.tolist()], self.offsets.tolist()
        return [flat[start:end] for start, end in pairwise(offsets)]


def sequences(texts: Any, recipe: Recipe, threads: int | None = None) -> Sequences:
    def read(lane: Lane, batch: Texts) -> tuple[Lane, Stream]:
        stream = lane.read(batch)
        lane.count(stream)
        return lane, stream

    lanes = Lanes(recipe, threads)
    streams = lanes.map(read, texts, ending=Lane.finish)
    terms = lanes.finish().terms
    ids = parallel_map(lambda read: read[0].columns.take(read[1].numbers), streams, threads)
    lengths = [np.diff(stream.offsets) for _, stream in streams]
    offsets = np.cumsum(np.concatenate([np.zeros(1, np.int64), *lengths]))
    return Sequences(offsets, np.concatenate([np.empty(0, np.int32), *ids]), terms)


class Counter:
    """Counts against a fixed vocabulary, dropping other terms. Threads may share one."""

    def __init__(self, recipe: Recipe, terms: Strings) -> None:
        self.recipe = recipe
        self.terms = terms
        self.column_count = len(terms)
        self._kept = Lanes(recipe)
        with _indexing:
            terms.lookup()  # Built once, not on every thread.

    def count(self, texts: Any, threads: int | None = None) -> Counts:
        return Counts(*self.rows(texts, threads=threads), self.terms)

    def rows(
        self,
        texts: Any,
        convert: Convert = copy_counts,
        dtype: DTypeLike = np.int32,
        threads: int | None = None,
        narrow: bool = False,
        sizes: list[NDArray[np.int32]] | None = None,
    ) -> SparseRows:
        """`sizes` gets, batch by batch, each text's number of different terms, known or not."""
        if not isinstance(texts, Parts) and (texts := as_texts(texts)).is_one_batch():
            counted = self._kept.lend(self._count, texts, KEPT_STRINGS)
            if sizes is not None:
                sizes.append(counted.packed.sizes)
            return batch_rows(counted, self.column_count, convert, dtype)
        lanes = Lanes(self.recipe, threads)
        waiting = _waiting_counts(lanes, texts, tally=False, ending=self._find_columns)
        if sizes is not None:
            sizes += [batch.packed.sizes for batch in waiting.batches]
        return Tally(waiting, self.column_count, False, threads).rows(convert, dtype, narrow)

    def in_runs(self, texts: Texts, room: int) -> Iterator[SparseRows]:
        """The rows in bounded memory, on this thread, in runs that depend on the texts alone."""
        counted = (self._kept.lend(self._count, batch, room) for batch in texts.batches())
        for run in in_groups(counted, _ENTRIES_AT_ONCE, lambda batch: len(batch.packed.entries)):
            waiting = WaitingBatches(sum(len(batch.packed.sizes) for batch in run))
            for batch in run:
                waiting.add(batch)
            yield Tally(waiting, self.column_count, False, 1).rows()

    def _find_columns(self, lane: Lane) -> None:
        """At the lane's end, so that the two tables do not share the cache."""
        lane.find_columns(self.terms.find)
        lane.close()

    def _count(self, lane: Lane, batch: Texts) -> CountedBatch:
        counted = lane.count(lane.read(batch), tally=False)
        lane.find_columns(self.terms.find)
        return counted


class OpenCounter:
    """As `count` and `sequences`, but reuses its lanes for small calls. Threads may share one."""

    def __init__(self, recipe: Recipe) -> None:
        self._recipe = recipe
        self._kept = Lanes(recipe)

    def count(self, texts: Texts, threads: int | None = None) -> Counts:
        if _are_few(texts):
            return self._kept.lend(_count_alone, texts, KEPT_STRINGS)
        return count(texts, self._recipe, threads)

    def sequences(self, texts: Texts, threads: int | None = None) -> Sequences:
        if _are_few(texts):
            return self._kept.lend(_list_alone, texts, KEPT_STRINGS)
        return sequences(texts, self._recipe, threads)


def _are_few(texts: Texts) -> bool:
    return len(texts) <= _FEW_TEXTS and texts.is_one_batch()


def _read_alone(lane: Lane, batch: Texts) -> tuple[Stream, Strings]:
    """Makes the terms of this batch the lane's columns, whatever else it has met."""
    stream = lane.read(batch)
    terms, numbers = lane.strings().sorted(list(set(stream.numbers.tolist())))
    if len(lane.columns) < lane.interner.size:
        lane.columns = grown(lane.columns, lane.interner.capacity)
    lane.columns[numbers] = np.arange(len(terms))
    return stream, terms


def _count_alone(lane: Lane, batch: Texts) -> Counts:
    stream, terms = _read_alone(lane, batch)
    rows = batch_rows(lane.count(stream, tally=False), len(terms), copy_counts, np.int32)
    return Counts(*rows, terms)


def _list_alone(lane: Lane, batch: Texts) -> Sequences:
    stream, terms = _read_alone(lane, batch)
    return Sequences(stream.offsets, lane.columns[stream.numbers], terms)
