"""Sorts and merges packed strings in the order of their bytes, which is that of code points."""

from typing import Any, NamedTuple

import numpy as np

from termweight.kernels.arrays import (
    Bytes,
    Int32s,
    Int64s,
    OutInt32s,
    OutUInt32s,
    OutUInt64s,
    signed,
)
from termweight.kernels.compile import helper, kernel
from termweight.kernels.intrinsics import Code, leading_zeros, load64, operation, swap_bytes
from termweight.kernels.sorting import BLOCK, sort_row
from termweight.kernels.text.strings import PADDING, copy_string, prefetch_string

KEY_BYTES = 7
_TINY_RUN, _SHORT_RUN = 8, 2048
_WIDEST_DIGIT = 16
# For each length, the mask of the bytes that a sort key takes.
_KEY_MASKS = np.array([2**64 - 2 ** (64 - 8 * min(n, 7)) for n in range(9)], np.uint64)


class _Keyed(NamedTuple):
    keys: OutUInt64s
    order: OutInt32s


@helper
def sort_key(data: Bytes, start: int, end: int) -> np.uint64:
    """Seven bytes and then how many are left, up to eight: strings compare as their keys do."""
    length = min(end - start, KEY_BYTES + 1)
    return swap_bytes(load64(data, start)) & _KEY_MASKS[np.uint64(length)] | np.uint64(length)


@helper
def continues(key: np.uint64) -> bool:
    return bool(key & np.uint64(0xFF) > KEY_BYTES)


@operation(None)
def _by_ranks(code: Code, keys: Any, order: Any, low: Any, count: Any) -> None:
    """Sorts a tiny run wholly, with no branch: each key goes after so many as are below it."""
    own, positions = code.vector(keys, low, _TINY_RUN), code.vector(order, low, _TINY_RUN)
    lanes = own.like(list(range(_TINY_RUN)))
    # A key's lane goes into the spare bits beside its length, so that none are equal.
    distinct = (lanes < count).choose(own & -256 | (own & 0xF) << 4, -256) | lanes
    ranks = own.like(0)
    for lane in range(_TINY_RUN):
        ranks += (distinct > distinct[[lane] * _TINY_RUN]).resized(64)
    for lane in range(_TINY_RUN):
        at = code.plus(low, ranks.element(lane))
        code.store(keys, at, 1, own.element(lane))
        code.store(order, at, 1, positions.element(lane))


@helper
def _by_network(
    source: _Keyed, count: int, differing: int, target: _Keyed, low: int, places: OutUInt32s
) -> np.uint64:
    """As `_by_radix`, for a short run. The digit has what its index leaves of 32 bits."""
    index_bits = 64 - leading_zeros(count - 1)
    shift = np.uint64(max(differing + index_bits - 32, 0))
    digits, ordered = places, places[_SHORT_RUN + BLOCK :]
    for index in range(count):
        digits[index] = signed(source.keys[index] >> shift) << index_bits | index
    sort_row(digits, 0, count, ordered)
    for index in range(count):
        at, own = np.uint64(low + index), np.uint64(ordered[index] & (1 << index_bits) - 1)
        target.keys[at], target.order[at] = source.keys[own], source.order[own]
    return shift


@helper
def _digit_bits(count: int) -> int:
    return min(64 - leading_zeros(count), _WIDEST_DIGIT)


@helper
def _by_radix(
    source: _Keyed, count: int, differing: int, target: _Keyed, low: int, places: OutUInt32s
) -> np.uint64:
    """Orders a run by the highest digit of its `differing` low bits. Returns the bits below it."""
    bits = _digit_bits(count)
    shift = np.uint64(max(differing - bits, 0))
    digit = np.uint64((1 << bits) - 1)
    for bucket in range(1 << bits):
        places[bucket] = 0
    for index in range(count):
        places[source.keys[index] >> shift & digit] += 1
    filled = low
    for bucket in range(1 << bits):
        filled, places[bucket] = filled + places[bucket], filled
    for index in range(count):
        key, position = source.keys[index], source.order[index]
        at = places[key >> shift & digit]
        places[key >> shift & digit] = at + 1
        target.keys[at], target.order[at] = key, position
    return shift


@helper
def _sort_keys(
    keyed: _Keyed, low: int, high: int, spare: _Keyed, places: OutUInt32s, waiting: OutInt32s
) -> None:
    """A radix sort from the highest digit. `waiting` is a stack of the runs still to sort."""
    keys, order = keyed
    waiting[0], waiting[1], top = low, high, 2
    while top:
        top -= 2
        low, high = signed(waiting[top]), signed(waiting[top + 1])
        count, differences = high - low, np.uint64(0)
        if count <= _TINY_RUN <= len(keys) - low:
            _by_ranks(keys, order, low, count)
            continue
        for index in range(count):
            at = np.uint64(low + index)
            spare.keys[index], spare.order[index] = keys[at], order[at]
            differences |= keys[at] ^ keys[np.uint64(low)]
        if not differences:
            continue
        differing = 64 - leading_zeros(differences)
        if count <= _SHORT_RUN:
            shift = _by_network(spare, count, differing, keyed, low, places)
        else:
            shift = _by_radix(spare, count, differing, keyed, low, places)
        while shift and low < high:
            end = low + 1
            while end < high and (keys[np.uint64(end)] ^ keys[np.uint64(low)]) >> shift == 0:
                end += 1
            waiting[top], waiting[top + 1] = low, end
            top, low = top + 2 * (end - low > 1), end


@kernel
def sort(data: Bytes, offsets: Int64s, order: OutInt32s) -> None:
    """Puts the positions in `order` into the order of their strings, seven bytes at a time."""
    count = len(order)
    keys = np.empty(count, np.uint64)
    spare = _Keyed(np.empty(count, np.uint64), np.empty(count, np.int32))
    places, waiting = (
        np.empty(max(1 << _digit_bits(count), 2 * (_SHORT_RUN + BLOCK)), np.uint32),
        np.empty(count + 2, np.int32),
    )
    # The places of the strings that still tie with a neighbour, and whether that is the next one.
    tied, ties_next = np.arange(count, dtype=np.int32), np.ones(count, np.bool_)
    depth = 0
    while count:
        positions = spare.order[:count]
        for index in range(count):
            positions[index] = order[np.uint64(tied[index])]
        for index in range(count):
            prefetch_string(data, offsets, positions, index)
            position = np.uint64(positions[index])
            start, end = offsets[position] + depth, offsets[position + np.uint64(1)]
            keys[np.uint64(tied[index])] = sort_key(data, start, end)
        ties_next[count - 1] = False
        first = still_tied = 0
        for last in range(count):
            if ties_next[last]:
                continue
            low, high = signed(tied[first]), tied[last] + 1
            _sort_keys(_Keyed(keys, order), low, high, spare, places, waiting)
            first, before = last + 1, False
            for place in range(low, high):
                key = keys[np.uint64(place)]
                after = (
                    (key == keys[np.uint64(min(place + 1, high - 1))])
                    & continues(key)
                    & (place + 1 < high)
                )
                tied[np.uint64(still_tied)], ties_next[np.uint64(still_tied)] = place, after
                still_tied, before = still_tied + (before | after), after
        count, depth = still_tied, depth + KEY_BYTES


@kernel
def merge(
    left: Bytes, left_offsets: Int64s, right: Bytes, right_offsets: Int64s
) -> tuple[Bytes, Int64s, Int32s, Int32s]:
    """The union of two sorted sets of strings, and where each one's strings are in it."""
    left_count, right_count = len(left_offsets) - 1, len(right_offsets) - 1
    data = np.empty(left_offsets[-1] + right_offsets[-1] + PADDING, np.uint8)
    offsets = np.empty(left_count + right_count + 1, np.int64)
    left_places = np.empty(left_count + 1, np.int32)
    right_places = np.empty(right_count + 1, np.int32)
    i = j = count = size = 0
    while i < left_count or j < right_count:
        from_left, from_right = i < left_count, j < right_count
        depth = 0
        while from_left and from_right:
            left_key = sort_key(left, left_offsets[i] + depth, left_offsets[i + 1])
            right_key = sort_key(right, right_offsets[j] + depth, right_offsets[j + 1])
            from_left, from_right = bool(left_key <= right_key), bool(right_key <= left_key)
            if not continues(left_key):
                break
            depth += KEY_BYTES
        offsets[count] = size
        if from_left:
            length = left_offsets[i + 1] - left_offsets[i]
            copy_string(data, size, left, left_offsets[i], length)
        else:
            length = right_offsets[j + 1] - right_offsets[j]
            copy_string(data, size, right, right_offsets[j], length)
        left_places[i] = right_places[j] = count
        i += from_left
        j += from_right
        count += 1
        size += length
    offsets[count] = size
    for spare in range(size, size + PADDING):
        data[spare] = 0
    return (
        data[: size + PADDING],
        offsets[: count + 1],
        left_places[:left_count],
        right_places[:right_count],
    )
