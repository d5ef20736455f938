"""Closes up codes such as KX-TS108W, which people write with and without their hyphens."""

import numpy as np

from termweight.kernels.arrays import Bytes, OutBytes, OutInt64s, UInt32s
from termweight.kernels.compile import helper, kernel


@kernel
def close_up_codes(data: Bytes, bounds: UInt32s) -> tuple[OutBytes, OutInt64s]:
    """The texts without the dashes and slashes of words that have a digit, and their lengths."""
    closed, lengths = np.empty(len(data), np.uint8), np.empty(len(bounds) // 2, np.int64)
    filled = 0
    for text in range(len(lengths)):
        start, end = int(bounds[2 * text]), int(bounds[2 * text + 1])
        first, any_digit = filled, False
        for at in range(np.uint64(start), np.uint64(end)):
            closed[np.uint64(filled)] = data[at]
            filled += 1
            any_digit |= _is_digit(data[at])
        if any_digit:
            filled = _close_up(data, start, end, closed, first)
        lengths[text] = filled - first
    return closed[:filled], lengths


@helper
def _close_up(data: Bytes, start: int, end: int, closed: OutBytes, filled: int) -> int:
    while start < end:
        stop, has_digit = start, False
        while stop < end and not _ends_word(data, stop, end):
            has_digit |= _is_digit(data[stop])
            stop += 1
        while start < min(stop + 1, end):
            dash = _dash_width(data, start, end) if has_digit else 0
            closed[filled] = data[start]
            filled += dash == 0
            start += max(dash, 1)
    return filled


@helper
def _is_digit(byte: int) -> bool:
    return (byte >= ord("0")) & (byte <= ord("9"))


@helper
def _ends_word(data: Bytes, at: int, end: int) -> bool:
    byte = data[at]
    if byte >= 0x80:
        return byte == 0xC2 and at + 1 < end and data[at + 1] == 0xA0  # A no-break space.
    return not (
        ord("a") <= byte | 0x20 <= ord("z") or _is_digit(byte) or _dash_width(data, at, end)
    )


@helper
def _dash_width(data: Bytes, at: int, end: int) -> int:
    """The bytes of a slash, a hyphen or one of U+2010 to U+2013 here, else 0."""
    if data[at] == 0xE2 and at + 2 < end and data[at + 1] == 0x80:
        return 3 if 0x90 <= data[at + 2] <= 0x93 else 0
    return 1 if data[at] == ord("-") or data[at] == ord("/") else 0
