"""The parts of folding that work on many characters at once, in vectors."""

from typing import Any, NamedTuple

import numpy as np

from termweight.kernels.arrays import Bytes, OutBytes, OutUInt16s, UInt16s, signed
from termweight.kernels.compile import helper
from termweight.kernels.intrinsics import (
    Code,
    bytes_within,
    count_ones,
    leading_zeros,
    load64,
    operation,
    store32,
    trailing_zeros,
)
from termweight.kernels.simd import BITS_OF_BYTES, Vector, set_bits_first
from termweight.kernels.text.characters import decode

PAIRS_AT_ONCE = 16
PAIRED_CODES = 0xFFFF  # A table of pairs has one more place, which stays empty.
_LAST_CODE = np.uint64(PAIRED_CODES)
_DECODED_SINGLY = 8  # So many characters, from one that two bytes cannot hold.
# For each set of eight pairs of bytes: the bytes of those pairs; and the first bytes of all pairs
# with the second bytes of those.
_WHOLE_PAIRS = set_bits_first(BITS_OF_BYTES.repeat(2, axis=1), np.uint8)
_SECOND_BYTES = set_bits_first(BITS_OF_BYTES.repeat(2, axis=1) | np.tile([1, 0], 8), np.uint8)


class Stretch(NamedTuple):
    """So many code points, of `unit` bytes each."""

    codes: Bytes
    start: int
    length: int
    unit: int


def _ascii_copier(unit: int) -> Any:
    @operation(np.uint64)
    def copy(code: Code, target: Any, at: Any, source: Any, position: Any, case: Any) -> Any:
        characters = code.vector(source, position, 64, 8 * unit)
        low = characters.resized(8)
        code.put(target, at, low + low.within(ord("A"), ord("Z")).choose(low.like(case), 0))
        return (characters > 0x7F).bits()

    return copy


_copy_ascii8, _copy_ascii16, _copy_ascii32 = map(_ascii_copier, (1, 2, 4))


@helper
def copy_ascii(
    folded: OutBytes, at: int, data: Bytes, position: int, unit: int, case: int
) -> np.uint64:
    """Copies 64 units' low bytes, adding `case` to A-Z. Returns a bit for each beyond ASCII."""
    if unit <= 1:
        return _copy_ascii8(folded, at, data, position, case)
    if unit == 2:
        return _copy_ascii16(folded, at, data, position, case)
    return _copy_ascii32(folded, at, data, position, case)


@helper
def _well_formed(data: Bytes, position: int, size: int) -> tuple[np.uint64, int]:
    """A bit where each character starts, up to the first that is not one to three bytes of UTF-8.

    Only characters that lie wholly within `size` bytes, at most 63, have a bit. Also returns
    where they end.
    """
    continuations = bytes_within(data, position, 0x80, 0xBF)
    two, three = bytes_within(data, position, 0xC2, 0xDF), bytes_within(data, position, 0xE0, 0xEF)
    expected = (two | three) << np.uint64(1) | three << np.uint64(2)
    others = bytes_within(data, position, 0xC0, 0xFF) & ~(two | three)
    limit = min(trailing_zeros(continuations ^ expected | others), size)
    starts = ~continuations & (np.uint64(1) << np.uint64(limit)) - np.uint64(1)
    if expected >> np.uint64(limit) & np.uint64(1):  # The last one is cut short.
        limit = 63 - leading_zeros(starts)
        starts ^= np.uint64(1) << np.uint64(limit)
    return starts, limit


@operation(None)
def _decode(
    code: Code, codes: Any, at: Any, data: Any, base: Any, starts: Any, orders: Any
) -> None:
    """Writes the code points of those of 16 bytes that have a bit in `starts`."""
    lead, second, third = (code.vector(data, code.plus(base, n), 16).resized(16) for n in range(3))
    two = (lead & 0x1F) << 6 | second & 0x3F
    points = (lead < 0x80).choose(lead, (lead < 0xE0).choose(two, two << 6 | third & 0x3F))
    for first in (0, 8):
        order, count = code.row(orders, starts, first, 16)
        code.put(codes, at, points[first : first + 8].view(8).take(order))
        at = code.plus(at, code.plus(count, count))


@helper
def decode_stretch(
    data: Bytes, position: int, stop: int, end: int, codes: OutBytes
) -> tuple[int, int, int]:
    """Decodes UTF-8 up to about `stop`. Returns the new position, the count and the codes' unit."""
    count = 0
    while position < stop:
        starts, size = _well_formed(data, position, min(stop - position, 63))
        for first in range(0, size, 16):
            own = starts >> np.uint64(first) & np.uint64(0xFFFF)
            _decode(codes, 2 * count, data, position + first, own, _WHOLE_PAIRS)
            count += count_ones(own)
        position += size
        if size <= 60:
            break
    if count:
        return position, count, 2
    while position < stop and count < _DECODED_SINGLY:
        code, width = decode(data, position, end)
        store32(codes, 4 * count, code)
        position, count = position + width, count + 1
    return position, count, 4


@operation(np.uint64)
def _load16(code: Code, data: Any, position: Any) -> Any:
    return code.builder.zext(code.number(data, position, 16), position.type)


@helper
def code_at(stretch: Stretch, index: int) -> np.uint64:
    position = stretch.start + stretch.unit * index
    if stretch.unit == 4:
        return load64(stretch.codes, position) & np.uint64(0xFFFFFFFF)
    if stretch.unit == 2:
        return _load16(stretch.codes, position)
    return np.uint64(stretch.codes[np.uint64(position)])


@operation(np.uint64)
def _close_up(code: Code, target: Any, at: Any, found: Any, base: Any, orders: Any) -> Any:
    """Writes some pairs without their empty second bytes.

    Returns a bit for each that has two bytes, and above those a bit for each that has none.
    """
    pairs = code.vector(found, base, PAIRS_AT_ONCE)
    marks = Vector.joined([pairs > 0xFF, pairs.equals(0)]).bits()
    for first in (0, 8):
        order, count = code.row(orders, marks, first, 16)
        code.put(target, at, pairs[first : first + 8].view(8).take(order))
        at = code.plus(at, code.plus(count, 8))
    return marks


@helper
def look_up_pairs(stretch: Stretch, pairs: UInt16s, found: OutUInt16s) -> bool:
    """Unless the first character has none. It reads a few too many, which spares a branch."""
    if not pairs[min(code_at(stretch, 0), _LAST_CODE)]:
        return False
    for first in range(0, stretch.length, PAIRS_AT_ONCE):
        for each in range(PAIRS_AT_ONCE):
            found[np.uint64(first + each)] = pairs[min(code_at(stretch, first + each), _LAST_CODE)]
    return True


@helper
def put_pairs(found: UInt16s, done: int, count: int, folded: OutBytes, at: int) -> tuple[int, int]:
    """Writes them from `done` up to one that is missing. Returns the new `done` and `at`."""
    while True:
        marks = _close_up(folded, at, found, done, _SECOND_BYTES)
        missing = marks >> np.uint64(PAIRS_AT_ONCE)
        if missing or count - done <= PAIRS_AT_ONCE:
            last = min(trailing_zeros(missing), count - done)
            return done + last, at + last + count_ones(signed(marks) & (1 << last) - 1)
        done, at = done + PAIRS_AT_ONCE, at + PAIRS_AT_ONCE + count_ones(marks)
