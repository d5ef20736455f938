"""Term frequencies and document norms, over the rows of a sparse matrix of counts."""

import math

import numpy as np

from termweight.kernels.arrays import Float64s, Int32s, Int64s, OutFloat64s
from termweight.kernels.compile import helper, kernel

# A tf is a count passed through a curve and then, for some kinds, scaled to its document.
LINEAR, FLAT, LOG, ROOT = range(4)
UNSCALED, BY_LENGTH, BY_LARGEST, BY_MEAN, SATURATED = range(5)
NO_NORM, L1, L2, ROOT_LENGTH, PIVOTED = range(5)


@helper
def _curved(curve: int, count: float, ln_base: float) -> float:
    if count <= 0:
        return 0.0
    if curve == FLAT:
        return 1.0
    if curve == LOG:
        return 1.0 + math.log(count) / ln_base
    if curve == ROOT:
        return math.sqrt(count)
    return count


@helper
def _scaled(scaling: int, value: float, yardstick: float) -> float:
    if scaling == UNSCALED or value == 0:
        return value
    if scaling == BY_LARGEST:
        return 0.5 + 0.5 * value / yardstick
    if scaling == SATURATED:
        return value / (value + yardstick)
    return value / yardstick


@helper
def _sizes(counts: Int32s, start: np.uint64, end: np.uint64) -> tuple[int, int, int]:
    """A document's length, its number of distinct terms and its largest count."""
    length = distinct = largest = 0
    for entry in range(start, end):
        count = counts[entry]
        length += count
        distinct += count > 0
        largest = max(largest, count)
    return length, distinct, largest


@kernel
def weigh_rows(
    indptr: Int64s,
    indices: Int32s,
    counts: Int32s,
    idf: Float64s,
    curve_table: Float64s,
    curve: int,
    scaling: int,
    norm: int,
    ln_base: float,
    k1: float,
    b: float,
    slope: float,
    mean_length: float,
    mean_distinct: float,
    weights: OutFloat64s,
    divisors: OutFloat64s,
) -> None:
    """Writes each entry's weight and, unless `divisors` is empty, each row's norm.

    `curve_table` holds the curve's values for small counts, which spares a logarithm an entry.
    """
    needs_sizes = scaling != UNSCALED or norm in (ROOT_LENGTH, PIVOTED)
    tabled = np.uint64(len(curve_table))
    for row in range(len(indptr) - 1):
        # Unsigned positions spare Numba's test for negative ones, so that the loops vectorise.
        start, end = np.uint64(indptr[row]), np.uint64(indptr[row + 1])
        length, distinct, largest = _sizes(counts, start, end) if needs_sizes else (0, 0, 0)

        yardstick = float(length)
        if scaling == BY_LARGEST:
            yardstick = float(largest)
        elif scaling == BY_MEAN:
            yardstick = _curved(curve, length / max(distinct, 1), ln_base)
        elif scaling == SATURATED:
            yardstick = k1 * (1 - b + b * (length / mean_length if mean_length > 0 else 1.0))

        total = 0.0
        for entry in range(start, end):
            count = np.uint64(counts[entry])
            value = curve_table[count] if count < tabled else _curved(curve, float(count), ln_base)
            weight = _scaled(scaling, value, yardstick) * idf[np.uint32(indices[entry])]
            weights[entry] = weight
            total += abs(weight) if norm == L1 else weight * weight

        divisor = 1.0
        if norm == L1:
            divisor = total
        elif norm == L2:
            divisor = math.sqrt(total)
        elif norm == ROOT_LENGTH:
            divisor = math.sqrt(length)
        elif norm == PIVOTED:
            divisor = (1 - slope) * mean_distinct + slope * distinct
        if len(divisors):
            divisors[row] = divisor
        if divisor != 0 and divisor != 1:
            for entry in range(start, end):
                weights[entry] /= divisor
