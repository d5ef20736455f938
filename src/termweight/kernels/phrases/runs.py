"""Cuts a stream of words and marks into runs: the stretches that a keyword may be taken from."""

from typing import NamedTuple

import numpy as np

from termweight.kernels.arrays import Bools, Bytes, Int32s, Int64s
from termweight.kernels.compile import helper, kernel

# The roles of a written word, as bits. A mark that joins a compound, such as a hyphen, also holds
# its own byte, from JOINER_SHIFT up.
MARK = 1 << 0  # No word, but a token that stands for punctuation. See `gaps`.
SEAM = 1 << 1  # A mark where only the script changes.
REMOVED = 1 << 2
NUMBER = 1 << 3
FILLER = 1 << 4  # Such as "said": in no phrase but a name.
MODIFIER = 1 << 5  # Such as "new": in a phrase only if that is repeated.
UNFINISHED = 1 << 6  # Such as "distributed", or one that is denied: a poor last word.
VAGUE = 1 << 7  # Such as "year": a poor keyword alone.
CAPITAL = 1 << 8
ALL_CAPITALS = 1 << 9
NAME = 1 << 10
POSSESSIVE = 1 << 11
UNSPACED = 1 << 12
NEGATOR = 1 << 13  # Such as "not".
NEGATED = 1 << 14  # Given to a negator, and to the words up to the last that it denies.
CONNECTOR = 1 << 15  # Such as "of": the stop word that set phrases most often hold.
ALTERNATIVE = 1 << 16  # Such as "or", over which a negation goes on.
LETTER = 1 << 17  # One that is no word: in a script without spaces, a crumb of an unknown one.
CLOSING = 1 << 18  # A word with a particle on its end, which no phrase goes past.
JOINER_SHIFT = 19

# The link from a word to the one before: NONE starts a run, LOOSE is a weak tie ("new car"), and
# TIGHT is written with no space. BRIDGE is on either side of the "of" in "cost of living".
# From COMPOUND up no phrase starts or ends at it: it is the byte that joins them, as in "on-line"
# and "not clean", or COMPOUND itself for none.
NONE, PLAIN, IN_NAME, NAME_EDGE, LOOSE, TIGHT, BRIDGE, COMPOUND = range(8)

LISTED_AS_WEAK = FILLER | MODIFIER | UNFINISHED | VAGUE
_WEAK = REMOVED | NUMBER | LISTED_AS_WEAK
_SPACE = ord(" ")
_NEGATION_REACH = 4  # As in "not at all very clean".


class Tokens(NamedTuple):
    """The words that are kept, in order. Document `i` has those from `offsets[i]` on."""

    words: Int32s  # The word as it was written.
    terms: Int32s  # What it counts as: words with one stem have one term.
    links: Bytes
    roles: Int32s
    offsets: Int64s


@kernel
def tally_words(words: Int32s, offsets: Int64s, roles: Int32s) -> tuple[Int64s, Int64s]:
    """How often each word occurs, and how often straight after another, so inside a sentence."""
    totals, inside = np.zeros(len(roles), np.int64), np.zeros(len(roles), np.int64)
    for document in range(len(offsets) - 1):
        after_word = False
        for position in range(offsets[document], offsets[document + 1]):
            word = np.uint64(words[np.uint64(position)])
            totals[word] += 1
            inside[word] += after_word
            after_word = roles[word] & MARK == 0
    return totals, inside


@kernel
def tally_removed(words: Int32s, offsets: Int64s, roles: Int32s) -> tuple[Int64s, Int64s]:
    """How many words each document has, marks aside, and how many of those are removed."""
    sizes, removed = np.zeros(len(offsets) - 1, np.int64), np.zeros(len(offsets) - 1, np.int64)
    for document in range(len(sizes)):
        for word in words[offsets[document] : offsets[document + 1]]:
            role = roles[np.uint64(word)]
            sizes[document] += role & MARK == 0
            removed[document] += role & (REMOVED | MARK) == REMOVED
    return sizes, removed


@helper
def _compound(words: Int32s, roles: Int32s, start: int, end: int) -> tuple[int, int]:
    """The role and the last token of the word or compound that begins at `start`."""
    role, last = roles[np.uint64(words[np.uint64(start)])], start
    while last + 2 < end and roles[np.uint64(words[np.uint64(last + 1)])] >> JOINER_SHIFT:
        joiner, part = roles[words[last + 1]] >> JOINER_SHIFT, roles[words[last + 2]]
        if (role | part) & MARK:  # Only a host's name leaves two marks side by side.
            return MARK, last
        cased = (role | part) & (CAPITAL | NAME) | role & part & ALL_CAPITALS | part & POSSESSIVE
        if joiner != ord("-") and role & part & CAPITAL:
            role = cased | NAME  # U.S. and AT&T, whose parts say nothing.
        elif role & (REMOVED | NUMBER) and part & (REMOVED | NUMBER):
            role = REMOVED
        elif role & _WEAK and part & _WEAK:
            role = cased | VAGUE
        else:
            role = cased | part & (UNFINISHED | CLOSING)
        last += 2
    return role, last


@helper
def _link(before: int, role: int) -> int:
    """The link between two neighbours that are both kept."""
    if before & (NUMBER | CLOSING):
        return NONE
    if before & role & ALL_CAPITALS:
        # A headline leaves out the small words that would show where its phrases end.
        return NONE if (before | role) & FILLER else LOOSE
    if before & role & CAPITAL and (before | role) & NAME and not role & FILLER:
        return NAME_EDGE if before & POSSESSIVE else IN_NAME
    if (before | role) & FILLER:
        return NONE
    if before & role & UNSPACED and (before | role) & LETTER:
        return COMPOUND
    if (before | role) & UNSPACED:
        return NONE if (before | role) & VAGUE else TIGHT
    if before & (MODIFIER | POSSESSIVE):
        return LOOSE
    return NAME_EDGE if (before ^ role) & NAME else PLAIN


@helper
def _is_kept(before: int, role: int) -> bool:
    """A number stays only as the end of a name, as in Falcon 9."""
    if role & (MARK | REMOVED):
        return False
    return role & NUMBER == 0 or before & (NAME | ALL_CAPITALS | _WEAK) == NAME


@helper
def _negated(words: Int32s, roles: Int32s, negator: int, end: int) -> int:
    """The last word that a negator denies, or the negator itself if none follows.

    It denies the next words that say something, or else a filler: "did not really like it".
    """
    found, has_content = negator, False
    for position in range(negator + 1, min(negator + 1 + _NEGATION_REACH, end)):
        role = roles[words[position]]
        if role & ALTERNATIVE and found > negator:
            has_content = False
        elif role & (MARK | NUMBER | NEGATOR) or (has_content and role & (REMOVED | FILLER)):
            break
        elif not role & REMOVED:
            found, has_content = position, role & FILLER == 0
    return found


@kernel
def cut_runs(
    words: Int32s, offsets: Int64s, roles: Int32s, bridges: Bools
) -> tuple[Int32s, Bytes, Int32s, Int64s]:
    """The words that are kept, their links and their roles there, and each document's first.

    `bridges` marks the stop words that a phrase may run across.
    """
    kept, kept_roles = np.empty(len(words), np.int32), np.empty(len(words), np.int32)
    links, kept_offsets = np.empty(len(words), np.uint8), np.zeros(len(offsets), np.int64)
    size = 0
    for document in range(len(offsets) - 1):
        position, end = offsets[document], offsets[document + 1]
        before, at_seam, on_bridge = REMOVED, False, False
        while position < end:
            role, last = _compound(words, roles, position, end)
            head = _negated(words, roles, position, end) if role & NEGATOR else position
            link = NONE if before & REMOVED else _link(before, role)
            was_on_bridge = on_bridge
            on_bridge = bridges[np.uint64(position)] and (on_bridge or not before & REMOVED)
            if head > position:
                link, space = NONE, COMPOUND if role & UNSPACED else _SPACE
                for part in range(position, head):
                    kept[size], links[size] = words[part], link
                    kept_roles[size] = roles[words[part]] & REMOVED | NEGATED
                    link, size = space, size + 1
                role, last = _compound(words, roles, head, end)
                role = role & ~(MARK | REMOVED | NAME) | NEGATED | UNFINISHED
            elif on_bridge or was_on_bridge:
                link = BRIDGE
            elif at_seam and link != NONE:
                link = TIGHT
            if on_bridge or _is_kept(before, role):
                for part in range(head, last + 1, 2):
                    if part > head:
                        link = roles[words[part - 1]] >> JOINER_SHIFT
                    at = np.uint64(size)
                    kept[at], links[at], kept_roles[at] = words[np.uint64(part)], link, role
                    size += 1
                before, at_seam = role, False
            else:
                at_seam = role & SEAM != 0
                before = before if at_seam else REMOVED
            position = last + 1
        kept_offsets[document + 1] = size
    return kept[:size], links[:size], kept_roles[:size], kept_offsets
