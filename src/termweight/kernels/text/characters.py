"""UTF-8 decoding, and the layout of the table that says what each character becomes.

A table has one int64 for each code point:

    bits 0-31   the replacement's bytes, or their place in a pool if there are more than four
    bits 32-39  the number of those bytes
    bits 40-47  the canonical combining class
    bits 48-50  the replacement's script, if that is one of those below
    bits 51-62  flags
"""

import numpy as np

from termweight.kernels.arrays import Bytes, signed
from termweight.kernels.compile import helper

CODE_POINTS = 0x110000
LENGTH_SHIFT, CLASS_SHIFT, SCRIPT_SHIFT = 32, 40, 48

KNOWN = 1 << 51  # An entry is filled when a text first has its character.
LETTER = 1 << 52
DIGIT = 1 << 53
SPACE = 1 << 54
CASED = 1 << 55
CASE_IGNORABLE = 1 << 56
SIGMA = 1 << 57  # Lower-cases to ς or σ, by context.
UNSPACED = 1 << 58  # Of a script whose runs have to be cut into words.
UNSTABLE = 1 << 59  # A word that holds it may still need normalising as a whole.
JOINS_PREVIOUS = 1 << 60  # Can compose with the character before it, as an accent does.
JOINS_NEXT = 1 << 61
POOLED = 1 << 62  # The replacement is in the pool.
# The bits of an entry that show a byte above 127, or a replacement too long to show its bytes.
BEYOND_ASCII = 0x80808080 | 0xFC << LENGTH_SHIFT

# A step of a recipe names the words that it wants by a mask of traits: these, UNSPACED, UNSTABLE.
ANY_WORD, APOSTROPHE, TOO_LONG = 1, 2, 4
# Of a script with spaces, and neither a number nor all a-z and 0-9; or numbered, as iphone15 is.
NOT_PLAIN = 8
MAX_WORD_BYTES = 255

SPACED, CJK, HANGUL, SOUTHEAST_ASIAN, SYLLABIC = range(5)
SCRIPT_CHANGE = 1  # The byte that folding puts where the script changes.


def script_of(code: int) -> int:
    """Which way of splitting a run of this character's script needs."""
    if code < 0x0E00:
        return SPACED
    if 0x3005 <= code <= 0x9FFF or 0xF900 <= code <= 0xFAFF or 0x20000 <= code <= 0x3FFFF:
        return CJK
    if 0xAC00 <= code <= 0xD7FF or 0x1100 <= code <= 0x11FF or 0xA960 <= code <= 0xA97F:
        return HANGUL
    if code <= 0x0EFF or 0x1000 <= code <= 0x109F or 0x1780 <= code <= 0x17FF:
        return SOUTHEAST_ASIAN  # Thai, Lao, Myanmar and Khmer, which ICU has dictionaries for.
    if 0xA9E0 <= code <= 0xA9FF or 0xAA60 <= code <= 0xAA7F:
        return SOUTHEAST_ASIAN  # More of Myanmar.
    if 0x1950 <= code <= 0x19DF or 0x1A20 <= code <= 0x1AAF or 0xAA80 <= code <= 0xAADF:
        return SYLLABIC  # The Tai scripts.
    if 0xA000 <= code <= 0xA48F or 0x1B00 <= code <= 0x1B7F or 0xA980 <= code <= 0xA9DF:
        return SYLLABIC  # Yi, Balinese and Javanese.
    return SPACED


def joins_anything(code: int) -> bool:
    """Whether this is a general accent or a Hangul vowel or final, which have many partners."""
    return 0x0300 <= code <= 0x036F or 0x1161 <= code <= 0x11C2


kernel_script_of = helper(script_of)
kernel_joins_anything = helper(joins_anything)


@helper
def is_continuation(byte: int) -> bool:
    return byte & 0xC0 == 0x80


@helper
def decode(data: Bytes, position: int, end: int) -> tuple[int, int]:
    """The code point at `position` and its width. A byte that is not UTF-8 reads as a space."""
    lead = signed(data[np.uint64(position)])
    if lead < 0x80:
        return lead, 1
    if lead < 0xC2 or position + 2 > end:
        return 0x20, 1
    second = signed(data[np.uint64(position + 1)]) ^ 0x80
    if lead < 0xE0:
        return ((lead & 0x1F) << 6 | second, 2) if second < 0x40 else (0x20, 1)
    if position + 3 > end:
        return 0x20, 1
    third = signed(data[np.uint64(position + 2)]) ^ 0x80
    if lead < 0xF0:
        code = (lead & 0x0F) << 12 | second << 6 | third
        return (code, 3) if second | third < 0x40 else (0x20, 1)
    if position + 4 > end:
        return 0x20, 1
    fourth = signed(data[np.uint64(position + 3)]) ^ 0x80
    code = (lead & 0x0F) << 18 | second << 12 | third << 6 | fourth
    return (code, 4) if second | third | fourth < 0x40 and code < CODE_POINTS else (0x20, 1)


@helper
def previous_start(data: Bytes, position: int, start: int) -> int:
    """Where the character before `position` begins."""
    position -= 1
    while position > start and is_continuation(data[position]):
        position -= 1
    return position
