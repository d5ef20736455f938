"""The keys and hashes by which `interning` knows strings, made for a chunk of them at a time.

A key is two 64-bit words: up to 15 bytes, padded with a mark of their number, so that equal keys
mean equal strings. Up to 15 letters of an alphabet such as Cyrillic or Greek fit too, in a byte
each. Any other string is long: it has its first 8 bytes and a digest of the others there.
"""

from typing import Any, NamedTuple

import numpy as np

from termweight.kernels.arrays import Bytes, OutUInt32s, OutUInt64s, UInt32s, UInt64s, signed
from termweight.kernels.compile import helper
from termweight.kernels.intrinsics import Code, load64, mix, operation, trailing_zeros
from termweight.kernels.simd import Vector

CHUNK = 64
_INLINE_BYTES = 15
NO_KEY = 0x20 << 56  # It matches nothing.
_GROUP = 8  # So many strings are in the vectors at once.
_ONE, _TWO = np.uint64(1), np.uint64(2)
_ODD = 0x9E3779B97F4A7C15
_LONG = np.uint64(0xFF << 56)
# For each length up to the first long one: zeros for a string's own bytes, and then the padding.
_SHAPES = np.array([[0] * n + [0x80 + n] * (16 - n) for n in range(17)], np.uint8).ravel()


class Chunk(NamedTuple):
    """The key and the hash of each string, and the entry in the table that may be its own."""

    keys: OutUInt64s
    hashes: OutUInt32s
    entries: OutUInt32s


@operation(np.uint64)
def _measure(code: Code, shapes: Any, first: Any, bounds: Any) -> Any:
    """Notes where a group's shapes start, and returns a bit for each span of over 15 bytes."""
    edges = code.vector(bounds, code.plus(first, first), 2 * _GROUP)
    lengths = edges[1::2] - edges[::2]
    code.put(shapes, first, lengths.minimum(_INLINE_BYTES + 1) * 16)
    return (lengths > _INLINE_BYTES).bits()


@operation(None)
def _pad(code: Code, keys: Any, at: Any, text: Any, start: Any, shapes: Any, shape: Any) -> None:
    padding = code.vector(shapes, shape, 16)
    code.put(keys, at, (padding > 0x7F).choose(padding, code.vector(text, start, 16)))


@operation(np.uint64)
def _squeeze(code: Code, keys: Any, at: Any, text: Any, start: Any, shapes: Any, shape: Any) -> Any:
    """Keeps the low byte of each code point. The last byte has their other bits and their number.

    Returns a bit for each of 16 pairs of bytes that is no character from the first one's 256.
    """
    pairs, padding = code.vector(text, start, 16, 16), code.vector(shapes, shape, 16)
    common = pairs[[0] * 16] & 0x1C | 0x80C0
    key = (padding > 0x7F).choose(padding, (pairs >> 8 & 0x3F | pairs << 6).resized(8))
    last = (common.view(8)[:16] << 1 & 0x38 | 0x40)[[0] * 16] | padding & 7
    code.put(keys, at, key.mixed_with(last, [*range(15), 31]))
    return (((pairs & 0xC0FC) ^ common) > 0).bits()


def _neighbours(words: Vector, width: int) -> tuple[Vector, Vector]:
    """Every other element, and those after them. None leaves its 128 bits, which would be slow."""
    share, register = 128 // width, 256 // width
    firsts = [
        start + source + half + each
        for start in range(0, len(words), 2 * register)
        for half in (0, share)
        for source in (0, register)
        for each in range(0, share, 2)
    ]
    return words[firsts], words[[first + 1 for first in firsts]]


@operation(None)
def _hash_group(code: Code, hashes: Any, first: Any, keys: Any, seed: Any) -> None:
    # The seed is random, so that no text can be made to collide on purpose.
    words = code.vector(keys, code.plus(first, first), 2 * _GROUP)
    words ^= words.like(seed) * ([1, _ODD] * _GROUP)
    low, high = _neighbours((words & 0xFFFFFFFF) * (words >> 32), 64)
    low, high = _neighbours((low + high).view(32), 32)
    mixed = (low ^ high) * (_ODD >> 32)
    code.put(hashes, first, (mixed ^ mixed >> 16)[[0, 4, 1, 5, 2, 6, 3, 7]])


@helper
def hash_keys(keys: UInt64s, seed: int, hashes: OutUInt32s) -> None:
    for first in range(0, CHUNK, _GROUP):
        _hash_group(hashes, first, keys, seed)


@helper
def span_at(bounds: UInt32s, index: np.uint64) -> tuple[int, int]:
    return signed(bounds[_TWO * index]), signed(bounds[_TWO * index + _ONE])


@helper
def _digest(text: Bytes, start: int, end: int, seed: int) -> np.uint64:
    """A hash of a long string after its first eight bytes. Up to 32 take no loop."""
    digest, odd = np.uint64(seed + end - start), np.uint64(_ODD)
    while end - start > 32:
        digest = mix(digest ^ load64(text, start + 8), odd)
        start += 8
    digest = mix(digest ^ load64(text, start + 8), odd ^ load64(text, end - 16))
    return mix(digest ^ load64(text, end - 8), odd)


@helper
def make_keys(text: Bytes, bounds: UInt32s, seed: int, chunk: Chunk) -> np.uint64:
    """For a whole chunk of spans. Returns a bit for each long one."""
    keys, hashes, shapes = chunk
    long = np.uint64(0)
    for first in range(0, CHUNK, _GROUP):
        long |= _measure(shapes, first, bounds) << np.uint64(first)
    for each in range(CHUNK):
        _pad(keys, 2 * each, text, bounds[2 * each], _SHAPES, shapes[each])
    left = long
    while left:
        index, left = np.uint64(trailing_zeros(left)), left & left - _ONE
        start, end = span_at(bounds, index)
        letters = min(end - start >> 1, _INLINE_BYTES)
        others = _squeeze(keys, _TWO * index, text, start, _SHAPES, 16 * letters)
        fits = (trailing_zeros(others) >= letters) & (end - start == 2 * letters)
        long ^= np.uint64(fits) << index
    left = long
    while left:
        index, left = np.uint64(trailing_zeros(left)), left & left - _ONE
        start, end = span_at(bounds, index)
        keys[_TWO * index] = load64(text, start)
        keys[_TWO * index + _ONE] = _digest(text, start, end, seed) | _LONG
    hash_keys(keys, seed, hashes)
    return long


@operation(np.uint64)
def _unlike_group(code: Code, known: Any, entries: Any, keys: Any, first: Any) -> Any:
    found = (code.number(entries, code.plus(first, each)) for each in range(_GROUP))
    widened = (code.builder.zext(entry, first.type) for entry in found)
    theirs = Vector.joined([code.vector(known, code.plus(entry, entry), 2) for entry in widened])
    differences = theirs ^ code.vector(keys, code.plus(first, first), 2 * _GROUP)
    return ((differences[::2] | differences[1::2]) > 0).bits()


@helper
def unlike_their_entries(chunk: Chunk, known: UInt64s) -> np.uint64:
    """A bit for each string whose key is not the one that is `known` for its entry."""
    unlike = np.uint64(0)
    for first in range(0, CHUNK, _GROUP):
        unlike |= _unlike_group(known, chunk.entries, chunk.keys, first) << np.uint64(first)
    return unlike
