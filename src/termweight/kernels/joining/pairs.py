"""Rearranges what a join found: a CSR matrix with each row's neighbours, best first."""

from typing import NamedTuple

import numpy as np

from termweight.kernels.arrays import (
    Bools,
    Float64s,
    Int32s,
    Int64s,
    OutBools,
    OutFloat64s,
    OutInt32s,
    OutInt64s,
)
from termweight.kernels.compile import helper, kernel
from termweight.kernels.joining.vectors import span
from termweight.kernels.topk import offer, sort_best_first


def offsets_of(sizes: OutInt64s) -> OutInt64s:
    """The indptr of rows with these sizes."""
    offsets = np.zeros(len(sizes) + 1, np.int64)
    np.add.accumulate(sizes, out=offsets[1:])
    return offsets


class Neighbours(NamedTuple):
    indptr: OutInt64s
    rows: OutInt32s
    scores: OutFloat64s

    @classmethod
    def with_room(cls, sizes: OutInt64s) -> "Neighbours":
        indptr = offsets_of(sizes)
        return cls(indptr, np.empty(indptr[-1], np.int32), np.empty(indptr[-1]))

    @classmethod
    def of_pairs(
        cls, count: int, owners: OutInt32s, rows: OutInt32s, scores: OutFloat64s
    ) -> "Neighbours":
        """The neighbours of `count` rows, from pairs in any order."""
        found = cls.with_room(np.bincount(owners, minlength=count))
        _deal_out(np.ascontiguousarray(owners), np.ascontiguousarray(rows), scores, found)
        return found

    def with_more(self, owners: OutInt32s, rows: OutInt32s, scores: OutFloat64s) -> "Neighbours":
        owners, rows = np.append(self.owners(), owners), np.append(self.rows, rows)
        return self.of_pairs(len(self.indptr) - 1, owners, rows, np.append(self.scores, scores))

    def both_ways(self) -> "Neighbours":
        """Pairs within one list, each under both of its rows."""
        return self.with_more(self.rows, self.owners(), self.scores)

    def once_each(self) -> "Neighbours":
        """Pairs within one list, each under its earlier row only."""
        ends = np.sort([self.owners(), self.rows], axis=0)
        _, firsts = np.unique(ends[0].astype(np.int64) << 32 | ends[1], return_index=True)
        earlier, later = ends[:, firsts]
        return self.of_pairs(len(self.indptr) - 1, earlier, later, self.scores[firsts])

    def where(self, kept: OutBools) -> "Neighbours":
        if np.count_nonzero(kept) == len(kept):
            return self
        return Neighbours(*_kept_pairs(self, kept))

    def best(self, top: int | None) -> "Neighbours":
        return self if top is None else self.where(self.ranks() < top)

    def leads(self) -> OutFloat64s:
        """For each row's best entry, how far it is ahead of the next. It is 0 for the others."""
        ranks = self.ranks()
        next_scores = np.append(np.where(ranks[1:] > 0, self.scores[1:], 0.0), 0.0)
        return np.where(ranks == 0, self.scores - next_scores[: len(ranks)], 0.0)

    def pair_numbers(self) -> OutInt64s:
        """For each entry, a number that no other pair of rows has."""
        return self.owners().astype(np.int64) << 32 | self.rows

    def ranks(self) -> OutInt64s:
        """For each entry, its place among its row's neighbours, from 0."""
        return np.arange(len(self.rows)) - self.indptr[:-1].repeat(self.sizes())

    def sizes(self) -> OutInt64s:
        """How many neighbours each row has."""
        return self.indptr[1:] - self.indptr[:-1]

    def owners(self) -> OutInt32s:
        """For each entry, the row whose neighbour it is."""
        return np.arange(len(self.indptr) - 1, dtype=np.int32).repeat(self.sizes())


@kernel
def _deal_out(owners: Int32s, rows: Int32s, scores: Float64s, found: Neighbours) -> None:
    """Fills `found`, which has just the room for each owner's pairs."""
    sizes = np.zeros(len(found.indptr) - 1, np.int64)
    for pair in range(len(owners)):
        owner = owners[pair]
        start, size = found.indptr[owner], sizes[owner]
        sizes[owner] = offer(
            found.scores[start:], found.rows[start:], size, size + 1, scores[pair], rows[pair]
        )
    for owner in range(len(sizes)):
        start = found.indptr[owner]
        sort_best_first(found.scores[start:], found.rows[start:], sizes[owner])


@kernel
def _kept_pairs(found: Neighbours, kept: Bools) -> tuple[OutInt64s, OutInt32s, OutFloat64s]:
    indptr, room = np.zeros(len(found.indptr), np.int64), kept.sum() + 1
    rows, scores, filled = np.empty(room, np.int32), np.empty(room), 0
    for row in range(len(indptr) - 1):
        for entry in span(found.indptr, row):
            rows[filled], scores[filled] = found.rows[entry], found.scores[entry]
            filled += kept[entry]
        indptr[row + 1] = filled
    return indptr, rows[:filled], scores[:filled]


@kernel
def list_members(groups: Int32s, count: int) -> tuple[OutInt64s, OutInt32s]:
    """A CSR matrix of the rows in each of `count` groups, ascending."""
    indptr, members = np.zeros(count + 2, np.int64), np.empty(len(groups), np.int32)
    for group in groups:
        indptr[group + 2] += 1
    for group in range(count):
        indptr[group + 2] += indptr[group + 1]
    for row in range(len(groups)):
        members[indptr[groups[row] + 1]] = row
        indptr[groups[row] + 1] += 1
    return indptr[:-1], members


@kernel
def count_copies(distinct: Neighbours, copy_indptr: Int64s, most: int) -> OutInt64s:
    """How many neighbours each row has, up to `most`, if every copy of one counts."""
    counts = np.zeros(len(distinct.indptr) - 1, np.int64)
    for row in range(len(counts)):
        for entry in span(distinct.indptr, row):
            other = distinct.rows[entry]
            counts[row] = min(counts[row] + copy_indptr[other + 1] - copy_indptr[other], most)
    return counts


@kernel
def restore_copies(
    distinct: Neighbours,
    query_numbers: Int32s,
    copy_indptr: Int64s,
    copies: Int32s,
    skip_self: bool,
    result: Neighbours,
) -> None:
    """Turns neighbours among distinct rows into neighbours among all their copies.

    `result` comes with room for each row's best, and leaves with its gaps closed.
    """
    filled = room_start = 0
    for row in range(len(query_numbers)):
        top, size = result.indptr[row + 1] - room_start, 0
        room_start += top
        scores, rows = result.scores[filled:], result.rows[filled:]
        has_copies = False
        for entry in span(distinct.indptr, query_numbers[row]):
            other = np.uint32(distinct.rows[entry])
            has_copies |= copy_indptr[other + 1] - copy_indptr[other] > 1
        for entry in span(distinct.indptr, query_numbers[row]):
            other = np.uint32(distinct.rows[entry])
            # Copies tie, so only the first `top` of them, and the row itself, can be in the way.
            start = copy_indptr[other]
            for place in range(start, min(start + top + 1, copy_indptr[other + 1])):
                if skip_self and copies[place] == row:
                    continue
                if has_copies:
                    size = offer(scores, rows, size, top, distinct.scores[entry], copies[place])
                elif size < top:  # They are in order as they are.
                    scores[size], rows[size] = distinct.scores[entry], copies[place]
                    size += 1
        sort_best_first(scores, rows, size * has_copies)
        filled += size
        result.indptr[row + 1] = filled


@kernel
def without_mirrors(found: Neighbours) -> tuple[OutInt64s, OutInt32s, OutFloat64s]:
    """Each pair of a list joined with itself once, under its earlier row."""
    count = len(found.indptr) - 1
    indptr = np.zeros(count + 1, np.int64)
    for row in range(count):
        for entry in span(found.indptr, row):
            indptr[min(row, found.rows[entry]) + 1] += not _is_mirror(found, row, entry)
    for row in range(count):
        indptr[row + 1] += indptr[row]

    rows, scores = np.empty(indptr[-1], np.int32), np.empty(indptr[-1])
    sizes = np.zeros(count, np.int64)
    for row in range(count):
        for entry in span(found.indptr, row):
            if not _is_mirror(found, row, entry):
                first, second = min(row, found.rows[entry]), max(row, found.rows[entry])
                start, score = indptr[first], found.scores[entry]
                sizes[first] = offer(
                    scores[start:], rows[start:], sizes[first], count, score, second
                )
    for row in range(count):
        sort_best_first(scores[indptr[row] :], rows[indptr[row] :], sizes[row])
    return indptr, rows, scores


@helper
def _is_mirror(found: Neighbours, row: int, entry: int) -> bool:
    """Whether an earlier row lists this pair too: it does if the pair is as good as its last."""
    other, score = found.rows[entry], found.scores[entry]
    if other > row:
        return False
    last = found.indptr[other + 1] - 1
    return score > found.scores[last] or (score == found.scores[last] and row <= found.rows[last])
