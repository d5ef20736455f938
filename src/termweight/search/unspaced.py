"""The words of a query in a script without spaces, where the terms are only pieces of words.

The pieces score. But to a reader one shared letter is no match, so a hit must have a whole word.
"""

import re
import unicodedata
from dataclasses import replace
from functools import lru_cache, reduce
from itertools import accumulate, chain, pairwise

import numpy as np

from termweight.analysis.analyzer import Analyzer
from termweight.analysis.steps import segmenting
from termweight.engine.texts import ListTexts
from termweight.kernels.ranking.strays import have_strays
from termweight.kernels.text.characters import CJK, HANGUL, SOUTHEAST_ASIAN, SPACED, script_of
from termweight.search.queries import Splitter
from termweight.search.ranker import Hits, Ranker
from termweight.search.terms import STOP_MARK, stop_words_of, telling, term_recipe
from termweight.search.wording import Documents, in_both

# What changes with the grammar, after a Korean word or a kanji; and the length mark of サーバー.
_ENDING = re.compile(
    "(?<=[가-힣])(에서|에게|으로|[은는이가을를에의다]|.니다)$|(?<=[一-鿿])[ぁ-ゖ]+$|(?<=...)ー$"
)
_VERB = re.compile("[一-鿿]+[ぁ-ゖ]*[うくぐすつぶむるい]")
_IDEOGRAPHS = re.compile("[一-鿿]+")
_PAST_THE_ALPHABETS = re.compile("[^\0-\u0dff]")


def has_unspaced(text: str) -> bool:
    if text.isascii():
        return False
    wide = _PAST_THE_ALPHABETS.finditer(unicodedata.normalize("NFKC", text))
    return any(script_of(ord(found[0])) != SPACED for found in wide)


def without_ending(word: str) -> str:
    """What all forms of a Korean or Japanese word begin with, if that is two characters or more."""
    stem = word[:-1] if _VERB.fullmatch(word) else _ENDING.sub("", word)
    return stem if len(stem) > 1 else word


@lru_cache(maxsize=64)
def whole_words(analyzer: Analyzer) -> "WholeWords | None":
    """None unless such scripts are cut into pieces, and all others into single words."""
    is_plain = analyzer.ngrams in (None, (1, 1)) and not analyzer.char_ngrams
    suits = is_plain and analyzer.unspaced == "grams" and not analyzer.tokenizer
    return WholeWords(analyzer) if suits else None


class WholeWords:
    """Reads a query as search does, but with dictionary words in place of pieces."""

    def __init__(self, analyzer: Analyzer) -> None:
        recipe = term_recipe(replace(analyzer, unspaced="words"))
        # For Chinese too it takes ICU's dictionary, which parts compounds where jieba's does not.
        by_icu = segmenting("ja")
        steps = (by_icu if step.traits == by_icu.traits else step for step in recipe.steps)
        self._splitter = Splitter(replace(recipe, steps=tuple(steps)), None)
        self._stop_words = stop_words_of(analyzer)
        self._signs = lru_cache(maxsize=1 << 14)(self._signs_of)

    def to_mark(self, query: str) -> list[list[str]]:
        """For each word, the runs of characters that stand for it, the best first.

        Two neighbours count as a word too, since a dictionary may cut a word that it lacks.
        """
        words = self._splitter.of(query)
        single = [
            [word, *cores] for word in words if has_unspaced(word[0]) and (cores := _cores(word))
        ]
        pairs = (
            "".join(pair).replace(STOP_MARK, "")
            for pair in pairwise(words)
            if min(pair) < STOP_MARK
        )
        return single + [[pair] for pair in pairs if script_of(ord(pair[0])) == SOUTHEAST_ASIAN]

    def documents(self, query: str, ranker: Ranker) -> list[Documents]:
        """Those that have each word."""
        signs = self._signs_of_all(self._splitter.of(query))
        return [reduce(in_both, map(ranker.documents_with, terms)) for terms in signs]

    def with_strays(self, queries: list[str], hits: Hits, ranker: Ranker) -> list[int]:
        """The positions of the queries with a hit that has none of their words."""
        one, each = self._splitter.of, self._splitter.of_each
        words = each(ListTexts(queries)) if len(queries) > 1 else map(one, queries)
        signs = list(map(self._signs_of_all, words))
        groups = list(chain.from_iterable(signs))
        terms = np.array(ranker.numbers(list(chain.from_iterable(groups))), np.int32)
        by_query, by_group = (
            np.array([0, *accumulate(map(len, parts))]) for parts in (signs, groups)
        )
        found = have_strays(ranker.lists, by_query, by_group, terms, hits.indptr, hits.documents)
        return np.flatnonzero(found).tolist()

    def _signs_of_all(self, words: list[str]) -> list[list[str]]:
        """Stop words count only if there is nothing else."""
        return [sign for word in telling(words) for sign in self._signs(word)]

    def _signs_of(self, word: str) -> list[list[str]]:
        """A document has the word if it has all the terms of any of these groups."""
        if not has_unspaced(word.removeprefix(STOP_MARK)[0]):
            return [[word]]
        word, signs = word.removeprefix(STOP_MARK), []
        for core in _cores(word):
            # Ideographs may lie apart, since 北大 is short for 北京大学.
            is_square = script_of(ord(word[0])) in (CJK, HANGUL)
            size = 1 if _IDEOGRAPHS.fullmatch(core) else 2 if is_square else 3
            pieces = (core[at : at + size] for at in range(max(len(core) - size + 1, 1)))
            signs.append([STOP_MARK * (piece in self._stop_words) + piece for piece in pieces])
        return signs


def _cores(word: str) -> list[str]:
    """What counts as a dictionary word, in any of its forms."""
    script, core = script_of(ord(word[0])), _ENDING.sub("", word)
    if script == SOUTHEAST_ASIAN and len(word) == 1:
        return []  # A crumb of a word that the dictionary lacks.
    if len(core) > 2 and _IDEOGRAPHS.fullmatch(core):
        return [core, core[:-1]]  # The last is mostly a suffix, as "city" is in 北京市.
    # Korean writes its compounds closed, and nearly all are of words of two syllables.
    return re.findall("..", core) if script == HANGUL and len(core) > 1 else [core]
