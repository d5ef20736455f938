"""Finds the stop words that lie inside a set phrase, as "of" does in "cost of living"."""

import numpy as np

from termweight.kernels.arrays import Bools, Int32s, Int64s, signed
from termweight.kernels.compile import kernel
from termweight.kernels.intrinsics import leading_zeros
from termweight.kernels.phrases.runs import CONNECTOR, FILLER, MARK, NEGATOR, NUMBER, REMOVED
from termweight.kernels.phrases.slots import slot_of

_LONGEST = 2  # Stop words, as in "Lord of the Rings".
_SHARE = 0.6
_CUTS = MARK | NUMBER | NEGATOR | FILLER
_MIX = 0x100000001B3


@kernel
def find_bridges(
    words: Int32s, units: Int64s, roles: Int32s, terms: Int32s, any_word: bool
) -> Bools:
    """Marks the stop words between two words that a unit joins in this way again and again.

    That is twice with a connector, or three times if `any_word` will do; and in most uses of one
    of the two words.
    """
    bridges, uses = np.zeros(len(words), np.bool_), np.zeros(len(terms), np.int32)
    room = 1
    for unit in range(len(units) - 1):
        room = max(room, (units[unit + 1] - units[unit]) // 2 + 2)
    slots, keys = np.empty(4 * room, np.int32), np.empty(room, np.int64)
    counts, found = np.empty(room, np.int32), np.empty((room, 3), np.int64)
    for unit in range(len(units) - 1):
        first, end = units[unit], units[unit + 1]
        left, size = -1, 0
        for position in range(first, end):  # No branch: stop words come at random.
            role = roles[np.uint64(words[np.uint64(position)])]
            is_cut, is_word = role & _CUTS != 0, role & (_CUTS | REMOVED) == 0
            found[np.uint64(size), 0], found[np.uint64(size), 1] = left, position
            size += (
                is_word & (left >= 0) & (position - left > 1) & (position - left <= _LONGEST + 1)
            )
            left = (position * is_word + left * (not is_word)) | -signed(is_cut)
        bits, distinct = 65 - leading_zeros(size + 1), 0
        slots[: 1 << bits] = -1
        for at in range(size):
            key = 1
            for position in range(found[at, 0], found[at, 1] + 1):
                key = key * _MIX + terms[np.uint64(words[np.uint64(position)])]
            slot = slot_of(slots, keys, bits, key)
            if slots[slot] < 0:
                slots[slot], keys[distinct], counts[distinct] = distinct, key, 0
                distinct += 1
            counts[slots[slot]] += 1
            found[at, 2] = slots[slot]
        if distinct == size:
            continue
        for word in words[first:end]:
            uses[np.uint64(terms[np.uint64(word)])] += 1
        for at in range(size):
            left, right, count = found[at, 0], found[at, 1], counts[found[at, 2]]
            rarer = min(uses[terms[words[left]]], uses[terms[words[right]]])
            enough = count >= 2 if roles[words[left + 1]] & CONNECTOR else any_word and count >= 3
            if enough and count >= _SHARE * rarer:
                bridges[left + 1 : right] = True
        for word in words[first:end]:
            uses[np.uint64(terms[np.uint64(word)])] = 0
    return bridges
