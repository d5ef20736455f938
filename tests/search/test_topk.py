import numba
import numpy as np
import pytest

from termweight.kernels.topk import cutoff, offer, sort_best_first


@numba.njit
def select(all_scores, order, top, least):
    scores, documents, size = np.empty(top), np.empty(top, np.int32), 0
    for document in order:
        if all_scores[document] >= cutoff(scores, size, top, least):
            size = offer(scores, documents, size, top, all_scores[document], document)
    sort_best_first(scores, documents, size)
    return documents[:size]


@pytest.mark.parametrize("top", [1, 2, 3, 10, 100])
def test_the_heap_agrees_with_a_stable_sort_in_any_order_of_arrival(top):
    random = np.random.default_rng(top)
    for count in range(60):
        scores = random.integers(0, 6, count).astype(float)
        expected = [d for d in np.argsort(-scores, kind="stable") if scores[d] >= 2][:top]
        assert select(scores, random.permutation(count), top, 2.0).tolist() == expected
