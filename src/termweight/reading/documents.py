"""The whole input at once."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from termweight import arrow
from termweight.errors import TermweightError
from termweight.reading.batch import Batch, Columns
from termweight.reading.options import ReadOptions
from termweight.reading.report import Report
from termweight.reading.sources import Inputs
from termweight.reading.stream import Stream
from termweight.reading.tables import open_table


@dataclass(frozen=True)
class Documents:
    """What was read.

    Attributes:
        texts: large_string, valid UTF-8, with no nulls.
        ids: The same, and no two are equal.
        columns: A table's columns. Where several files are read, also `file` and `folder`.
        summary: One line on what was read, what was guessed and what was skipped.
        files: The name that each file's ids are made of, by its absolute path.
    """

    texts: pa.ChunkedArray
    ids: pa.ChunkedArray
    columns: Columns
    summary: str
    files: dict[str, str]

    def __len__(self) -> int:
        return len(self.texts)


def read(inputs: Inputs | Stream, **options: Any) -> Documents:
    """Reads a file, a folder, a pattern, "-" for standard input, or a list of these.

    It takes the keywords of Stream, or a Stream in place of the inputs.
    """
    stream = inputs if isinstance(inputs, Stream) else Stream(inputs, **options)
    batches = list(stream)
    texts = pa.chunked_array([batch.texts for batch in batches], arrow.TEXT)
    ids = pa.chunked_array([batch.ids for batch in batches], arrow.TEXT)
    if any(batch.table for batch in batches) and len(pc.unique(ids)) < len(ids):
        raise _repeated_id(ids, batches, stream.options)
    return Documents(texts, ids, Columns(batches), stream.summary, stream.files)


def _repeated_id(ids: pa.ChunkedArray, batches: list[Batch], options: ReadOptions) -> Exception:
    # Codes are given out in order of first appearance, so the first repeat is the first lag.
    codes = arrow.to_numpy(arrow.contiguous(ids).dictionary_encode().indices)
    second = int(np.argmax(codes != np.arange(len(codes))))
    first = int(codes[second])
    return TermweightError(
        f"{_place(batches, second, options)}: the id {ids[second].as_py()[:80]!r} is repeated "
        f"from {_place(batches, first, options)}. Make the ids distinct, name another column "
        "with --id, or number the rows with --no-id (id=False in Python)."
    )


def _place(batches: Iterable[Batch], position: int, options: ReadOptions) -> str:
    for batch in batches:
        if position < len(batch):
            break
        position -= len(batch)
    if batch.table is None or batch.rows is None:
        return "a file's name"
    table = open_table(batch.table, options, Report())
    return f"{batch.table.shown}, {table.place(int(batch.rows[position]))}"
