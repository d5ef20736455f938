"""Snippets: the stretch of a hit that best shows why it matched, with those words marked."""

import re
from collections import Counter as Tally
from collections.abc import Callable, Iterator
from functools import cache, partial
from itertools import accumulate, chain, compress, pairwise, repeat
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from termweight.analysis.analyzer import Analyzer
from termweight.engine.counts import entry_rows
from termweight.engine.lane import Lane
from termweight.engine.places import Word, locate
from termweight.engine.spans import Spans
from termweight.engine.texts import ListTexts
from termweight.search.operators import Wish
from termweight.search.terms import telling, term_recipe, word_recipe
from termweight.search.unspaced import has_unspaced, whole_words

MARK = "**"
WIDTH = 140
_LEAD = 30  # Characters shown before the first match.
# A long document is first narrowed to one passage, so that Python sees few of its words.
_PASSAGE = re.compile(r".{1,1500}\S{0,100}", re.DOTALL)
_HITS_AT_ONCE = 512


# For each term of a query, all the terms of the word that gave it.
_Wanted = dict[int, frozenset[int]]


class _Match(NamedTuple):
    start: int
    end: int
    terms: frozenset[int]  # Those of the query, so that a whole name counts for more than a part.


class _Excerpt(NamedTuple):
    """The best stretch of a text, from `start` to `end`, and the `window` of it that is shown.

    `window` and `matches` are places in `passage`, which is that stretch with single spaces.
    """

    text: str
    start: int
    end: int
    passage: str
    window: tuple[int, int]
    matches: list[_Match]

    def snippet(self) -> str:
        first, last = self.window
        before = first > 0 or bool(self.text[: self.start].strip())
        after = last < len(self.passage) or bool(self.text[self.end :].strip())
        return "…" * before + _marked(self.passage, first, last, self.matches) + "…" * after

    def lines_before_match(self) -> int:
        """Of the lines that are shown, the first with the most words of the query."""
        words = re.finditer(r"\S+", self.text[self.start : self.end])
        starts = [self.start + word.start() for word in words]
        found: dict[int, set[int]] = {}
        for match in self.matches:
            if self.window[0] <= match.start < self.window[1]:
                place = starts[self.passage.count(" ", 0, match.start)]
                found.setdefault(self.text.count("\n", 0, place), set()).update(match.terms)
        return max(found, key=lambda line: len(found[line]), default=0)


class Snippets:
    """A column for a Table. Only the rows that are read are worked out."""

    def __init__(
        self,
        analyzer: Analyzer,
        query_of: Callable[[int], Wish | str],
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

    def __getitem__(self, rows: slice | NDArray[np.integer]) -> "Snippets":
        return Snippets(self._analyzer, self._query_of, self._text_of, self._pairs[rows])

    def __iter__(self) -> Iterator[str | None]:
        return (found.snippet() if found else None for found in self._each_excerpt())

    def lines_before_matches(self) -> Iterator[int]:
        return (found.lines_before_match() if found else 0 for found in self._each_excerpt())

    def _each_excerpt(self) -> Iterator[_Excerpt | None]:
        analyzer = self._analyzer.settle("search")
        for start in range(0, len(self), _HITS_AT_ONCE):
            pairs = self._pairs[start : start + _HITS_AT_ONCE].tolist()
            queries = [self._query_of(query) for query, _ in pairs]
            texts = [self._text_of(document) for _, document in pairs]
            made = _excerpts(analyzer, queries, [text or "" for text in texts])
            yield from (None if text is None else s for text, s in zip(texts, made, strict=True))

    def __reduce__(self) -> tuple[Any, ...]:
        return list, (list(self),)


def _excerpts(
    analyzer: Analyzer, queries: list[Wish | str], texts: list[str]
) -> Iterator[_Excerpt]:
    """An excerpt of each text for the query beside it."""
    lane, phrase_lane = Lane(term_recipe(analyzer)), Lane(word_recipe(analyzer))

    @cache
    def wanted(query: Wish | str) -> _Wanted:
        """The terms that score, so no stop word unless it does."""
        text = query if isinstance(query, str) else " ".join(query.loose)
        places = locate(lane, ListTexts([text]))
        terms = lane.strings().take(places.terms).tolist()
        scoring = set(telling(terms) if isinstance(query, str) else query.terms)
        kept = set(compress(places.terms.tolist(), map(scoring.__contains__, terms)))
        words = [frozenset(kept.intersection(word.terms)) for word in places.of_text(0)]
        return {term: word for word in words for term in word}

    @cache
    def runs(query: Wish | str) -> list[list[str]]:
        text = query if isinstance(query, str) else " ".join(query.loose)
        whole = has_unspaced(text) and whole_words(analyzer)
        return whole.to_mark(text) if whole else []

    def phrases_in(text: str, query: Wish | str) -> list[_Match]:
        if isinstance(query, str) or not query.phrases:
            return []
        return _phrase_matches(phrase_lane, query.phrases, text)

    spans = [
        _best_passage(lane, wanted(query), text, partial(phrases_in, query=query))
        for query, text in zip(queries, texts, strict=True)
    ]
    passages = [" ".join(text[a:b].split()) for text, (a, b) in zip(texts, spans, strict=True)]
    places = locate(lane, ListTexts(passages))
    for at, passage in enumerate(passages):
        words, query = places.of_text(at), queries[at]
        matches = _matches(words, wanted(query))
        if whole := _run_matches(phrase_lane, runs(query), passage):
            matches = [*whole, *(m for m in matches if not has_unspaced(passage[m.start]))]
        matches = sorted([*matches, *phrases_in(passage, query)])
        if not matches and isinstance(query, Wish):
            # A prefix finds words without their accents, and können so spelt is no stop word.
            matches = sorted(_phrase_matches(phrase_lane, [[w] for w in query.loose], passage))
        yield _Excerpt(texts[at], *spans[at], passage, _window(passage, words, matches), matches)


def _phrase_matches(lane: Lane, phrases: list[list[str]], text: str) -> list[_Match]:
    return list(chain(*_phrase_places(lane, phrases, text)))


def _phrase_places(lane: Lane, phrases: list[list[str]], text: str) -> list[list[_Match]]:
    """For each phrase, the places where the text has all of it."""
    places = locate(lane, ListTexts([text]))
    matches: list[list[_Match]] = []
    owners = entry_rows(places.term_offsets)
    for position, phrase in enumerate(phrases):
        firsts = np.arange(len(owners) - len(phrase) + 1)
        for step, word in enumerate(lane.interner.find(*Spans.of(phrase)).tolist()):
            firsts = firsts[places.terms[firsts + step] == word]
        starts, ends = places.starts[owners[firsts]], places.ends[owners[firsts + len(phrase) - 1]]
        own = frozenset([-1 - position])  # Like no word's terms.
        matches.append(list(map(_Match, starts.tolist(), ends.tolist(), repeat(own))))
    return matches


def _run_matches(lane: Lane, words: list[list[str]], text: str) -> list[_Match]:
    """For words of scripts without spaces: where each is, or failing that its other forms."""
    if not words:
        return []
    runs = [list(run) for forms in words for run in forms]
    found, edges = _phrase_places(lane, runs, text), accumulate(map(len, words), initial=0)
    return [match for a, b in pairwise(edges) for match in found[a] or chain(*found[a + 1 : b])]


def _best_passage(
    lane: Lane, wanted: _Wanted, text: str, phrases_in: Callable[[str], list[_Match]]
) -> tuple[int, int]:
    """The start and end of where a phrase is, or else most of the query."""
    passages = list(_PASSAGE.finditer(text, len(text) - len(text.lstrip())))
    if len(passages) <= 1:
        return 0, len(text)
    if phrases := phrases_in(text):
        return max(phrases[0].start - 2 * WIDTH, 0), phrases[0].end + 2 * WIDTH
    found = []
    for batch in ListTexts([passage[0] for passage in passages]).batches():
        places = locate(lane, batch)
        for terms in np.split(places.terms, places.term_offsets[places.offsets[1:-1]]):
            found.append(len(wanted.keys() & set(terms.tolist())))
    return passages[found.index(max(found))].span()


def _matches(words: list[Word], wanted: _Wanted) -> list[_Match]:
    """The words that have a term of the query, from left to right.

    Where terms are pieces of words, one shared letter is no match to a reader. So words that share
    most of their terms with a query word push out the others.
    """
    close: list[_Match] = []
    loose: list[_Match] = []
    for start, end, terms in words:
        if start == end or wanted.keys().isdisjoint(terms):
            continue
        nearest, share = wanted.get(terms[0]), 1.0
        if len(terms) > 1 or nearest is None:
            own = set(terms)
            others = (wanted[term] for term in terms if term in wanted)
            shares = {q: len(own & q) / min(len(own), len(q)) for q in others}
            nearest = max(shares, key=shares.__getitem__)
            share = shares[nearest]
        (close if share > 0.5 else loose).append(_Match(start, end, nearest.intersection(terms)))
    return sorted(close or loose)


def _window(passage: str, words: list[Word], matches: list[_Match]) -> tuple[int, int]:
    """About WIDTH characters, cut between words, that hold the most of the query's terms."""
    if len(passage) <= WIDTH:
        return 0, len(passage)
    anchor, most, ahead = 0, 0, 0
    inside = Tally[int]()
    for match in matches:
        while ahead < len(matches) and matches[ahead].start < match.start + WIDTH - _LEAD:
            inside.update(matches[ahead].terms)
            ahead += 1
        if len(inside) > most:
            anchor, most = match.start, len(inside)
        inside -= Tally(match.terms)

    def between_words(cut: int) -> int:
        return max((word.end for word in words if word.start < cut < word.end), default=cut)

    start = between_words(max(min(anchor - _LEAD, len(passage) - WIDTH), 0))
    start += passage.startswith(" ", start)
    end = min(between_words(start + WIDTH), start + WIDTH + _LEAD, len(passage))
    return start, end - passage.endswith(" ", 0, end)


def _marked(passage: str, start: int, end: int, matches: list[_Match]) -> str:
    edges = [start]
    for match in matches:
        if start <= match.start < end:
            if len(edges) > 1 and edges[-1] >= match.start:  # Matches that touch share one mark.
                edges[-1] = max(edges[-1], min(match.end, end))
            else:
                edges += [match.start, min(match.end, end)]
    return MARK.join(passage[left:right] for left, right in pairwise([*edges, end]))
