"""Every document's words in order, neither stemmed nor removed: for phrases, prefixes and typos."""

from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from typing import Any, Self

import numpy as np
import pyarrow.compute as pc
from numpy.typing import NDArray

from termweight import arrow
from termweight.analysis.analyzer import Analyzer
from termweight.engine.counts import places_of
from termweight.engine.lanes import Lanes
from termweight.engine.spans import Spans
from termweight.engine.strings import Strings, merge_sorted
from termweight.engine.tallies import Stream
from termweight.errors import TermweightError
from termweight.kernels.arrays import Packed
from termweight.kernels.ranking import words as kernels
from termweight.kernels.ranking.words import WordRows
from termweight.search.numbering import Numbering
from termweight.search.terms import word_recipe
from termweight.search.written import Written
from termweight.storage.compression import joined, width_of

Documents = NDArray[np.int32]  # Ascending.
NO_DOCUMENTS = np.empty(0, np.int32)

# Listing the words' places costs as much as many scans, so a few phrases do without.
_SCANS_BEFORE_LISTING = 32
# A scan passes this many words in the time of looking at one place. Commoner words are not listed.
_PLACES_IN_A_SCAN = 256


class NoWordsError(TermweightError):
    """The order and spelling of the documents' words are not known."""


class Wording:
    """One segment's words, the commonest first, and each row as a sequence of their numbers."""

    def __init__(self, words: Strings, read_rows: Callable[[], WordRows]) -> None:
        self.words, self._read_rows = words, read_rows
        self._scans = 0
        self._numbers: dict[str, int] = {}

    @classmethod
    def of_texts(cls, texts: Any, analyzer: Analyzer, threads: int | None) -> Self:
        lanes = Lanes(word_recipe(analyzer), threads)
        pieces = lanes.map(lambda lane, batch: (lane, lane.read(batch)), texts)
        strings = {lane: lane.strings() for lane, _ in pieces}
        return cls.of([(strings[lane], stream) for lane, stream in pieces])

    @classmethod
    def of_written(cls, written: Written, analyzer: Analyzer, threads: int) -> Self:
        words, streams = written.as_texts(word_recipe(analyzer), threads)
        return cls.of([(words, stream()) for stream in streams])

    @classmethod
    def of(cls, pieces: list[tuple[Strings, Stream]]) -> Self:
        """From successive streams, each with the strings that it numbers. Many may share those.

        Numbering the words by frequency makes most numbers small, so that they compress well.
        """
        sources = {id(strings): strings for strings, _ in pieces}
        tallies = {key: np.zeros(len(strings), np.int64) for key, strings in sources.items()}
        for strings, stream in pieces:
            kernels.tally_words(stream.numbers, tallies[id(strings)])
        used = {key: sources[key].sorted(np.flatnonzero(own)) for key, own in tallies.items()}
        words, columns = merge_sorted([own for own, _ in used.values()])
        totals = np.zeros(len(words), np.int64)
        for (key, (_, numbers)), own in zip(used.items(), columns, strict=True):
            totals[own] += tallies[key][numbers]
        order = np.argsort(-totals, kind="stable")
        ranks = places_of(order, len(words))
        tables = {key: np.zeros(len(strings), np.int32) for key, strings in sources.items()}
        for (key, (_, numbers)), own in zip(used.items(), columns, strict=True):
            tables[key][numbers] = ranks[own]

        offsets = np.concatenate([[0], *(np.diff(stream.offsets) for _, stream in pieces)]).cumsum()
        size, filled = int(offsets[-1]), 0
        planes = np.empty(width_of(len(words)) * size, np.uint8)
        for strings, stream in pieces:
            kernels.renumber(stream.numbers, tables[id(strings)], planes, size, filled)
            filled += len(stream.numbers)
        return cls(words.take(order), lambda: WordRows(planes, offsets))

    @cached_property
    def rows(self) -> WordRows:
        return self._read_rows()

    @property
    def planes(self) -> NDArray[np.uint8]:
        planes, offsets = self.rows
        return planes.reshape(-1 if len(planes) else 1, offsets[-1])

    def rows_with_phrase(self, phrase: list[str]) -> Documents:
        """The rows that have these words, one after another."""
        numbers = [*map(self._number, phrase)]
        if min(numbers) < 0:
            return NO_DOCUMENTS
        rarest, wanted = max(numbers), np.array(numbers, np.int32)
        self._scans += 1
        if self._scans > _SCANS_BEFORE_LISTING:
            first, edges, places = self._places
            if rarest >= first:
                own = places[edges[rarest] : edges[rarest + 1]]
                return kernels.find_phrase(self.rows, wanted, numbers.index(rarest), own)
        return kernels.scan_for_phrase(self.rows, wanted)

    def rows_with_prefix(self, prefix: str) -> Documents:
        marks = np.empty(len(self.rows.offsets) - 1, np.uint8)
        kernels.mark_rows(self.rows, _start_with(self.words, prefix), marks)
        return np.flatnonzero(marks).astype(np.int32)

    def words_without(self, dead: NDArray[np.int32]) -> Strings:
        """Those that the other rows have."""
        if not len(dead):
            return self.words
        return self.words.take(np.flatnonzero(self._totals > self._totals_of(dead)))

    def stream_without(self, dead: NDArray[np.int32]) -> Stream:
        lengths = np.diff(self.rows.offsets)
        alive = np.ones(len(lengths), bool)
        alive[dead] = False
        numbers = joined(self.planes, np.uint32)[alive.repeat(lengths)]
        return Stream(numbers, np.append(0, lengths[alive].cumsum()))

    def _number(self, word: str) -> int:
        number = self._numbers.get(word, -1)
        if number < 0 and (number := int(self.words.find(Spans.of([word]))[0])) >= 0:
            self._numbers[word] = number
        return number

    def _totals_of(self, rows: NDArray[np.int32]) -> NDArray[np.int64]:
        totals = np.zeros(len(self.words), np.int64)
        kernels.count_words(self.rows, rows, totals)
        return totals

    @cached_property
    def _totals(self) -> NDArray[np.int64]:
        return self._totals_of(np.arange(len(self.rows.offsets) - 1, dtype=np.int32))

    @cached_property
    def _places(self) -> tuple[int, NDArray[np.int64], NDArray[np.uint32]]:
        """The first word that has its places listed, where each list starts, and the lists."""
        totals = self._totals.copy()
        first = int(np.argmin(totals * _PLACES_IN_A_SCAN > totals.sum()))
        totals[:first] = 0
        edges = np.append(0, totals).cumsum() + 1
        places, ends = np.empty(edges[-1], np.uint32), edges[:-1].copy()
        ends[:first] = 0  # A spare place, which spares the kernel a branch.
        kernels.place_words(self.rows, first, ends, places)
        return first, edges, places


class LiveWords:
    """The words of the live documents of several segments, and of their files' `names`."""

    def __init__(
        self, parts: Sequence[Wording], numbering: Numbering, names: Sequence[Wording] = ()
    ) -> None:
        self._parts, self._numbering, self._names = parts, numbering, names

    def with_names(self, names: Wording) -> "LiveWords":
        """`names` has a row for each live document."""
        return LiveWords(self._parts, self._numbering, [names])

    def with_phrase(self, words: list[str]) -> Documents:
        """The documents that have these words one after another."""
        return self._documents(Wording.rows_with_phrase, words)

    def with_prefix(self, prefix: str) -> Documents:
        return self._documents(Wording.rows_with_prefix, prefix)

    def completions(self, prefix: str) -> list[str]:
        """The words that start with `prefix`, sorted."""
        return starting_with(prefix, self._words)

    def nearest(self, typed: str, most_edits: int) -> list[str]:
        """The words that are the fewest edits from `typed`, sorted, unless that is too many."""
        codes = np.array(list(map(ord, typed)), np.int32)
        edits = [np.empty(len(words), np.uint8) for words in self._words]
        for words, own in zip(self._words, edits, strict=True):
            kernels.count_edits(Packed(words.data, words.offsets), codes, most_edits, own)
        fewest = min((own.min(initial=most_edits) for own in edits), default=0)
        return _chosen(self._words, [own == fewest for own in edits])

    def merged(self) -> Wording:
        pairs = zip(self._parts, self._numbering.dead, strict=True)
        return Wording.of([(part.words, part.stream_without(dead)) for part, dead in pairs])

    @cached_property
    def _words(self) -> list[Strings]:
        """Of each segment, without those that only deleted documents have."""
        live = map(Wording.words_without, self._parts, self._numbering.dead)
        return [*live, *(names.words for names in self._names)]

    def _documents(self, rows_with: Callable[[Wording, Any], Documents], asked: Any) -> Documents:
        found = NO_DOCUMENTS
        for position, part in enumerate(self._parts):
            own = self._numbering.documents(position, rows_with(part, asked))
            found = np.concatenate([found, own]) if position else own
        for names in self._names:
            found = np.union1d(found, rows_with(names, asked))
        return found


def in_both(left: Documents, right: Documents) -> Documents:
    fewer, more = (left, right) if len(left) <= len(right) else (right, left)
    return fewer[more.take(more.searchsorted(fewer), mode="clip") == fewer]


def starting_with(prefix: str, parts: list[Strings]) -> list[str]:
    return _chosen(parts, [_start_with(words, prefix) for words in parts])


def containing(pieces: Iterable[str], parts: list[Strings]) -> list[str]:
    pattern = "|".join(rf"\Q{piece}\E" for piece in pieces)
    marks = [pc.match_substring_regex(words.to_arrow(), pattern) for words in parts]
    return _chosen(parts, list(map(arrow.to_numpy, marks)))


def _start_with(words: Strings, prefix: str) -> NDArray[np.bool_]:
    return arrow.to_numpy(pc.starts_with(words.to_arrow(), prefix))


def _chosen(parts: list[Strings], marks: list[NDArray[np.bool_]]) -> list[str]:
    pairs = zip(parts, marks, strict=True)
    return sorted({word for words, marked in pairs for word in words.take(np.flatnonzero(marked))})
