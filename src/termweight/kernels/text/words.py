"""Finds the words of folded text, 64 bytes at a time.

Folding has turned every separator outside ASCII into one inside it, so any other high byte is
part of a word.
"""

from typing import Any, NamedTuple

import numpy as np

from termweight.kernels.arrays import Bytes, Int64s, OutUInt64s, UInt32s, signed
from termweight.kernels.compile import helper, kernel
from termweight.kernels.intrinsics import Code, bytes_within, count_ones, operation, trailing_zeros
from termweight.kernels.simd import BITS_OF_BYTES, Vector, set_bits_first
from termweight.kernels.text.characters import DIGIT, LETTER, decode, previous_start

_ONE, _LAST = np.uint64(1), np.uint64(63)
_BIT_POSITIONS = set_bits_first(BITS_OF_BYTES, np.uint32)


class Runs(NamedTuple):
    """Words as runs of at least so many characters, between certain characters of ASCII."""

    separators: Bytes  # Bit `c // 16` of byte `c % 16` is set for each such character `c`.
    least: int
    inner_marks: bool  # Whether an apostrophe joins letters, and a point or comma digits.


@operation(np.uint64)
def _inside(code: Code, text: Any, base: Any, separators: Any) -> Any:
    """A bit for each byte of a block that is no separator."""
    columns, words = code.vector(separators, 0, 16), []
    rows = columns.like([1 << row & 0xFF for row in range(16)])
    for half in (0, 32):
        block = code.vector(text, code.plus(base, half), 32)
        words.append((columns.take(block) & rows.take(block >> 4)).equals(0))
    return Vector.joined(words).bits()


@operation(np.uint64)
def _marks(code: Code, text: Any, base: Any) -> Any:
    block = code.vector(text, base, 64)
    return (block.equals(ord("'")) | block.equals(ord(".")) | block.equals(ord(","))).bits()


@operation(None)
def _list_bits(code: Code, target: Any, at: Any, word: Any, base: Any, positions: Any) -> None:
    """Writes the position of each set bit, plus `base`. It may spoil eight more places."""
    start = code.vector(positions, 0, 8).like(base)
    for shift in range(0, 64, 8):
        own, count = code.row(positions, word, shift, 8)
        code.put(target, at, own + start)
        at, start = code.plus(at, count), start + 8


@helper
def _ahead(mask: np.uint64, following: np.uint64, distance: int) -> np.uint64:
    """For each byte of a block, the bit of the byte that lies `distance` further on."""
    return mask >> np.uint64(distance) | following << np.uint64(64 - distance)


@helper
def _joins(text: Bytes, position: int, table: Int64s) -> bool:
    """Whether the apostrophe, point or comma here has on both sides what it needs to stay."""
    first, second = signed(text[np.uint64(position - 1)]), signed(text[np.uint64(position + 1)])
    if first | second >= 0x80:
        first = decode(text, previous_start(text, position, 0), position)[0]
        second = decode(text, position + 1, len(text))[0]
    needed = LETTER if text[np.uint64(position)] == ord("'") else DIGIT
    return table[np.uint64(first)] & table[np.uint64(second)] & needed != 0


@helper
def _take_in_marks(text: Bytes, table: Int64s, masks: OutUInt64s) -> None:
    carried = np.uint64(0)
    for block in range(len(masks) - 1):
        base, mask = 64 * block, masks[block]
        marks = _marks(text, base) & (mask << _ONE | carried) & _ahead(mask, masks[block + 1], 1)
        carried = mask >> _LAST
        while marks:
            bit = trailing_zeros(marks)
            mask |= np.uint64(_joins(text, base + bit, table)) << np.uint64(bit)
            marks &= marks - _ONE
        masks[block] = mask


@helper
def _drop_short_runs(masks: OutUInt64s, inner: OutUInt64s, least: int, enough: OutUInt64s) -> None:
    # `enough` marks each character from which its run goes on for 1, then 2... `least` characters.
    for block in range(len(masks)):
        enough[block] = masks[block] & ~inner[block]
    for _ in range(least - 1):
        for block in range(len(masks) - 1):
            goes_on = np.uint64(0)
            for distance in range(4, 0, -1):  # The next character starts up to four bytes on.
                goes_on &= _ahead(inner[block], inner[block + 1], distance)
                goes_on |= _ahead(enough[block], enough[block + 1], distance)
            enough[block] &= goes_on
    # Adding 1 to the first bit of a run carries through it, and so clears it.
    carried = carry = np.uint64(0)
    for block in range(len(masks) - 1):
        mask = masks[block]
        cleared = mask + (mask & ~(mask << _ONE | carried) & ~enough[block] | carry)
        masks[block] = mask & cleared
        carried, carry = mask >> _LAST, (mask & ~cleared) >> _LAST


@kernel
def find_words(text: Bytes, ends: Int64s, runs: Runs, table: Int64s) -> tuple[UInt32s, Int64s, int]:
    """Each word's start and end, each document's first word, and a bound on a word's bytes."""
    # A bit for each byte of a word, in blocks of 64. The last block stays empty.
    blocks = ends[-1] // 64 + 1
    masks, inner = np.empty(blocks + 1, np.uint64), np.empty(blocks + 1, np.uint64)
    masks[blocks] = inner[blocks] = 0
    for block in range(blocks):
        masks[block] = _inside(text, 64 * block, runs.separators)
        if runs.least > 1:
            inner[block] = bytes_within(text, 64 * block, 0x80, 0xBF)  # They continue a character.
    if runs.inner_marks:
        _take_in_marks(text, table, masks)
    if runs.least > 1:
        _drop_short_runs(masks, inner, runs.least, np.empty(blocks + 1, np.uint64))

    edges, edges_before = masks, np.empty(blocks, np.int64)  # Where a word starts or ends.
    total = filled = most_filled = 0
    carried = np.uint64(0)
    for block in range(blocks):
        mask = masks[block]
        edges[block], edges_before[block] = mask ^ (mask << _ONE | carried), total
        carried = mask >> _LAST
        total += count_ones(edges[block])
        filled = filled + 1 if ~mask == 0 else 0
        most_filled = max(most_filled, filled)

    bounds = np.empty(total + 8, np.uint32)
    for block in range(blocks):
        _list_bits(bounds, edges_before[block], edges[block], 64 * block, _BIT_POSITIONS)

    offsets = np.empty(len(ends) + 1, np.int64)
    offsets[0] = 0
    for document in range(len(ends)):
        last, bit = np.uint64(ends[document] >> 6), ends[document] & 63
        so_far = edges[last] << np.uint64(63 - bit)
        offsets[document + 1] = edges_before[last] + count_ones(so_far) >> 1
    return bounds[:total], offsets, 64 * most_filled + 2 * 63
