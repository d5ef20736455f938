"""What a format reads from: a file's bytes or text, unpacked and within the limits."""

import codecs
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from importlib import import_module
from itertools import chain
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa

from termweight import arrow, limits
from termweight.errors import TermweightError
from termweight.parallel import in_groups
from termweight.reading.options import ReadOptions
from termweight.reading.report import Report
from termweight.reading.sources import Source
from termweight.storage import arrayfile
from termweight.storage.decoding import SAMPLE_BYTES, detect_encoding

# It is gone over several times, which is quickest while it fits the cache.
CHUNK_BYTES = 1 << 20
_PAGE_BYTES = 4096
_ESCAPE = 0x1B  # ISO 2022 is ASCII but for this.
_UTF8 = (None, "utf-8")
_UNUSUAL_EXPANSION = 100
# A byte that fits no character becomes a lone surrogate, which the check of the UTF-8 then finds.
_MARK_FAULTS = "termweight-mark-faults"
codecs.register_error(_MARK_FAULTS, lambda error: ("\udcff", getattr(error, "end", 0)))


class NotTextError(TermweightError):
    """The file holds something other than text. In a folder, it is only counted."""


class Extract(NamedTuple):
    """Whole lines or rows of a file as UTF-8, and the number of such bytes before them."""

    offset: int
    data: memoryview


def after_last_line(data: bytes, offset: int = 0) -> int:
    # A carriage return at the very end may be half of a Windows line end.
    return data.rfind(b"\n") + 1 or data.rfind(b"\r", 0, -1) + 1


def with_plain_line_ends(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


@dataclass(slots=True)
class InputFile:
    """One reading of a source, or of a `span` of it.

    Attributes:
        report: Where to note any guess.
        threads: How many may parse it.
        encoding: That of its text, once it has shown.
    """

    source: Source
    options: ReadOptions
    report: Report = field(default_factory=Report)
    span: range | None = None
    threads: int = 1
    encoding: str | None = None

    def whole(self, most: int | None = None) -> bytes:
        return self._joined(self.chunks(), most or limits.WHOLE_FILE_BYTES)

    def text(self, chunks: Iterable[bytes] | None = None, most: int | None = None) -> str:
        """All of its text. Give the `chunks` if `peek` has begun on them."""
        if not chunks and (text := self.small_text()):
            return text
        data = self._joined(chunks or self.utf8(), most or limits.DOCUMENT_BYTES)
        return with_plain_line_ends(self._decoded(data, 0))

    def small_text(self) -> str | None:
        """Its text by the shortest way, if it is a small file of UTF-8."""
        if self.source.size > SAMPLE_BYTES or self.options.encoding not in _UTF8:
            return None
        try:
            data = self.source.read_once()
            text = data.decode().lstrip("\ufeff")
        except Exception:  # The usual way will say what is wrong.
            return None
        is_all_text = len(data) == self.source.size and 0 not in data and _ESCAPE not in data
        return with_plain_line_ends(text) if is_all_text else None

    def peek(self) -> tuple[bytes, Iterator[bytes]]:
        """The start of its text as UTF-8, and the chunks of all of it, that start included."""
        first = next(in_groups(chunks := self.utf8(), SAMPLE_BYTES), [])
        return b"".join(chunk[:SAMPLE_BYTES] for chunk in first), chain(first, chunks)

    def extracts(
        self,
        chunks: Iterable[bytes] | None = None,
        find_end: Callable[[bytes, int], int] = after_last_line,
    ) -> Iterator[Extract]:
        """Its text a megabyte at a time, cut where `find_end(data, offset)` says."""
        offset = self.span.start if self.span else 0
        held: list[Any] = [b""]
        for chunk in chunks or self.utf8():
            held.append(chunk)
            # A row of many chunks is tried again only when twice as much of it is here.
            if sum(map(len, held)) < 2 * len(held[0]):
                continue
            data = b"".join(filter(None, held))
            if end := find_end(data, offset):
                yield self._checked(offset, memoryview(data)[:end])
            offset, held = offset + end, [data[end:]]
            if len(held[0]) > limits.DOCUMENT_BYTES:
                raise self.source.error(
                    f"the line is over the limit of {limits.DOCUMENT_BYTES >> 20:,} MiB. "
                    "Split it, or close any quote that opens in it.",
                    self.line(offset),
                )
        if data := b"".join(held):
            yield self._checked(offset, memoryview(data))

    def line(self, offset: int) -> str:
        """The line at an offset in the UTF-8. It reads the file again, so it is for errors."""
        encoding = self.encoding or self.options.encoding or "utf-8"
        again = replace(self, options=replace(self.options, encoding=encoding), span=None)
        feeds = returns = 0
        for chunk in again.utf8():
            feeds += chunk.count(b"\n", 0, offset)
            returns += chunk.count(b"\r", 0, offset)
            if (offset := offset - len(chunk)) <= 0:
                break
        return f"line {max(feeds, returns) + 1:,}"

    def chunks(self) -> Iterator[bytes]:
        """Its bytes, unpacked."""
        if self.source.compression:
            yield from self._unpacked()
            return
        if self.source.member:
            self.source.check_expansion(self.source.size)
        with self.source.open() as file:
            if self.span:
                file.seek(self.span.start)
                for start in self.span[::CHUNK_BYTES]:
                    yield file.read(min(CHUNK_BYTES, self.span.stop - start))
            else:
                # Room for megabytes takes longer to make than a small file takes to read.
                while chunk := file.read(min(CHUNK_BYTES, self.source.size + _PAGE_BYTES)):
                    yield chunk

    def _unpacked(self, is_checked: bool = False) -> Iterator[bytes]:
        with self.source.open() as file:
            unpacked, total = import_module(str(self.source.compression)).open(file), 0
            while chunk := unpacked.read(CHUNK_BYTES):
                self.source.check_expansion(total := total + len(chunk), file.tell())
                if not is_checked and total > _UNUSUAL_EXPANSION * file.tell():
                    # It may be heading for the limit, and unpacking is quicker than parsing.
                    deque(self._unpacked(is_checked := True), maxlen=0)
                yield chunk

    def utf8(self) -> Iterator[bytes]:
        """The chunks in UTF-8. ASCII passes as it is, until a byte shows what the encoding is."""
        # The middle of a file does not show its encoding, and only UTF-8 is read from there.
        self.encoding = "utf-8" if self.span else self.options.encoding
        chunks, head, decoder, offset = self.chunks(), b"", None, 0
        for chunk in chunks:
            if not self.encoding and not (offset and chunk.isascii()):
                if not chunk.isascii():  # Its first such byte may be its last.
                    chunk += b"".join(next(in_groups(chunks, SAMPLE_BYTES), []))
                self.encoding = self._detected(head + chunk)
                head = chunk[:_PAGE_BYTES]
            if self.encoding not in _UTF8:
                self.report.note(f"encoding {self.encoding}")
                decoder = decoder or codecs.getincrementaldecoder(self.encoding)(_MARK_FAULTS)
                chunk = decoder.decode(chunk).encode("utf-8", "surrogatepass")
            if not (offset or (self.span and self.span.start)):
                chunk = chunk.removeprefix(codecs.BOM_UTF8)
            offset += len(chunk)
            yield chunk
        if decoder:
            yield decoder.decode(b"", final=True).encode("utf-8", "surrogatepass")

    def _detected(self, data: bytes) -> str | None:
        """None while it is plain ASCII."""
        if data.startswith(arrayfile.MAGIC):  # Its arrays of small numbers can pass for UTF-16.
            raise NotTextError(self.source.error("this is a saved model or index, not text."))
        # chardet judges by the start of a sample: any declaration, and then the first high byte.
        high = 0 if (plain := data.isascii()) else np.argmax(np.frombuffer(data, np.uint8) > 127)
        start = max(high // _PAGE_BYTES, 1) * _PAGE_BYTES
        encoding, sure, kind = detect_encoding(data[:_PAGE_BYTES] + data[start:][:SAMPLE_BYTES])
        if encoding is None:
            problem = f"this is not text ({kind}). Save it as text, or give --encoding if it is."
            raise NotTextError(self.source.error(problem))
        if not sure:
            raise self.source.error(
                "it is not UTF-8, and there is too little text to tell what it is. Give --encoding "
                "(encoding= in Python), such as cp1252 for Western Windows, or save it as UTF-8."
            )
        return None if plain and encoding == "utf-8" else encoding

    def _checked(self, offset: int, data: memoryview) -> Extract:
        # Arrow checks without making a string, and lets other threads run meanwhile.
        try:
            arrow.from_packed(data, np.array([0, len(data)], np.int64)).validate(full=True)
        except pa.ArrowInvalid:
            self._decoded(bytes(data), offset)
        return Extract(offset, data)

    def _decoded(self, data: bytes, offset: int) -> str:
        try:
            return data.decode()
        except UnicodeDecodeError as error:
            raise self.source.error(
                f"this is not valid {self.encoding}. "
                "Give the right --encoding, or save the file as UTF-8.",
                self.line(offset + error.start),
            ) from None

    def _joined(self, chunks: Iterable[bytes], most: int) -> bytes:
        parts, total = [], 0
        for chunk in chunks:  # One is read first, so that a film is called binary, not too large.
            self.source.check_size(max(total := total + len(chunk), self.source.size), most)
            parts.append(chunk)
        return b"".join(parts)
