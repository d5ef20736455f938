"""CSV and TSV.

Arrow parses every block that follows the standard. It cannot pad a short row, and it lets an
unclosed quote swallow rows in silence, so any other block goes through the `csv` module.
"""

from collections.abc import Iterator
from itertools import islice

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from termweight import arrow, limits
from termweight.reading.cells import Block, block_of
from termweight.reading.choosing import choose_columns
from termweight.reading.decoding import HEAD_BYTES, TextFile, line_ends
from termweight.reading.dialect import Layout, OpenQuoteError, Record, find_layout, lines_of
from termweight.reading.header import filled
from termweight.reading.options import ReadOptions
from termweight.reading.report import Report, plural
from termweight.reading.rowfile import RowFile
from termweight.reading.sources import Source

_QUOTE = ord('"')
_UNCLOSED = 'a quote opens here and is not closed. Close it, and write a quote inside a cell as "".'


class _LineError(Exception):
    """A problem on a line, counted from the start of the data in hand."""

    def __init__(self, line: int, problem: str) -> None:
        self.line = line
        self.problem = problem


class DelimitedFile(RowFile):
    def __init__(self, source: Source, options: ReadOptions, report: Report) -> None:
        self._file = TextFile.open(source, options.encoding, report)
        lines, layout = self._first_rows(options)
        if lines and lines[0].startswith("```"):
            raise source.error("this is a Markdown code fence. Remove both fences.", "line 1")
        if layout.open_quote is not None and not layout.has_data:
            raise source.error(_UNCLOSED, f"line {layout.open_quote + 1:,}")
        self._dialect = layout.dialect
        self._names = layout.header.names
        self._data_start = len("".join(lines[: layout.data_line]).encode())
        self.choice = choose_columns(source, layout.header.sample(layout.rows), options)
        self._fewest_cells = max(map(self._names.index, self.choice.text)) + 1
        report.note(*layout.dialect.notes, *layout.header.notes(layout.rows))

    def blocks(self, span: range | None) -> Iterator[Block]:
        for _, _, block in self._parsed():
            # Spaces after a delimiter belong to no cell, whichever parser met them.
            yield {name: _without_leading_spaces(column) for name, column in block.items()}

    def place(self, number: int) -> str:
        for offset, data, _ in self._parsed():
            records = self._dialect.records(lines_of(bytes(data)), complete=True)
            starts = list(islice((start for cells, start, _ in records if filled(cells)), number))
            number -= len(starts)
            if not number:
                return self._line(offset, starts[-1])
        return ""

    def _first_rows(self, options: ReadOptions) -> tuple[list[str], Layout]:
        """Looks further only if the first row is a long one, such as a whole book."""
        size, seen = HEAD_BYTES, -1
        while True:
            head = self._file.head(size)
            lines = lines_of(head)
            layout = find_layout(lines, options)
            if layout.has_data or len(head) == seen or size > limits.DOCUMENT_BYTES:
                return lines, layout
            size, seen = 8 * max(size, len(head)), len(head)

    def _parsed(self) -> Iterator[tuple[int, memoryview, Block]]:
        """Each run of whole rows: where it starts, its bytes and its columns."""
        offset, skip = self._data_start, self._data_start
        waiting: list[bytes] = []
        try:
            for block in self._file.blocks():
                waiting.append(block[skip:])
                skip = max(skip - len(block), 0)
                # A row of many blocks is tried again only when twice as much of it is here.
                if sum(map(len, waiting)) < 2 * len(waiting[0]) and len(waiting) > 1:
                    continue
                data = b"".join(waiting)
                columns, used = self._by_arrow(data) or self._by_row(data, complete=False)
                yield offset, memoryview(data)[:used], columns
                offset += used
                waiting = [data[used:]] if used < len(data) else []
                if len(data) - used > limits.DOCUMENT_BYTES:
                    raise _LineError(0, _UNCLOSED)
            if data := b"".join(waiting):
                yield offset, memoryview(data), self._by_row(data, complete=True)[0]
        except _LineError as error:
            raise self._file.source.error(error.problem, self._line(offset, error.line)) from None

    def _by_arrow(self, data: bytes) -> tuple[Block, int] | None:
        end = _standard_end(data, self._dialect.delimiter) if self._dialect.quoted else len(data)
        if not end:
            return None
        try:
            table = pyarrow.csv.read_csv(
                pa.BufferReader(pa.py_buffer(data)[:end]),
                pyarrow.csv.ReadOptions(
                    column_names=self._names, block_size=end + 1, use_threads=False
                ),
                pyarrow.csv.ParseOptions(
                    delimiter=self._dialect.delimiter,
                    quote_char=self._dialect.quoted and '"',
                    # Arrow needs this only to find the end of a row, and takes time over it.
                    newlines_in_values=data[end - 1] not in b"\r\n",
                ),
                pyarrow.csv.ConvertOptions(default_column_type=arrow.TEXT, check_utf8=False),
            )
        except pa.ArrowInvalid:
            return None
        return dict(zip(self._names, map(arrow.contiguous, table.columns), strict=True)), end

    def _by_row(self, data: bytes, complete: bool) -> tuple[Block, int]:
        lines = lines_of(data)
        rows, used = [], len(data)
        try:
            for record in self._dialect.records(lines, complete):
                if len(record.cells) == len(self._names):
                    rows.append(record.cells)
                elif filled(record.cells):
                    rows.append(self._evened(record))
        except OpenQuoteError as error:
            if not error.at_end:
                raise _LineError(error.line, _UNCLOSED) from None
            used -= len("".join(lines[error.line :]).encode())
        return block_of(
            {name: [row[n] for row in rows] for n, name in enumerate(self._names)}
        ), used

    def _evened(self, record: Record) -> list[str]:
        """Blank cells at the end may be left out or added. Any other mismatch may lose text."""
        cells, width = record.cells, len(self._names)
        if len(cells) >= self._fewest_cells and not filled(cells[width:]):
            return (cells + [""] * width)[:width]
        culprit = "a line break" if len(cells) < width else repr(self._dialect.delimiter)
        raise _LineError(
            record.start,
            f"this row has {plural(len(cells), 'cell')} where the table has {width}. "
            f"Complete or remove it, or put quotes around the cell that holds {culprit}.",
        )

    def _line(self, offset: int, lines_after: int) -> str:
        for block in self._file.blocks():
            lines_after += line_ends(block[:offset])
            offset -= len(block)
            if offset <= 0:
                break
        return f"line {lines_after + 1:,}"


def _standard_end(data: bytes, delimiter: str) -> int:
    """Where the last whole row ends, or 0 if any quote is not where the standard has it.

    In a standard file the quotes take turns to open and to close, and on its outer side each
    has a delimiter, a line end, or the other half of a doubled quote.
    """
    codes = np.frombuffer(data, np.uint8)
    quotes = np.flatnonzero(codes == _QUOTE)
    borders = np.zeros(256, np.bool_)
    borders[list(f'{delimiter}"\r\n'.encode())] = True
    before_openers = codes.take(quotes[0::2] - 1, mode="clip")
    after_closers = codes.take(quotes[1::2] + 1, mode="clip")
    if not (borders[before_openers].all() and borders[after_closers].all()):
        return 0
    end, count = len(data), len(quotes)
    while count % 2:
        opener = int(quotes[count - 1])
        end = data.rfind(b"\n", 0, opener) + 1
        end = data.rfind(b"\r", end, opener) + 1 or end
        count = int(quotes.searchsorted(end))
    return end


def _without_leading_spaces(column: pa.Array) -> pa.Array:
    return pc.ascii_ltrim(column, " ") if pc.any(pc.starts_with(column, " ")).as_py() else column
