"""Tells whether two names that look alike are still the names of different things.

A word of one name is *explained* if the other has it too: as it is, misspelt, abbreviated, or with
a space more or less. What is left unexplained decides.
"""

from typing import Annotated, NamedTuple

import numpy as np
from numpy.typing import NDArray

from termweight.kernels.arrays import Bools, Bytes, Int32s, Int64s, UInt32s, writes
from termweight.kernels.compile import helper, kernel
from termweight.kernels.entries import entries_of
from termweight.kernels.joining.respelling import abbreviates, is_typo
from termweight.kernels.joining.spelling import LONGEST_SPELLING, EditTable, edits
from termweight.kernels.text.characters import CJK, HANGUL, kernel_script_of

# The kinds of word. A filler, such as Ltd, says nothing. A detail, such as an initial, may be left
# out, but not replaced. A qualifier, such as West, may be neither.
FILLER, DETAIL, WORD, QUALIFIER, NUMBER = range(5)
# A text with more words is no name, and one word does not change what it is.
LONGEST_NAME = 30
# A word this short hardly lowers a score, yet makes another name: West Virginia, Galaxy Tab.
_SHORT_WORD = 5
# In a name of up to this many words, any word in place of another makes another name.
_SHORT_NAME = 5
# A longer one may just be worded otherwise, unless so few of its words are all that differs.
FEW_WORDS = 3
# Past both of these, as for a name with its address, it has to be a single word.
_DESCRIPTION_WORDS, _DESCRIPTION_LETTERS = 8, 35
# The scripts in whose names each character counts as a word.
IDEOGRAPHIC = (CJK, HANGUL)

Counted = Annotated[NDArray[np.int32], writes(np.int32, 3)]


class Words(NamedTuple):
    """Text `i` has the words `numbers[indptr[i] : indptr[i + 1]]`, in order. Beside each,
    `hyphened` says whether a hyphen joins it to the one before.

    Word `n` is of `kinds[n]`, and has the code points from `offsets[n]` to `offsets[n + 1]`. It may
    have `slips[n]` wrong letters of any kind, and still be the same word. Where letters
    go astray `at_random`, even a short one may have one.
    """

    indptr: Int64s
    numbers: Int32s
    hyphened: Bools
    kinds: Bytes
    slips: Bytes
    letters: UInt32s
    offsets: Int64s
    at_random: bool = False

    def take(self, rows: Int32s) -> "Words":
        indptr, entries = entries_of(self.indptr, rows)
        return self._replace(
            indptr=indptr, numbers=self.numbers[entries], hyphened=self.hyphened[entries]
        )


@helper
def must_not_merge(words: Words, row: int, other: int, table: EditTable) -> bool:
    """Whether two names conflict. The fewer words they have, the more each one counts."""
    numbers, qualifiers, _, short, count = _unexplained(words, row, other, table)
    other_numbers, other_qualifiers, _, other_short, other_count = _unexplained(
        words, other, row, table
    )
    fewer, more = min(count, other_count), max(count, other_count)
    (size, letters), (other_size, other_letters) = _size(words, row), _size(words, other)
    size, letters = max(size, other_size), max(letters, other_letters)
    if qualifiers + other_qualifiers > 0 and more <= FEW_WORDS:
        return True
    if size <= _SHORT_NAME:
        return fewer > 0 or 2 * more >= size or numbers + other_numbers + short + other_short > 0
    if min(numbers, other_numbers) > 0 or (more == 1 and numbers + other_numbers > 0):
        return True
    is_description = size > _DESCRIPTION_WORDS and letters > _DESCRIPTION_LETTERS
    return fewer > 0 and more <= (1 if is_description else FEW_WORDS)


@helper
def _size(words: Words, row: int) -> tuple[int, int]:
    """In words and in letters."""
    letters = 0
    for word in words.numbers[words.indptr[row] : words.indptr[row + 1]]:
        letters += words.offsets[word + 1] - words.offsets[word]
    return words.indptr[row + 1] - words.indptr[row], letters


@kernel
def count_unexplained(words: Words, rows: Int32s, others: Int32s) -> Counted:
    """`_unexplained` for each side of each pair: by the kind of word, the side and the pair."""
    table = np.empty((LONGEST_SPELLING + 1, LONGEST_SPELLING + 1), np.int64)
    counts = np.empty((5, 2, len(rows)), np.int32)
    for pair in range(len(rows)):
        for side in range(2):
            row, other = (others[pair], rows[pair]) if side else (rows[pair], others[pair])
            for kind, count in enumerate(_unexplained(words, row, other, table)):
                counts[kind, side, pair] = count
    return counts


@helper
def _unexplained(
    words: Words, row: int, other: int, table: EditTable
) -> tuple[int, int, int, int, int]:
    """Counts a row's unexplained numbers, qualifiers, leading words, short words, and all.

    A leading word is the first of a short name, if it is short itself or half of the name. One
    that a hyphen joins to an explained word counts as both leading and short: Guinea-Bissau.
    """
    mine = words.numbers[words.indptr[row] : words.indptr[row + 1]]
    theirs = words.numbers[words.indptr[other] : words.indptr[other + 1]]
    numbers = qualifiers = leading = short = count = ideographs = meant = attached = 0
    was_explained = False
    for place in range(len(mine) if max(len(mine), len(theirs)) <= LONGEST_NAME else 0):
        word = mine[place]
        kind, start = words.kinds[word], words.offsets[word]
        if kind == FILLER:
            continue
        meant += 1
        # Block 3 Flat 7 has the numbers of Block 7 Flat 3, but each in the other's place.
        opposite = theirs[place] if len(mine) == len(theirs) else word
        if opposite != word and min(kind, words.kinds[opposite]) == NUMBER and _has(theirs, word):
            numbers, count = numbers + 1, count + 1
        is_explained = _has(theirs, word) or _is_respelt(words, mine, place, theirs, table)
        if meant > 1 and words.hyphened[words.indptr[row] + place]:
            attached += is_explained != was_explained
        if was_explained := is_explained:
            # In Chinese, Japanese and Korean, whatever comes before a word qualifies it.
            qualifiers, ideographs = qualifiers + ideographs, 0
            continue
        is_short = WORD <= kind < NUMBER and words.offsets[word + 1] - start <= _SHORT_WORD
        numbers += kind == NUMBER
        qualifiers += kind == QUALIFIER
        ideographs += kernel_script_of(words.letters[start]) in IDEOGRAPHIC
        if meant == 1 and kind == WORD and len(mine) <= _SHORT_NAME:
            leading += is_short or len(mine) == place + 2
        short += is_short
        count += 1
    return numbers, qualifiers, leading + attached, short + attached, count


@helper
def _has(numbers: Int32s, word: int) -> bool:
    found = False
    for number in numbers:
        found |= number == word
    return found


@helper
def _is_respelt(words: Words, mine: Int32s, place: int, theirs: Int32s, table: EditTable) -> bool:
    """Whether a word is one of those of `theirs` that `mine` lacks, in another form."""
    letters, offsets, word = words.letters, words.offsets, mine[place]
    a = letters[offsets[word] : offsets[word + 1]]
    for other in range(len(theirs)):
        if _is_run_of(words, word, theirs, other) > 1:
            return True
        if _has(mine, theirs[other]):
            continue
        for start in range(place + 1):
            if start + _is_run_of(words, theirs[other], mine, start) > place:
                return True
        b = letters[offsets[theirs[other]] : offsets[theirs[other] + 1]]
        if max(words.kinds[word], words.kinds[theirs[other]]) == NUMBER:
            continue
        slips = max(words.slips[word], words.slips[theirs[other]])
        if abbreviates(a, b) or abbreviates(b, a) or is_typo(a, b, slips, table):
            return True
        if slips and words.at_random and max(len(a), len(b)) > 2 and edits(a, b, 1, table) == 1:
            return True
    return False


@helper
def _is_run_of(words: Words, word: int, parts: Int32s, start: int) -> int:
    """How many of `parts` from `start` on make up the word when they are run together, or 0."""
    letters, offsets = words.letters, words.offsets
    at, end = offsets[word], offsets[word + 1]
    for place in range(start, len(parts)):
        for letter in letters[offsets[parts[place]] : offsets[parts[place] + 1]]:
            if at == end or letters[at] != letter:
                return 0
            at += 1
        if at == end:
            return place + 1 - start
    return 0
