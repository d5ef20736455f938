"""What a job asks of texts, wherever they are, and the answers for texts in this process."""

from collections.abc import Iterator
from itertools import chain, islice
from operator import length_hint
from typing import Any, Protocol

import numpy as np

from termweight.analysis.detection import OPENING_DOCUMENTS, opening_language
from termweight.engine.counting import gather, sequences
from termweight.engine.statistics import Statistics
from termweight.engine.strings import Strings
from termweight.engine.texts import ListTexts, Texts, as_texts
from termweight.parallel import parallel_map, thread_count
from termweight.scaling.lanes import Analysis, Gatherer

_CHUNK_BYTES = 8 << 20
_ITEM_BYTES = 64  # What a Python object costs, even an empty string.


class Source(Protocol):
    def language(self) -> str:
        """The language of the first texts."""

    def gather(self, analyzer: Analysis) -> Statistics: ...


class Rereadable(Source, Protocol):
    def first_seen(self, analyzer: Analysis) -> Strings:
        """The terms in order of first appearance."""


class InMemory:
    def __init__(self, texts: Any, threads: int | None) -> None:
        self.texts = as_texts(texts)
        self._threads = threads

    def language(self) -> str:
        return opening_language(self.texts)

    def gather(self, analyzer: Analysis) -> Statistics:
        return gather(self.texts, analyzer.recipe, self._threads)

    def first_seen(self, analyzer: Analysis) -> Strings:
        _, ids, terms = sequences(self.texts, analyzer.recipe, self._threads)
        first = np.full(len(terms), len(ids))
        np.minimum.at(first, ids, np.arange(len(ids)))
        return terms.take(np.argsort(first))


class Iterated:
    """An iterator, read once and only by the calling thread, as a database cursor requires."""

    def __init__(self, items: Iterator[Any], threads: int | None) -> None:
        self._items = items
        self._threads = threads

    def language(self) -> str:
        first = list(islice(self._items, OPENING_DOCUMENTS))
        self._items = chain(first, self._items)
        return opening_language(as_texts(first))

    def gather(self, analyzer: Analysis) -> Statistics:
        threads = threads_for(analyzer, thread_count(self._threads))
        gatherer, documents = Gatherer(analyzer.recipe, threads), 0
        for texts in as_chunks(_of_bounded_size(self._items)):
            parallel_map(gatherer.add, texts.batches(), threads)
            documents += len(texts)
        return gatherer.finish(documents)


def threads_for(analyzer: Analysis, threads: int) -> int:
    """A user's tokenizer may not be thread-safe."""
    return 1 if analyzer.recipe.tokenizer else threads


def as_chunks(lists: Iterator[list[Any]]) -> Iterator[Texts]:
    """Successive lists as Texts, whose errors give a document's place among them all."""
    row = 0
    for items in lists:
        kind = type(as_texts(items))
        assert issubclass(kind, ListTexts)
        yield kind(items, row)
        row += len(items)


def _of_bounded_size(items: Iterator[Any]) -> Iterator[list[Any]]:
    chunk, size = [], 0
    for item in items:
        chunk.append(item)
        if isinstance(item, str):
            size += _ITEM_BYTES + len(item)
        else:
            size += _ITEM_BYTES * (1 + length_hint(item))
        if size >= _CHUNK_BYTES:
            yield chunk
            chunk, size = [], 0
    yield chunk
