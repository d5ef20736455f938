"""Normalises text a character at a time, through the table described in `characters`."""

import numpy as np

from termweight.kernels.arrays import Bytes, Int64s, OutBools, OutBytes, OutInt64s, UInt32s
from termweight.kernels.characters import (
    CASE_IGNORABLE,
    CASED,
    KNOWN,
    LENGTH_SHIFT,
    PAGE_BITS,
    SCRIPT_CHANGE,
    SCRIPT_SHIFT,
    SIGMA,
    SPACED,
    decode,
    previous_start,
)
from termweight.kernels.compile import helper, kernel
from termweight.kernels.intrinsics import copy_ascii, store64, trailing_zeros

OUT_OF_ROOM, PAGES_WANTED = -1, -2
SLACK = 256  # Room for one vector or the longest replacement, and then the closing spaces.


@helper
def _ends_a_word(data: Bytes, sigma: int, start: int, end: int, table: Int64s) -> bool:
    """Unicode's Final_Sigma condition, which `str.lower` applies."""
    entry, position = CASE_IGNORABLE, sigma
    while entry & CASE_IGNORABLE and position > start:
        position = previous_start(data, position, start)
        entry = table[decode(data, position, end)[0]]
    if entry & CASE_IGNORABLE or not entry & CASED:
        return False
    position = sigma + 2
    while position < end:
        code, width = decode(data, position, end)
        if not table[code] & CASE_IGNORABLE:
            return not table[code] & CASED
        position += width
    return True


@kernel
def fold(
    data: Bytes,
    bounds: UInt32s,
    table: Int64s,
    pool: Bytes,
    wanted_pages: OutBools,
    folded: OutBytes,
    ends: OutInt64s,
) -> int:
    """Writes each text to `folded` with a space after it, and where it stops to `ends`.

    Returns the union of the table entries that were used, or a reason to call again.
    """
    case = (table[ord("A")] & 0xFF) - ord("A")
    room = len(folded) - SLACK
    at, seen, complete = 0, 0, True
    for text in range(len(ends)):
        start, end = np.int64(bounds[2 * text]), np.int64(bounds[2 * text + 1])
        position, script = start, SPACED
        while position < end and at < room:
            if data[np.uint64(position)] < 0x80 and script == SPACED and position + 64 <= len(data):
                others = copy_ascii(folded, at, data, position, case)
                if others == 0 and position + 64 <= end:  # Predictable, so vectors overlap in time.
                    position += 64
                    at += 64
                    continue
                copied = min(trailing_zeros(others), end - position)
                position += copied
                at += copied
                continue
            code, width = decode(data, position, end)
            entry = table[np.uint64(code)]
            if entry & (KNOWN | SIGMA) != KNOWN:
                if entry & SIGMA:
                    final = _ends_a_word(data, position, start, end, table)
                    entry = table[ord("ς") if final else ord("σ")]
                else:
                    wanted_pages[code >> PAGE_BITS] = True
                    complete = False
            position += width
            seen |= entry
            length = entry >> LENGTH_SHIFT & 0xFF
            if entry >> SCRIPT_SHIFT & 7 != script and length > 0:
                script = entry >> SCRIPT_SHIFT & 7
                folded[at] = SCRIPT_CHANGE
                at += 1
            if length <= 4:
                store64(folded, at, entry)
            else:
                for byte in range(length):
                    folded[at + byte] = pool[(entry & 0xFFFFFFFF) + byte]
            at += length
        if at >= room:
            return OUT_OF_ROOM
        ends[text] = at
        folded[at] = ord(" ")
        at += 1
    for padding in range(at, at + 128):
        folded[padding] = ord(" ")
    return seen if complete else PAGES_WANTED
