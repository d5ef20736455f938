"""Encodes code points as UTF-8, several times faster than Python does and without the GIL."""

import numpy as np

from termweight.kernels.arrays import Bytes, UInt32s
from termweight.kernels.compile import helper, kernel
from termweight.kernels.intrinsics import store64

CHUNK = 64


@helper
def _width(code: int) -> np.uint8:
    return np.uint8(1 + (code >= 0x80) + (code >= 0x800) + (code >= 0x10000))


@helper
def _encoded(code: int) -> np.uint32:
    """The bytes of a character as a little-endian word."""
    last, third, second = code & 0x3F, code >> 6 & 0x3F, code >> 12 & 0x3F
    word = np.uint32(0x808080F0 | code >> 18 | second << 8 | third << 16 | last << 24)
    word = np.uint32(0x8080E0 | second | third << 8 | last << 16) if code < 0x10000 else word
    word = np.uint32(0x80C0 | third | last << 8) if code < 0x800 else word
    return np.uint32(code) if code < 0x80 else word


@kernel
def encode_utf8(codes: UInt32s) -> Bytes:
    """`codes` is a whole number of chunks. Surrogates are encoded as any other code point."""
    size = 0
    for index in range(len(codes)):
        size += _width(codes[index])
    data = np.empty(size + 8, np.uint8)
    words, widths = np.empty(CHUNK, np.uint32), np.empty(CHUNK, np.uint8)
    at = 0
    for first in range(0, len(codes), CHUNK):
        union = np.uint32(0)
        for index in range(CHUNK):
            union |= codes[np.uint64(first + index)]
        if union < 0x80:
            for index in range(CHUNK):
                data[np.uint64(at + index)] = codes[np.uint64(first + index)]
            at += CHUNK
            continue
        for index in range(CHUNK):
            code = codes[np.uint64(first + index)]
            words[index], widths[index] = _encoded(code), _width(code)
        for index in range(CHUNK):
            store64(data, at, words[index])
            at += widths[index]
    return data[:size]
