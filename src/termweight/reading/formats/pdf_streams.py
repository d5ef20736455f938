"""Measures how far the streams of a PDF unpack, which PDFium does not limit."""

import base64
import re
import zlib
from collections.abc import Iterator
from contextlib import suppress

_STREAM = re.compile(rb"stream(?<!endstream)[ \t]*(?:\r\n?|\n)")
# Pictures and attached files are never unpacked.
_UNUSED = re.compile(rb"/Subtype\s*/Image|/Type\s*/EmbeddedFile")
_FILTER = re.compile(rb"/(Fl|LZW|ASCII85|A85|ASCIIHex|AHx|RunLength|RL)(?:ateDecode|Decode)?\b")
_RUN = re.compile(b"|".join(rb"\x%02x.{%d}" % (n, n + 1) for n in range(128)) + b"|..", re.S)
_OBJECT = re.compile(rb"(?<!\d)(\d{1,7})\s+\d{1,5}\s+obj")
_STEP_BYTES = 1 << 14
_LZW_RESET, _LZW_END, _LZW_CODES = 256, 257, 4096


def unpack_past(data: bytes, most: int) -> bool:
    """Whether together they unpack to over `most` bytes. It unpacks little more than that."""
    for found in _STREAM.finditer(data):
        about = data[max(found.start() - 1000, 0) : found.start()].rpartition(b" obj")[2]
        if _UNUSED.search(about):
            continue
        stream = memoryview(data)[found.end() :]
        for name in _FILTER.findall(about) or [b"Fl"]:  # Another object may name the filter.
            unpacked = bytearray()
            with suppress(zlib.error, ValueError, IndexError):  # PDFium uses what came before.
                for part in _unpacked(name, stream):
                    unpacked += part
                    if len(unpacked) > most:
                        return True
            stream, most = memoryview(unpacked), most - len(unpacked)
    return False


def with_inert_object_streams(data: bytes) -> bytes:
    """The same objects and encryption, under a new catalogue that leads to all of them.

    Objects may be packed in streams, the old catalogue among them. Here those are plain streams,
    and with no table of offsets a reader lists the objects for itself.
    """
    numbers = sorted(set(map(int, _OBJECT.findall(data))))
    links, root = b" ".join(b"%d 0 R" % number for number in numbers), max(numbers, default=0) + 1
    catalogue = b"%d 0 obj<</Pages<</Type/Page>>/All[%s]>>endobj" % (root, links)
    inert = data.replace(b"/ObjStm", b"/Plain ").replace(b"startxref", b"")
    return b"%s\n%s\ntrailer<</Root %d 0 R>>\n" % (inert, catalogue, root)


def _unpacked(name: bytes, data: memoryview) -> Iterator[bytes]:
    """The stream that starts there, a part at a time. Each filter marks its own end."""
    if name == b"Fl":
        inflater = zlib.decompressobj()
        for start in range(0, len(data), _STEP_BYTES):
            yield inflater.decompress(data[start : start + _STEP_BYTES])
            if inflater.eof:
                return
    elif name in (b"ASCII85", b"A85"):
        yield base64.a85decode(_before(rb"[^!-uz\s]", data))
    elif name in (b"ASCIIHex", b"AHx"):
        digits = b"".join(_before(rb"[^\da-fA-F\s]", data).split()).decode()
        yield bytes.fromhex(digits + "0" * (len(digits) % 2))
    elif name == b"LZW":
        yield from _lzw(data)
    else:
        for run in _RUN.finditer(data):
            if (length := run[0][0]) == 128:
                return
            yield run[0][1:] * (257 - length if length > 128 else 1)


def _before(end: bytes, data: memoryview) -> bytes:
    return bytes(data[: found.start()] if (found := re.search(end, data)) else data)


def _lzw(data: memoryview) -> Iterator[bytes]:
    """The standard library has none. Its codes widen one entry early, as in TIFF."""
    table, previous = [bytes([n % 256]) for n in range(_LZW_END + 1)], b""
    held = bits = 0
    for byte in data:
        held, bits = held << 8 | byte, bits + 8
        if bits < (width := min((len(table) + 1).bit_length(), 12)):
            continue
        bits -= width
        code, held = divmod(held, 1 << bits)
        if code == _LZW_END:
            return
        if code == _LZW_RESET:
            table, previous = table[: _LZW_END + 1], b""
            continue
        if previous and len(table) < _LZW_CODES:
            table.append(previous + (table[code] if code < len(table) else previous)[:1])
        yield (previous := table[code])
