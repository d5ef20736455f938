"""JSON and JSON Lines.

Arrow parses each block of JSON Lines whose fields and types are those of the first rows. The
`json` module takes any other block, and says which line is broken.
"""

import json
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from itertools import islice, pairwise
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.json

from termweight import limits
from termweight.parallel import map_ahead
from termweight.reading.formats.json_shapes import values_in
from termweight.reading.header import SAMPLE_ROWS
from termweight.reading.inputfile import Extract, InputFile
from termweight.reading.tables import RowBlock, blocks_of
from termweight.reading.values import column_of, columns_of, flattened

_DECODER = json.JSONDecoder(strict=False)


def read(file: InputFile) -> Iterator[RowBlock]:
    head, chunks = file.peek()
    try:
        if file.span or _is_by_line(file, head):
            parse = partial(_parse_lines, file, _schema(head))
            yield from map_ahead(parse, file.extracts(chunks), file.threads)
        elif (text := file.text(chunks, limits.WHOLE_FILE_BYTES)).strip():
            values = values_in(_decoded(file, text, None), file.options.text_columns)
            yield from blocks_of(map(_as_row, values), file.options.columns)
    except RecursionError:
        problem = f"the JSON nests over {limits.JSON_DEPTH} deep, which is the limit. Flatten it."
        raise file.source.error(problem) from None


def spans(file: InputFile, size: int) -> list[range]:
    """Of whole lines. Only plain UTF-8 can be read from the middle."""
    source, edges = file.source, [0]
    if (
        source.compression
        or not _is_by_line(file, file.peek()[0])
        or file.encoding not in (None, "utf-8")
    ):
        return []
    with Path(source.path).open("rb") as lines:
        while edges[-1] < source.size:
            lines.seek(edges[-1] + size)
            lines.readline(limits.DOCUMENT_BYTES)
            edges.append(min(lines.tell(), source.size))
    return [range(start, stop) for start, stop in pairwise(edges)]


def _is_by_line(file: InputFile, head: bytes) -> bool:
    """Goes by the first lines, since either format is often given the other's extension."""
    first, _, rest = head.lstrip().partition(b"\n")
    if file.source.extension in ("jsonl", "ndjson") and not first.startswith(b"["):
        return True
    with suppress(ValueError):
        return bool(rest.strip()) and isinstance(json.loads(first), dict)
    return False


def _schema(head: bytes) -> pa.Schema | None:
    """Stated outright, because Arrow would infer dates from strings that must stay as written."""
    values = []
    with suppress(ValueError):
        for line in islice(filter(bytes.strip, head.splitlines()), SAMPLE_ROWS):
            _as_row(value := json.loads(line))  # Refuses one that nests too deep.
            values.append(value)
    kind = column_of(values).type
    return pa.schema(kind) if pa.types.is_struct(kind) else None


def _parse_lines(file: InputFile, schema: pa.Schema | None, extract: Extract) -> RowBlock:
    def lines() -> Iterator[tuple[int, str]]:
        offset = extract.offset
        for line in bytes(extract.data).splitlines(keepends=True):
            if text := line.decode().strip().lstrip("\ufeff"):
                yield offset, text
            offset += len(line)

    def place(row: int) -> str:
        return file.line(next(islice(lines(), row, None))[0])

    # Arrow takes `null` for a row, and is not safe with one at the start of a block.
    if schema and bytes(extract.data[:80]).lstrip().startswith(b"{"):
        with suppress(pa.ArrowInvalid):
            table = pyarrow.json.read_json(
                pa.BufferReader(extract.data),
                pyarrow.json.ReadOptions(block_size=len(extract.data) + 1, use_threads=False),
                pyarrow.json.ParseOptions(schema, unexpected_field_behavior="error"),
            )
            table.validate(full=True)  # An escape can spell half of a surrogate pair.
            return RowBlock(flattened(table), place)
    rows = [_as_row(_decoded(file, text, offset)) for offset, text in lines()]
    return RowBlock(columns_of(rows, file.options.columns), place)


def _decoded(file: InputFile, text: str, offset: int | None) -> Any:
    """The value of the line at `offset`, or of the whole file."""
    try:
        return _DECODER.decode(text)
    except json.JSONDecodeError as error:
        raise file.source.error(
            f"this is not valid JSON ({error.msg} at column {error.colno}). "
            "Correct it, or export the file again.",
            f"line {error.lineno:,}" if offset is None else file.line(offset),
        ) from None


def _as_row(value: Any, prefix: str = "", depth: int = 1) -> dict[str, Any]:
    """A nested field is named `outer.inner`. A value that is no object is a field named `text`."""
    if not isinstance(value, dict):
        return {"text": value}
    if depth > limits.JSON_DEPTH:
        raise RecursionError
    row = {}
    for key, item in value.items():
        if isinstance(item, dict):
            row.update(_as_row(item, f"{prefix}{key}.", depth + 1))
        else:
            row[prefix + key] = item
    return row
