"""Cuts what `join_words` joined into the forms that people may type: Wi-Fi is Wi, Fi and WiFi."""

from typing import NamedTuple

import numpy as np

from termweight.kernels.arrays import (
    Bools,
    Bytes,
    Int64s,
    OutBools,
    OutBytes,
    OutInt64s,
    OutUInt32s,
    Packed,
    UInt32s,
    signed,
)
from termweight.kernels.compile import helper, kernel
from termweight.kernels.text.characters import DIGIT, LETTER, decode, previous_start
from termweight.kernels.text.strings import copy_string

# A point is part of a name only before these: most others just lack the space after a sentence.
ENDINGS = frozenset(["js", "ts", "py", "net", "io", "ai", "com", "org"])
_ENDING_CODES = tuple(int.from_bytes(ending.encode()) for ending in sorted(ENDINGS))
_LONGEST_ENDING = 3
# A name and its number, which people write both ways: iPhone15, iPhone 15.
_FEWEST_LETTERS_NUMBERED, _MOST_DIGITS = 3, 4
# Each byte is at most in a word, a closed form, a part, and a name or its number.
FORMS_OF_A_BYTE = 4
_POINT = ord(".")
_DIVIDES = np.isin(np.arange(256), list(b"-_"))
_IS_MARK = np.isin(np.arange(256), list(b'-_."'))


class Forms(NamedTuple):
    """Packed strings, in a group for each joined word. Its words come first, up to `word_ends`."""

    data: OutBytes
    offsets: OutInt64s
    groups: OutInt64s
    word_ends: OutInt64s


@helper
def _is_small(code: int) -> bool:
    is_cyrillic = ord("а") <= code <= ord("я") or code == ord("ё")
    return ord("a") <= code <= ord("z") or ord("ß") <= code <= ord("ÿ") or is_cyrillic


@helper
def _is_capital(code: int) -> bool:
    is_cyrillic = ord("А") <= code <= ord("Я") or code == ord("Ё")
    return ord("A") <= code <= ord("Z") or ord("À") <= code <= ord("Þ") or is_cyrillic


@helper
def _is(kind: int, data: Bytes, at: int, end: int, table: Int64s) -> bool:
    """The table may lack a letter that was composed, but words hold no other signs than ASCII's."""
    if at >= end:
        return False
    code = decode(data, at, end)[0]
    return (table[code] | LETTER * (code >= 0x80 and not table[code] & DIGIT)) & kind != 0


@helper
def _is_decimal_point(data: Bytes, start: int, at: int, end: int, table: Int64s) -> bool:
    return (
        at > start
        and _is(DIGIT, data, at + 1, end, table)
        and _is(DIGIT, data, previous_start(data, at, start), end, table)
    )


@helper
def _ends_a_word(data: Bytes, start: int, at: int, end: int, table: Int64s) -> bool:
    """Whether this is a point, and neither that of a name such as Node.js nor that of 2.5."""
    if data[at] != _POINT or _is_decimal_point(data, start, at, end, table):
        return False
    if at > start and data[at - 1] in (ord("+"), ord("#")):
        return True
    following, after = 0, at + 1
    while after - at <= _LONGEST_ENDING + 1 and _is(LETTER | DIGIT, data, after, end, table):
        following, after = following << 8 | data[after] | 0x20, after + 1
    return following not in _ENDING_CODES


@helper
def _add(data: Bytes, start: int, end: int, forms: Forms, count: int) -> int:
    copy_string(forms.data, forms.offsets[count], data, start, end - start)
    forms.offsets[count + 1] = forms.offsets[count] + end - start
    return count + (end > start)


@helper
def _are_initials(data: Bytes, start: int, end: int, table: Int64s) -> bool:
    while _is(LETTER, data, start, end, table):
        start += decode(data, start, end)[1]
        if start == end or data[start] != _POINT:
            return start == end
        start += 1
    return False


@helper
def _add_closed(data: Bytes, start: int, end: int, table: Int64s, forms: Forms, count: int) -> int:
    """Without its marks, and in capitals if it is initials."""
    are_initials = _are_initials(data, start, end, table)
    filled, has_decimal = forms.offsets[count], False
    for at in range(start, end + 1):
        # Nobody closes up two sentences, and 2.5mg is not 25mg.
        if at == end or (not are_initials and _ends_a_word(data, start, at, end, table)):
            forms.offsets[count + 1] = filled
            count += filled > forms.offsets[count] and not has_decimal
            filled, has_decimal = forms.offsets[count], False
        elif not _IS_MARK[data[at]]:
            is_raised = are_initials and ord("a") <= data[at] <= ord("z")
            forms.data[filled], filled = data[at] - 0x20 * is_raised, filled + 1
        elif data[at] == _POINT:
            has_decimal |= _is_decimal_point(data, start, at, end, table)
    return count


@helper
def _starts_a_part(previous: int, data: Bytes, at: int, end: int) -> bool:
    """For a capital that ends `at`. HTTPServer needs two small letters, so that URLs is whole."""
    if _is_small(previous):
        return True
    if not (ord("A") <= previous <= ord("Z") or ord("0") <= previous <= ord("9")) or at >= end:
        return False
    code, width = decode(data, at, end)
    return _is_small(code) and at + width < end and _is_small(decode(data, at + width, end)[0])


@helper
def _add_parts(data: Bytes, start: int, end: int, table: Int64s, forms: Forms, count: int) -> int:
    """Those of a word such as parseDate or Node.js, bar single letters; then a name and number."""
    first = at = start
    previous = size = letters = digits = 0
    while at < end:
        code, width = decode(data, at, end)
        if code == ord("+") and data[at + 1] == code and at + 1 < end:
            width = 2
        is_gap = (code == ord("+") and width == 2) or (
            code == _POINT and not _is(DIGIT, data, at + 1, end, table)
        )
        if is_gap or (_is_capital(code) and _starts_a_part(previous, data, at + width, end)):
            count = _add(data, first, at, forms, count) if size > 1 else count
            first, size = at + width * is_gap, 0
        letters += width * (letters == at - start and _is(LETTER, data, at, end, table))
        digits += ord("0") <= code <= ord("9")
        previous, size, at = code, size + (not is_gap), at + width
    if first > start and size > 1:
        count = _add(data, first, end, forms, count)
    if 0 < digits <= _MOST_DIGITS and letters + digits == end - start:
        at = start + letters
        for _ in range(_FEWEST_LETTERS_NUMBERED - 1):
            at = previous_start(data, at, start)
        if at > start:
            count = _add(data, start, start + letters, forms, count)
            count = _add(data, start + letters, end, forms, count)
    return count


@kernel
def cut_forms(joined: Packed, table: Int64s, only_words: bool, forms: Forms) -> int:
    """Gives each its words, then its closed form and their parts. Returns how many in all."""
    data, offsets = joined
    count = forms.groups[0] = forms.offsets[0] = 0
    for group in range(len(offsets) - 1):
        first = start = offsets[group]
        end, has_marks = offsets[group + 1], False
        for at in range(start, end):
            if _IS_MARK[data[np.uint64(at)]]:
                has_marks = True
                if _DIVIDES[data[at]] or _ends_a_word(data, start, at, end, table):
                    count, first = _add(data, first, at, forms, count), at + 1
        count = forms.word_ends[group] = _add(data, first, end, forms, count)
        if not only_words:
            if has_marks:
                count = _add_closed(data, start, end, table, forms, count)
            for word in range(forms.groups[group], forms.word_ends[group]):
                first, last = forms.offsets[word], forms.offsets[word + 1]
                count = _add_parts(forms.data, first, last, table, forms, count)
        forms.groups[group + 1] = count
    return count


@helper
def _is_among(data: Bytes, start: int, end: int, bounds: OutUInt32s, first: int, last: int) -> bool:
    for other in range(first, last):
        shift = signed(bounds[2 * other]) - start
        if signed(bounds[2 * other + 1]) - shift == end:
            at = start
            while at < end and data[at] == data[at + shift]:
                at += 1
            if at == end:
                return True
    return False


@kernel
def choose_forms(
    data: Bytes, normalised: UInt32s, written: UInt32s, stays: Bools, forms: Forms
) -> tuple[UInt32s, Int64s]:
    """The bounds of each group's terms in `data`, and where each group starts.

    They are its words and, once each, its other forms and those that also stay as written.
    """
    bounds, groups = np.empty(2 * len(written), np.uint32), np.zeros(len(forms.groups), np.int64)
    count = 0
    for group in range(len(groups) - 1):
        for as_written in (False, True):
            source = written if as_written else normalised
            for form in range(forms.groups[group], forms.groups[group + 1]):
                if as_written and not stays[form]:
                    continue
                start, end = signed(source[2 * form]), signed(source[2 * form + 1])
                is_word = form < forms.word_ends[group] and not as_written
                bounds[2 * count], bounds[2 * count + 1] = start, end
                count += is_word or not _is_among(data, start, end, bounds, groups[group], count)
        groups[group + 1] = count
    return bounds[: 2 * count], groups


@kernel
def have_any(words: Packed, wanted: Bools, found: OutBools) -> None:
    """Whether each has a `wanted` code point. The last entry stands for all higher ones too."""
    data, offsets = words
    for word in range(len(found)):
        at, end, has = offsets[word], offsets[word + 1], False
        while at < end and not has:
            code, width = decode(data, at, end)
            at, has = at + width, wanted[min(code, len(wanted) - 1)]
        found[word] = has
