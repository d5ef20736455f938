"""Chooses each unit's best phrases, among those that do not repeat each other."""

import numpy as np

from termweight.kernels.arrays import Float32s, Int32s, Int64s, OutInt64s, signed
from termweight.kernels.compile import helper, kernel
from termweight.kernels.phrases.evidence import Phrases
from termweight.kernels.phrases.runs import REMOVED, Tokens

_LOW_HALF = (1 << 32) - 1


@helper
def _repeats(phrases: Phrases, tokens: Tokens, phrase: int, better: int) -> bool:
    """Whether either has most of the other's words. A repeated phrase may build on one word."""
    firsts, lengths, terms, roles = phrases.firsts, phrases.lengths, tokens.terms, tokens.roles
    shared = size = better_size = 0
    for other in range(firsts[better], firsts[better] + lengths[better]):
        better_size += roles[np.uint64(other)] & REMOVED == 0
    for position in range(firsts[phrase], firsts[phrase] + lengths[phrase]):
        if not roles[np.uint64(position)] & REMOVED:
            found = False
            for other in range(firsts[better], firsts[better] + lengths[better]):
                found |= terms[np.uint64(position)] == terms[np.uint64(other)]
            shared, size = shared + found, size + 1
    builds_on_it = better_size == 1 and phrases.counts[phrase] > 1
    return 2 * shared > size or (2 * shared > better_size and not builds_on_it)


@helper
def _hold_tournament(
    tree: OutInt64s, scores: Float32s, bits: Int32s, first: int, size: int
) -> None:
    """Each node gets the better of its two below: the higher score, or else the earlier phrase."""
    for place in range(size):
        # The bits of positive floats are in their order.
        key = signed(bits[np.uint64(first + place)]) << 32 | _LOW_HALF - place
        tree[np.uint64(size + place)] = key if scores[np.uint64(first + place)] > 0 else 0
    for node in range(size - 1, 0, -1):
        tree[np.uint64(node)] = max(tree[np.uint64(2 * node)], tree[np.uint64(2 * node + 1)])


@helper
def _take_winner(tree: OutInt64s, size: int) -> int:
    place = _LOW_HALF - (tree[1] & _LOW_HALF)
    node, best = size + place, 0
    tree[np.uint64(node)] = 0
    while node > 1:
        best, node = max(best, tree[np.uint64(node ^ 1)]), node >> 1
        tree[np.uint64(node)] = best
    return place


@kernel
def choose_phrases(
    phrases: Phrases, scores: Float32s, tokens: Tokens, width: int, top: int
) -> tuple[Int32s, Int64s]:
    """Each unit's best phrases in order, leaving out near-repeats; and each unit's first."""
    (offsets, firsts, lengths), terms = phrases[:3], tokens.terms
    chosen, chosen_offsets = np.empty(len(scores), np.int32), np.zeros(len(offsets), np.int64)
    tree, bits = np.empty(2 * len(scores), np.int64), scores.view(np.int32)
    # For each term, a chain of the chosen phrases that have it, latest first.
    heads, room = np.full(width, -1, np.int32), lengths.sum()
    holders, before = np.empty(room, np.int32), np.empty(room, np.int32)
    size = held = 0
    for unit in range(len(offsets) - 1):
        full, first_held = size + top, held
        candidates = offsets[unit + 1] - offsets[unit]
        _hold_tournament(tree, scores, bits, offsets[unit], candidates)
        while size < full and candidates and tree[1]:
            phrase, repeats = offsets[unit] + _take_winner(tree, candidates), False
            start, end = firsts[phrase], firsts[phrase] + lengths[phrase]
            for position in range(start, end):
                link = heads[terms[position]]
                while link >= first_held and not repeats:
                    repeats = _repeats(phrases, tokens, phrase, holders[link])
                    link = before[link]
            if repeats:
                continue
            for position in range(start, end):
                holders[held], before[held] = phrase, heads[terms[position]]
                heads[terms[position]] = held
                held += 1
            chosen[size] = phrase
            size += 1
        chosen_offsets[unit + 1] = size
    return chosen[:size], chosen_offsets
