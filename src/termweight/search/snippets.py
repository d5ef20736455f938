"""Snippets: the stretch of a hit that best shows why it matched, with those words marked."""

import re
from collections import Counter as Tally
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import accumulate, pairwise
from typing import Any, NamedTuple

import numpy as np
from icu4py.breakers import WordBreaker
from numpy.typing import NDArray

from termweight.analysis.analyzer import Analyzer
from termweight.engine.counting import Counter, count, sequences

MARK = "**"
WIDTH = 140
_LEAD = 30
# A long document is narrowed to one passage by the engine, which is far quicker than marking words.
_PASSAGE = re.compile(r".{1,1500}\S{0,100}", re.DOTALL)
_HITS_AT_ONCE = 512


class _Word(NamedTuple):
    start: int
    end: int
    text: str


class _Match(NamedTuple):
    start: int
    end: int
    query_word: frozenset[str]


class Snippets:
    """A column for a Table. Only the rows that are read are worked out."""

    def __init__(
        self,
        analyzer: Analyzer,
        query_of: Callable[[int], str],
        text_of: Callable[[int], str | None],
        pairs: NDArray[np.int64],
    ) -> None:
        """`pairs` has a row for each hit: the position of its query, and its document."""
        self._analyzer = analyzer
        self._query_of = query_of
        self._text_of = text_of
        self._pairs = pairs

    def __len__(self) -> int:
        return len(self._pairs)

    def __getitem__(self, rows: slice) -> "Snippets":
        return Snippets(self._analyzer, self._query_of, self._text_of, self._pairs[rows])

    def __iter__(self) -> Iterator[str | None]:
        single_words = replace(self._analyzer, ngrams=(1, 1)).settle("search")
        for start in range(0, len(self), _HITS_AT_ONCE):
            pairs = self._pairs[start : start + _HITS_AT_ONCE].tolist()
            queries = [self._query_of(query) for query, _ in pairs]
            texts = [self._text_of(document) for _, document in pairs]
            made = snippets(single_words, queries, [text or "" for text in texts])
            yield from (None if text is None else s for text, s in zip(texts, made, strict=True))

    def __reduce__(self) -> tuple[Any, ...]:
        return list, (list(self),)


def snippets(analyzer: Analyzer, queries: list[str], texts: list[str]) -> Iterator[str]:
    """A snippet of each text for the query beside it."""
    passages = [_best_passage(analyzer, *pair) for pair in zip(queries, texts, strict=True)]
    words = {text: _words(text) for text in {*queries, *(passage for passage, _, _ in passages)}}
    distinct = list({word.text for found in words.values() for word in found})
    analysed = sequences(distinct, analyzer.recipe, threads=1).tolist()
    terms = dict(zip(distinct, map(frozenset, analysed), strict=True))
    for query, (passage, has_before, has_after) in zip(queries, passages, strict=True):
        query_words = list(dict.fromkeys(terms[word.text] for word in words[query]))
        matches = _matches(words[passage], query_words, terms)
        start, end = _window(passage, words[passage], matches)
        before, after = has_before or start > 0, has_after or end < len(passage)
        yield "…" * before + _marked(passage, start, end, matches) + "…" * after


def _best_passage(analyzer: Analyzer, query: str, text: str) -> tuple[str, bool, bool]:
    """The passage with the most terms of the query, and whether text comes before and after."""
    passages, best = _PASSAGE.findall(text.strip()) or [""], 0
    if len(passages) > 1:
        counter = Counter(analyzer.recipe, count([query], analyzer.recipe).terms)
        best = int(np.diff(counter.count(passages, threads=1).indptr).argmax())
    return " ".join(passages[best].split()), best > 0, best < len(passages) - 1


def _words(text: str) -> list[_Word]:
    # ICU takes no lone surrogates, and its own spans count UTF-16 units.
    pieces = list(WordBreaker(text.encode(errors="replace").decode(), "en"))
    spans = zip(pairwise(accumulate(map(len, pieces), initial=0)), pieces, strict=True)
    return [_Word(start, end, piece) for (start, end), piece in spans if piece != " "]


def _matches(
    words: list[_Word], query_words: list[frozenset[str]], terms: dict[str, frozenset[str]]
) -> list[_Match]:
    """The words that have a term of the query.

    Where terms are pieces of words, one shared letter is no match to a reader. So words that share
    most of their terms with a query word push out those that share fewer.
    """
    wanted = frozenset[str]().union(*query_words)
    close: list[_Match] = []
    loose: list[_Match] = []
    for word in words:
        own = terms[word.text]
        if not own.isdisjoint(wanted):
            shares = [len(own & other) / max(min(len(own), len(other)), 1) for other in query_words]
            share = max(shares)
            match = _Match(word.start, word.end, query_words[shares.index(share)])
            (close if share > 0.5 else loose).append(match)
    return close or loose


def _window(passage: str, words: list[_Word], matches: list[_Match]) -> tuple[int, int]:
    """About WIDTH characters, cut between words, that hold the most different query words."""
    if len(passage) <= WIDTH:
        return 0, len(passage)
    anchor, most, ahead = 0, 0, 0
    inside = Tally[frozenset[str]]()
    for match in matches:
        while ahead < len(matches) and matches[ahead].start < match.start + WIDTH - _LEAD:
            inside[matches[ahead].query_word] += 1
            ahead += 1
        if len(+inside) > most:
            anchor, most = match.start, len(+inside)
        inside[match.query_word] -= 1
    earliest = min(anchor - _LEAD, len(passage) - WIDTH)
    start = next(word.start for word in words if word.start >= earliest)
    end = max(word.end for word in words if word.start < start + WIDTH)
    return start, min(end, start + WIDTH + _LEAD)


def _marked(passage: str, start: int, end: int, matches: list[_Match]) -> str:
    edges = [start]
    for match in matches:
        if start <= match.start < end:
            if len(edges) > 1 and edges[-1] == match.start:
                edges[-1] = min(match.end, end)  # Neighbours with no space share one mark.
            else:
                edges += [match.start, min(match.end, end)]
    return MARK.join(passage[left:right] for left, right in pairwise([*edges, end]))
