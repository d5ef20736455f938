"""Copies packed strings. Buffers have 16 spare bytes, so reads may overshoot."""

import numpy as np

from termweight.kernels.arrays import (
    Bytes,
    Int32s,
    Int64s,
    OutBytes,
    UInt32s,
)
from termweight.kernels.compile import helper, kernel
from termweight.kernels.intrinsics import (
    bytes_within,
    copy16,
    prefetch,
    trailing_zeros,
)

PADDING = 16
TEXT_PADDING = 72  # Whole texts are read in larger vectors.
_AHEAD = 24


@helper
def copy_string(target: OutBytes, at: int, source: Bytes, start: int, length: int) -> None:
    copy16(target, at, source, start)
    done = 16
    while done < length:
        copy16(target, at + done, source, start + done)
        done += 16


@helper
def _later(positions: Int32s, index: int, steps: int) -> np.uint64:
    return np.uint64(positions[np.uint64(min(index + steps * _AHEAD, len(positions) - 1))])


@helper
def prefetch_string(data: Bytes, offsets: Int64s, positions: Int32s, index: int) -> None:
    """For a loop over `positions`: asks for a later string, and for the offset of one after it."""
    prefetch(offsets, _later(positions, index, 2))
    prefetch(data, offsets[_later(positions, index, 1)])


@kernel
def take(data: Bytes, offsets: Int64s, positions: Int32s, gap: int) -> tuple[Bytes, Int64s]:
    """The strings at `positions`, packed anew, with room for `gap` bytes after each."""
    taken_offsets = np.empty(len(positions) + 1, np.int64)
    size = 0
    for index in range(len(positions)):
        prefetch(offsets, _later(positions, index, 2))
        position = np.uint64(positions[index])
        taken_offsets[index] = size
        size += offsets[position + np.uint64(1)] - offsets[position] + gap
    taken_offsets[len(positions)] = size
    taken = np.empty(size + PADDING, np.uint8)
    for index in range(len(positions)):
        prefetch_string(data, offsets, positions, index)
        at, length = taken_offsets[index], taken_offsets[index + 1] - taken_offsets[index] - gap
        copy_string(taken, at, data, offsets[np.uint64(positions[index])], length)
    for spare in range(size, len(taken)):
        taken[spare] = 0
    return taken, taken_offsets


@kernel
def bounds_of(offsets: Int64s, positions: UInt32s) -> UInt32s:
    """The start and the end of each string at `positions`, side by side."""
    bounds = np.empty(2 * len(positions), np.uint32)
    for index in range(len(positions)):
        position = positions[index]
        bounds[2 * index], bounds[2 * index + 1] = (
            offsets[position],
            offsets[position + np.uint32(1)],
        )
    return bounds


@kernel
def split_at_zeros(data: Bytes, size: int, count: int) -> UInt32s:
    """The bounds of `count` strings joined by zero bytes, or none if the strings hold zeros."""
    bounds = np.empty(2 * count + 2, np.uint32)
    bounds[0] = 0
    found = 0
    for base in range(0, size, 64):
        zeros = bytes_within(data, base, 0, 0)
        while zeros:
            position = base + trailing_zeros(zeros)
            if position >= size:
                break
            zeros &= zeros - np.uint64(1)
            found += 1
            if found == count:
                return bounds[:0]
            bounds[2 * found - 1], bounds[2 * found] = position, position + 1
    bounds[2 * count - 1] = size
    return bounds[: 2 * count]
