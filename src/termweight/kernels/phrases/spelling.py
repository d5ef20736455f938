"""Writes out the chosen phrases, as their documents most often do."""

import numpy as np

from termweight.kernels.arrays import Bytes, Float32s, Int32s, Int64s, Packed
from termweight.kernels.compile import helper, kernel
from termweight.kernels.phrases.evidence import Phrases
from termweight.kernels.phrases.runs import BRIDGE, COMPOUND, TIGHT, UNSPACED, Tokens
from termweight.kernels.text.strings import PADDING, copy_string


@kernel
def commonest_forms(
    phrases: Phrases,
    chosen: Int32s,
    offsets: Int64s,
    words: Int32s,
    units: Int64s,
    preference: Float32s,
) -> Int32s:
    """For each chosen phrase, the start of the occurrence that is written in the most usual way.

    That has the words that its unit uses most, when each use counts as the word's `preference`.
    """
    lengths, latest = phrases.lengths, phrases.latest
    starts, earlier = phrases.starts, phrases.earlier
    uses, forms = np.zeros(len(preference), np.int32), np.empty(len(chosen), np.int32)
    for unit in range(len(units) - 1):
        for word in words[units[unit] : units[unit + 1]]:
            uses[np.uint64(word)] += 1
        for place in range(offsets[unit], offsets[unit + 1]):
            occurrence, best = latest[chosen[place]], -np.inf
            while occurrence >= 0:
                start, usual = starts[occurrence], 0.0
                for position in range(start, start + lengths[chosen[place]]):
                    usual += uses[words[position]] * preference[words[position]]
                if usual >= best:
                    forms[place], best = start, usual
                occurrence = earlier[occurrence]
        for word in words[units[unit] : units[unit + 1]]:
            uses[np.uint64(word)] = 0
    return forms


@helper
def _is_parted(tokens: Tokens, position: int) -> bool:
    """Whether anything is written between a word and the one before."""
    if tokens.links[position] == BRIDGE:
        return (tokens.roles[position - 1] | tokens.roles[position]) & UNSPACED == 0
    return tokens.links[position] not in (TIGHT, COMPOUND)


@kernel
def spell(
    starts: Int32s, lengths: Int32s, tokens: Tokens, written: Packed, final_forms: Int32s
) -> tuple[Bytes, Int64s]:
    """The phrases as packed strings, from the packed written words.

    The last word of each is replaced by its final form, which is no longer.
    """
    words, links, (data, offsets) = tokens.words, tokens.links, written
    room = PADDING
    for phrase in range(len(starts)):
        for position in range(starts[phrase], starts[phrase] + lengths[phrase]):
            room += offsets[words[position] + 1] - offsets[words[position]] + 2
    text, ends = np.zeros(room, np.uint8), np.zeros(len(starts) + 1, np.int64)
    size = 0
    for phrase in range(len(starts)):
        start, end = starts[phrase], starts[phrase] + lengths[phrase]
        for position in range(start, end):
            link, word = links[position], words[position]
            word = final_forms[word] if position + 1 == end else word
            if position > start and _is_parted(tokens, position) and text[size - 1] != ord("'"):
                text[size] = link if link > COMPOUND else ord(" ")
                size += 1
            copy_string(text, size, data, offsets[word], offsets[word + 1] - offsets[word])
            size += offsets[word + 1] - offsets[word]
            if link == ord(".") and (position + 1 == end or links[position + 1] != link):
                text[size] = link  # The last point of U.S.
                size += 1
        ends[phrase + 1] = size
    return text, ends
