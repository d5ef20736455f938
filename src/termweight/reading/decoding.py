"""Bytes to text: whole for a small file, and in blocks of whole lines for a large one."""

import codecs
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from termweight import arrow, limits
from termweight.errors import TermweightError
from termweight.reading import unpacking
from termweight.reading.report import Report
from termweight.reading.sources import Source
from termweight.storage import arrayfile
from termweight.storage.decoding import SAMPLE_BYTES, detect_encoding

HEAD_BYTES = SAMPLE_BYTES
_SAMPLE_STEP = 4096
# With no high byte, more would only feed chardet's guess at the language: most of its time.
_ASCII_SAMPLE = 64


class NotTextError(TermweightError):
    """The file holds something other than text. In a folder, it is only counted."""


def _encoding_of(source: Source, sample: bytes) -> str:
    if sample.startswith(arrayfile.MAGIC):  # Its arrays of small numbers can pass for UTF-16.
        raise NotTextError(source.error("this is a saved model or part of an index, not text."))
    encoding = detect_encoding(sample)
    if encoding is None:
        problem = "this is not text. Save it as text, or give --encoding if it is."
        raise NotTextError(source.error(problem))
    return encoding


def whole_text(source: Source, encoding: str | None, report: Report, most: int) -> str:
    """All of a file that may be up to `most` bytes long."""
    # A sample first: a film in a folder is binary, and neither too large nor to be read to its end.
    if source.size > most:
        _encoding_of(source, next(unpacking.chunks(source, HEAD_BYTES)))
    elif source.size > HEAD_BYTES or source.compressed:
        encoding = TextFile.open(source, encoding, report).encoding
    data = unpacking.whole(source, most)
    encoding = encoding or _encoding_of(source, data[:_ASCII_SAMPLE] if data.isascii() else data)
    _note(encoding, report)
    try:
        return data.decode(encoding).lstrip("\ufeff")
    except UnicodeDecodeError as error:
        raise _undecodable(source, encoding, error.start) from None


@dataclass(frozen=True)
class TextFile:
    """A text file of any size, seen as UTF-8 without a byte-order mark."""

    source: Source
    encoding: str

    @staticmethod
    def open(source: Source, encoding: str | None, report: Report) -> "TextFile":
        encoding = encoding or _encoding_of(source, _sample(source))
        _note(encoding, report)
        return TextFile(source, encoding)

    def head(self, size: int = HEAD_BYTES) -> bytes:
        """The first lines: about `size` bytes of them, and at least two that are not blank."""
        blocks, lines = [], 0
        for block in self.blocks(size):
            blocks.append(block)
            text = block.strip()
            lines += bool(text) + (b"\n" in text or b"\r" in text)
            if lines >= 2:
                break
        return b"".join(blocks)

    def blocks(self, size: int | None = None, span: range | None = None) -> Iterator[bytes]:
        """Whole lines, about `size` bytes at a time. A `span` of plain UTF-8 starts on a line."""
        offset = span.start if span else 0
        chunks = unpacking.chunks(self.source, size or unpacking.CHUNK_BYTES, offset)
        if span:
            chunks = _first_bytes(chunks, len(span))
        if self.encoding != "utf-8":
            chunks = self._transcoded(chunks)
        for block in self._whole_lines(chunks, offset):
            self._check_utf8(block, offset)
            yield block if offset else block.removeprefix(codecs.BOM_UTF8)
            offset += len(block)

    def _transcoded(self, chunks: Iterable[bytes]) -> Iterator[bytes]:
        decoder = codecs.getincrementaldecoder(self.encoding)()
        offset = 0
        try:
            for chunk in chunks:
                yield decoder.decode(chunk).encode("utf-8", "replace")
                offset += len(chunk)
            yield decoder.decode(b"", final=True).encode("utf-8", "replace")
        except UnicodeError as error:
            offset += getattr(error, "start", 0)
            raise _undecodable(self.source, self.encoding, offset) from None

    def _whole_lines(self, chunks: Iterable[bytes], offset: int) -> Iterator[bytes]:
        held: list[bytes] = []
        for chunk in chunks:
            # A carriage return at the very end may be half of a Windows line end.
            end = chunk.rfind(b"\n") + 1 or chunk.rfind(b"\r", 0, -1) + 1
            if end:
                block = b"".join([*held, memoryview(chunk)[:end]])
                yield block
                offset += len(block)
                held = []
            held.append(chunk[end:])
            if sum(map(len, held)) > limits.DOCUMENT_BYTES:
                raise self.source.error(
                    f"the line is over the limit of {limits.DOCUMENT_BYTES >> 20:,} MiB. Split it.",
                    f"line {line_at(self.source, offset):,}",
                )
        if any(held):
            yield b"".join(held)

    def _check_utf8(self, block: bytes, offset: int) -> None:
        # Arrow checks without making a string, and lets other threads run meanwhile.
        buffers = [None, pa.py_buffer(np.array([0, len(block)], np.int64)), pa.py_buffer(block)]
        try:
            pa.Array.from_buffers(arrow.TEXT, 1, buffers).validate(full=True)
        except pa.ArrowInvalid:
            valid = block.decode("utf-8", "replace").partition("\ufffd")[0].encode()
            raise _undecodable(self.source, self.encoding, offset + len(valid)) from None


def line_ends(data: bytes) -> int:
    return data.count(b"\n") + data.count(b"\r") - data.count(b"\r\n")


def line_at(source: Source, offset: int) -> int:
    """The line that a byte is on. Lines are counted only when one is needed."""
    before = _first_bytes(unpacking.chunks(source, unpacking.CHUNK_BYTES), offset)
    feeds = returns = 0
    for chunk in before:
        feeds += chunk.count(b"\n")
        returns += chunk.count(b"\r")
    return max(feeds, returns) + 1


def _sample(source: Source) -> bytes:
    """The stretch of a file that tells most: around its first byte that is not ASCII, if any."""
    first = b""
    chunks = unpacking.chunks(source, HEAD_BYTES)
    for chunk in chunks:
        if not chunk.isascii():
            position = int(np.argmax(np.frombuffer(chunk, np.uint8) > 127))
            return chunk[position - position % _SAMPLE_STEP :] + next(chunks, b"")
        first = first or chunk
        # JSON Lines is UTF-8 unless its start says otherwise, and is often very large.
        if source.format == "jsonl":
            break
    return first


def _first_bytes(chunks: Iterable[bytes], count: int) -> Iterator[bytes]:
    for chunk in chunks:
        yield chunk[:count]
        count -= len(chunk)
        if count <= 0:
            return


def _note(encoding: str, report: Report) -> None:
    if encoding != "utf-8":
        report.note(f"encoding {encoding}")


def _undecodable(source: Source, encoding: str, offset: int) -> TermweightError:
    return source.error(
        f"this is not valid {encoding}. Give the right --encoding, or save the file as UTF-8.",
        f"line {line_at(source, offset):,}",
    )
