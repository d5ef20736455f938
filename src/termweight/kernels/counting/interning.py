"""A hash table that numbers strings in order of arrival.

A string's entry is its number + 1, so that 0 can mean a free slot. A slot's spare upper bits hold
those of the hash. Keys are stored by entry: frequent strings arrive early, so theirs lie close in
the cache. Only a long string is compared in full.

Spans go through in chunks, with a short loop for each step and no branch on a span. So the waits
for memory overlap, and much is done in vectors.
"""

from typing import Any, NamedTuple

import numpy as np

from termweight.kernels.arrays import (
    Bytes,
    OutBytes,
    OutInt64s,
    OutUInt32s,
    OutUInt64s,
    UInt32s,
    signed,
)
from termweight.kernels.compile import helper, kernel
from termweight.kernels.counting.keys import (
    CHUNK,
    Chunk,
    hash_keys,
    make_keys,
    span_at,
    unlike_their_entries,
)
from termweight.kernels.intrinsics import Code, load64, operation, prefetch, trailing_zeros
from termweight.kernels.text.strings import PADDING, copy_string

_CACHED_SLOTS = 1 << 18  # Larger tables repay passes that prefetch.
_ONE, _TWO = np.uint64(1), np.uint64(2)
_SEEN_AT_ONCE = 4


class HashTable(NamedTuple):
    slots: OutUInt32s
    keys: OutUInt64s
    data: OutBytes  # The strings themselves, packed.
    offsets: OutInt64s
    seed: int


class _Words(NamedTuple):
    text: Bytes
    bounds: UInt32s
    last_bounds: UInt32s  # Those after the last whole chunk, filled up with empty spans.


@operation(np.uint64)
def _slots_like(code: Code, slots: Any, first: Any, hashed: Any, wrap: Any) -> Any:
    """A bit for each of the slots from `first` on whose spare bits are those of the hash."""
    return ((code.vector(slots, first, _SEEN_AT_ONCE) ^ hashed) <= wrap).bits()


@helper
def _is_stored(table: HashTable, entry: np.uint64, text: Bytes, start: int, end: int) -> bool:
    """Whether a long string, from its ninth byte on, is that of an entry."""
    data, other, other_end = table.data, table.offsets[entry - _ONE], table.offsets[entry]
    if other_end - other != end - start:
        return False
    differences = load64(text, end - 8) ^ load64(data, other_end - 8)
    differences |= load64(text, end - 16) ^ load64(data, other_end - 16)
    differences |= load64(text, start + 8) ^ load64(data, other + 8)
    while end - start > 32:
        start, other = start + 8, other + 8
        differences |= load64(text, start + 8) ^ load64(data, other + 8)
    return differences == 0


@helper
def _try_first_slots(
    table: HashTable, text: Bytes, bounds: UInt32s, chunk: Chunk, long: np.uint64
) -> np.uint64:
    """Most strings are in the first slot tried. Returns a bit for each of the others."""
    slots, keys, wrap = table.slots, table.keys, np.uint64(len(table.slots) - 1)
    _, hashes, entries = chunk
    if len(slots) > _CACHED_SLOTS:  # It is fuller too, so more strings lie a little further on.
        for each in range(CHUNK):
            prefetch(slots, hashes[each] & wrap)
        for each in range(CHUNK):
            first = min(hashes[each] & wrap, np.uint64(len(slots) - _SEEN_AT_ONCE))
            alike = _slots_like(slots, first, hashes[each], wrap)
            entry = slots[first + np.uint64(trailing_zeros(alike) % _SEEN_AT_ONCE)] & wrap
            entries[each] = entry = entry * np.uint64(alike != 0)
            prefetch(keys, _TWO * entry)
        left = long
        while left:
            prefetch(table.offsets, entries[np.uint64(trailing_zeros(left))])
            left &= left - _ONE
    else:
        for each in range(CHUNK):
            entries[each] = slots[hashes[each] & wrap] & wrap
    others = unlike_their_entries(chunk, keys)
    long &= ~others
    while long:
        index, long = np.uint64(trailing_zeros(long)), long & long - _ONE
        start, end = span_at(bounds, index)
        others |= (
            np.uint64(not _is_stored(table, np.uint64(entries[index]), text, start, end)) << index
        )
    return others


@helper
def _probe(
    table: HashTable, chunk: Chunk, index: np.uint64, is_long: bool, text: Bytes, spans: UInt32s
) -> np.uint64:
    """The slot of a span's string, or the free one where it belongs."""
    slots, keys, wrap = table.slots, table.keys, np.uint64(len(table.slots) - 1)
    hashed, (start, end) = np.uint64(chunk.hashes[index]), span_at(spans, index)
    slot = hashed & wrap
    while slots[slot]:
        entry = slots[slot] ^ hashed & ~wrap
        if (
            entry <= wrap
            and keys[_TWO * entry] == chunk.keys[_TWO * index]
            and keys[_TWO * entry + _ONE] == chunk.keys[_TWO * index + _ONE]
            and (not is_long or _is_stored(table, entry, text, start, end))
        ):
            break
        slot = slot + _ONE & wrap
    return slot


@helper
def _store(table: HashTable, size: int, text: Bytes, start: int, end: int) -> bool:
    """Adds a string after so many others, if there is room."""
    data, offsets = table.data, table.offsets
    at = offsets[size]
    if size + 1 == len(offsets) or at + end - start + PADDING > len(data):
        return False
    copy_string(data, at, text, start, end - start)
    offsets[size + 1] = at + end - start
    return True


@helper
def _number_chunks(
    table: HashTable, size: int, words: _Words, chunk: Chunk, numbers: OutUInt32s, insert: bool
) -> tuple[int, int]:
    slots, keys, wrap = table.slots, table.keys, np.uint64(len(table.slots) - 1)
    text, bounds, last_bounds = words
    for first in range(0, len(numbers), CHUNK):
        found = numbers[first : first + CHUNK]
        spans = bounds[2 * first :] if len(found) == CHUNK else last_bounds
        long = make_keys(text, spans, table.seed, chunk)
        others = _try_first_slots(table, text, spans, chunk, long)
        others &= ~np.uint64(0) >> np.uint64(CHUNK - len(found))
        for each in range(len(found)):
            found[each] = chunk.entries[each] - 1
        while others:
            index, others = np.uint64(trailing_zeros(others)), others & others - _ONE
            slot = _probe(table, chunk, index, bool(long >> index & _ONE), text, spans)
            if insert and not slots[slot]:
                start, end = span_at(spans, index)
                if not _store(table, size, text, start, end):
                    return first + signed(index), size
                size += 1
                keys[2 * size] = chunk.keys[_TWO * index]
                keys[2 * size + 1] = chunk.keys[_TWO * index + _ONE]
                slots[slot] = chunk.hashes[index] & ~wrap | np.uint64(size)
            found[index] = (slots[slot] & wrap) - _ONE
    return len(numbers), size


@kernel
def intern(
    table: HashTable, size: int, text: Bytes, bounds: UInt32s, numbers: OutUInt32s, insert: bool
) -> tuple[int, int]:
    """Numbers the spans of `text`, until the table is full.

    Returns the spans done and the table's size. Without `insert`, a new string gets -1.
    """
    hashes, entries = np.empty(CHUNK, np.uint32), np.empty(CHUNK, np.uint32)
    chunk = Chunk(np.empty(2 * CHUNK, np.uint64), hashes, entries)
    last_bounds, over = np.zeros(2 * CHUNK, np.uint32), len(bounds) % (2 * CHUNK)
    for each in range(over):
        last_bounds[each] = bounds[len(bounds) - over + each]
    return _number_chunks(table, size, _Words(text, bounds, last_bounds), chunk, numbers, insert)


@kernel
def rehash(table: HashTable, size: int) -> None:
    """Fills empty slots. The keys have room for a chunk more."""
    slots, keys, _, _, seed = table
    wrap = np.uint64(len(slots) - 1)
    hashes = np.empty(CHUNK, np.uint32)
    for first in range(1, size + 1, CHUNK):
        hash_keys(keys[2 * first :], seed, hashes)
        for each in range(CHUNK):
            prefetch(slots, hashes[each] & wrap)
        for each in range(min(CHUNK, size + 1 - first)):
            slot = hashes[each] & wrap
            while slots[slot]:
                slot = slot + _ONE & wrap
            slots[slot] = hashes[each] & ~wrap | np.uint64(first + each)
