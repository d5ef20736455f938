"""Chooses the lowest score to keep, from the scores themselves.

Rows with a true partner and rows without one make two heaps of best scores. The threshold goes
where the scores between them are thinnest. With few scores it stays near the job's usual one.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from termweight.kernels.joining.pairs import Neighbours

# A pair this near the threshold, on either side, is worth a look.
DOUBT = 0.1
# A row clearly belongs with its best match if that is so far ahead of the next.
CLEAR_LEAD = 0.15
_SCORES = np.arange(101) / 100
_SMOOTHING = 0.05
# A move this far from the usual threshold has to thin the scores by a factor of 1.6. Upwards,
# which is the safe side, it may be twice as far.
_LEEWAY = 0.15
# So many scores are presumed everywhere, so that a few real ones make no heap.
_PRESUMED = 15
# The usual threshold is higher by up to this much in a list too short to show what chance can do.
_CAUTION, SHORT_LIST = 0.1, 100
# Where most rows have a nearly exact partner, a pair this far below them is unlikely to be one.
_WIDEST_HEAP = 0.5
_HIGHEST = 0.85


class Bounds(NamedTuple):
    lowest: float
    usual: float

    @property
    def searched(self) -> float:
        """The scores that have to be known for a choice, and for the doubtful pairs below it."""
        return self.lowest - DOUBT


# By job, for texts and for records. A wrong merge costs more than a wrong match, and in one list
# every pair is kept and not just the best.
BOUNDS = {
    "match": (Bounds(0.3, 0.3), Bounds(0.25, 0.5)),
    "match within": (Bounds(0.5, 0.4), Bounds(0.45, 0.5)),
    "dedupe": (Bounds(0.6, 0.6), Bounds(0.45, 0.6)),
}
# Where their wording keeps different names apart, the score has less to do.
BOUNDS_BY_WORDING = Bounds(0.51, 0.42)


def choose(found: Neighbours, bounds: Bounds) -> float:
    """From each row's neighbours down to `bounds.searched`."""
    is_best = found.ranks() == 0
    best = found.scores[is_best]
    shortness = SHORT_LIST / (SHORT_LIST + len(best))
    middle = np.sort(best).item((len(best) - 1) // 2) if len(best) else 0.0
    usual = max(bounds.usual + _CAUTION * shortness, middle - _WIDEST_HEAP)
    if len(best) < 2:  # It takes two scores to have a gap between them.
        return round(max(usual, bounds.lowest), 2)
    counts = np.bincount((best * 100).round().astype(np.intp), minlength=len(_SCORES))
    nearby = np.exp(-0.5 * ((_SCORES[:, None] - _SCORES) / _SMOOTHING) ** 2) @ counts
    moves = (_SCORES - usual) / np.where(usual > _SCORES, _LEEWAY, 2 * _LEEWAY)
    costs = (1 - shortness) * np.log(nearby + _PRESUMED) + moves**2 / 2
    lowest = max(bounds.lowest, _above_chance(best, found.leads()[is_best]))
    allowed = (lowest <= _SCORES) & (_SCORES <= _HIGHEST)
    return float(_SCORES[allowed][costs[allowed].argmin()])


def _above_chance(best: NDArray[np.float64], leads: NDArray[np.float64]) -> float:
    """A score inside the lower heap, if there is one. Scores are thin below it too, but no use.

    About half of the rows with no partner show it by a best score that is low and has no lead.
    """
    share = 2 * np.sum((best < 0.5) & (leads < CLEAR_LEAD / 3)) / (len(best) + SHORT_LIST)
    return min(float(np.quantile(best, min(share - 0.1, 1))), 0.55) if share > 0.1 else 0.0
