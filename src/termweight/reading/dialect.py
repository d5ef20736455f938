"""How a delimited file is written: its delimiter and quoting, and the records that follow."""

import csv
import io
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice
from typing import NamedTuple

from termweight import limits
from termweight.reading.header import SAMPLE_ROWS, Header, Rows, filled, find_header
from termweight.reading.options import ReadOptions

# A file of one column is read with a delimiter that never occurs, so that its commas are text.
_NO_DELIMITER = "\x1f"
_DELIMITERS = {"\t": "tabs", ";": "semicolons", "|": "bars", ",": "commas"}
_EXCEL_HINT = re.compile(r'"?sep=([\t;|,])"?\s*$', re.IGNORECASE)


class Record(NamedTuple):
    """A row's cells, and the lines that it takes up, counted from 0."""

    cells: list[str]
    start: int
    stop: int


class OpenQuoteError(Exception):
    """A quote on `line` is not properly closed. If `at_end`, later lines might still close it."""

    def __init__(self, line: int, at_end: bool) -> None:
        self.line = line
        self.at_end = at_end


@dataclass(frozen=True)
class Dialect:
    delimiter: str
    quoted: bool = True

    @property
    def notes(self) -> list[str]:
        unusual = self.delimiter in ";|"
        return [f"separated by {_DELIMITERS[self.delimiter]}"] if unusual else []

    def records(self, lines: list[str], complete: bool) -> Iterator[Record]:
        """A stray quote is forgiven within its line, but never allowed to swallow other lines."""
        csv.field_size_limit(max(csv.field_size_limit(), limits.DOCUMENT_BYTES))
        start = 0
        while start < len(lines):
            first = start
            reader = csv.reader(
                map(lines.__getitem__, range(first, len(lines))),
                delimiter=self.delimiter,
                quoting=csv.QUOTE_MINIMAL if self.quoted else csv.QUOTE_NONE,
                skipinitialspace=self.delimiter != " ",
                strict=True,
            )
            try:
                for cells in reader:
                    yield Record(cells, start, first + reader.line_num)
                    start = first + reader.line_num
            except csv.Error as error:
                if "end of data" in str(error) and not complete:
                    raise OpenQuoteError(start, at_end=True) from None
                yield Record(self._cells_of_line(lines, start), start, start + 1)
                start += 1

    def _cells_of_line(self, lines: list[str], start: int) -> list[str]:
        line = lines[start]
        rows = list(csv.reader([line, "next"], delimiter=self.delimiter, skipinitialspace=True))
        if len(rows) == 2:
            return rows[0]
        if self.delimiter == "\t" and _have_equal_tabs(lines[max(start - 1, 0) : start + 2]):
            return line.rstrip("\r\n").split("\t")
        raise OpenQuoteError(start, at_end=False)


@dataclass(frozen=True)
class Layout:
    """What the first lines of a file show.

    `data_line` is the first line after the header. `open_quote` is the line of a quote that
    ended the rows early, which the rest of the file may yet close.
    """

    dialect: Dialect
    rows: Rows
    header: Header
    data_line: int
    open_quote: int | None

    @property
    def has_data(self) -> bool:
        return any(map(filled, self.rows[self.header.data_start :]))

    @property
    def fit(self) -> tuple[bool, float, int]:
        """Higher for a likelier reading of the same lines."""
        width = len(self.header.names)
        data = [row for row in self.rows[self.header.data_start :] if filled(row)]
        even = sum(len(row) == width for row in data) / len(data) if data else 1.0
        if width < 2:
            even = 0.4
        elif self.header.present:
            # Uneven rows under several names are an error to report, not one column.
            even = 0.5 + even / 2
        else:
            # With no names to go by, a few commas in sentences must not make columns.
            prose = self.dialect.delimiter != "\t" and all(
                cell.startswith(" ") for row in data for cell in row[1:]
            )
            even = 0.0 if even < 0.9 or prose else 0.9 * even
        return self.header.certain, even, width


def lines_of(data: bytes) -> list[str]:
    return io.StringIO(data.decode(), newline="").readlines()


def find_layout(lines: list[str], options: ReadOptions) -> Layout:
    hint = _EXCEL_HINT.match(lines[0]) if lines else None
    if hint:
        lines = ["\n", *lines[1:]]
    if delimiter := options.delimiter or (hint and hint[1]):
        return _layout(lines, delimiter, options)
    layouts = [_layout(lines, delimiter, options) for delimiter in (_NO_DELIMITER, *_DELIMITERS)]
    return max(layouts, key=lambda layout: layout.fit)


def _layout(lines: list[str], delimiter: str, options: ReadOptions) -> Layout:
    dialect = Dialect(delimiter)
    if delimiter == "\t" and _has_plain_quotes(lines):
        dialect = replace(dialect, quoted=False)
    records: list[Record] = []
    open_quote = None
    try:
        records.extend(islice(dialect.records(lines, complete=False), SAMPLE_ROWS))
    except OpenQuoteError as error:
        open_quote = error.line
    # Cells keep their leading spaces in the raw lines only, and `fit` wants to see them.
    rows = [
        lines[start].rstrip("\r\n").split(delimiter) if '"' not in lines[start] else cells
        for cells, start, _ in records
    ]
    header = find_header(rows, options)
    data_line = records[header.data_start - 1].stop if header.data_start else 0
    return Layout(dialect, rows, header, data_line, open_quote)


def _has_plain_quotes(lines: list[str]) -> bool:
    """Many programs write tab-separated files with no quoting, where a quote is just text."""
    if not _have_equal_tabs(lines):
        return False
    try:
        return sum(1 for _ in csv.reader(lines, delimiter="\t", strict=True)) != len(lines)
    except csv.Error:
        return True


def _have_equal_tabs(lines: list[str]) -> bool:
    counts = {line.count("\t") for line in lines if not line.isspace()}
    return len(counts) == 1 and counts != {0}
