"""Chooses among candidate pairs so that no row of either list is used twice."""

import numpy as np

from termweight.kernels.joining.assignment import auction
from termweight.kernels.joining.pairs import Neighbours
from termweight.matching.blocking import Rows
from termweight.matching.comparison import Comparison
from termweight.matching.threshold import CLEAR_LEAD
from termweight.matching.wording import Marks

# A text that so many rows of each list share, such as "Editorial", identifies none of them.
_CROWD = 4
# What a pair gains by just reaching the threshold, or by being alike to the last capital and comma.
_NUDGE = 0.01


def pair_off(
    comparison: Comparison, found: Neighbours, allowed: Marks, settled: Marks, least: float
) -> Marks:
    """Marks the allowed pairs that are best together, of those with no row in a `settled` pair."""
    lefts, rights, scores = found.owners(), found.rows, found.scores
    is_taken = np.isin(lefts, lefts[settled]) | np.isin(rights, rights[settled])
    # Squared, so that one good pair outweighs two poor ones. No two outweigh an exact one.
    gains = scores**2 - least**2 + _NUDGE
    exact = np.flatnonzero(scores == 1)
    left, right = comparison.left.texts, comparison.right.texts
    texts = zip(left.take(lefts[exact]), right.take(rights[exact]), strict=True)
    gains[exact] = 2 * gains[exact] + [_NUDGE * (one == other) for one, other in texts]
    return auction(found.indptr, rights, gains * (allowed & ~is_taken), len(right))


def in_the_running(found: Neighbours) -> Neighbours:
    """Without the rows whose best partner clearly belongs to another row."""
    highest = np.zeros(found.rows.max(initial=0) + 1)
    np.maximum.at(highest, found.rows, found.scores)
    has_a_chance = found.scores > highest[found.rows] - CLEAR_LEAD
    return found.where(has_a_chance[found.indptr[found.owners()]])


def in_a_crowd(found: Neighbours) -> Marks:
    """Marks the pairs with many equals under both of their rows, where that is the exception."""

    def has_equals(rows: Rows) -> Marks:
        ties = rows.astype(np.int64) << 32 | (found.scores * 2**30).astype(np.int64)
        _, places, counts = np.unique(ties, return_inverse=True, return_counts=True)
        return counts[places] >= _CROWD

    crowded = has_equals(found.owners()) & has_equals(found.rows)
    return crowded & (10 * crowded[found.ranks() == 0].sum() < len(found.sizes()))
