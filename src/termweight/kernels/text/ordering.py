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
from termweight.kernels.intrinsics import (
    Code,
    count_ones,
    leading_zeros,
    load64,
    operation,
    swap_bytes,
)
from termweight.kernels.text.strings import PADDING, copy_string

KEY_BYTES = 7
_SHORT_RUN = 32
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


@operation(np.uint64)
def _keys_below(code: Code, keys: Any, key: Any) -> Any:
    return (code.vector(keys, 0, _SHORT_RUN) < key).bits()


@helper
def _rank(source: _Keyed, count: int, target: _Keyed, low: int, taken: OutUInt32s) -> None:
    """Sorts a short run by counting the keys below each, which takes vectors and no branch."""
    for index in range(_SHORT_RUN):
        taken[index] = 0
    in_run = (np.uint64(1) << np.uint64(count)) - np.uint64(1)
    for index in range(count):
        key = source.keys[index]
        below = np.uint64(count_ones(_keys_below(source.keys, key) & in_run))
        at = np.uint64(low) + below + taken[below]
        taken[below] += 1
        target.keys[at], target.order[at] = key, source.order[index]


@helper
def _digit_bits(count: int) -> int:
    return min(max(64 - leading_zeros(count), 8), _WIDEST_DIGIT)


@helper
def _distribute(
    source: _Keyed, count: int, target: _Keyed, low: int, places: OutUInt32s
) -> np.uint64:
    """Orders a run by the highest digit in which its keys differ. Returns the bits below it."""
    differences = np.uint64(0)
    for index in range(count):
        differences |= source.keys[index] ^ source.keys[0]
    bits = _digit_bits(count)
    shift = np.uint64(max(64 - bits - leading_zeros(differences), 0))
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
        for index in range(high - low):
            at = np.uint64(low + index)
            spare.keys[index], spare.order[index] = keys[at], order[at]
        if high - low <= _SHORT_RUN:
            _rank(spare, high - low, keyed, low, places)
            continue
        shift = _distribute(spare, high - low, keyed, low, places)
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
    spare = _Keyed(np.empty(count + _SHORT_RUN, np.uint64), np.empty(count, np.int32))
    places, waiting = np.empty(1 << _digit_bits(count), np.uint32), np.empty(count + 2, np.int32)
    # The places of the strings that still tie with a neighbour, and whether that is the next one.
    tied, ties_next = np.arange(count, dtype=np.int32), np.ones(count, np.bool_)
    depth = 0
    while count:
        for index in range(count):
            at = np.uint64(tied[index])
            position = np.uint64(order[at])
            keys[at] = sort_key(data, offsets[position] + depth, offsets[position + np.uint64(1)])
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
