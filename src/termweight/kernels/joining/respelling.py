"""Tells another form of a word, misspelt or abbreviated, from another word."""

from termweight.kernels.arrays import UInt32s
from termweight.kernels.compile import helper
from termweight.kernels.joining.spelling import EditTable, edits

_LONGEST_ABBREVIATION = 4
_UMLAUTED = tuple(map(ord, "aou"))
VOWELS = tuple(map(ord, "aeiouyаеёиоуыэюяαεηιουωاوي"))
# In Latin and in Cyrillic letters, as in Daniela and Иванова.
_FEMININE_ENDINGS = (ord("a"), ord("а"))
# Letters that are written for each other: those that stand side by side here.
_SOUND_ALIKE = tuple(map(ord, "qkc sz iyj fvw зс её ьий ةه ىيی كک أاإ اآ"))
_NEIGHBOURING_KEYS = tuple(map(ord, "qwertyuiop asdfghjkl zxcvbnm cs dt"))


@helper
def abbreviates(short: UInt32s, full: UInt32s) -> bool:
    """Whether it is the start of a far longer word, as Corp is, or has consonants of the rest.

    Dept and Ltd have those. Mali is not short for Malawi, nor Park for Parker.
    """
    if len(short) > min(_LONGEST_ABBREVIATION, len(full) - 2) or short[0] != full[0]:
        return False
    start = _common_start(short, full)
    if start == len(short) == _LONGEST_ABBREVIATION:
        return len(full) >= 2 * start and short[-1] <= ord("z") and short[-1] not in VOWELS
    if start == len(short):
        return len(full) >= 2 * start
    found = start
    for letter in full[start:]:
        found += found < len(short) and short[found] == letter and letter not in VOWELS
    return found == len(short)


@helper
def is_typo(a: UInt32s, b: UInt32s, slips: int, table: EditTable) -> bool:
    """Whether two words differ as spellings do, or else by up to `slips` letters of any kind."""
    shorter, longer = min(len(a), len(b)), max(len(a), len(b))
    if _spells_out(a, b) if len(a) == longer else _spells_out(b, a):
        return True
    if shorter < 3 or longer > shorter + 2:
        return False
    count = edits(a, b, max(slips, 1), table)
    if count > max(slips, 1):
        return False
    if a[-1] != b[-1] and (a[-1] in _FEMININE_ENDINGS or b[-1] in _FEMININE_ENDINGS):
        # Daniel and Daniela are two people, but Sara and Sarah are one.
        return count == 1 and ord("h") in (a[-1], b[-1])
    # Two copies that each lost another letter are nearer than Robert and Rupert are.
    at = _common_start(a, b)
    is_shifted = at + 1 < shorter == longer and (a[at] == b[at + 1] or a[at + 1] == b[at])
    is_near = count == 1 or is_shifted
    if slips and longer >= (5 if a[0] == b[0] else 7) + (0 if is_near else 3):
        return True
    if count > 1:
        return False
    if shorter < longer:
        return _is_stray(a, at) if len(a) == longer else _is_stray(b, at)
    is_swap = at + 1 < shorter and a[at + 1] != b[at + 1]
    return is_swap or _is_mistaken_for(a, at, b[at])


@helper
def _spells_out(full: UInt32s, bare: UInt32s) -> bool:
    """Whether it is the other word with ae, oe or ue for what may have been ä, ö or ü."""
    found = 0
    for at in range(len(full)):
        if found < len(bare) and full[at] == bare[found]:
            found += 1
        elif full[at] != ord("e") or not 0 < at < len(full) - 1 or full[at - 1] not in _UMLAUTED:
            return False
    return found == len(bare)


@helper
def _is_stray(word: UInt32s, at: int) -> bool:
    """Whether it is the same word without this letter. Not so Prussia, Carol and Louise."""
    letter = word[at]
    if at == 0 or letter == word[at - 1]:
        return at > 0
    if letter not in VOWELS:
        return True
    if at == len(word) - 1:
        return len(word) > 7
    has_another = letter > ord("z")
    for place in range(len(word)):
        has_another |= place != at and word[place] in VOWELS
    return len(word) > 5 or not has_another


@helper
def _is_mistaken_for(word: UInt32s, at: int, other: int) -> bool:
    """Whether it is the same word with the `other` letter in this place.

    Real words differ most often just so: Iran and Iraq, Boston and Bolton. So it takes a letter
    that sounds alike, an unstressed vowel, the next key or a long word.
    """
    if _side_by_side(_SOUND_ALIKE, word[at], other):
        return True
    is_inside = 0 < at < len(word) - 1
    if word[at] in VOWELS and other in VOWELS:
        follows_a_vowel = False
        for letter in word[:at]:
            follows_a_vowel |= letter in VOWELS
        return is_inside and len(word) >= (5 if follows_a_vowel else 7)
    if _side_by_side(_NEIGHBOURING_KEYS, word[at], other):
        return len(word) >= (5 if is_inside else 7)
    return at > 0 and len(word) >= 9


@helper
def _side_by_side(letters: tuple[int, ...], one: int, other: int) -> bool:
    found, before = False, 0
    for letter in letters:
        found |= (before == one and letter == other) or (before == other and letter == one)
        before = letter
    return found


@helper
def _common_start(a: UInt32s, b: UInt32s) -> int:
    length = 0
    while length < min(len(a), len(b)) and a[length] == b[length]:
        length += 1
    return length
