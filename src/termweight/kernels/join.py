"""Finds the rows with the largest dot product with each query, exactly.

Two methods nominate rows, and both use upper bounds only. Every nominee is then scored by the same
sum, so the choice of method changes the time and never the result.

*Probing* walks the query's lists from rare features to common. If a row is first met at some
feature, its score is the product there plus that of the two rests, and the posting holds enough to
bound this. Most lists are left early or never opened. The bound by norms is that of Anastasiu and
Karypis's L2AP.

*Summing* adds up 16-bit scores for all rows. It takes over when probing nominates too many, as it
does for long texts under a low cutoff.
"""

from typing import Annotated, NamedTuple

import numpy as np
from numba import types
from numpy.typing import NDArray

from termweight.kernels.arrays import (
    OutBools,
    OutFloat64s,
    OutInt32s,
    OutInt64s,
    OutUInt32s,
    OutUInt64s,
    writes,
)
from termweight.kernels.compile import helper, kernel
from termweight.kernels.intrinsics import count_ones, prefetch
from termweight.kernels.join_lists import (
    BYTE_STEPS,
    DENSE_SHARE,
    STRIDE,
    WEIGHT_STEPS,
    Lists,
    ListsArgument,
    reach,
)
from termweight.kernels.topk import cutoff, offer, sort_best_first
from termweight.kernels.vectors import Vectors, VectorsArgument, rounded, span

# Sums are searched in blocks of this many rows, and padded to a whole block.
BLOCK = 128
# A bound may fall short of the truth by this much through rounding of floats.
_MARGIN = 1e-6
# The query's weight on each signature bit is held as a number of this many binary digits.
_DIGITS = 4
# Nominees wait until there are this many, so that their cache misses overlap.
_QUEUE = 16
# Work spent on probing is lost if it gives up, so it may cost this many times as much as summing.
_PATIENCE = 4
# The last features of a query are left out of the sums while their norm is below this share of the
# cutoff. They have the longest lists.
_UNSUMMED = 0.5
# Summing loses a few of its 65,535 steps to each feature, and 255 to each dense column.
_MOST_COLUMNS = 128
_MOST_SUMMED_FEATURES = 8000


class Scratch(NamedTuple):
    """One thread's working arrays. The first three are all zero between queries."""

    query: OutFloat64s  # The query's weight for every feature.
    nominated: OutBools
    sums: NDArray[np.uint16]
    block_peaks: NDArray[np.uint16]
    nominees: OutUInt32s
    passed: OutUInt32s
    bit_weights: OutFloat64s
    digits: OutUInt64s


def new_scratch(rows: int, features: int) -> Scratch:
    blocks = -(-rows // BLOCK)
    return Scratch(
        query=np.zeros(features),
        nominated=np.zeros(rows, np.bool_),
        sums=np.zeros(blocks * BLOCK, np.uint16),
        block_peaks=np.empty(blocks, np.uint16),
        nominees=np.empty(rows + 1, np.uint32),
        passed=np.empty(STRIDE, np.uint32),
        bit_weights=np.empty(64),
        digits=np.empty(_DIGITS, np.uint64),
    )


_FIELDS = "float64 boolean uint16 uint16 uint32 uint32 float64 uint64"
ScratchArgument = Annotated[
    Scratch, types.NamedTuple([writes(getattr(types, name)) for name in _FIELDS.split()], Scratch)
]


class Best(NamedTuple):
    """The heap of a query's best rows, but for its size."""

    scores: OutFloat64s
    rows: OutInt32s
    top: int
    least: float


@kernel
def best_rows(
    queries: VectorsArgument,
    vectors: VectorsArgument,
    lists: ListsArgument,
    scratch: ScratchArgument,
    top: int,
    least: float,
    sizes: OutInt64s,
    scores: OutFloat64s,
    rows: OutInt32s,
) -> int:
    """Writes each query's best rows end to end, while there is room. Returns the queries done."""
    filled = 0
    for query in range(len(sizes)):
        if filled + top > len(scores):
            return query
        best = Best(scores[filled:], rows[filled:], top, least)
        start, stop = queries.indptr[query], queries.indptr[query + 1]
        features, weights = queries.features[start:stop], queries.weights[start:stop]
        for entry in range(len(features)):
            scratch.query[features[entry]] = weights[entry]
            prefetch(lists.postings, lists.starts[features[entry]])

        probed, size, nominees = _probe(features, weights, vectors, lists, scratch, best)
        if probed < len(features):
            size, nominees = _sum(
                features[probed:], weights[probed:], vectors, lists, scratch, best, size, nominees
            )

        sort_best_first(best.scores, best.rows, size)
        sizes[query] = size
        filled += size
        for entry in range(len(features)):
            scratch.query[features[entry]] = 0.0
        for place in range(nominees):
            scratch.nominated[scratch.nominees[place]] = False
    return len(sizes)


@helper
def _probing_budget(length: int, needed: float, fixed_cost: int, list_cost: int) -> float:
    """What probing may cost before summing takes over. Costs are in about nanoseconds."""
    if length > _MOST_SUMMED_FEATURES:
        return np.inf
    # Under a high cutoff the norms prune enough. Under a lower one signatures have to, and they
    # overlap by chance in about the share of their bits that a text of this length sets.
    if needed >= min(0.7, length / (56 + 0.5 * length)):
        return _PATIENCE * (fixed_cost + list_cost + 1000.0)
    return float(fixed_cost)


@helper
def _probe(
    features: OutInt32s,
    weights: OutFloat64s,
    vectors: Vectors,
    lists: Lists,
    scratch: Scratch,
    best: Best,
) -> tuple[int, int, int]:
    """Returns how many features are dealt with, the heap's size and the number of nominees."""
    postings, digits = lists.postings, scratch.digits
    unit = _spread_over_bits(features, weights, scratch)
    squares = _squares(weights)
    size = nominees = scored = spent = 0
    needed = best.least - _MARGIN
    probed = len(features)
    # What summing would cost: to search and clear the sums, and to read the lists.
    fixed_cost, list_cost = len(scratch.sums) // 16, 0
    for feature in features:
        length = lists.starts[feature + 1] - lists.starts[feature]
        list_cost += min(length, len(scratch.sums) // DENSE_SHARE)
    budget = _probing_budget(len(features), needed, fixed_cost, list_cost)
    for entry in range(len(features)):
        norm = np.sqrt(max(squares, 0.0))
        if norm < needed:
            break
        feature, weight = features[entry], weights[entry]
        squares -= weight * weight
        _set_bit_weight(scratch, feature & 63, scratch.bit_weights[feature & 63] - weight, unit)
        # Whole numbers that bring the fields of a posting to a scale of 2 ** 48.
        by_weight = int(weight * (2.0**48 / WEIGHT_STEPS))
        by_norm = int(np.sqrt(max(squares, 0.0)) * (2.0**48 / BYTE_STEPS))
        by_peak = int(unit * (2.0**48 / BYTE_STEPS))

        start, end = lists.starts[feature], lists.starts[feature + 1]
        while start < end and spent <= budget:
            stop = min(start + STRIDE, end)
            bar, passed = int(needed * 2.0**48), np.uint64(0)
            for place in range(np.uint64(start), np.uint64(stop)):
                posting = postings[place]
                overlap = 0
                for digit in range(_DIGITS):
                    overlap += count_ones(posting["rest_signature"] & digits[digit]) << digit
                rest = min(by_norm * posting["rest_norm"], by_peak * overlap * posting["rest_peak"])
                scratch.passed[passed] = posting["row"]
                passed += np.uint64(by_weight * posting["weight"] + rest >= bar)
            for place in range(passed):
                nominees = _nominate(scratch.passed[place], vectors, scratch, nominees)
            spent += 2 * (stop - start)

            if nominees - scored >= _QUEUE:
                spent += (nominees - scored) * (40 + len(features))
                size = _score(scratch.nominees[scored:nominees], vectors, scratch, best, size)
                scored = nominees
                needed = cutoff(best.scores, size, best.top, best.least) - _MARGIN
                budget = _probing_budget(len(features), needed, fixed_cost, list_cost)
            start = stop if norm * reach(postings[stop - 1]) >= needed * BYTE_STEPS else end
        if start < end:
            probed = entry
            break
    return probed, _score(scratch.nominees[scored:nominees], vectors, scratch, best, size), nominees


@helper
def _squares(weights: OutFloat64s) -> float:
    total = 0.0
    for entry in range(len(weights)):
        total += weights[entry] * weights[entry]
    return total


@helper
def _spread_over_bits(features: OutInt32s, weights: OutFloat64s, scratch: Scratch) -> float:
    """Adds up the query's weight on each signature bit. Returns the unit in which it is held.

    `digits[d]` has the bits whose weight has binary digit d set, so that a few counts of ones give
    the query's whole weight on any signature.
    """
    scratch.bit_weights[:] = 0.0
    scratch.digits[:] = 0
    heaviest = _MARGIN
    for entry in range(len(features)):
        scratch.bit_weights[features[entry] & 63] += weights[entry]
        heaviest = max(heaviest, scratch.bit_weights[features[entry] & 63])
    unit = heaviest / ((1 << _DIGITS) - 1)
    for feature in features:
        _set_bit_weight(scratch, feature & 63, scratch.bit_weights[feature & 63], unit)
    return unit


@helper
def _set_bit_weight(scratch: Scratch, bit: int, weight: float, unit: float) -> None:
    scratch.bit_weights[bit] = weight
    units = np.uint64(int(weight / unit + (1 - 1e-11)))
    one, shift = np.uint64(1), np.uint64(bit)
    for digit in range(_DIGITS):
        others = scratch.digits[digit] & ~(one << shift)
        scratch.digits[digit] = others | (units >> np.uint64(digit) & one) << shift


@helper
def _nominate(row: int, vectors: Vectors, scratch: Scratch, nominees: int) -> int:
    """Queues a row, unless this query has done so before. Returns the number of nominees."""
    prefetch(vectors.indptr, row)
    scratch.nominees[nominees] = row
    nominees += not scratch.nominated[row]
    scratch.nominated[row] = True
    return nominees


@helper
def _score(rows: OutUInt32s, vectors: Vectors, scratch: Scratch, best: Best, size: int) -> int:
    """Offers rows to the heap with their exact scores, and returns its size."""
    indptr, features, weights = vectors
    for place in range(len(rows)):
        start, last = indptr[rows[place]], indptr[rows[place] + 1] - 1
        prefetch(features, start)
        prefetch(features, last)
        prefetch(weights, start)
        prefetch(weights, last)
    for place in range(len(rows)):
        score = 0.0
        for entry in span(indptr, rows[place]):
            score += scratch.query[np.uint32(features[entry])] * weights[entry]
        if score >= cutoff(best.scores, size, best.top, best.least) - _MARGIN:
            score = rounded(score)
            if score >= best.least:
                size = offer(best.scores, best.rows, size, best.top, score, rows[place])
    return size


@helper
def _sum(
    features: OutInt32s,
    weights: OutFloat64s,
    vectors: Vectors,
    lists: Lists,
    scratch: Scratch,
    best: Best,
    size: int,
    nominees: int,
) -> tuple[int, int]:
    """Deals with the features that probing left. Returns the heap's size and nominee count."""
    sums, peaks = scratch.sums, scratch.block_peaks
    needed = cutoff(best.scores, size, best.top, best.least)
    scale, unsummed = _add_up(features, weights, lists, _UNSUMMED * needed, sums)
    for block in range(np.uint64(len(peaks))):
        peak = np.uint16(0)
        for lane in range(np.uint64(BLOCK)):
            peak = max(peak, sums[block * np.uint64(BLOCK) + lane])
        peaks[block] = peak

    # The rows with the largest sums go first, so that the others meet a nearly final cutoff.
    for leaders_only in (True, False):
        needed = cutoff(best.scores, size, best.top, best.least) - _MARGIN
        bar, scored = max(1, int((needed - unsummed) * scale)), nominees
        if leaders_only:
            bar = _kth_largest(peaks, best.top, bar)
        for block in range(len(peaks)):
            if peaks[block] >= bar:
                for row in range(np.uint64(block * BLOCK), np.uint64((block + 1) * BLOCK)):
                    if sums[row] >= bar:
                        nominees = _nominate(row, vectors, scratch, nominees)
        size = _score(scratch.nominees[scored:nominees], vectors, scratch, best, size)
    sums[:] = 0
    return size, nominees


@helper
def _add_up(
    features: OutInt32s, weights: OutFloat64s, lists: Lists, spare: float, sums: NDArray[np.uint16]
) -> tuple[float, float]:
    """Adds the products to `sums`, rounded up, but for last features with a norm below `spare`.

    Returns the sum that stands for a score of 1, and the norm that was left out.
    """
    first_column = len(lists.starts) - 1 - len(lists.columns)
    columns = 0
    while columns < min(len(features), _MOST_COLUMNS) and features[-1 - columns] >= first_column:
        columns += 1
    # Leaves room for rounding up: of each product, and of both factors in a dense column.
    scale = (65500 - 3 * len(features) - BYTE_STEPS * columns) / (1 + np.sqrt(columns) / BYTE_STEPS)
    squares = _squares(weights)
    for entry in range(len(features)):
        if squares < spare * spare:
            break
        feature, weight = features[entry], weights[entry]
        squares -= weight * weight
        if entry < len(features) - columns:
            factor = np.uint32(weight * scale * (65536 / WEIGHT_STEPS) + 1)
            for place in span(lists.starts, feature):
                posting = lists.postings[place]
                sums[posting["row"]] += (factor * posting["weight"] >> 16) + 1
        else:
            column, peak = lists.columns[feature - first_column], lists.column_peaks
            step = np.uint16(weight * scale * peak[feature - first_column] / BYTE_STEPS + 1)
            for row in range(len(column)):
                sums[row] += step * column[row]
    return scale, np.sqrt(max(squares, 0.0))


@helper
def _kth_largest(values: NDArray[np.uint16], k: int, least: int) -> int:
    """The k-th largest value by bisection, or `least` if that is more."""
    low, high = least, 65536
    while high - low > 1:
        middle = (low + high) >> 1
        reached = np.int32(0)
        for place in range(len(values)):
            reached = np.int32(reached + (values[place] >= np.uint16(middle)))
        low, high = (middle, high) if reached >= k else (low, middle)
    return low
