"""Reads the gaps between the words of folded text, to tell where a phrase may continue.

A gap of plain space leaves nothing. Any other leaves a mark, a token of one byte: BREAK, a SEAM
where only the script changes, or one of the JOINERS within a compound.
"""

import numpy as np

from termweight.kernels.arrays import Bytes, Int64s, OutBytes, UInt32s
from termweight.kernels.compile import helper, kernel
from termweight.kernels.intrinsics import bytes_within, count_ones, leading_zeros, trailing_zeros
from termweight.kernels.text.characters import (
    HANGUL,
    SCRIPT_CHANGE,
    SPACED,
    decode,
    kernel_script_of,
    previous_start,
)

BREAK, SEAM, JOINERS = ord("|"), SCRIPT_CHANGE, "-&_."
_SPACE, _NEWLINE, _RETURN = ord(" "), ord("\n"), ord("\r")
# Text is wrapped at a width within these bounds, and a full line reaches this share of it.
_NARROWEST, _USUAL_WIDTH, _WIDEST, _FULL = 24, 72, 100, 0.8
_LONGEST_MAILBOX = 64
_EVERY_BIT = ~np.uint64(0)


@helper
def _is_capital(byte: int) -> bool:
    return ord("A") <= byte <= ord("Z")


@helper
def _starts_in_capital(text: Bytes, start: int) -> bool:
    """For Latin, Greek and Cyrillic. A rarer capital passes for a small letter."""
    code = decode(text, start, len(text))[0]
    latin = _is_capital(code) or 0xC0 <= code <= 0xDE
    return latin or 0x386 <= code <= 0x3AB or 0x400 <= code <= 0x42F


@helper
def _is_unspaced(text: Bytes, position: int) -> bool:
    script = kernel_script_of(decode(text, position, len(text))[0])
    return script != SPACED and script != HANGUL


@helper
def _marked(text: Bytes, start: int, end: int, low: int, high: int) -> np.uint64:
    """A bit for each of the first 64 bytes up to `end`, set if it is from `low` to `high`."""
    return bytes_within(text, start, low, high) & _EVERY_BIT >> np.uint64(max(start + 64 - end, 0))


@helper
def _count(text: Bytes, start: int, end: int, low: int, high: int) -> int:
    total = 0
    for block in range(start, end, 64):
        total += count_ones(_marked(text, block, end, low, high))
    return total


@helper
def _characters(text: Bytes, start: int, end: int) -> int:
    return end - start - _count(text, start, end, 0x80, 0xBF)


@helper
def _longest_line(text: Bytes, start: int, end: int) -> int:
    longest, line = 0, start
    for block in range(start, end, 64):
        newlines = _marked(text, block, end, _NEWLINE, _NEWLINE)
        while newlines:
            newline = block + trailing_zeros(newlines)
            longest, line = max(longest, _characters(text, line, newline)), newline + 1
            newlines &= newlines - np.uint64(1)
    return max(longest, _characters(text, line, end))


@helper
def _line_start(text: Bytes, first: int, end: int) -> int:
    while end > first:
        block = max(end - 64, first)
        newlines = _marked(text, block, end, _NEWLINE, _NEWLINE)
        if newlines:
            return block + 64 - leading_zeros(newlines)
        end = block
    return first


@helper
def _wraps(text: Bytes, first: int, end: int, start: int, stop: int, width: int) -> bool:
    """Whether the line that ends at `end` runs on into the word from `start` to `stop`.

    A headline or an item of a list is short, or is followed by a capital.
    """
    line = _line_start(text, first, end)
    length, capitals = _characters(text, line, end), _count(text, line, end, ord("A"), ord("Z"))
    if length + 1 + stop - start < max(_FULL * min(width, _USUAL_WIDTH), _NARROWEST):
        return False
    if not _starts_in_capital(text, start):
        return 2 * capitals < length
    indented = text[start - 1] != _NEWLINE
    return line > first and width <= _WIDEST and not indented and 3 * capitals < length


@helper
def _mark(text: Bytes, first: int, before: int, end: int, start: int, stop: int, width: int) -> int:
    """The mark between the words `before` to `end` and `start` to `stop`, or a space for none.

    Their document begins at `first`, and its longest line has `width` characters.
    """
    byte = text[end]
    if start - end == 1 and np.int64(byte) in (ord("-"), ord("&"), ord("_"), SEAM):
        return byte
    spaces = newlines = 0
    for position in range(end + (byte == ord("-")), start):
        other = text[position]
        if other == _NEWLINE:
            newlines += 1
        elif other == _SPACE or (other == ord("\t") and newlines):
            spaces += 1
        elif other != _RETURN and other != SCRIPT_CHANGE:
            return BREAK
    if _is_unspaced(text, start) or _is_unspaced(text, previous_start(text, end, before)):
        return BREAK
    if newlines == 0:
        return _SPACE if spaces <= 2 and byte != ord("-") else BREAK
    if newlines == 1 and _wraps(text, first, end, start, stop, width):
        return byte if byte == ord("-") else _SPACE
    return BREAK


@helper
def _ends_host(text: Bytes, start: int, slash: int) -> bool:
    """Whether a point and small letters come before the slash, and are not the js of Node.js."""
    point = slash - 1
    while point > start and ord("a") <= text[point] <= ord("z"):
        point -= 1
    is_script = text[slash - 2] == ord("j") and text[slash - 1] == ord("s")
    return point > start and text[point] == ord(".") and slash - point > 2 and not is_script


@helper
def _address_end(text: Bytes, start: int, stop: int) -> int:
    """Where the e-mail address or web link that starts with this word ends, or 0 if none does."""
    is_address = text[stop] == ord(":") and text[stop + 1] == text[stop + 2] == ord("/")
    end = stop
    while text[end] > _SPACE and text[end] != BREAK and text[end] != ord(","):
        is_address |= text[end] == ord("@") or (
            text[end] == ord("/") and _ends_host(text, start, end)
        )
        end += 1
        if end - stop > _LONGEST_MAILBOX and not is_address:
            break
    return end * is_address


@helper
def _is_initial(text: Bytes, before: int, end: int, start: int, stop: int) -> bool:
    """As in "John F. Kennedy" or "by: A. Smith", but not in "rich in vitamin C. It"."""
    is_letter = text[stop] == ord(".") and decode(text, start, stop)[1] == stop - start
    if not is_letter or (before >= 0 and end == start - 1 and not _starts_in_capital(text, before)):
        return False
    following = stop + 1 + (text[stop + 1] == _SPACE)
    return _starts_in_capital(text, start) and _starts_in_capital(text, following)


@kernel
def mark_gaps(
    text: OutBytes, ends: Int64s, bounds: UInt32s, offsets: Int64s
) -> tuple[UInt32s, Int64s]:
    """The bounds and offsets of `find_words` with marks among them, less addresses and initials.

    The marks' own bytes are written to the room that folding leaves after the last text.
    """
    tokens = np.empty(2 * len(bounds), np.uint32)
    token_offsets = np.zeros(len(offsets), np.int64)
    size, shelf = 0, ends[-1] + 4
    for document in range(len(ends)):
        first = ends[document - 1] + 1 if document else 0
        width = _longest_line(text, first, ends[document])
        before, end, address_end = -1, -1, 0
        for word in range(offsets[document], offsets[document + 1]):
            start = int(np.int64(bounds[np.uint64(2 * word)]))
            stop = int(np.int64(bounds[np.uint64(2 * word + 1)]))
            if start < address_end:
                continue
            if text[np.uint64(stop)] > _SPACE:
                address_end = _address_end(text, start, stop)
                if address_end or _is_initial(text, before, end, start, stop):
                    continue
            if end >= 0 and (start - end > 1 or text[np.uint64(end)] != _SPACE):
                mark = _mark(text, first, before, end, start, stop, width)
                if mark != _SPACE:
                    text[shelf + mark] = mark
                    tokens[size], tokens[size + 1] = shelf + mark, shelf + mark + 1
                    size += 2
            tokens[np.uint64(size)], tokens[np.uint64(size + 1)] = start, stop
            size += 2
            before, end = start, stop
        token_offsets[document + 1] = size // 2
    return tokens[:size], token_offsets
