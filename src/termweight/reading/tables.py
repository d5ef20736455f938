"""Turns the rows of a table, in any format, into texts."""

from collections.abc import Callable, Iterable, Iterator
from itertools import chain
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from termweight import arrow
from termweight.cells import column_text, find_column
from termweight.errors import TermweightError
from termweight.parallel import in_groups
from termweight.phrasing import listed, shortened
from termweight.reading.asides import Asides, rows_at
from termweight.reading.batch import Cells
from termweight.reading.choosing import Choice, choose_columns
from termweight.reading.header import SAMPLE_ROWS, Grid
from termweight.reading.inputfile import InputFile
from termweight.reading.values import column_of, columns_of
from termweight.storage.decoding import SAMPLE_BYTES

_ROWS_AT_ONCE = 2000
_MOST_CLOSING_ROWS = 30
# How the tables of keywords, weights, terms, search, similar and cluster begin.
_RESULT_COLUMNS = (
    "id,rank,term,score",
    "group,rank,term,",
    "id,term,count,tf,",
    "term,count,df,idf",
    "query,rank,id,score",
    "id,rank,other_id,score",
    "id,cluster,name",
)


class OwnResultError(TermweightError):
    """A table that an earlier run wrote into the folder. It holds no documents."""


class EmptyTableError(TermweightError):
    """A table with no rows."""


class RowBlock(NamedTuple):
    """Some rows of a file, a few megabytes at most, as a format yields them.

    Attributes:
        columns: By name, in the file's order.
        place: Where the row at a position is, such as "line 7". It is called only for an error.
        ragged: Whether a null means that the row ended early, as in CSV.
        values: For a workbook, the cells that the columns were made of.
    """

    columns: Cells
    place: Callable[[int], str] | None = None
    ragged: bool = False
    values: dict[str, list[Any]] | None = None

    @property
    def loaded(self) -> dict[str, pa.Array]:
        return {name: cells for name, cells in self.columns.items() if not callable(cells)}

    @property
    def length(self) -> int:
        return max(map(len, self.loaded.values()), default=0)

    def column(self, name: str) -> pa.Array:
        """A block of JSON rows may lack a field, or spell it otherwise."""
        found = find_column(name, self.loaded)
        return pa.nulls(self.length, arrow.TEXT) if found is None else self.columns[found]


class Rows(NamedTuple):
    """A block, the positions of its rows that are documents, and their texts."""

    block: RowBlock
    kept: NDArray[np.int64]
    texts: pa.Array

    def last(self, count: int) -> Grid:
        return rows_at(self.block.loaded, self.kept[-count:])

    def without(self, positions: Iterable[int]) -> "Rows":
        """A total's label no longer turns a column of numbers or dates into text."""
        block, gone = self.block, set(positions)
        if block.values:
            values = {
                name: [None if row in gone else cell for row, cell in enumerate(cells)]
                for name, cells in block.values.items()
            }
            columns: Cells = {name: column_of(cells) for name, cells in values.items()}
            block = block._replace(columns=columns, values=values)
        stays = ~np.isin(self.kept, list(gone))
        return Rows(block, self.kept[stays], self.texts.filter(arrow.from_numpy(stays)))


def blocks_of(rows: Iterable[dict[str, Any]], wanted: Iterable[str] = ()) -> Iterator[RowBlock]:
    """Rows of Python values, by column."""
    for group in in_groups(rows, _ROWS_AT_ONCE, lambda row: 1):
        yield RowBlock(columns_of(group, wanted))


class OpenTable:
    """One pass over a table. Its first rows choose the columns, unless the `choice` is given."""

    def __init__(self, file: InputFile, choice: Choice | None = None) -> None:
        self._file = file
        self._blocks = self._read()
        self._sample: dict[str, list[str]] = {}
        self.choice = choice or self._choose()
        file.report.note(*self.choice.notes(file.options))

    def __iter__(self) -> Iterator[Rows]:
        parts: Iterator[Rows] = map(self._filled, self._blocks)
        if self._file.source.format.module in ("delimited", "workbook") and len(self._sample) > 1:
            parts = self._without_asides(parts)
        for block, kept, texts in parts:
            if block.ragged and block.place:
                ended = [arrow.to_numpy(block.column(name).is_null()) for name in self.choice.text]
                for position in kept[np.any(ended, 0)[kept]]:
                    raise self._file.source.error(
                        "this row ends before its text. Complete or remove it, "
                        "or put quotes around the cell that holds a line break.",
                        block.place(int(position)),
                    )
            if len(kept):
                yield Rows(block, kept, texts)

    def place(self, number: int) -> str:
        """Where to look for a row, counted from 1 without the blank ones."""
        position = number - 1
        for block, kept, _ in self:
            if position < len(kept) and block.place:
                return block.place(kept[position])
            if (position := position - len(kept)) < 0:
                break
        return f"row {number:,}"

    def _filled(self, block: RowBlock) -> Rows:
        texts = _joined([column_text(block.column(name)) for name in self.choice.text])
        kept = np.flatnonzero(~_blank_rows(texts, block))
        if len(kept) < len(texts):
            texts = texts.take(arrow.from_numpy(kept))
        return Rows(block, kept, texts)

    def _without_asides(self, parts: Iterator[Rows]) -> Iterator[Rows]:
        asides = Asides(self._sample, self.choice.text)
        left_out: list[str] = []
        for rows in _before_closing(parts, asides, left_out):
            found = asides.among(rows.block.loaded, rows.kept, rows.texts)
            left_out += found.values()
            yield rows.without(found) if found else rows
        if left_out:
            names = listed([repr(shortened(cell, 30)) for cell in left_out[:2]], len(left_out))
            self._file.report.note(f"without the row{'s' * (len(left_out) > 1)} {names}")

    def _read(self) -> Iterator[RowBlock]:
        with self._file.source.explaining():
            yield from (b for b in self._file.source.format.reader.read(self._file) if b.length)

    def _choose(self) -> Choice:
        first, sample = [], self._sample
        for block in self._blocks:
            first.append(block)
            for name, cells in block.loaded.items():
                values = sample.setdefault(name, [])
                values += column_text(cells[: max(SAMPLE_ROWS - len(values), 0)]).to_pylist()
            size = sum(cells.nbytes for block in first for cells in block.loaded.values())
            if sum(block.length for block in first) >= SAMPLE_ROWS or size >= SAMPLE_BYTES:
                break
        if not first:
            problem = "it is empty. Check that it was exported in full."
            raise EmptyTableError(self._file.source.error(problem))
        is_unasked = self._file.source.in_folder and not self._file.options.columns
        if is_unasked and ",".join(sample).startswith(_RESULT_COLUMNS):
            raise OwnResultError(self._file.source.error("this is a result of termweight."))
        self._blocks = chain(first, self._blocks)
        sample |= {name: [] for name in self._file.options.columns if self._is_late(name, sample)}
        try:
            return choose_columns(sample, self._file.options)
        except TermweightError as error:
            raise type(error)(self._file.source.error(str(error))) from None

    def _is_late(self, name: str, first_names: Iterable[str]) -> bool:
        """A field of JSON may first appear in any row."""
        if self._file.source.format.module != "json" or find_column(name, first_names):
            return False
        return any(find_column(name, block.columns) for block in self._read())


def _before_closing(parts: Iterator[Rows], asides: Asides, left_out: list[str]) -> Iterator[Rows]:
    """Blocks are held back for as long as their last rows may be closing the table."""
    held: list[Rows] = []
    for rows in (rows for rows in parts if len(rows.kept)):
        held.append(rows)
        may_close = asides.may_close(rows.last(1)[0])
        while held and (not may_close or sum(len(r.kept) for r in held[1:]) >= _MOST_CLOSING_ROWS):
            yield held.pop(0)
    last = [row for rows in held for row in rows.last(_MOST_CLOSING_ROWS)][-_MOST_CLOSING_ROWS:]
    closing = last[asides.closing(last) :]
    wanted = sum(len(rows.kept) for rows in held) - len(closing)
    for rows in held:
        yield rows.without(rows.kept[max(wanted, 0) :]) if wanted < len(rows.kept) else rows
        wanted -= len(rows.kept)
    left_out += [next(filter(None, row)) for row in closing]


def is_blank(texts: pa.Array) -> NDArray[np.bool_]:
    return arrow.to_numpy(pc.utf8_is_space(texts)) | (arrow.to_numpy(pc.binary_length(texts)) == 0)


def _joined(parts: list[pa.Array]) -> pa.Array:
    """A blank line keeps phrases and sentences from running from one column into the next."""
    if len(parts) == 1:
        return parts[0]
    return pc.utf8_trim_whitespace(pc.binary_join_element_wise(*parts, arrow.literal("\n\n")))


def _blank_rows(texts: pa.Array, block: RowBlock) -> NDArray[np.bool_]:
    blank = is_blank(texts)
    for cells in block.loaded.values():
        if blank.any():
            blank[blank] = is_blank(column_text(arrow.plain(cells).filter(arrow.from_numpy(blank))))
    return blank
