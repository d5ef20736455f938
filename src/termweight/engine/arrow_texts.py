"""Texts in Arrow buffers, which the kernels read in place."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import ArrayLike

from termweight import arrow
from termweight.engine import texts as base
from termweight.engine.shelf import grown
from termweight.engine.spans import Spans
from termweight.engine.strings import Strings
from termweight.kernels.text.strings import TEXT_PADDING


class ArrowTexts(base.Texts):
    """Chunks of `large_string` with no nulls. Bytes that are not UTF-8 act as separators."""

    def __init__(self, column: pa.ChunkedArray) -> None:
        self._column = column

    def __len__(self) -> int:
        return len(self._column)

    def __getitem__(self, row: int) -> str:
        return str(self._column[int(row)].as_buffer(), "utf-8", "replace")

    def take(self, rows: ArrayLike) -> base.Texts:
        chosen = np.ascontiguousarray(rows, np.int64)
        if len(chosen) <= _FEW_ROWS:
            return base.ListTexts([self[row] for row in chosen.tolist()])
        return ArrowTexts(self._column.take(arrow.from_numpy(chosen)))

    def tolist(self) -> list[str]:
        try:
            return self._column.to_pylist()
        except UnicodeDecodeError:
            return [self[row] for row in range(len(self))]

    def to_arrow(self) -> pa.ChunkedArray:
        return self._column

    def batches(self) -> Iterator[base.Texts]:
        first_row = 0
        for chunk in self._column.iterchunks():
            offsets, start = arrow.text_buffers(chunk)[1], 0
            while start < len(chunk):
                end = int(offsets.searchsorted(offsets[start] + base.BATCH_BYTES, "right")) - 1
                end = min(max(end, start + 1), start + base.BATCH_DOCUMENTS)
                base.check_document_size(offsets[end] - offsets[start], first_row + start)
                yield type(self)(pa.chunked_array([chunk[start:end]]))
                start = end
            first_row += len(chunk)

    def spans(self) -> Spans:
        chunk = next(chunk for chunk in self._column.iterchunks() if len(chunk))
        data, offsets = arrow.text_buffers(chunk)
        size = offsets[-1] - offsets[0] + TEXT_PADDING
        data = data[offsets[0] :][:size]
        return Spans.between(data if len(data) == size else grown(data, size), offsets - offsets[0])


# Arrow's `take` joins all chunks first, and imports its compute library.
_FEW_ROWS = 1000


def arrow_texts(source: Any) -> base.Texts | None:
    """The strings of an Arrow array or of a Series that one backs; None for anything else."""
    if isinstance(source, Strings) or (
        hasattr(source, "to_arrow")
        and str(source.dtype).startswith(("String", "Categorical", "Enum"))
    ):
        source = source.to_arrow()
    elif getattr(getattr(source, "dtype", None), "storage", None) == "pyarrow":
        source = pa.array(source)
    if not isinstance(source, pa.Array | pa.ChunkedArray):
        return None
    kind = source.type.value_type if pa.types.is_dictionary(source.type) else source.type
    if kind not in (pa.string(), pa.large_string(), pa.string_view()):
        return None
    source = arrow.plain(source) if pa.types.is_dictionary(source.type) else source
    if source.type != arrow.TEXT:
        source = source.cast(arrow.TEXT)
    if source.null_count:
        source = source.fill_null("")
    column = source if isinstance(source, pa.ChunkedArray) else pa.chunked_array([source])
    if column.num_chunks > 1 and column.nbytes < column.num_chunks * base.BATCH_BYTES // 8:
        column = pa.chunked_array([pa.concat_arrays(column.chunks)])  # A batch is within a chunk.
    return ArrowTexts(column)
