"""Term frequencies and document norms, over the rows of a sparse matrix of counts."""

import math
from typing import NamedTuple

import numpy as np

from termweight.kernels.arrays import CountRows, Float64s, Int32s, Int64s, OutFloat64s
from termweight.kernels.compile import helper, kernel
from termweight.kernels.intrinsics import prefetch

# A tf is a count passed through a curve and then, for some kinds, scaled to its document.
LINEAR, FLAT, LOG, LOG_OF_NEXT, ROOT = range(5)
UNSCALED, BY_LENGTH, BY_LARGEST, AUGMENTED, BY_MEAN, SATURATED = range(6)
NO_NORM, L1, L2, ROOT_LENGTH, PIVOTED = range(5)
_CACHED_TERMS, _AHEAD = 1 << 17, np.uint64(48)


class Formula(NamedTuple):
    """A scheme's tf and norm, with the corpus means that they need."""

    curve: int
    ln_base: float  # The natural logarithm of the scheme's base.
    curve_table: Float64s  # The curve's values for small counts, which spares a logarithm each.
    scaling: int = UNSCALED
    k1: float = 0.0
    b: float = 0.0
    mean_length: float = 0.0
    norm: int = NO_NORM
    slope: float = 0.0
    mean_distinct: float = 0.0


@helper
def _curved(curve: int, count: float, ln_base: float) -> float:
    if count <= 0:
        return 0.0
    if curve == FLAT:
        return 1.0
    if curve == LOG:
        return 1.0 + math.log(count) / ln_base
    if curve == LOG_OF_NEXT:
        return math.log(1 + count) / ln_base
    if curve == ROOT:
        return math.sqrt(count)
    return count


@helper
def row_sizes(counts: Int32s, start: np.uint64, end: np.uint64) -> tuple[int, int, int]:
    """A document's length, its number of distinct terms and its largest count."""
    length = distinct = largest = 0
    for entry in range(start, end):
        count = counts[entry]
        length += count
        distinct += count > 0
        largest = max(largest, count)
    return length, distinct, largest


@helper
def yardstick_for(formula: Formula, length: int, distinct: int, largest: int) -> float:
    """The one figure of a document that its term frequencies depend on."""
    scaling, b, mean_length = formula.scaling, formula.b, formula.mean_length
    if scaling in (BY_LARGEST, AUGMENTED):
        return float(largest)
    if scaling == BY_MEAN:
        return _curved(formula.curve, length / max(distinct, 1), formula.ln_base)
    if scaling == SATURATED:
        return formula.k1 * (1 - b + b * (length / mean_length if mean_length > 0 else 1.0))
    return float(length)


@helper
def term_frequency(formula: Formula, count: int, yardstick: float) -> float:
    curve_table, scaling = formula.curve_table, formula.scaling
    if np.uint64(count) < np.uint64(len(curve_table)):
        value = curve_table[np.uint64(count)]
    else:
        value = _curved(formula.curve, float(count), formula.ln_base)
    if scaling == UNSCALED or value == 0:
        return value
    if scaling == AUGMENTED:
        return 0.5 + 0.5 * value / yardstick
    if scaling == SATURATED:
        return value / (value + yardstick)
    return value / yardstick


@kernel
def weigh_rows(
    indptr: Int64s,
    indices: Int32s,
    counts: Int32s,
    idf: Float64s,
    formula: Formula,
    weights: OutFloat64s,
    divisors: OutFloat64s,
) -> None:
    """Writes each entry's weight and, unless `divisors` is empty, each row's norm."""
    if formula.scaling == UNSCALED and formula.norm == L2:
        # The commonest has loops compiled for itself, with no tests in them.
        curve, ln_base, curve_table = formula.curve, formula.ln_base, formula.curve_table
        usual = Formula(curve, ln_base, curve_table, UNSCALED, 0.0, 0.0, 0.0, L2, 0.0, 0.0)
        _weigh(CountRows(indptr, indices, counts), idf, usual, weights, divisors)
    else:
        _weigh(CountRows(indptr, indices, counts), idf, formula, weights, divisors)


@helper
def _weigh(
    rows: CountRows, idf: Float64s, formula: Formula, weights: OutFloat64s, divisors: OutFloat64s
) -> None:
    (indptr, indices, counts), norm, slope = rows, formula.norm, formula.slope
    needs_sizes = formula.scaling != UNSCALED or norm in (ROOT_LENGTH, PIVOTED)
    for row in range(len(indptr) - 1):
        # Unsigned positions spare Numba's test for negative ones, so that the loops vectorise.
        start, end = np.uint64(indptr[row]), np.uint64(indptr[row + 1])
        length, distinct, largest = row_sizes(counts, start, end) if needs_sizes else (0, 0, 0)
        yardstick = yardstick_for(formula, length, distinct, largest)

        if len(idf) > _CACHED_TERMS:
            for entry in range(start + _AHEAD, min(end + _AHEAD, np.uint64(len(indices)))):
                prefetch(idf, indices[entry])

        total = 0.0
        for entry in range(start, end):
            tf = term_frequency(formula, counts[entry], yardstick)
            weight = tf * idf[np.uint32(indices[entry])]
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
            divisor = (1 - slope) * formula.mean_distinct + slope * distinct
        if len(divisors):
            divisors[row] = divisor
        if divisor != 0 and divisor != 1:
            for entry in range(start, end):
                weights[entry] /= divisor
