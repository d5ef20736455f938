"""Hands `str` objects to the kernels as they lie in memory, with no joining and no encoding.

That is safe because strings never change, a tuple keeps them alive, and the interpreter's layout is
checked first. Where it is another, `code_units` gives None and callers encode as usual.
"""

import ctypes
import sys
from collections.abc import Sequence
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from termweight import limits
from termweight.engine.spans import Spans
from termweight.kernels.counting.numbering import Source
from termweight.kernels.text import objects
from termweight.kernels.text.objects import Layout

_NO_LAYOUT = Layout(0, 0, 0)
_NO_SPANS = Spans(np.empty(0, np.uint8), np.empty(0, np.uint32))


class CodeUnits(NamedTuple):
    """Like `Spans`, but each text has its own unit: UTF-8, or 1, 2 or 4 bytes a character."""

    data: NDArray[np.uint8]
    bounds: NDArray[np.uint32]
    units: NDArray[np.uint8]


def code_units(items: Sequence[Any]) -> CodeUnits | None:
    """None unless all the items are plain strings, together within the limit for one document."""
    if (layout := _layout()) is None:
        return None
    held = tuple(items)
    most = limits.DOCUMENT_BYTES
    data, bounds, units = objects.copy_strings(_first_item(held), len(held), layout, most)
    return CodeUnits(data, bounds, units) if len(units) else None


def source_of(held: tuple[Any, ...] | Spans) -> Source | None:
    """What a kernel can read for as long as `held` lives. None if that is not possible."""
    if isinstance(held, Spans):
        return Source(*held, 0, len(held.bounds) // 2, _NO_LAYOUT)
    layout = _layout()
    return layout and Source(*_NO_SPANS, _first_item(held), len(held), layout)


def _first_item(held: tuple[Any, ...]) -> int:
    return id(held) + tuple.__basicsize__


@cache
def _layout() -> Layout | None:
    """Tries the kernel's assumptions on a new string of each kind, reading only within it."""
    if (sys.implementation.name, sys.byteorder, sys.maxsize) != ("cpython", "little", 2**63 - 1):
        return None
    starts = []
    for letter, unit in (("a", 1), ("é", 1), ("ж", 2), ("😀", 4)):
        held = (text := letter * (40 + unit),)
        stored = ctypes.string_at(id(text), text.__sizeof__())
        characters = ord(letter).to_bytes(unit, "little") * len(text) + bytes(unit)
        starts.append(len(stored) - len(characters))
        state = unit << objects.UNIT_SHIFT | objects.COMPACT | objects.ASCII * text.isascii()
        if not (
            _word(ctypes.string_at(_first_item(held), 8), 0) == id(text)
            and _word(stored, objects.TYPE) == id(str)
            and _word(stored, objects.LENGTH) == len(text)
            and _word(stored, objects.STATE) & 0x7C == state
            and stored.endswith(characters)
        ):
            return None
    is_usable = len(set(starts[1:])) == 1 and min(starts) >= objects.CHUNK
    return Layout(id(str), starts[0], starts[1]) if is_usable else None


def _word(stored: bytes, start: int) -> int:
    return int.from_bytes(stored[start : start + 8], "little")
