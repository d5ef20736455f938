"""A file's bytes, unpacked, within the limits on size and expansion."""

import io
import zipfile
from collections.abc import Iterator

import pyarrow as pa

from termweight import limits
from termweight.errors import TermweightError
from termweight.reading.sources import Source, unreadable

CHUNK_BYTES = 4 << 20


def chunks(source: Source, size: int, start: int = 0) -> Iterator[bytes]:
    """The bytes from `start` on, `size` at a time. Only a plain file can start past 0."""
    try:
        with io.FileIO(source.path) as file:
            file.seek(start)
            stream = pa.CompressedInputStream(file, "gzip") if source.compressed else file
            total = 0
            while chunk := stream.read(size):
                total += len(chunk)
                if source.compressed:
                    _check_expansion(source, file.tell(), total)
                yield chunk
    except OSError as error:
        raise unreadable(source.shown, error) from error


def whole(source: Source, most: int = limits.WHOLE_FILE_BYTES) -> bytes:
    if source.size > most:
        raise _too_large(source, most)
    parts, total = [], 0
    for chunk in chunks(source, CHUNK_BYTES if source.compressed else max(source.size, 4096)):
        total += len(chunk)
        if total > most:
            raise _too_large(source, most)
        parts.append(chunk)
    return b"".join(parts)


def office_file(source: Source) -> io.BytesIO:
    """A document or workbook, once its zip directory shows that it is safe to unpack."""
    file = io.BytesIO(whole(source))
    try:
        unpacked = sum(member.file_size for member in zipfile.ZipFile(file).infolist())
    except (zipfile.BadZipFile, NotImplementedError, ValueError):
        unpacked = 0  # An old .xls is no archive, and the format's reader reports a damaged one.
    _check_expansion(source, source.size, unpacked)
    if unpacked > limits.WHOLE_FILE_BYTES:
        raise _too_large(source, limits.WHOLE_FILE_BYTES)
    file.seek(0)
    return file


def _check_expansion(source: Source, packed: int, unpacked: int) -> None:
    if unpacked > max(limits.EXPANSION_FREE_BYTES, limits.EXPANSION_RATIO * packed):
        raise expands_too_far(source, limits.EXPANSION_RATIO)


def expands_too_far(source: Source, ratio: int) -> TermweightError:
    return source.error(
        f"it unpacks to over {ratio:,} times its size, which is the limit. "
        "If you trust it, unpack it or save it as plain text first."
    )


def _too_large(source: Source, most: int) -> TermweightError:
    return source.error(
        f"it is over the limit of {most >> 20:,} MiB for a file that is read whole. "
        "Text with --split line, CSV, JSON Lines and Parquet can be of any size."
    )
