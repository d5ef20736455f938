"""The passes that a job makes over texts, written once for wherever the texts are.

A source is in memory, an iterator, or divided into pieces. An executor hands pieces to threads or
to workers, which read them for themselves.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import chain, islice
from operator import length_hint
from typing import Any, Protocol, TypeVar

import numpy as np

from termweight import progress
from termweight.engine.allocator import release_freed_memory
from termweight.engine.counting import gather, sequences, tally_batch
from termweight.engine.intake import as_texts
from termweight.engine.interner import Interner
from termweight.engine.lanes import Lanes, Parts, lane_room
from termweight.engine.recipe import Recipe
from termweight.engine.statistics import Statistics
from termweight.engine.strings import Strings
from termweight.engine.texts import ListTexts, Texts
from termweight.parallel import for_each_item, thread_count

Result = TypeVar("Result")
# Does a run of neighbouring pieces on so many threads.
Work = Callable[[list[Any], int], Result]
# Joins the results of neighbouring runs. How they were grouped must make no difference.
Merge = Callable[[list[Result]], Result]
# Cuts the first texts down to what the caller needs, before a worker sends them back.
Shorten = Callable[[Iterable[str]], list[str]]

_PART_BYTES = 8 << 20
_ITEM_BYTES = 64  # What a Python object costs, even an empty string.


class Analysis(Protocol):
    """A settled analyzer. It can be sent to a worker, which a recipe cannot."""

    @property
    def recipe(self) -> Recipe: ...


class Piece(Protocol):
    """A share of the input. `account` is what its last reading has to tell, such as its size."""

    account: Any

    def __iter__(self) -> Iterator[Texts]: ...


class InMemory:
    def __init__(self, texts: Any, threads: int | None) -> None:
        self.texts = texts
        self.threads = threads

    def opening(self, count: int, shorten: Shorten) -> list[str]:
        """The first texts, without using them up."""
        return shorten(islice(as_texts(self.texts), count))

    def gather(self, analyzer: Analysis) -> Statistics:
        return gather(self.texts, analyzer.recipe, self.threads)

    def first_seen(self, analyzer: Analysis) -> Strings:
        """The terms in order of first appearance."""
        _, ids, terms = sequences(self.texts, analyzer.recipe, self.threads)
        first = np.full(len(terms), len(ids))
        np.minimum.at(first, ids, np.arange(len(ids)))
        return terms.take(np.argsort(first))


class Iterated(InMemory):
    """An iterator, read once and only by the calling thread, as a database cursor requires."""

    def opening(self, count: int, shorten: Shorten) -> list[str]:
        first = list(islice(self.texts, count))
        self.texts = chain(first, self.texts)
        return shorten(as_texts(first))

    def gather(self, analyzer: Analysis) -> Statistics:
        room = lane_room(thread_count(self.threads))
        return gather(
            Parts(as_parts(_of_bounded_size(self.texts))), analyzer.recipe, self.threads, room
        )


class Executor:
    """Does the work on this process's threads. `on_dask.Dask` divides it among workers."""

    def __init__(self, threads: int) -> None:
        self.threads = threads

    def fold(
        self, work: Work[Result], merge: Merge[Result], pieces: list[Any], size: int | None = None
    ) -> Result:
        """The result of `work` on all the pieces. Give their bytes if results are large."""
        return work(pieces, self.threads)


class Divided(ABC):
    """Pieces of `size` bytes in all. Whoever counts a piece also reads it."""

    def __init__(self, pieces: list[Any], executor: Executor, size: int | None = None) -> None:
        self.pieces = pieces
        self.executor = executor
        self._size = size

    def opening(self, count: int, shorten: Shorten) -> list[str]:
        texts: list[str] = []
        start, end = 0, 1
        while len(texts) < count and start < len(self.pieces):
            work = partial(_opening, count - len(texts), shorten)
            texts += self.executor.fold(work, concatenated, self.pieces[start:end])
            start, end = end, 4 * end
        return texts[:count]

    def gather(self, analyzer: Analysis) -> Statistics:
        merge = partial(Statistics.merge, threads=1)
        statistics = self.run(partial(_gather, analyzer), merge, self._size)
        release_freed_memory()
        return statistics

    def first_seen(self, analyzer: Analysis) -> Strings:
        return self.run(partial(_first_seen, analyzer), _without_repeats, self._size)

    def run(self, work: Work[Result], merge: Merge[Result], size: int | None = None) -> Result:
        """One whole pass, whose accounts are recorded."""
        result, accounts = self.executor.fold(
            partial(_with_accounts, work), partial(_merge_with_accounts, merge), self.pieces, size
        )
        self.record(accounts)
        return result

    @abstractmethod
    def record(self, accounts: list[Any]) -> None:
        """Takes in the account of each piece."""


Source = InMemory | Divided


def read_pieces(
    doing: str, work: Callable[[Any], object], pieces: Sequence[Iterable[Any]], threads: int | None
) -> None:
    """`work` on all that the pieces yield, in no fixed order, with progress shown as `doing`."""

    def reader(piece: Iterable[Any]) -> Iterator[Any]:
        yield from piece
        advance(1)

    with progress.task(doing, len(pieces) if len(pieces) > 1 else None) as advance:
        for_each_item(work, list(map(reader, pieces)), threads)


def as_parts(lists: Iterable[list[Any]]) -> Iterator[Texts]:
    """Successive lists as Texts, whose errors give a document's place among them all."""
    row = 0
    for items in lists:
        kind = type(as_texts(items))
        assert issubclass(kind, ListTexts)
        yield kind(items, row)
        row += len(items)


def _of_bounded_size(items: Iterator[Any]) -> Iterator[list[Any]]:
    part, size = [], 0
    for item in items:
        part.append(item)
        if isinstance(item, str):
            size += _ITEM_BYTES + len(item)
        else:
            size += _ITEM_BYTES * (1 + length_hint(item))
        if size >= _PART_BYTES:
            yield part
            part, size = [], 0
    yield part


def concatenated(lists: list[list[Any]]) -> list[Any]:
    return list(chain.from_iterable(lists))


def _with_accounts(work: Work[Result], pieces: list[Piece], threads: int) -> tuple[Result, list]:
    return work(pieces, threads), [piece.account for piece in pieces]


def _merge_with_accounts(merge: Merge[Result], parts: list[tuple]) -> tuple[Result, list]:
    return merge([result for result, _ in parts]), concatenated([told for _, told in parts])


def _opening(count: int, shorten: Shorten, pieces: list[Piece], threads: int) -> list[str]:
    return shorten(islice((text for piece in pieces for part in piece for text in part), count))


def _gather(analyzer: Analysis, pieces: list[Piece], threads: int) -> Statistics:
    lanes, room = Lanes(analyzer.recipe, threads), lane_room(threads)

    def add(texts: Texts) -> None:
        for batch in texts.batches():
            lanes.lend(tally_batch, batch, room)

    read_pieces("Counting", add, pieces, lanes.threads)
    return lanes.finish()


def _first_seen(analyzer: Analysis, pieces: list[Piece], threads: int) -> Strings:
    parts = chain.from_iterable(pieces)
    return _without_repeats(InMemory(texts, threads).first_seen(analyzer) for texts in parts)


def _without_repeats(parts: Iterable[Strings]) -> Strings:
    interner = Interner()
    for part in parts:
        interner.add(*part.spans())
    return Strings.from_interner(interner).take(np.arange(interner.size))  # Without its spare room.
