"""Encodes code points as UTF-8, faster than Python does and without the GIL."""

from typing import Any

import numpy as np

from termweight.kernels.arrays import Bytes, UInt32s
from termweight.kernels.compile import kernel
from termweight.kernels.intrinsics import Code, operation, store32

CHUNK = 32


@operation(np.uint64)
def _copy_low_bytes(code: Code, target: Any, at: Any, codes: Any, position: Any) -> Any:
    """Returns a bit for each code point of the chunk that is not ASCII."""
    points = code.vector(codes, position, CHUNK)
    code.put(target, at, points.resized(8))
    return (points > 0x7F).bits()


@operation(None)
def _encode_each(code: Code, words: Any, widths: Any, codes: Any, position: Any) -> None:
    """For each code point of the chunk, its UTF-8 as a word, and the number of those bytes."""
    word = rest = points = code.vector(codes, position, CHUNK)
    width, continuations = points.like(1), points.like(0)
    for size, least, lead in ((2, 0x80, 0xC0), (3, 0x800, 0xE0), (4, 0x10000, 0xF0)):
        continuations, rest = (continuations | rest & 0x3F | 0x80) << 8, rest >> 6
        word = (points >= least).choose(continuations | rest | lead, word)
        width = (points >= least).choose(points.like(size), width)
    code.put(words, 0, word)
    code.put(widths, 0, width)


@kernel
def encode_utf8(codes: UInt32s) -> Bytes:
    """`codes` is a whole number of chunks. Surrogates are encoded as any other code point."""
    data = np.empty(4 * len(codes) + 8, np.uint8)
    words, widths = np.empty(CHUNK, np.uint32), np.empty(CHUNK, np.uint32)
    at = 0
    for first in range(0, len(codes), CHUNK):
        if not _copy_low_bytes(data, at, codes, first):
            at += CHUNK
            continue
        _encode_each(words, widths, codes, first)
        for index in range(CHUNK):
            store32(data, at, words[index])
            at += widths[index]
    return data[:at]
