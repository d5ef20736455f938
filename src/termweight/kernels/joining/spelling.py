"""Compares strings letter by letter."""

from typing import Annotated, NamedTuple

import numpy as np
from numpy.typing import NDArray

from termweight.kernels.arrays import Int32s, Int64s, OutFloat64s, UInt32s, writes
from termweight.kernels.compile import helper, kernel

# Past this many letters, a string is too long to be one misspelt word, number or code.
LONGEST_SPELLING = 40

EditTable = Annotated[NDArray[np.int64], writes(np.int64, 2)]


class Spellings(NamedTuple):
    """String `i` is the code points from `offsets[i]` to `offsets[i + 1]`."""

    letters: UInt32s
    offsets: Int64s

    def lengths(self, strings: Int32s) -> Int64s:
        return self.offsets[strings + 1] - self.offsets[strings]


@helper
def edits(a: UInt32s, b: UInt32s, most: int, table: EditTable) -> int:
    """The fewest letters to add, drop, replace or swap with the next, to turn `a` into `b`.

    If that is clearly over `most`, or either is too long, it gives the length of the longer.
    """
    longer = max(len(a), len(b))
    if longer > LONGEST_SPELLING or longer - _most_shared(a, b) > most:
        return longer
    for i in range(len(a) + 1):
        table[i, 0] = i
    for j in range(len(b) + 1):
        table[0, j] = j
    for i in range(len(a)):
        for j in range(len(b)):
            fewest = min(table[i, j] + (a[i] != b[j]), min(table[i, j + 1], table[i + 1, j]) + 1)
            if i and j and a[i] == b[j - 1] and a[i - 1] == b[j]:
                fewest = min(fewest, table[i - 1, j - 1] + 1)
            table[i + 1, j + 1] = fewest
    return table[len(a), len(b)]


@helper
def _most_shared(a: UInt32s, b: UInt32s) -> int:
    """A bound on the letters that need no edit: those that the other string may have anywhere."""
    in_a = in_b = shared_a = shared_b = 0
    for letter in a:
        in_a |= 1 << (letter & 63)
    for letter in b:
        in_b |= 1 << (letter & 63)
        shared_b += in_a >> (letter & 63) & 1
    for letter in a:
        shared_a += in_b >> (letter & 63) & 1
    return min(shared_a, shared_b)


@kernel
def shares_misspelt(
    left: Spellings, lefts: Int32s, right: Spellings, rights: Int32s, most: float
) -> OutFloat64s:
    """For each pair, the edits per letter of the longer string; or 1, if clearly over `most`."""
    table = np.empty((LONGEST_SPELLING + 1, LONGEST_SPELLING + 1), np.int64)
    shares = np.ones(len(lefts))
    for pair in range(len(lefts)):
        a = left.letters[left.offsets[lefts[pair]] : left.offsets[lefts[pair] + 1]]
        b = right.letters[right.offsets[rights[pair]] : right.offsets[rights[pair] + 1]]
        longer = max(len(a), len(b))
        if longer > 0:
            shares[pair] = edits(a, b, int(most * longer), table) / longer
    return shares
