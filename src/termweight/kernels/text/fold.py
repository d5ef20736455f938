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
    store64,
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
from termweight.kernels.text.stretches import (
    PAIRS_AT_ONCE,
    Stretch,
    code_at,
    copy_ascii,
    decode_stretch,
    look_up_pairs,
    put_pairs,
)
from termweight.kernels.text.strings import copy_string

OUT_OF_ROOM, ENTRIES_WANTED = -1, -2
_STRETCH = 512
SLACK = _STRETCH * 64  # Room for what so many characters can become, and for closing separators.

_UNUSUAL = KNOWN | SIGMA | POOLED
_LACKING = -1 << 63  # Among the flags seen: an entry was not known.


class Tables(NamedTuple):
    entries: Int64s
    pairs: UInt16s  # The replacement, if it has one or two bytes and needs no flag. Otherwise 0.
    pool: Bytes
    wanted: OutBools  # The characters whose entries a text has needed, and not found.
    separator: int


class _Source(NamedTuple):
    """One text, where a stretch of it starts, and room for that stretch's code points and pairs."""

    data: Bytes
    start: int
    end: int
    unit: int
    position: int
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
def _put(folded: OutBytes, at: int, entry: int, script: int) -> tuple[int, int]:
    """Writes an entry's bytes, after a mark if the script changes. Returns `at` and the script."""
    length = entry >> LENGTH_SHIFT & 0xFF
    own = entry >> SCRIPT_SHIFT & 7 if length else script
    store64(folded, at, entry << 8 | SCRIPT_CHANGE if own != script else entry)
    return at + length + (own != script), own


@helper
def _fold_usual(
    stretch: Stretch, done: int, stop: int, table: Int64s, folded: OutBytes, at: int, script: int
) -> tuple[int, int, int, int]:
    """Folds until a character needs more than its entry. Also returns the union of the entries."""
    seen = 0
    while done < stop and script == SPACED:  # It takes a third of the instructions.
        entry = table[code_at(stretch, done)] ^ KNOWN
        if entry & (_UNUSUAL | 7 << SCRIPT_SHIFT):
            break
        store32(folded, at, entry)
        done, at, seen = done + 1, at + (entry >> LENGTH_SHIFT & 0xFF), seen | entry
    while done < stop:
        entry = table[code_at(stretch, done)] ^ KNOWN
        if entry & _UNUSUAL:
            break
        at, script = _put(folded, at, entry, script)
        done, seen = done + 1, seen | entry
    return done, at, script, seen


@helper
def _fold_stretch(
    stretch: Stretch, source: _Source, tables: Tables, folded: OutBytes, at: int, script: int
) -> tuple[int, int, int]:
    """Returns the new `at`, the script that the text is now in, and the union of the entries."""
    data, start, end, unit, position, _, found = source
    table, done, passed, seen = tables.entries, 0, 0, 0
    paired = stretch.length >= PAIRS_AT_ONCE and look_up_pairs(stretch, tables.pairs, found)
    while True:
        stop = stretch.length
        if paired and script == SPACED:
            done, at = put_pairs(found, done, stop, folded, at)
            seen |= BEYOND_ASCII
            if found[np.uint64(done + 1)]:  # Only one character stands in the way.
                stop = min(done + 1, stop)
        done, at, script, flags = _fold_usual(stretch, done, stop, table, folded, at, script)
        seen |= flags
        if done == stretch.length:
            return at, script, seen
        if done == stop:
            continue
        code = signed(code_at(stretch, done))
        if table[code] & SIGMA:
            while passed < done:
                position, passed = position + _character(data, position, end, unit)[1], passed + 1
            code = ord("ς") if _ends_a_word(data, position, start, end, unit, table) else ord("σ")
        entry = table[code]
        if not entry & KNOWN:
            tables.wanted[code], seen = True, seen | _LACKING
        at, script = _put(folded, at, entry, script)
        if entry & POOLED:
            length = entry >> LENGTH_SHIFT & 0xFF
            copy_string(folded, at - length, tables.pool, entry & 0xFFFFFFFF, length)
        done, seen = done + 1, seen | entry


@helper
def _fold_some(
    source: _Source, stop: int, tables: Tables, folded: OutBytes, at: int, script: int
) -> tuple[int, int, int, int]:
    """As `_fold_stretch`, up to about `stop`. Returns the new position first."""
    data, _, end, unit, start, decoded, _ = source
    length = stop - start >> (unit >> 1)
    if unit == UTF8:
        stop, length, unit = decode_stretch(data, start, stop, end, decoded)
        data, start = decoded, 0
    if unit == 2:  # Each unit has loops compiled for itself.
        made = _fold_stretch(Stretch(data, start, length, 2), source, tables, folded, at, script)
    elif unit == 1:
        made = _fold_stretch(Stretch(data, start, length, 1), source, tables, folded, at, script)
    else:
        made = _fold_stretch(Stretch(data, start, length, 4), source, tables, folded, at, script)
    return stop, made[0], made[1], made[2]


@kernel
def fold(
    data: Bytes, bounds: UInt32s, units: Bytes, tables: Tables, folded: OutBytes, ends: OutInt64s
) -> int:
    """Writes each text to `folded` with the separator after it, and where it stops to `ends`.

    `units` has each text's unit, or is empty if all are UTF-8. `data` has 64 units and 8 bytes to
    spare. Returns the union of the table entries that were used, or a reason to call again.
    """
    table, room = tables.entries, len(folded) - SLACK
    decoded, found = np.empty(2 * _STRETCH + 64, np.uint8), np.empty(_STRETCH + 32, np.uint16)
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
            source = _Source(data, start, end, unit, position, decoded, found)
            position, at, script, flags = _fold_some(source, stop, tables, folded, at, script)
            seen |= flags
        if at >= room:
            return OUT_OF_ROOM
        ends[text] = at
        folded[np.uint64(at)] = tables.separator
        at += 1
    for padding in range(at, at + 128):
        folded[padding] = tables.separator
    return ENTRIES_WANTED if seen & _LACKING else seen
