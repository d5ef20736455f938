"""Finds the stop words of documents that are not in the language of their corpus.

Being rare in that corpus, they would otherwise be those documents' best keywords.
"""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from termweight.analysis.detection import languages_by_word
from termweight.analysis.stop_words import STOP_LANGUAGES
from termweight.engine.counting import Sequences
from termweight.engine.strings import Strings
from termweight.kernels.entries import entries_of
from termweight.kernels.phrases.runs import tally_removed

# A stop list fits a document if it covers this share of the text, with this many different words.
_LEAST_SHARE, _LEAST_DIFFERENT = 0.15, 3


def foreign_stop_words(written: Sequences, roles: NDArray[np.int32]) -> NDArray[np.int64]:
    """The positions in `written.ids` of the stop words of each document's own language.

    Only documents that the corpus's stop list does not fit are tried against the other lists.
    """
    sizes, removed = tally_removed(written.ids, written.offsets, roles)
    needed = _LEAST_SHARE * sizes
    _, positions = entries_of(written.offsets, np.flatnonzero(removed < needed))
    if not len(positions):
        return positions
    lists, telling = _listings(written.terms, np.flatnonzero(np.bincount(written.ids[positions])))
    positions = positions[lists[written.ids[positions]] != 0]
    words, owners = written.ids[positions], np.searchsorted(written.offsets, positions, "right") - 1
    bits, is_new = lists[words], np.zeros(len(words), np.bool_)
    is_new[np.unique(owners * len(lists) + words, return_index=True)[1]] = True
    is_new &= telling[words]

    most, best = np.zeros(len(sizes)), np.zeros(len(sizes), np.uint64)
    for number in range(len(STOP_LANGUAGES)):
        bit = np.uint64(1 << number)
        listed = np.flatnonzero(bits & bit)
        covered = np.bincount(owners[listed], minlength=len(sizes))
        different = np.bincount(owners[listed], is_new[listed], len(sizes))
        better = (covered > most) & (covered >= needed) & (different >= _LEAST_DIFFERENT)
        most[better], best[better] = covered[better], bit
    return positions[bits & best[owners] != 0]


def _listings(
    words: Strings, used: NDArray[np.int64]
) -> tuple[NDArray[np.uint64], NDArray[np.bool_]]:
    """For the `used` words, the bits of the lists that have each, and whether it tells anything.

    A single letter does not: it may be a variable or an initial.
    """
    lists, telling = np.zeros(len(words), np.uint64), np.zeros(len(words), np.bool_)
    spellings, bits = list(map(str.casefold, words.take(used))), _list_bits()
    lists[used] = [bits.get(word, 0) for word in spellings]
    telling[used] = [len(word) > 1 or not word.isascii() for word in spellings]
    return lists, telling


@cache
def _list_bits() -> dict[str, int]:
    """For each stop word, a bit for each language that lists it."""
    bits = {code: 1 << number for number, code in enumerate(STOP_LANGUAGES)}
    return {word: sum(map(bits.__getitem__, codes)) for word, codes in languages_by_word().items()}
