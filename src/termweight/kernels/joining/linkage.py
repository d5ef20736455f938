"""Average linkage. The mean score between two groups is the dot product of their mean vectors."""

from typing import Annotated

import numpy as np
from numpy.typing import NDArray

from termweight.kernels.arrays import (
    Float64s,
    Int32s,
    Int64s,
    OutFloat64s,
    OutInt32s,
    OutInt64s,
    writes,
)
from termweight.kernels.compile import helper, kernel
from termweight.kernels.joining.pairs import Neighbours
from termweight.kernels.joining.spelling import LONGEST_SPELLING, EditTable
from termweight.kernels.joining.vectors import Vectors, rounded, span
from termweight.kernels.joining.wording import Words, must_not_merge

Keys = Annotated[NDArray[np.uint64], writes(np.uint64, 2)]

# The score of a pair that is kept apart, whatever else speaks for it.
APART = -np.inf
# The wording of two groups is compared for this many members of each.
_MEMBERS_READ = 6


@kernel
def merge_groups(
    vectors: Vectors,
    known: Neighbours,
    words: Words,
    keys: Keys,
    lefts: Int32s,
    rights: Int32s,
    joined: int,
    least: float,
) -> OutInt32s:
    """Takes pairs in order, and merges their groups if the mean score between these is `least`.

    The first `joined` pairs merge in any case. Returns the row that leads each row's group.

    Args:
        vectors: They give the mean score. If they have no rows, it is that of the known pairs.
        known: Scored pairs, under both of their rows. A score of APART keeps their groups apart.
        words: If they have rows, groups whose wording conflicts stay apart.
        keys: So do groups with different keys in a column, unless one is 0.
    """
    count, keys = len(keys), keys.copy()
    leaders = np.arange(count).astype(np.int32)
    # A group is a chain of rows from its leader. Those from `unsummed` on are not yet in `sums`.
    following, last, unsummed = np.full(count, -1, np.int32), leaders.copy(), leaders.copy()
    sizes = np.ones(count, np.int64)
    table = np.empty((LONGEST_SPELLING + 1, LONGEST_SPELLING + 1), np.int64)
    sums = {-1: 0.0}  # By leader and feature.
    refused = {-1: 0.0}  # By pair of leaders.

    for pair in range(len(lefts)):
        large, small = int(leaders[lefts[pair]]), int(leaders[rights[pair]])
        if sizes[large] < sizes[small]:
            large, small = small, large
        if large == small or _key(large, small) in refused:
            continue
        if pair >= joined:
            if _keys_differ(keys, large, small) or _wording_differs(
                words, following, large, small, table
            ):
                continue
            score = _mean_known(known, leaders, following, large, small)
            if score > APART and len(vectors.indptr) > 1:
                score = least
            if score > APART and len(vectors.indptr) > 1 and sizes[large] > 1:
                while unsummed[large] >= 0:
                    row = unsummed[large]
                    for entry in span(vectors.indptr, row):
                        key = _key(large, vectors.features[entry])
                        sums[key] = sums.get(key, 0.0) + vectors.weights[entry]
                    unsummed[large] = following[row]
                score, row = 0.0, small
                while row >= 0:
                    for entry in span(vectors.indptr, row):
                        key = _key(large, vectors.features[entry])
                        score += sums.get(key, 0.0) * vectors.weights[entry]
                    row = following[row]
                score /= sizes[large] * sizes[small]
            if rounded(score) < least:
                refused[_key(large, small)] = score
                continue

        row = small
        while row >= 0:
            leaders[row] = large
            row = following[row]
        following[last[large]], last[large] = small, last[small]
        sizes[large] += sizes[small]
        for column in range(keys.shape[1]):
            keys[large, column] = max(keys[large, column], keys[small, column])
        if unsummed[large] < 0:
            unsummed[large] = small
    return leaders


@helper
def _key(leader: int, other: int) -> int:
    """A dict finds a number by its lowest bits, so these have to depend on both."""
    return leader * 0x9E3779B1 + other


@helper
def _keys_differ(keys: Keys, row: int, other: int) -> bool:
    differ = False
    for column in range(keys.shape[1]):
        a, b = keys[row, column], keys[other, column]
        differ |= a != b and min(a, b) > 0
    return differ


@helper
def _wording_differs(
    words: Words, following: OutInt32s, large: int, small: int, table: EditTable
) -> bool:
    """Whether a third of the pairs of their first members conflict, or more."""
    row, rows = large, 0
    conflicts = pairs = 0
    while row >= 0 and rows < _MEMBERS_READ and len(words.indptr) > 1:
        other, others = small, 0
        while other >= 0 and others < _MEMBERS_READ:
            conflicts += must_not_merge(words, row, other, table)
            other, others, pairs = following[other], others + 1, pairs + 1
        row, rows = following[row], rows + 1
    return 3 * conflicts >= max(pairs, 1)


@helper
def _mean_known(
    known: Neighbours, leaders: OutInt32s, following: OutInt32s, large: int, small: int
) -> float:
    total, pairs, row = 0.0, 0, small
    while row >= 0:
        for entry in span(known.indptr, row):
            if leaders[known.rows[entry]] == large:
                total += known.scores[entry]
                pairs += 1
        row = following[row]
    return total / max(pairs, 1)


@kernel
def mean_vectors(
    vectors: Vectors, sizes: Float64s, group_indptr: Int64s, members: Int32s, width: int
) -> tuple[OutInt64s, OutInt32s, OutFloat64s]:
    """The mean of each group's members, in which a row counts `sizes` times."""
    dense = np.zeros(width)
    indptr = np.zeros(len(group_indptr), np.int64)
    features, weights = np.empty_like(vectors.features), np.empty_like(vectors.weights)
    filled = 0
    for group in range(len(indptr) - 1):
        rows = members[group_indptr[group] : group_indptr[group + 1]]
        _add_mean(vectors, sizes, rows, dense)
        for row in rows:
            for entry in span(vectors.indptr, row):
                feature = vectors.features[entry]
                if dense[feature] > 0:
                    features[filled], weights[filled] = feature, dense[feature]
                    dense[feature] = 0.0
                    filled += 1
        indptr[group + 1] = filled
    return indptr, features[:filled], weights[:filled]


@kernel
def most_central(
    vectors: Vectors, sizes: Float64s, group_indptr: Int64s, members: Int32s, width: int
) -> OutInt32s:
    """The member of each group that is nearest to its mean, or the first such."""
    dense = np.zeros(width)
    chosen = np.empty(len(group_indptr) - 1, np.int32)
    for group in range(len(chosen)):
        rows = members[group_indptr[group] : group_indptr[group + 1]]
        _add_mean(vectors, sizes, rows, dense)
        best = -1.0
        for row in rows:
            score = 0.0
            for entry in span(vectors.indptr, row):
                score += dense[vectors.features[entry]] * vectors.weights[entry]
            if score > best + 1e-9:
                best, chosen[group] = score, row
        for row in rows:
            for entry in span(vectors.indptr, row):
                dense[vectors.features[entry]] = 0.0
    return chosen


@helper
def _add_mean(vectors: Vectors, sizes: Float64s, rows: Int32s, dense: OutFloat64s) -> None:
    total = 0.0
    for row in rows:
        total += sizes[row]
    for row in rows:
        for entry in span(vectors.indptr, row):
            dense[vectors.features[entry]] += sizes[row] / total * vectors.weights[entry]
