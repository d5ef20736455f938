"""Tabulates a Python function of one character, so that kernels can apply it to whole texts."""

import unicodedata
from collections.abc import Callable
from functools import cache

import numpy as np
from numpy.typing import NDArray

from termweight.engine.code_units import CodeUnits
from termweight.engine.spans import Spans, check_size, encode
from termweight.kernels.text import characters as layout
from termweight.kernels.text.characters import SPACED, joins_anything, script_of
from termweight.kernels.text.fold import ENTRIES_WANTED, OUT_OF_ROOM, Tables, fold, room_for
from termweight.kernels.text.stretches import PAIRED_CODES
from termweight.parallel import fork_safe_lock

_POOL_BYTES = 1 << 20  # Several times what every character there is needs.
_PAGE = 256
_SCRIPT_CHANGE = chr(layout.SCRIPT_CHANGE)
_NEEDS_CARE = layout.SIGMA | layout.UNSPACED | layout.UNSTABLE
_ALL_UTF8 = np.empty(0, np.uint8)
_filling = fork_safe_lock()


class Folding:
    """What each character becomes. Of ASCII, `replace` may change only the case of all of A-Z.

    With `mark_scripts`, a separator goes between an unspaced script and any other.
    With `final_sigma`, a capital sigma is lower-cased by its context.
    `separator` is the ASCII character that follows each text.
    """

    def __init__(
        self,
        replace: Callable[[str], str],
        *,
        mark_scripts: bool = False,
        final_sigma: bool = False,
        separator: str = " ",
    ) -> None:
        self._replace = replace
        self._mark_scripts = mark_scripts
        self._final_sigma = final_sigma
        self.table = np.zeros(layout.CODE_POINTS, np.int64)
        self._pool = np.zeros(_POOL_BYTES, np.uint8)
        self._pool_size = 0
        wanted = np.zeros(layout.CODE_POINTS, np.bool_)
        self._pairs = np.zeros(PAIRED_CODES + 1, np.uint16)
        self.tables = Tables(self.table, self._pairs, self._pool, wanted, ord(separator))
        self._fill(list(range(128)))

    def apply(self, texts: Spans | CodeUnits) -> tuple[NDArray[np.uint8], NDArray[np.int64], int]:
        """The folded texts with a separator after each, where each ends, and the flags seen."""
        data, bounds = texts.data, texts.bounds
        units = texts.units if isinstance(texts, CodeUnits) else _ALL_UTF8
        ends = np.empty(len(bounds) // 2, np.int64)
        room = room_for(len(data), len(ends))
        while True:  # Until the kernel has enough room, and every entry that it needs.
            text = np.empty(room, np.uint8)
            flags = fold(data, bounds, units, self.tables, text, ends)
            if flags == OUT_OF_ROOM:
                room *= 2
                check_size(room)
            elif flags == ENTRIES_WANTED:
                self.fill_wanted()
            else:
                return text, ends, flags

    def fill_wanted(self) -> None:
        with _filling:
            # Other threads' kernels write to it, and NumPy counts before it lists: so list copies.
            by_page = self.tables.wanted.reshape(-1, _PAGE)
            pages = np.flatnonzero(by_page.view(np.uint64).any(axis=1))
            rows, codes = by_page[pages].nonzero()
            wanted = pages[rows] * _PAGE + codes
            self.tables.wanted[wanted] = False
            self._fill(wanted.tolist())

    def _fill(self, codes: list[int]) -> None:
        entries: dict[int, int] = {}
        while codes:
            if (code := codes.pop()) not in entries and not self.table.item(code) & layout.KNOWN:
                replacement = self._replace(chr(code))
                self.table[code] = entries[code] = self._entry(chr(code), replacement)
                codes += map(ord, replacement)
        # Only now may another thread fold them, as its later kernels look the output up too.
        for code, entry in entries.items():
            self.table[code] = entry | layout.KNOWN
            if code < PAIRED_CODES:
                self._pairs[code] = _as_pair(entry)

    def _entry(self, character: str, replacement: str) -> int:
        entry = _own_flags(character)
        if self._mark_scripts:
            entry |= _composition_flags(ord(character) // _PAGE).get(character, 0)
            entry |= layout.JOINS_PREVIOUS * joins_anything(ord(character))
        if self._final_sigma:
            entry |= _case_flags(character)
        if self._mark_scripts and not replacement.isascii():
            if replacement != character or entry & layout.JOINS_PREVIOUS:
                entry |= layout.UNSTABLE * any(map(is_mark, replacement))
            entry |= layout.UNSTABLE * (unicodedata.combining(character) > 0)
            scripts = {script_of(ord(other)) for other in replacement}
            entry |= layout.UNSPACED * (scripts != {SPACED})
            if len(scripts) == 1:
                entry |= scripts.pop() << layout.SCRIPT_SHIFT
            else:
                replacement = _with_script_changes(replacement)
        return entry | self._stored(encode(replacement))

    def _stored(self, encoded: bytes) -> int:
        length = len(encoded) << layout.LENGTH_SHIFT
        if len(encoded) <= 4:
            return length | int.from_bytes(encoded, "little")
        start, self._pool_size = self._pool_size, self._pool_size + len(encoded)
        self._pool[start : self._pool_size] = np.frombuffer(encoded, np.uint8)
        return length | layout.POOLED | start


def is_mark(character: str) -> bool:
    """Whether this may compose with what precedes it: a mark, or a vowel of Hangul or Kirat Rai."""
    code = ord(character)
    ends_a_pair = _composition_flags(code // _PAGE).get(character, 0) & layout.JOINS_PREVIOUS
    return unicodedata.category(character)[0] == "M" or joins_anything(code) or bool(ends_a_pair)


def _as_pair(entry: int) -> int:
    replacement, length = entry & 0xFFFFFFFF, entry >> layout.LENGTH_SHIFT & 0xFF
    is_pair = length <= 2 and (replacement.bit_length() + 7) // 8 == length
    return replacement if is_pair and not entry & _NEEDS_CARE else 0


def _own_flags(character: str) -> int:
    category = unicodedata.category(character)
    return (
        layout.LETTER * (category[0] in "LM")
        | layout.DIGIT * (category == "Nd")
        | layout.SPACE * character.isspace()
        | unicodedata.combining(character) << layout.CLASS_SHIFT
    )


def _case_flags(character: str) -> int:
    """Python has no look-up for these two properties, but its lower-casing of Σ reveals them."""
    if (character + "Σ").lower().endswith("ς"):
        return layout.CASED | layout.SIGMA * (character == "Σ")
    return layout.CASE_IGNORABLE * ("A" + character + "Σ").lower().endswith("ς")


@cache
def _composition_flags(page: int) -> dict[str, int]:
    """Flags the characters that compose in pairs, as a kana and its voicing mark do.

    But for general accents and Hangul, a pair and what it makes lie in one page of code points.
    """
    characters = map(chr, range(page * _PAGE, (page + 1) * _PAGE))
    flags: dict[str, int] = {}
    for parts in map(str.split, filter(None, map(unicodedata.decomposition, characters))):
        if len(parts) == 2 and not parts[0].startswith("<"):
            for part, flag in zip(parts, (layout.JOINS_NEXT, layout.JOINS_PREVIOUS), strict=True):
                half = chr(int(part, 16))
                flags[half] = flags.get(half, 0) | flag
    return flags


def _with_script_changes(text: str) -> str:
    marked, script = "", SPACED
    for character in text:
        previous, script = script, script_of(ord(character))
        marked += _SCRIPT_CHANGE * (script != previous) + character
    return marked + _SCRIPT_CHANGE * (script != SPACED)
