"""Keeps the copies of a form letter alike, however many there are.

The more copies, the lower the idf of their shared text, until only the signatures would count. So
long texts with nearly the same terms count as one in the idf.
"""

import numpy as np

from termweight.engine.counts import Counts
from termweight.engine.statistics import Statistics
from termweight.kernels.joining.vectors import Vectors
from termweight.matching.basis import Basis
from termweight.matching.linkage import Linkage

# The share of their terms that copies have in common.
_COPIED = 0.85
# For `Join`. Copies have nearly all of even their rarest terms in common, so these find them.
_EFFORT = 40.0
# The distinct terms that make a text long.
_MANY_WORDS, _MANY_GRAMS = 20, 100


def statistics_without_copies(counts: Counts, basis: Basis, threads: int | None) -> Statistics:
    sizes = np.diff(counts.indptr)
    many = _MANY_GRAMS if basis.analyzer.char_ngrams else _MANY_WORDS
    rows = np.flatnonzero(sizes >= many).astype(np.int32)
    indptr, terms, _ = counts.take(rows)
    unweighted = Vectors(indptr, terms, (sizes[rows] ** -0.5).repeat(sizes[rows]))
    no_keys = np.empty((len(rows), 0), np.uint64)
    linkage = Linkage(unweighted, len(counts.terms), no_keys, threads)
    while len(rows) > 1 and linkage.merge(linkage.look(_COPIED, _EFFORT), _COPIED):
        pass
    copies = rows[linkage.leaders != np.arange(len(rows))]
    if not len(copies):
        return counts.statistics
    kept = np.delete(np.arange(len(counts), dtype=np.int32), copies)
    return Counts(*counts.take(kept), counts.terms).statistics
