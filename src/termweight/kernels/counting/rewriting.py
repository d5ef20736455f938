"""Replaces numbered words by what a step has made of them: no term, one term or several.

`memo` has an int64 for each word: 0 until it is seen, then (terms + 1) << 32 with, in the low
half, the one term's number or where in `pool` the several begin.
"""

from typing import Any

import numpy as np

from termweight.kernels.arrays import Bytes, Int32s, Int64s, OutInt64s, Packed, UInt32s, signed
from termweight.kernels.compile import helper, kernel, nested
from termweight.kernels.intrinsics import Code, copy_adding, operation, prefetch, trailing_zeros
from termweight.kernels.text.characters import (
    ANY_WORD,
    APOSTROPHE,
    CLASS_SHIFT,
    JOINS_NEXT,
    JOINS_PREVIOUS,
    MAX_WORD_BYTES,
    NOT_PLAIN,
    SPACED,
    TOO_LONG,
    UNSPACED,
    UNSTABLE,
    decode,
    kernel_joins_anything,
    kernel_script_of,
)

NO_TERMS, ONE_TERM = 1 << 32, 2 << 32
COPIED_AT_ONCE = 8  # By `copy_adding`, so a pool needs this much room past its last term.


@operation(np.uint64)
def _leads_of_marks(code: Code, data: Any, position: Any) -> Any:
    """A bit for each of 16 bytes that can start a mark: not those of Greek, Russian or Chinese."""
    leads = code.vector(data, position, 16)
    return (leads.within(0xCC, 0xCD) | leads.within(0xD2, 0xE3) | (leads > 0xE9)).bits()


@helper
def _may_have_marks(data: Bytes, start: int, end: int) -> bool:
    while end - start > 16 and not _leads_of_marks(data, start):
        start += 16
    return trailing_zeros(_leads_of_marks(data, start)) < end - start


@helper
def _is_plain(data: Bytes, start: int, end: int) -> bool:
    is_word = is_number = True
    for position in range(start, end):
        byte = data[np.uint64(position)]
        is_digit = (byte >= ord("0")) & (byte <= ord("9"))
        is_word &= is_digit | (byte >= ord("a")) & (byte <= ord("z"))
        is_number &= is_digit | (byte == ord(".")) | (byte == ord(","))
    if is_word and end - start > 3 and data[end - 1] <= ord("9"):
        is_word = min(data[start], data[start + 1], data[start + 2]) < ord("a")
    return is_word | is_number


@helper
def _traits(data: Bytes, start: int, end: int, table: Int64s, wanted: int) -> int:
    traits = TOO_LONG if end - start > MAX_WORD_BYTES else 0
    if start < end and kernel_script_of(decode(data, start, end)[0]) != SPACED:
        traits |= UNSPACED
    elif wanted & NOT_PLAIN and not _is_plain(data, start, end):
        traits |= NOT_PLAIN
    if not (wanted & APOSTROPHE or (wanted & UNSTABLE and _may_have_marks(data, start, end))):
        return traits & wanted
    previous = 0
    while start < end:
        code, width = decode(data, start, end)
        entry = table[np.uint64(code)]
        # Unicode's quick check for NFC, narrowed to neighbours that can really compose. It has no
        # branch, as every other character of some scripts is a mark.
        order, previous_order = entry >> CLASS_SHIFT & 0xFF, previous >> CLASS_SHIFT & 0xFF
        composes = (entry & JOINS_PREVIOUS != 0) & (previous & JOINS_NEXT | previous_order != 0)
        is_misplaced = (order > 0) & (order < previous_order)
        traits |= entry & UNSTABLE * (kernel_joins_anything(code) | composes | is_misplaced)
        traits |= APOSTROPHE * (code == ord("'"))
        previous, start = entry, start + width
    return traits & wanted


@kernel
def with_traits(words: UInt32s, strings: Packed, table: Int64s, wanted: int) -> Int32s:
    """The positions of the words that have a `wanted` trait."""
    positions, count = np.empty(len(words), np.int32), 0
    for index in range(len(words)):
        start, end = strings.offsets[words[index]], strings.offsets[words[index] + np.uint32(1)]
        positions[np.uint64(count)] = index
        count += bool(wanted & ANY_WORD) or _traits(strings.data, start, end, table, wanted) != 0
    return positions[:count]


_with_traits = nested(with_traits)


@kernel
def claim_unseen(
    numbers: UInt32s, memo: OutInt64s, strings: Packed, table: Int64s, wanted: int
) -> UInt32s:
    """Notes each unseen word as unchanged, and returns those that have a `wanted` trait."""
    claimed = np.empty(len(numbers) + 1, np.uint32)
    unseen = 0
    for index in range(len(numbers)):  # No branch: a third of the words can be new.
        number = numbers[index]
        entry = memo[number]
        memo[number] = entry | -signed(entry == 0) & (ONE_TERM | signed(number))
        claimed[np.uint64(unseen)] = number
        unseen += entry == 0
    positions = _with_traits(claimed[: unseen if wanted else 0], strings, table, wanted)
    for index in range(len(positions)):
        claimed[index] = claimed[positions[index]]
    return claimed[: len(positions)]


@kernel
def remember(memo: OutInt64s, words: Int32s, terms: UInt32s, offsets: Int64s, base: int) -> bool:
    """Notes each word's terms. Returns whether the pool has to hold them, from `base` on."""
    several = False
    for index in range(len(words)):
        start, count = offsets[index], offsets[index + 1] - offsets[index]
        memo[words[index]] = count + 1 << 32 | (terms[start] if count == 1 else base + start)
        several |= count > 1
    return several


@kernel
def substitute(
    numbers: UInt32s, offsets: Int64s, memo: Int64s, pool: UInt32s
) -> tuple[UInt32s, Int64s]:
    """The terms of these words, and where each document's terms start."""
    most = len(numbers)
    if len(pool):
        most = 0
        for number in numbers:
            most += (memo[number] >> 32) - 1
    terms = np.empty(most + COPIED_AT_ONCE, np.uint32)
    term_offsets = np.empty(len(offsets), np.int64)
    term_offsets[0] = at = 0
    for document in range(1, len(offsets)):
        for index in range(offsets[document - 1], offsets[document]):
            if len(pool):
                prefetch(
                    pool, memo[numbers[np.uint64(min(index + 8, len(numbers) - 1))]] & 0xFFFFFFFF
                )
            entry = memo[numbers[np.uint64(index)]]
            count, value = (entry >> 32) - 1, entry & 0xFFFFFFFF
            terms[np.uint64(at)] = value
            if count > 1:
                for done in range(0, count, COPIED_AT_ONCE):
                    copy_adding(terms, at + done, pool, value + done, 0)
            at += count
        term_offsets[document] = at
    return terms[:at], term_offsets
