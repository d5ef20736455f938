"""Copies the characters out of Python's own `str` objects, without the GIL.

This is the only kernel that follows pointers. `engine.code_units` makes that safe.
"""

from typing import Any, NamedTuple

import numpy as np
from llvmlite import ir

from termweight.kernels.arrays import Bytes, UInt32s
from termweight.kernels.compile import helper, kernel
from termweight.kernels.intrinsics import Code, operation

UTF8 = 0  # In place of a unit of 1, 2 or 4 bytes. ASCII is UTF-8 as it stands.
# Where a string's fields are, in bytes from its start, and the bits of its state.
TYPE, LENGTH, STATE = 8, 16, 32
UNIT_SHIFT, COMPACT, ASCII = 2, 1 << 5, 1 << 6
CHUNK = 32  # No more than the fields before a string's characters take.
_PADDING = 64 * 4 + 8


class Layout(NamedTuple):
    str_type: int  # The address of the class.
    ascii_start: int  # Where the characters start, in a string of ASCII and in any other.
    wide_start: int


@operation(np.int64)
def _word_at(code: Code, address: Any) -> Any:
    return code.builder.load(code.builder.inttoptr(address, ir.IntType(64).as_pointer()))


@operation(None)
def _copy_chunk(code: Code, target: Any, at: Any, address: Any) -> None:
    pointer = code.builder.inttoptr(address, ir.VectorType(ir.IntType(8), CHUNK).as_pointer())
    code.store(target, at, CHUNK, code.builder.load(pointer, align=1))


@helper
def _copy_backwards(data: Bytes, start: int, end: int, address: int) -> None:
    """From the end, so that what is read beyond the characters is still part of their string."""
    at = end - CHUNK
    _copy_chunk(data, at, address + at - start)
    while at > start:
        at -= CHUNK
        _copy_chunk(data, at, address + at - start)


@helper
def stored_size(items: int, count: int, layout: Layout) -> int:
    """The bytes of the `count` objects whose addresses lie at `items`; -1 if one is no `str`."""
    size = 0
    for index in range(count):
        string = _word_at(items + 8 * index)
        if _word_at(string + TYPE) != layout.str_type or not _word_at(string + STATE) & COMPACT:
            return -1
        size += (_word_at(string + STATE) >> UNIT_SHIFT & 7) * _word_at(string + LENGTH)
    return size


@kernel
def copy_strings(items: int, count: int, layout: Layout, most: int) -> tuple[Bytes, UInt32s, Bytes]:
    """The characters of such objects, their bounds and their units.

    There are no units if one is not a plain `str`, or if they have over `most` bytes in all.
    """
    bounds, units = np.empty(2 * count, np.uint32), np.empty(count, np.uint8)
    end = CHUNK + stored_size(items, count, layout)
    if not CHUNK <= end <= CHUNK + most:
        return units[:0], bounds, units[:0]
    data = np.empty(end + _PADDING, np.uint8)
    for index in range(count - 1, -1, -1):  # Each copy spills into the place of the text before.
        string, at = _word_at(items + 8 * index), np.uint64(index)
        state = _word_at(string + STATE)
        unit = state >> UNIT_SHIFT & 7
        start = end - unit * _word_at(string + LENGTH)
        units[at] = UTF8 if state & ASCII else unit
        bounds[at + at], bounds[at + at + np.uint64(1)] = start, end
        characters = string + (layout.ascii_start if state & ASCII else layout.wide_start)
        _copy_backwards(data, start, end, characters)
        end = start
    return data, bounds, units
