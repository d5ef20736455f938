"""Sorts the rows of one list into groups of duplicates."""

from functools import partial
from typing import NamedTuple

import numpy as np

from termweight.kernels.joining.linkage import most_central
from termweight.kernels.joining.pairs import Neighbours, list_members
from termweight.kernels.joining.vectors import number_distinct
from termweight.kernels.joining.wording import Words
from termweight.matching.blocking import Rows, combined, within
from termweight.matching.comparison import CANDIDATE_COSINE, Comparison
from termweight.matching.decisions import Decisions
from termweight.matching.linkage import EFFORT, Linkage
from termweight.matching.threshold import BOUNDS, BOUNDS_BY_WORDING, DOUBT, choose
from termweight.matching.wording import NamePairs
from termweight.matching.words import wording_keys, words_of

# Up to this threshold, what is wanted is loose groups, and the wording of names is not read.
_LOOSE = 0.5
# In a list with more words to a row, wording seldom decides, and so the score has to.
_NAME_WORDS = 12
# The nearest other groups of each that a review may show.
_RIVALS = 3
# The score of two records whose names conflict: it outweighs a J. Smith who could be either.
_CONFLICT = -1.0


class Grouping(NamedTuple):
    """For each row, the row that stands for its group; and the threshold."""

    representatives: Rows
    min_score: float

    def doubtful(self, comparison: Comparison) -> Neighbours:
        """Rows that are barely in their groups, and groups that nearly merged or look alike."""
        fitted, least = comparison.fitted, self.min_score
        rows = np.arange(len(self.representatives), dtype=np.int32)
        heads, members = rows[self.representatives == rows], rows[self.representatives != rows]
        cosine = CANDIDATE_COSINE if comparison.records else max(least - DOUBT, DOUBT)
        vectors, width = fitted.vectors.take(heads), fitted.space.width
        near = within(vectors, width, fitted.keys[heads], _RIVALS, cosine, fitted.threads, EFFORT)
        between = heads[np.stack([near.owners(), near.rows])]
        pairs = np.append([members, self.representatives[members]], between, axis=1)
        lefts, rights = np.unique(np.sort(pairs, axis=0), axis=1).copy()
        scores = comparison.scores(lefts, rights)
        together = self.representatives[lefts] == self.representatives[rights]
        kept = np.where(together, scores < min(least + DOUBT, 1), scores >= least - DOUBT)
        return Neighbours.of_pairs(len(rows), lefts[kept], rights[kept], scores[kept])


def group(comparison: Comparison, min_score: float | None, decisions: Decisions) -> Grouping:
    fitted, records = comparison.fitted, comparison.records
    bounds, width, keys = BOUNDS["dedupe"][records is not None], fitted.space.width, fitted.keys
    words, reads_names = None, (min_score or 1) > _LOOSE
    if reads_names and not records and fitted.space.basis.for_names:
        words = words_of(fitted.listed.texts.tolist(), fitted.threads)
        if len(words.numbers) <= _NAME_WORDS * len(keys):
            bounds = BOUNDS_BY_WORDING

    # Copies count once in the linkage, or a popular text would draw in all its neighbours.
    numbers, firsts = _number_copies(comparison, words, decisions)
    vectors = fitted.vectors.take(firsts)

    def scored(found: Neighbours) -> Neighbours:
        return found._replace(scores=comparison.scores(firsts[found.owners()], firsts[found.rows]))

    apart, same = (tuple(numbers[rows] for rows in decisions.pairs(s)) for s in (False, True))
    start = partial(
        Linkage, vectors, width, keys[firsts], fitted.threads, apart=(apart[0], apart[1])
    )
    found = start().look(CANDIDATE_COSINE if records else min_score or bounds.searched)
    found = scored(found) if records else found
    least = min_score or choose(found.both_ways(), bounds)

    def judged(pairs: Neighbours) -> Neighbours:
        if not (records and reads_names):
            return pairs
        lefts, rights = firsts[pairs.owners()], firsts[pairs.rows]
        conflicts = records.namesakes.conflicts(lefts, rights, pairs.scores, least)
        return pairs._replace(scores=np.where(conflicts, _CONFLICT, pairs.scores))

    if records:
        found, start = judged(found), partial(start, score=lambda pairs: judged(scored(pairs)))
    elif words:
        pairs = NamePairs(words.take(firsts), found.owners(), found.rows)
        is_best = (found.ranks() == 0) & (found.scores >= least)
        start = partial(start, words=pairs.as_typed(is_best, 1).words)

    def finished(linkage: Linkage) -> Linkage:
        near = found
        while linkage.merge(near, least):
            near = linkage.look(CANDIDATE_COSINE if records else least)
        return linkage

    # A yes joins two whole groups. Only if that would overrule a no does it come first.
    linkage = finished(start())
    if len(same[0]):
        linkage.join(*same)
        if (linkage.leaders[apart[0]] == linkage.leaders[apart[1]]).any():
            linkage = start()
            linkage.join(*same)
            finished(linkage)

    copies = np.bincount(numbers, minlength=len(firsts)).astype(np.float64)
    leaders, groups = np.unique(linkage.leaders, return_inverse=True)
    central = most_central(
        vectors, copies, *list_members(groups.astype(np.int32), len(leaders)), width
    )
    return Grouping(firsts[central[groups[numbers]]], least)


def _number_copies(
    comparison: Comparison, words: Words | None, decisions: Decisions
) -> tuple[Rows, Rows]:
    """Numbers copies alike, in order of first appearance: (each row's number, first rows)."""
    keys = comparison.fitted.keys
    rows = np.arange(len(keys), dtype=np.int32)
    if words:
        keys = np.column_stack([keys, wording_keys(words)])
    if comparison.records:
        contents = comparison.records.cell_keys()
    else:
        contents = number_distinct(comparison.fitted.vectors)[0].astype(np.uint64)
    # A row stands alone if it says too little to equal even itself, or is decided by a person.
    alone = comparison.scores(rows, rows) < 1
    alone[np.append(decisions.lefts, decisions.rights)] = True
    hashes = combined(np.column_stack([contents, keys, (rows.astype(np.uint64) + 1) * alone]))
    _, firsts, places = np.unique(hashes, return_index=True, return_inverse=True)
    ordered = np.sort(firsts).astype(np.int32)
    return ordered.searchsorted(firsts)[places].astype(np.int32), ordered
