"""The one top-k selector. Its order is score descending, then document ascending.

A heap is two parallel arrays, `scores` and `documents`, with room for `top` entries (one or more),
and a `size` that the caller keeps, starting from 0. The worst entry is at the root. The result does
not depend on the order in which documents are offered.
"""

from typing import Any

from numpy.typing import NDArray

from termweight.kernels.compile import helper

Numbers = NDArray[Any]


@helper
def cutoff(scores: Numbers, size: int, top: int, least: float) -> float:
    """The score that a document must reach to have a chance: `least` until the heap is full.

    It is inclusive, because an earlier document wins a tie. Prune only what lies below it.
    """
    return least if size < top else max(least, scores[0])


@helper
def offer(
    scores: Numbers, documents: Numbers, size: int, top: int, score: float, document: int
) -> int:
    """Keeps the document if it is among the best `top` so far, and returns the new size."""
    if size < top:
        _rise(scores, documents, size, score, document)
        return size + 1
    if _worse(scores[0], documents[0], score, document):
        _sink(scores, documents, size, score, document)
    return size


@helper
def sort_best_first(scores: Numbers, documents: Numbers, size: int) -> None:
    """Puts the first `size` entries in their final order. They are no longer a heap."""
    for last in range(size - 1, 0, -1):
        score, document = scores[last], documents[last]
        scores[last], documents[last] = scores[0], documents[0]
        _sink(scores, documents, last, score, document)


@helper
def _worse(score: float, document: int, other_score: float, other_document: int) -> bool:
    # Without short circuits, which would be mispredicted half of the time.
    return (score < other_score) | ((score == other_score) & (document > other_document))


@helper
def _rise(scores: Numbers, documents: Numbers, slot: int, score: float, document: int) -> None:
    """Fills the empty `slot` with an entry, or with the better entries above it."""
    while slot > 0:
        parent = (slot - 1) >> 1
        if not _worse(score, document, scores[parent], documents[parent]):
            break
        scores[slot], documents[slot] = scores[parent], documents[parent]
        slot = parent
    scores[slot], documents[slot] = score, document


@helper
def _sink(scores: Numbers, documents: Numbers, size: int, score: float, document: int) -> None:
    """Replaces the root with an entry."""
    slot, child = 0, 1
    while child < size:
        sibling = min(child + 1, size - 1)
        child += _worse(scores[sibling], documents[sibling], scores[child], documents[child])
        if not _worse(scores[child], documents[child], score, document):
            break
        scores[slot], documents[slot] = scores[child], documents[child]
        slot, child = child, 2 * child + 1
    scores[slot], documents[slot] = score, document
