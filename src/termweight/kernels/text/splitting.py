"""From folded text to its words, and what is known of them."""

from typing import NamedTuple

from termweight.kernels.arrays import Int64s, OutBytes, UInt32s
from termweight.kernels.compile import kernel, nested
from termweight.kernels.text.characters import (
    ANY_WORD,
    APOSTROPHE,
    BEYOND_ASCII,
    MAX_WORD_BYTES,
    NOT_PLAIN,
    TOO_LONG,
    UNSPACED,
    UNSTABLE,
)
from termweight.kernels.text.joins import GERSHAYIM, join_words
from termweight.kernels.text.words import Runs, find_words

_find_words, _join_words = nested(find_words), nested(join_words)


class Splitting(NamedTuple):
    runs: Runs
    joins: int  # Which marks do not end a word, in the bits of `joins`.


@kernel
def split_words(
    text: OutBytes, ends: Int64s, flags: int, rules: Splitting, table: Int64s
) -> tuple[UInt32s, Int64s, int]:
    """Each word's start and end, each text's first word, and the traits that may occur.

    `flags` are those that `fold` gave.
    """
    bounds, offsets, longest = _find_words(text, ends, rules.runs, table)
    if rules.joins & ~GERSHAYIM or (rules.joins and flags & BEYOND_ASCII):
        bounds = bounds[: 2 * _join_words(text, bounds, offsets, rules.joins)]
    traits = flags & (UNSPACED | UNSTABLE) | ANY_WORD | APOSTROPHE | NOT_PLAIN
    return bounds, offsets, traits | TOO_LONG * (longest > MAX_WORD_BYTES)
