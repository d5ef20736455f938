"""A hash table that numbers strings in order of arrival.

`slots` holds number + 1, or 0 where free. `keys` holds two words for each string: up to 15 bytes
and the length, so that a hit needs no other comparison. A longer string has its first 8 bytes
and a hash there, and is then compared in full. Frequent strings arrive early, so their keys lie
close together in the cache.
"""

import numpy as np

from termweight.kernels.arrays import (
    Bytes,
    OutBytes,
    OutInt64s,
    OutUInt32s,
    OutUInt64s,
    UInt32s,
    UInt64s,
)
from termweight.kernels.compile import helper, kernel
from termweight.kernels.intrinsics import load64, mix, prefetch
from termweight.kernels.strings import PADDING, copy_string

ABSENT = 0xFFFFFFFF
_INLINE_BYTES = 15
_CHUNK = 128
_CACHED_SLOTS = 1 << 16  # Larger tables repay a pass that prefetches their keys.
_LOW_MASKS = np.array([2 ** (8 * min(n, 8)) - 1 for n in range(16)], np.uint64)
_HIGH_MASKS = np.array([2 ** (8 * max(n - 8, 0)) - 1 for n in range(16)], np.uint64)
_LONG = np.uint64(0xFF << 56)
_ODD = np.uint64(0x9E3779B97F4A7C15)


@helper
def _hash(low: np.uint64, high: np.uint64, seed: int) -> np.uint64:
    # The seed is random, so that no text can be made to collide on purpose.
    return mix(low ^ np.uint64(seed), high ^ np.uint64(seed) * _ODD) * _ODD >> np.uint64(32)


@helper
def _key(text: Bytes, start: int, length: int, seed: int) -> tuple[np.uint64, np.uint64]:
    if length <= _INLINE_BYTES:
        size = np.uint64(length)
        high = load64(text, start + 8) & _HIGH_MASKS[size] | size << np.uint64(56)
        return load64(text, start) & _LOW_MASKS[size], high
    digest = mix(load64(text, start + length - 8) ^ np.uint64(seed), _ODD) + np.uint64(length)
    for position in range(start + 8, start + length - 8, 8):
        digest = mix(digest ^ load64(text, position), _ODD)
    return load64(text, start), digest | _LONG


@helper
def _same(text: Bytes, start: int, length: int, data: Bytes, other: int, other_end: int) -> bool:
    """Compares two long strings whose first eight bytes agree."""
    if other_end - other != length:
        return False
    differences = load64(text, start + length - 8) ^ load64(data, other_end - 8)
    for done in range(8, length - 8, 8):
        differences |= load64(text, start + done) ^ load64(data, other + done)
    return differences == 0


@kernel
def intern(
    slots: OutUInt32s,
    keys: OutUInt64s,
    data: OutBytes,
    offsets: OutInt64s,
    size: int,
    seed: int,
    text: Bytes,
    bounds: UInt32s,
    numbers: OutUInt32s,
    done: int,
    insert: bool,
) -> tuple[int, int]:
    """Numbers the spans of `text` from `done` on, until the table is full.

    Returns the spans done and the table's size. Without `insert`, a new string is ABSENT.
    """
    wrap = np.uint64(len(slots) - 1)
    staged = np.empty((_CHUNK, 3), np.uint64)
    for first in range(done, len(numbers), _CHUNK):
        count = min(_CHUNK, len(numbers) - first)
        for index in range(count):
            start = np.int64(bounds[np.uint64(2 * (first + index))])
            low, high = _key(text, start, bounds[np.uint64(2 * (first + index) + 1)] - start, seed)
            slot = _hash(low, high, seed) & wrap
            prefetch(slots, slot)
            staged[index, 0], staged[index, 1], staged[index, 2] = low, high, slot
        if len(slots) > _CACHED_SLOTS:
            for index in range(count):
                prefetch(keys, 2 * np.int64(slots[staged[index, 2]]) - 2)
        for index in range(count):
            low, high, slot = staged[index, 0], staged[index, 1], staged[index, 2]
            span = first + index
            while slots[slot]:
                number = np.int64(slots[slot]) - 1
                if keys[np.uint64(2 * number)] == low and keys[np.uint64(2 * number + 1)] == high:
                    if high < _LONG:
                        break
                    start = np.int64(bounds[2 * span])
                    length = bounds[2 * span + 1] - start
                    if _same(text, start, length, data, offsets[number], offsets[number + 1]):
                        break
                slot = (slot + np.uint64(1)) & wrap
            else:
                number = ABSENT
                if insert:
                    start = np.int64(bounds[2 * span])
                    length, at = bounds[2 * span + 1] - start, offsets[size]
                    if size + 1 == len(offsets) or at + length + PADDING > len(data):
                        return span, size
                    copy_string(data, at, text, start, length)
                    number, size = size, size + 1
                    keys[2 * number], keys[2 * number + 1] = low, high
                    offsets[size], slots[slot] = at + length, size
            numbers[np.uint64(span)] = number
    return len(numbers), size


@kernel
def rehash(slots: OutUInt32s, keys: UInt64s, size: int, seed: int) -> None:
    wrap = np.uint64(len(slots) - 1)
    for number in range(size):
        ahead = min(number + 16, size - 1)
        prefetch(slots, _hash(keys[2 * ahead], keys[2 * ahead + 1], seed) & wrap)
        slot = _hash(keys[2 * number], keys[2 * number + 1], seed) & wrap
        while slots[slot]:
            slot = (slot + np.uint64(1)) & wrap
        slots[slot] = number + 1
