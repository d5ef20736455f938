"""Turns rows of counts into packed posting lists, and reads them back.

A list is packed in blocks of BLOCK postings. A block starts with two bytes: the bits of a gap and
the bits of a count. Each posting then takes those bits, lowest first, for the number of rows that
it skips and for its count less one.
"""

from typing import NamedTuple

import numpy as np

from termweight.kernels.arrays import (
    Bytes,
    CountRows,
    Int32s,
    Int64s,
    OutBytes,
    OutInt32s,
    OutInt64s,
    Packed,
    UInt32s,
    signed,
)
from termweight.kernels.compile import helper, kernel
from termweight.kernels.counting.rows import PackedCounts, unpack_count
from termweight.kernels.counting.weigh import row_sizes
from termweight.kernels.intrinsics import leading_zeros, load64, store64
from termweight.kernels.ranking.seeking import ONE, gallop
from termweight.kernels.text.ordering import KEY_BYTES, continues, sort_key

BLOCK = 32
# Bits are moved eight bytes at a time, so packed lists end with this many spare bytes.
SPARE = 8
_WIDEST = 56
DAMAGED = -1


class PackedLists(NamedTuple):
    """A segment's lists, and how its rows are numbered in the whole index."""

    data: Bytes
    starts: Int64s  # Where in `data` each column's list starts.
    df: Int32s
    sizes: Int32s  # Every row's length, then its distinct terms, then its largest count.
    dead: Int32s  # The deleted rows, ascending.
    first_document: int


@kernel
def transpose(rows: CountRows, indptr: OutInt64s, indices: OutInt32s, counts: OutInt32s) -> None:
    """Turns rows of counts into lists by term, or back. The new indices ascend in each."""
    old_indptr, old_indices, old_counts = rows
    # Each indptr[key + 1] is set to where its list starts, and filling moves it to the end.
    indptr[:] = 0
    for key in old_indices:
        indptr[np.uint32(key + 1)] += 1
    place = 0
    for key in range(1, len(indptr)):
        indptr[key], place = place, place + indptr[key]
    for row in range(len(old_indptr) - 1):
        for entry in range(np.uint64(old_indptr[row]), np.uint64(old_indptr[row + 1])):
            slot = np.uint32(old_indices[entry] + 1)
            at = np.uint64(indptr[slot])
            indices[at], counts[at] = row, old_counts[entry]
            indptr[slot] += 1


class CountedRows(NamedTuple):
    counts: PackedCounts
    columns: Int32s  # Of each number in `counts`.


@kernel
def invert(
    batch: CountedRows,
    first_row: int,
    measured: int,
    ends: OutInt64s,
    rows: OutInt32s,
    counts: OutInt32s,
    sizes: OutInt32s,
) -> None:
    """Puts each posting at the end of its column's list, which moves on.

    It fills three `sizes` a row too, from the row's counts in the first `measured` columns.
    """
    packed, columns = batch
    at, used, total, own = 0, 0, len(sizes) // 3, np.empty(len(packed.entries), np.int32)
    for row, terms in enumerate(packed.sizes, first_row):
        for term in range(terms):
            number, count, used = unpack_count(packed, at + term, used)
            column = np.uint32(columns[np.uint64(number)])
            end = np.uint64(ends[column])
            rows[end], counts[end], ends[column] = row, count, end + ONE
            own[term] = count * (column < measured)
        at += terms
        measures = row_sizes(own, np.uint64(0), np.uint64(terms))
        sizes[row], sizes[total + row], sizes[2 * total + row] = measures


@helper
def _pack_block(
    rows: Int32s, counts: Int32s, first: int, last: int, previous: int, data: OutBytes, at: int
) -> int:
    """Writes the postings from `first` to `last`, after the row `previous`. Returns the end."""
    all_gaps, all_counts, before = 0, 0, previous
    for entry in range(np.uint64(first), np.uint64(last)):
        all_gaps |= rows[entry] - before - 1
        all_counts |= counts[entry] - 1
        before = rows[entry]
    gap_bits = data[at] = 64 - leading_zeros(all_gaps)
    count_bits = data[at + 1] = 64 - leading_zeros(all_counts)
    at, pending, filled = at + 2, 0, 0
    for entry in range(np.uint64(first), np.uint64(last)):
        pending |= (rows[entry] - previous - 1 | counts[entry] - 1 << gap_bits) << filled
        previous, filled = rows[entry], filled + gap_bits + count_bits
        store64(data, at, pending)
        at, pending, filled = at + (filled >> 3), pending >> (filled & ~7), filled & 7
    return at + (filled > 0)


@kernel
def pack(lists: CountRows, starts: OutInt64s, data: OutBytes) -> None:
    """Fills `starts`, which ends with the bytes used. `data` has room for any gaps and counts."""
    offsets, rows, counts = lists
    at = starts[0] = 0
    for term in range(len(offsets) - 1):
        previous, end = -1, offsets[term + 1]
        for first in range(offsets[term], end, BLOCK):
            last = min(first + BLOCK, end)
            at = _pack_block(rows, counts, first, last, previous, data, at)
            previous = rows[last - 1]
        starts[term + 1] = at


@helper
def _compare(terms: Packed, term: int, data: Bytes, start: int, end: int) -> int:
    """Below 0 if the term sorts before these bytes, and 0 if it is them."""
    first, last = terms.offsets[np.uint64(term)], terms.offsets[np.uint64(term + 1)]
    while True:
        own, other = sort_key(terms.data, first, last), sort_key(data, start, end)
        if own != other or not continues(own):
            return signed(own > other) - signed(own < other)
        first, start = first + KEY_BYTES, start + KEY_BYTES


@kernel
def find_columns(terms: Packed, data: Bytes, bounds: UInt32s, columns: OutInt32s) -> None:
    """The place of each span among sorted terms, or -1. Building a hash table would slow opening.

    All the bisections take each step together, so that they wait for memory together.
    """
    left = len(terms.offsets) - 1
    columns[:] = 0 if left else -1
    while left:
        half = left >> 1
        for span in range(len(columns)):
            start, end = signed(bounds[2 * span]), signed(bounds[2 * span + 1])
            order = _compare(terms, columns[span] + half, data, start, end)
            columns[span] += half * (order <= 0)
            if not half and order:
                columns[span] = -1
        left = left - half if half else 0


class Unpacked(NamedTuple):
    """Room for one list of a segment. `numbers` count live rows only, so may be `rows` itself."""

    rows: OutInt32s
    numbers: OutInt32s
    counts: OutInt32s


@helper
def _unpack_all(lists: PackedLists, column: int, rows: OutInt32s, counts: OutInt32s) -> bool:
    """False if the postings lead outside the segment."""
    data, starts, df, sizes, _, _ = lists
    at, end, row = starts[column], df[column], -1
    for first in range(0, end, BLOCK):
        last = min(first + BLOCK, end)
        gap_bits, count_bits = signed(data[at]), signed(data[at + 1])
        width, bit = gap_bits + count_bits, 8 * (at + 2)
        at = bit + (last - first) * width + 7 >> 3
        if width > _WIDEST or at > starts[column + 1]:
            return False
        gap_mask, count_mask = (1 << gap_bits) - 1, (1 << count_bits) - 1
        for entry in range(np.uint64(first), np.uint64(last)):
            bits = signed(load64(data, bit >> 3)) >> (bit & 7)
            row += (bits & gap_mask) + 1
            rows[entry], counts[entry] = row, (bits >> gap_bits & count_mask) + 1
            bit += width
        if 3 * row >= len(sizes):
            return False
    return True


@helper
def unpack(lists: PackedLists, column: int, out: Unpacked) -> int:
    """Writes a column's live postings, and returns their number or DAMAGED."""
    (rows, numbers, counts), dead = out, lists.dead
    if not _unpack_all(lists, column, rows, counts):
        return DAMAGED
    if not len(dead):
        return signed(lists.df[column])
    kept, deleted, all_deleted = np.uint64(0), np.uint64(0), np.uint64(len(dead))
    for entry in range(np.uint64(lists.df[column])):
        row = rows[entry]
        if deleted < all_deleted and dead[deleted] < row:
            deleted = gallop(dead, deleted, all_deleted, row)
        rows[kept], numbers[kept], counts[kept] = row, row - signed(deleted), counts[entry]
        kept += np.uint64(deleted == all_deleted or dead[deleted] != row)
    return signed(kept)


@helper
def longest(lists: PackedLists, columns: Int32s) -> int:
    most = 0
    for column in columns:
        most = max(most, lists.df[column] if column >= 0 else 0)
    return most


@kernel
def gather(
    lists: PackedLists, columns: Int32s, places: OutInt64s, documents: OutInt32s, counts: OutInt32s
) -> int:
    """Writes the live postings of each of `columns` at its place, and moves the place on.

    A column of -1 has none. If `documents` is empty, only the places move. Returns 0 or DAMAGED.
    """
    if not len(documents) and not len(lists.dead):
        for position, column in enumerate(columns):
            places[position] += lists.df[column] if column >= 0 else 0
        return 0
    rows, numbers, own_counts = np.empty((3, longest(lists, columns)), np.int32)
    out = Unpacked(rows, numbers if len(lists.dead) else rows, own_counts)
    for position, column in enumerate(columns):
        live, place = unpack(lists, column, out) if column >= 0 else 0, places[position]
        if live == DAMAGED:
            return DAMAGED
        for entry in range(np.uint64(live if len(documents) else 0)):
            documents[np.uint64(place) + entry] = lists.first_document + out.numbers[entry]
            counts[np.uint64(place) + entry] = own_counts[entry]
        places[position] += live
    return 0
