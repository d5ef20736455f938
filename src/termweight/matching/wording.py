"""What pairs of names do not share, and whether that makes them the names of different things."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from termweight.engine.counts import entry_rows
from termweight.engine.texts import Texts
from termweight.kernels.entries import entries_of
from termweight.kernels.joining.respelling import VOWELS
from termweight.kernels.joining.wording import FEW_WORDS, Words, count_unexplained
from termweight.matching.blocking import Rows
from termweight.matching.words import words_of

Marks = NDArray[np.bool_]

# In a list of so many rows, a name of so many letters is a title, in which a word may be a slip.
LONG_LIST, TITLE_LETTERS = 500, 40
# Differences are usual if there are enough close pairs, and this share of them has several.
CLOSE, ENOUGH_PAIRS, USUAL_SHARE = 0.7, 100, 0.15
# Slips are common if so many of the best pairs, and this share of them, differ by one.
_MANY_SLIPS, _SHARE_OF_SLIPS = 15, 0.02
# Fewer will do that put a consonant for a vowel, since two real words seldom differ so.
_ODD_SLIPS = 3


class NamePairs(NamedTuple):
    """Pairs of the texts whose `words` these are."""

    words: Words
    lefts: Rows
    rights: Rows

    @classmethod
    def of(cls, left: Texts, lefts: Rows, right: Texts, rights: Rows) -> "NamePairs":
        (texts, lefts), (others, rights) = _each_once(left, lefts), _each_once(right, rights)
        return cls(words_of(texts + others), lefts, rights + len(texts))

    def differences(self) -> "Differences":
        return Differences(*count_unexplained(*self))

    def forgiving(self, slips: int | NDArray[np.integer]) -> "NamePairs":
        """The same, but that a word may have so many wrong letters of any kind."""
        each = np.full(len(self.words.kinds), slips, np.uint8)
        return self._replace(words=self.words._replace(slips=each))

    def as_typed(self, is_best: Marks, slips: int) -> "NamePairs":
        """Forgives a word that occurs once, if the best pairs show that slips are common.

        Otherwise a stray letter is more likely to make another word: Ireland and Iceland.
        """
        if np.count_nonzero(is_best) < _ODD_SLIPS:
            return self
        best = NamePairs(self.words, self.lefts[is_best], self.rights[is_best])
        allowed = slips * (np.bincount(self.words.numbers, minlength=len(self.words.kinds)) == 1)
        before, after = best.differences(), best.forgiving(allowed).differences()
        mended = np.flatnonzero(before.words.any(axis=0) & ~after.words.any(axis=0))
        (letters, vowels), (other_letters, other_vowels) = (
            _letters_and_vowels(self.words.take(rows[mended])) for rows in best[1:]
        )
        odd = np.count_nonzero((letters == other_letters) & (vowels != other_vowels))
        share = _SHARE_OF_SLIPS * len(best.lefts)
        if odd >= max(_ODD_SLIPS, share):
            return self._replace(words=self.words._replace(at_random=True)).forgiving(allowed)
        return self.forgiving(allowed) if len(mended) >= max(_MANY_SLIPS, share) else self


class Differences(NamedTuple):
    """What pairs of texts do not share: a row for each side, and a column for each pair."""

    numbers: NDArray[np.int32]
    qualifiers: NDArray[np.int32]
    leading_words: NDArray[np.int32]
    short_words: NDArray[np.int32]
    words: NDArray[np.int32]  # Of all kinds.

    def near_misses(self, few: int) -> Marks:
        """Marks the pairs that differ in a number, or have a `few` words in place of others."""
        fewer, more = np.minimum(*self.words), np.maximum(*self.words)
        number_added = (more == 1) & (np.maximum(*self.numbers) > 0)
        return (np.minimum(*self.numbers) > 0) | number_added | ((fewer > 0) & (more <= few))

    def conflicts(self) -> Marks:
        """Marks the near misses, and the pairs that a word such as West or Junior tells apart."""
        is_qualified = (np.maximum(*self.qualifiers) > 0) & (np.maximum(*self.words) <= FEW_WORDS)
        return self.near_misses(FEW_WORDS) | is_qualified

    def one_more(self, counts: NDArray[np.int32]) -> Marks:
        """Marks the pairs in which one word more, of those counted, is all the difference."""
        return (np.add(*self.words) == 1) & (np.add(*counts) > 0)

    def are_usual(self, is_close: Marks) -> bool:
        """Whether even close pairs are often worded differently, as two shops' goods are."""
        differ = np.add(*self.words)[is_close] > 1
        return len(differ) >= ENOUGH_PAIRS and differ.mean() > USUAL_SHARE


def _letters_and_vowels(words: Words) -> list[NDArray[np.number]]:
    """How many each text has."""
    edges, letters = entries_of(words.offsets, words.numbers)
    rows = entry_rows(edges[words.indptr])
    kinds = None, np.isin(words.letters[letters], VOWELS)
    return [np.bincount(rows, counted, len(words.indptr) - 1) for counted in kinds]


def _each_once(texts: Texts, rows: Rows) -> tuple[list[str], Rows]:
    """The texts of these rows, and each row's place among them."""
    places: dict[int, int] = {}
    numbers = [places.setdefault(row, len(places)) for row in rows.tolist()]
    return texts.take(list(places)).tolist(), np.array(numbers, np.int32)
