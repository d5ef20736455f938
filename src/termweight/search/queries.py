"""`QueryReader`: from the text of queries to their terms, and from those to counted rows."""

from bisect import bisect_left
from collections.abc import Callable
from functools import lru_cache
from itertools import compress, pairwise

import numpy as np
from numpy.typing import NDArray

from termweight.analysis.analyzer import Analyzer
from termweight.engine.counts import entry_rows, places_of
from termweight.engine.lane import Lane
from termweight.engine.lanes import Lanes
from termweight.engine.recipe import Recipe
from termweight.engine.texts import ListTexts, Texts
from termweight.kernels.arrays import CountRows
from termweight.search.ranker import UNKNOWN, Ranker
from termweight.search.terms import (
    SIMPLE_WORD,
    STOP_MARK,
    has_simple_words,
    simple_terms,
    term_recipe,
    word_recipe,
)

_LONGEST_REMEMBERED = 400
_MOST_KEPT = 1 << 16
_FEWEST_SHOUTED_WORDS = 4


class QueryReader:
    """It knows nothing of the documents, so one serves every commit. Threads may share one."""

    def __init__(self, analyzer: Analyzer) -> None:
        self.analyzer = analyzer
        is_simple = has_simple_words(analyzer)
        self.terms = Splitter(term_recipe(analyzer), simple_terms(analyzer) if is_simple else None)
        self.words = Splitter(word_recipe(analyzer), list if is_simple else None)

    def count_many(self, queries: Texts, ranker: Ranker) -> CountRows:
        """What `count_terms` gives for the `telling` terms of each query of a batch."""
        terms, entries, offsets = self.terms.lanes.lend(_read_sorted, queries, _MOST_KEPT)
        rows = entry_rows(offsets)
        is_stop = entries >= bisect_left(terms, STOP_MARK)
        kept = ~is_stop | (np.bincount(rows[~is_stop], minlength=len(queries)) == 0)[rows]
        pairs, counts = np.unique(rows[kept] << 32 | entries[kept], return_counts=True)
        is_used = np.bincount(entries[kept], minlength=len(terms)) > 0
        numbers = np.empty(len(terms), np.int32)
        numbers[is_used] = ranker.numbers(list(compress(terms, is_used.tolist())))
        numbers = numbers[pairs & 0xFFFFFFFF]
        known = numbers != UNKNOWN
        indptr = pairs[known].searchsorted(np.arange(len(queries) + 1) << 32)
        return CountRows(indptr, numbers[known], counts[known].astype(np.int32))


class Splitter:
    """What a recipe makes of short texts, for which a call of the engine costs more than a search.

    No term reaches across a space, word n-grams aside, so each piece between spaces is worked out
    once and remembered. `shortcut` gives the term of each simple word, as the recipe would.
    """

    def __init__(self, recipe: Recipe, shortcut: Callable[[list[str]], list[str]] | None) -> None:
        self.lanes, self._shortcut = Lanes(recipe), shortcut
        self._by_piece = recipe.ngrams == (1, 1) and not recipe.tokenizer
        self._known: dict[str, list[str]] = {}

    def of(self, text: str) -> list[str]:
        if not self._by_piece or len(text) > _LONGEST_REMEMBERED:
            return self.of_each(ListTexts([text]))[0]
        pieces, known = text.split(" "), self._known
        try:
            terms: list[str] = []
            for piece in pieces:
                terms += known[piece]
            return terms
        except KeyError:
            if len(known) > _MOST_KEPT:
                known = self._known = {}  # Not cleared in place: other threads may be reading it.
            new = [piece for piece in pieces if piece not in known]
            known.update(zip(new, self._of_pieces(new), strict=True))
            return [term for piece in pieces for term in known[piece]]

    def of_each(self, texts: Texts) -> list[list[str]]:
        return self.lanes.lend(_read_each, texts, _MOST_KEPT)

    def _of_pieces(self, pieces: list[str]) -> list[list[str]]:
        words = [match[1].lower() for match in map(SIMPLE_WORD.fullmatch, pieces) if match]
        if self._shortcut and len(words) == len(pieces):
            return [[term] for term in self._shortcut(words)]
        return self.of_each(ListTexts(pieces))


def count_terms(terms: list[str], ranker: Ranker) -> CountRows:
    """One query's row, without the terms that no document has."""
    counts: dict[int, int] = {}
    for number in ranker.numbers(sorted(terms)):
        counts[number] = counts.get(number, 0) + 1
    counts.pop(UNKNOWN, None)
    size, entries = len(counts), np.array([*counts, *counts.values()], np.int32)
    return CountRows(_one_row(size), entries[:size], entries[size:])


@lru_cache(maxsize=64)
def _one_row(entries: int) -> NDArray[np.int64]:
    return np.array((0, entries), np.int64)


def unshouted(query: str) -> str:
    """In a sentence of capitals, IT and WHO are no abbreviations."""
    is_shouted = query.isupper() and len(query.split()) >= _FEWEST_SHOUTED_WORDS
    return query.lower() if is_shouted else query


def each_unshouted(queries: list[str]) -> list[str]:
    return [unshouted(query) if query.isupper() else query for query in queries]


def _read_each(lane: Lane, batch: Texts) -> list[list[str]]:
    numbers, offsets = lane.read(batch)
    terms, edges = lane.strings().take(numbers).tolist(), offsets.tolist()
    return [terms[start:end] for start, end in pairwise(edges)]


def _read_sorted(
    lane: Lane, batch: Texts
) -> tuple[list[str], NDArray[np.int64], NDArray[np.int64]]:
    """The distinct terms in order, and each text's terms as places among them."""
    numbers, offsets = lane.read(batch)
    terms, order = lane.strings().sorted(np.flatnonzero(np.bincount(numbers)))
    return terms.tolist(), places_of(order, lane.interner.size)[numbers].astype(np.int64), offsets
