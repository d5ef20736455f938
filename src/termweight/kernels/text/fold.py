"""Normalises text a character at a time, through the table described in `characters`.

A text comes as UTF-8, or as Python keeps a `str`: in units of 1, 2 or 4 bytes, one a character.
Positions count bytes in either case. What comes out is UTF-8.
"""

from typing import NamedTuple

import numpy as np

from termweight.kernels.arrays import (
    Bytes,
    Int64s,
    OutBools,
    OutBytes,
    OutInt64s,
    OutUInt16s,
    UInt16s,
    UInt32s,
    signed,
)
from termweight.kernels.compile import helper, kernel
from termweight.kernels.intrinsics import (
    count_ones,
    leading_zeros,
    load64,
    store32,
    trailing_zeros,
)
from termweight.kernels.text.characters import (
    BEYOND_ASCII,
    CASE_IGNORABLE,
    CASED,
    KNOWN,
    LENGTH_SHIFT,
    POOLED,
    SCRIPT_CHANGE,
    SCRIPT_SHIFT,
    SIGMA,
    SPACED,
    decode,
    previous_start,
)
from termweight.kernels.text.objects import UTF8
from termweight.kernels.text.stretches import PAIRS_AT_ONCE, copy_ascii, fold_pairs, to_two_bytes
from termweight.kernels.text.strings import copy_string

OUT_OF_ROOM, ENTRIES_WANTED = -1, -2
_STRETCH = 512
SLACK = _STRETCH * 64  # Room for what so many characters can become, and for closing separators.

_UNUSUAL = KNOWN | SIGMA | POOLED | 7 << SCRIPT_SHIFT


class Tables(NamedTuple):
    entries: Int64s
    pairs: UInt16s  # The replacement, if it has one or two bytes and needs no flag. Otherwise 0.
    pool: Bytes
    wanted: OutBools  # The characters whose entries a text has needed, and not found.
    separator: int


class _Source(NamedTuple):
    """One text, and room for the code points of a stretch of it and for their pairs."""

    data: Bytes
    start: int
    end: int
    unit: int
    decoded: OutBytes
    found: OutUInt16s


def room_for(size: int, texts: int) -> int:
    """Enough for nearly any texts of `size` bytes in all: two of UTF-16 can be three of UTF-8."""
    return size * 3 // 2 + texts + SLACK


usual_room = helper(room_for)


@helper
def _unit(data: Bytes, position: int, unit: int) -> int:
    return signed(load64(data, position)) & (1 << 8 * unit) - 1


@helper
def _character(data: Bytes, position: int, end: int, unit: int) -> tuple[int, int]:
    """The code point at `position`, and its width."""
    return decode(data, position, end) if unit == UTF8 else (_unit(data, position, unit), unit)


@helper
def _ends_a_word(data: Bytes, sigma: int, start: int, end: int, unit: int, table: Int64s) -> bool:
    """Unicode's Final_Sigma condition, which `str.lower` applies."""
    entry, position = CASE_IGNORABLE, sigma
    while entry & CASE_IGNORABLE and position > start:
        position = previous_start(data, position, start) if unit == UTF8 else position - unit
        entry = table[_character(data, position, end, unit)[0]]
    if entry & CASE_IGNORABLE or not entry & CASED:
        return False
    position = sigma + _character(data, sigma, end, unit)[1]
    while position < end:
        code, width = _character(data, position, end, unit)
        if not table[code] & CASE_IGNORABLE:
            return not table[code] & CASED
        position += width
    return True


@helper
def _fold_units(
    data: Bytes, position: int, count: int, unit: int, table: Int64s, folded: OutBytes, at: int
) -> tuple[int, int]:
    changes = 0
    for index in range(count):
        entry = table[np.uint64(_unit(data, position + unit * index, unit))]
        store32(folded, at, entry)
        at, changes = at + (entry >> LENGTH_SHIFT & 0xFF), changes | entry ^ KNOWN
    return at, changes


@helper
def _fold_two_byte_units(
    data: Bytes,
    position: int,
    count: int,
    tables: Tables,
    found: OutUInt16s,
    folded: OutBytes,
    at: int,
) -> tuple[int, int]:
    done = 0
    if count >= PAIRS_AT_ONCE:
        done, at = fold_pairs(data, position, count, tables.pairs, found, folded, at)
    at, changes = _fold_units(
        data, position + 2 * done, count - done, 2, tables.entries, folded, at
    )
    return at, changes | BEYOND_ASCII * (done > 0)


@helper
def _fold_in_hope(
    source: _Source, position: int, stop: int, tables: Tables, folded: OutBytes, at: int
) -> tuple[int, int, int]:
    """Folds up to about `stop`, as if no character needed more than the bytes in its entry.

    Returns the new `position` and `at`, and the bits in which any entry differs from KNOWN.
    """
    data, _, _, unit, decoded, found = source
    count = stop - position >> (unit >> 1)
    if unit == UTF8:
        stop, count = to_two_bytes(data, position, stop, decoded)
        at, changes = _fold_two_byte_units(decoded, 0, count, tables, found, folded, at)
    elif unit == 2:
        at, changes = _fold_two_byte_units(data, position, count, tables, found, folded, at)
    else:
        at, changes = _fold_units(data, position, count, unit, tables.entries, folded, at)
    return stop, at, changes if count else KNOWN


@helper
def _fold_with_care(
    source: _Source,
    position: int,
    stop: int,
    tables: Tables,
    folded: OutBytes,
    at: int,
    script: int,
) -> tuple[int, int, int, int]:
    """As `_fold_in_hope`, for any characters. Also returns the script that the text is now in."""
    data, start, end, unit, _, _ = source
    table, changes = tables.entries, 0
    while position < stop and at < len(folded) - SLACK:
        code, width = _character(data, position, end, unit)
        entry = table[np.uint64(code)]
        if entry & SIGMA:
            final = _ends_a_word(data, position, start, end, unit, table)
            code = ord("ς") if final else ord("σ")
            entry = table[code]
        if not entry & KNOWN:
            tables.wanted[code] = True
        length, own_script = entry >> LENGTH_SHIFT & 0xFF, entry >> SCRIPT_SHIFT & 7
        folded[np.uint64(at)] = SCRIPT_CHANGE
        at += (own_script != script) & (length > 0)
        script = own_script if length else script
        store32(folded, at, entry)
        if entry & POOLED:
            copy_string(folded, at, tables.pool, entry & 0xFFFFFFFF, length)
        position, at, changes = position + width, at + length, changes | entry ^ KNOWN
    return position, at, changes, script


@kernel
def fold(
    data: Bytes, bounds: UInt32s, units: Bytes, tables: Tables, folded: OutBytes, ends: OutInt64s
) -> int:
    """Writes each text to `folded` with the separator after it, and where it stops to `ends`.

    `units` has each text's unit, or is empty if all are UTF-8. `data` has 64 units and 8 bytes to
    spare. Returns the union of the table entries that were used, or a reason to call again.
    """
    table, room = tables.entries, len(folded) - SLACK
    decoded, found = np.empty(2 * _STRETCH + 64, np.uint8), np.empty(_STRETCH, np.uint16)
    case = (table[ord("A")] & 0xFF) - ord("A")
    at = seen = 0
    for text in range(len(ends)):
        start, end = signed(bounds[2 * text]), signed(bounds[2 * text + 1])
        unit = signed(units[text]) if len(units) else UTF8
        position, script, shift = start, SPACED, unit >> 1  # A unit has 1 << shift bytes.
        while position < end and at < room:
            wide = copy_ascii(folded, at, data, position, unit, case)
            left = end - position >> shift
            if wide == 0 and script == SPACED and left >= 64:
                position, at = position + (64 << shift), at + 64
                continue
            plain = min(trailing_zeros(wide), left) if script == SPACED else 0
            position, at = position + (plain << shift), at + plain
            if position == end:
                break

            # Go by the table as far as the last wide character in sight, or further if most are.
            reach = _STRETCH if count_ones(wide) > 32 else max(64 - leading_zeros(wide) - plain, 1)
            stop = min(position + (reach << shift), end)
            source = _Source(data, start, end, unit, decoded, found)
            reached, filled, changes = position, at, _UNUSUAL
            if script == SPACED:
                reached, filled, changes = _fold_in_hope(source, position, stop, tables, folded, at)
            if changes & _UNUSUAL:
                position, at, changes, script = _fold_with_care(
                    source, position, stop, tables, folded, at, script
                )
            else:
                position, at = reached, filled
            seen |= changes
        if at >= room:
            return OUT_OF_ROOM
        ends[text] = at
        folded[np.uint64(at)] = tables.separator
        at += 1
    for padding in range(at, at + 128):
        folded[padding] = tables.separator
    return ENTRIES_WANTED if seen & KNOWN else seen
