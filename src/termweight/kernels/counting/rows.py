"""Counts numbered terms by document, and later writes them out as sorted CSR rows."""

from typing import NamedTuple

import numpy as np

from termweight.kernels.arrays import (
    CountRows,
    Int32s,
    Int64s,
    OutInt32s,
    OutInt64s,
    OutUInt32s,
    UInt32s,
    signed,
)
from termweight.kernels.compile import helper, kernel
from termweight.kernels.intrinsics import leading_zeros, prefetch
from termweight.kernels.sorting import BLOCK, sort_rows

DF_SHIFT = 32  # A tally has a term's total in the bits below, and its document frequency above.
# The tables of more terms than this outgrow the nearer caches, so counting prefetches this far.
_CACHED_TERMS, _AHEAD = 1 << 16, 24


class PackedCounts(NamedTuple):
    """A term and its count share one uint32, which halves the memory that a fit holds."""

    entries: UInt32s
    sizes: Int32s  # How many each document has.
    large: UInt32s  # In their order, the counts for which an entry has all ones.
    count_bits: int  # The count has so many low bits.


@helper
def _count_one(
    numbers: UInt32s,
    start: int,
    end: int,
    running: OutUInt32s,
    distinct: OutUInt32s,
    tallies: Int64s,
) -> int:
    """Counts a document in `running`, lists its `distinct` terms, and returns their number."""
    size = np.uint64(0)
    for index in range(start, end):
        if len(running) > _CACHED_TERMS:
            ahead = signed(numbers[np.uint64(min(index + _AHEAD, len(numbers) - 1))])
            prefetch(running, ahead)
            prefetch(tallies, ahead if len(tallies) else 0)
        number = numbers[np.uint64(index)]
        count = running[number]
        running[number] = count + 1
        distinct[size] = number
        size += np.uint64(count == 0)
    return signed(size)


@kernel
def count_terms(
    numbers: UInt32s, offsets: Int64s, running: OutUInt32s, tallies: OutInt64s, count_bits: int
) -> tuple[UInt32s, Int32s, UInt32s]:
    """The arrays of PackedCounts. Unless `tallies` is empty, the counts are added to it.

    `running` is all zeros, before and after.
    """
    most = (1 << count_bits) - 1
    entries, sizes = np.empty(len(numbers) + 1, np.uint32), np.empty(len(offsets) - 1, np.int32)
    large = np.empty(len(numbers) // most, np.uint32)
    at = large_count = 0
    for document in range(len(sizes)):
        own = entries[at:]
        size = _count_one(numbers, offsets[document], offsets[document + 1], running, own, tallies)
        for index in range(size):
            term = own[index]
            count, running[term] = signed(running[term]), 0
            if count >= most:
                large[large_count], large_count, count = count, large_count + 1, most
            own[index] = term << count_bits | count
        sizes[document], at = size, at + size
    if len(tallies):
        _tally(PackedCounts(entries[:at], sizes, large, count_bits), tallies)
    return entries[:at], sizes, large[:large_count]


@helper
def _tally(counts: PackedCounts, tallies: OutInt64s) -> None:
    used = 0
    for at in range(len(counts.entries)):
        term, count, used = unpack_count(counts, at, used)
        tallies[np.uint64(term)] += 1 << DF_SHIFT | count


@helper
def unpack_count(counts: PackedCounts, at: int, used: int) -> tuple[int, int, int]:
    """The term and the count of an entry, and how many large counts are `used` after it."""
    entry, most = signed(counts.entries[np.uint64(at)]), (1 << counts.count_bits) - 1
    if entry & most == most:
        return entry >> counts.count_bits, signed(counts.large[used]), used + 1
    return entry >> counts.count_bits, entry & most, used


@kernel
def count_kept(counts: PackedCounts, columns: Int32s) -> int:
    """How many of the entries have a column."""
    kept = 0
    for entry in counts.entries:
        kept += columns[np.uint64(entry >> counts.count_bits)] >= 0
    return kept


@helper
def _drop_keys_from(limit: int, keys: OutUInt32s, indptr: OutInt64s, before: OutUInt32s) -> int:
    """Closes the gaps in `keys` and `indptr`, and returns how many keys are left."""
    kept = 0
    for index in range(indptr[-1]):
        before[index] = kept
        key = keys[np.uint64(kept)] = keys[index]
        kept += key < limit
    before[indptr[-1]] = kept
    for row in range(len(indptr)):
        indptr[row] = before[np.uint64(indptr[row])]
    return kept


@helper
def _restore_large_counts(
    counts: PackedCounts, columns: Int32s, largest: int, rows: CountRows
) -> None:
    """Puts each count from `largest` up beside its column, which a binary search finds."""
    at = used = 0
    for document in range(len(counts.sizes)):
        for _ in range(counts.sizes[document]):
            term, count, used = unpack_count(counts, at, used)
            at += 1
            if count >= largest and columns[term] >= 0:
                low, high = rows.indptr[document], rows.indptr[document + 1]
                while high - low > 1:
                    middle = (low + high) // 2
                    below = rows.indices[middle] <= columns[term]
                    low, high = (middle, high) if below else (low, middle)
                rows.counts[low] = count


@kernel
def write_rows(
    packed: PackedCounts, columns: Int32s, column_count: int, indices: OutInt32s
) -> tuple[Int64s, Int32s]:
    """Fills `indices` with each row's columns, ascending, and returns the indptr and the counts."""
    entries, sizes, _, count_bits = packed
    # A column is sorted with its count in the bits below it, as far as the count fits. The masks
    # and the conversions tell LLVM that 32 bits are enough, so a vector takes twice as many.
    spare_bits = min(leading_zeros(column_count) - 32, 31) & 31
    most = np.uint32((1 << count_bits) - 1)
    largest = min(np.uint32((1 << spare_bits) - 1), most)
    keys = np.empty(len(entries) + BLOCK, np.uint32)
    ordered = np.empty(len(keys), np.uint32)
    kept, highest_count, highest_column = len(entries), np.uint32(0), np.uint32(0)
    for at in range(kept):
        keys[at] = columns[np.uint64(entries[at] >> count_bits)]
    for at in range(kept):
        column, count = keys[at], min(np.uint32(entries[at] & most), largest)
        keys[at] = column << spare_bits | count
        highest_count, highest_column = max(highest_count, count), max(highest_column, column)
    indptr = np.empty(len(sizes) + 1, np.int64)
    indptr[0] = end = 0
    for document in range(len(sizes)):
        indptr[document + 1] = end = end + sizes[document]
    if highest_column >= column_count:  # Some are -1.
        kept = _drop_keys_from(column_count << spare_bits, keys, indptr, ordered)

    counts = keys.view(np.int32)[:kept]  # The keys are not needed once they are ordered.
    sort_rows(keys, indptr, ordered)
    for at in range(kept):
        indices[at] = ordered[at] >> spare_bits
    for at in range(kept):
        counts[at] = ordered[at] & largest
    if highest_count == largest:
        _restore_large_counts(packed, columns, signed(largest), CountRows(indptr, indices, counts))
    return indptr, counts


@kernel
def scatter(places: Int32s, values: Int32s, size: int) -> Int32s:
    """So many numbers: `values` in their places, and -1 in the others."""
    scattered = np.full(size, -1, np.int32)
    for index in range(len(places)):
        scattered[np.uint64(places[index])] = values[index]
    return scattered


@kernel
def add_at(sums: OutInt64s, places: Int32s, values: Int64s) -> None:
    """As `np.add.at`, in a third of the time and without the GIL."""
    for index in range(len(places)):
        sums[np.uint64(places[index])] += values[index]


@kernel
def tally_columns(indices: Int32s, counts: Int32s, column_count: int) -> tuple[Int64s, Int64s]:
    """Each column's number of entries, and their sum."""
    entries, totals = np.zeros(column_count, np.int64), np.zeros(column_count, np.int64)
    for index in range(len(indices)):
        entries[np.uint64(indices[index])] += 1
        totals[np.uint64(indices[index])] += counts[index]
    return entries, totals
