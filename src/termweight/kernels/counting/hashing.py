"""Hashes that stand for strings, the same in every process, and rows of hashed terms."""

import numpy as np

from termweight.kernels.arrays import Bytes, Int32s, Int64s, UInt32s, UInt64s, signed
from termweight.kernels.compile import helper, kernel
from termweight.kernels.intrinsics import load64
from termweight.kernels.sorting import BLOCK, sort_rows

# Those of the 64-bit FNV-1a hash.
_START = np.uint64(0xCBF29CE484222325)
_PRIME = np.uint64(0x100000001B3)
_LOW_32 = 0xFFFFFFFF


@kernel
def hash_strings(data: Bytes, offsets: Int64s) -> UInt64s:
    hashes = np.empty(len(offsets) - 1, np.uint64)
    for string in range(len(hashes)):
        digest = _START
        for position in range(offsets[string], offsets[string + 1]):
            digest = (digest ^ np.uint64(data[np.uint64(position)])) * _PRIME
        hashes[string] = digest
    return hashes


@helper
def _rotated(word: int, bits: int) -> int:
    word &= _LOW_32
    return (word << bits | word >> 32 - bits) & _LOW_32


@helper
def _scrambled(word: int) -> int:
    return _rotated(word * 0xCC9E2D51, 15) * 0x1B873593


@helper
def _murmur(data: Bytes, start: int, end: int) -> int:
    """Austin Appleby's MurmurHash3 of 32 bits, with seed 0, as a signed number."""
    digest, position = 0, start
    while position + 4 <= end:
        digest = _rotated(digest ^ _scrambled(signed(load64(data, position))), 13) * 5 + 0xE6546B64
        position += 4
    tail = signed(load64(data, position)) & (1 << 8 * (end - position)) - 1
    digest = (digest ^ _scrambled(tail) ^ end - start) & _LOW_32
    digest = (digest ^ digest >> 16) * 0x85EBCA6B & _LOW_32
    digest = (digest ^ digest >> 13) * 0xC2B2AE35 & _LOW_32
    return signed(np.int32(digest ^ digest >> 16))


@kernel
def hash_columns(data: Bytes, bounds: UInt32s, column_count: int, with_signs: bool) -> Int32s:
    """Twice each string's column, as in scikit-learn's FeatureHasher, plus 1 if it subtracts."""
    columns = np.empty(len(bounds) // 2, np.int32)
    for string in range(len(columns)):
        digest = _murmur(data, signed(bounds[2 * string]), signed(bounds[2 * string + 1]))
        columns[string] = 2 * (abs(digest) % column_count) + (with_signs & (digest < 0))
    return columns


@kernel
def sum_hashed(numbers: UInt32s, offsets: Int64s, columns: Int32s) -> tuple[Int64s, Int32s, Int32s]:
    """The indptr, indices and sums of these terms in their `hash_columns`. A sum of 0 stays."""
    keys = np.empty(len(numbers) + BLOCK, np.uint32)
    ordered = np.empty(len(keys), np.uint32)
    for index in range(len(numbers)):
        keys[index] = columns[numbers[index]]
    sort_rows(keys, offsets, ordered)
    indptr = np.empty(len(offsets), np.int64)
    indices, sums = ordered.view(np.int32), keys.view(np.int32)  # Writing stays behind reading.
    indptr[0] = size = 0
    for row in range(1, len(offsets)):
        previous, total = -1, 0
        for index in range(offsets[row - 1], offsets[row]):
            key = signed(ordered[np.uint64(index)])
            is_new = signed(key >> 1 != previous)
            previous, total = key >> 1, (total & is_new - 1) + 1 - 2 * (key & 1)
            size += is_new
            indices[np.uint64(size - 1)], sums[np.uint64(size - 1)] = previous, total
        indptr[row] = size
    return indptr, indices[:size], sums[:size]
