"""Finds the queries with a hit that has some of their terms, but no whole group of them."""

import numpy as np

from termweight.kernels.arrays import Bools, Int32s, Int64s
from termweight.kernels.compile import helper, kernel
from termweight.kernels.ranking.seeking import bisect
from termweight.kernels.ranking.weigh_lists import WeighedLists


@kernel
def have_strays(
    lists: WeighedLists,
    queries: Int64s,
    groups: Int64s,
    terms: Int32s,
    hit_indptr: Int64s,
    hits: Int32s,
) -> Bools:
    """`queries` has offsets among the `groups`, and these among the `terms`.

    A term that no document has is -1. A query with no group has no strays.
    """
    found = np.zeros(len(queries) - 1, np.bool_)
    for query in range(len(found)):
        for document in hits[hit_indptr[query] : hit_indptr[query + 1]]:
            for group in range(queries[query], queries[query + 1]):
                found[query] = not _has_all(
                    lists, terms[groups[group] : groups[group + 1]], document
                )
                if not found[query]:
                    break
            if found[query]:
                break
    return found


@helper
def _has_all(lists: WeighedLists, terms: Int32s, document: int) -> bool:
    for term in terms:
        if term < 0:
            return False
        end = np.uint64(lists.ends[term])
        place = bisect(lists.documents, np.uint64(lists.starts[term]), end, document)
        if place == end or lists.documents[place] != document:
            return False
    return True
