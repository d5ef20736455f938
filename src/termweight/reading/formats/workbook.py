"""Spreadsheets: XLSX, and the older XLS and ODS."""

import io
from collections.abc import Iterator
from itertools import chain
from statistics import fmean
from typing import Any, NamedTuple, Self

from python_calamine import CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from termweight.cells import cell_text, find_column, folded
from termweight.errors import unknown_choice
from termweight.phrasing import listed
from termweight.reading.batch import Cells
from termweight.reading.choosing import TEXT_NAMES
from termweight.reading.formats.extents import check_extents
from termweight.reading.header import (
    PROSE_WORDS,
    SAMPLE_ROWS,
    Grid,
    Header,
    find_header,
    names_the_text,
    rough_word_count,
)
from termweight.reading.inputfile import InputFile
from termweight.reading.options import ReadOptions
from termweight.reading.tables import RowBlock
from termweight.reading.values import column_of

_OLD_OFFICE = b"\xd0\xcf\x11\xe0"


class _Sheet(NamedTuple):
    """An empty row has no cells, as one stray cell far down leaves a million of them above it."""

    name: str
    rows: list[list[Any]]
    header: Header

    @classmethod
    def of(cls, workbook: CalamineWorkbook, name: str, options: ReadOptions, merged: bool) -> Self:
        sheet = workbook.get_sheet_by_name(name, load_merged_cells=merged)
        cells = sheet.iter_rows() if sheet.start else ()
        rows = [row if row.count("") < len(row) else [] for row in cells]
        header = find_header(_as_text(rows[:SAMPLE_ROWS]), options)
        if merged and sheet.merged_cell_ranges:
            _fill_merged_labels(sheet, rows, header, options)
        return cls(name, rows, header)

    @property
    def words(self) -> float:
        """Roughly, from its first rows."""
        first = _as_text((filled := list(filter(None, self.rows)))[:SAMPLE_ROWS])
        return sum(map(rough_word_count, chain(*first))) * len(filled) / max(len(first), 1)


def read(file: InputFile) -> Iterator[RowBlock]:
    if (data := file.whole()).startswith(b"PK"):
        check_extents(file, data)
    elif data and not data.startswith(_OLD_OFFICE):
        raise file.source.error(
            "it cannot be read as a workbook, and may be a web page or text under that name, as "
            "some programs export. Open it in a spreadsheet, and save it as XLSX or CSV."
        )
    workbook = CalamineWorkbook.from_filelike(io.BytesIO(data))
    # The library knows no merged cells in ODS, whose manifest has this name.
    name, rows, header = _chosen_sheet(file, workbook, merged=b"META-INF/manifest" not in data)
    if len(workbook.sheet_names) > 1:
        file.report.note(f"sheet {name!r} of {len(workbook.sheet_names)}")
    header.tell(file, _as_text(rows[:SAMPLE_ROWS]))
    filled = [n for n in range(header.data_row, len(rows)) if rows[n]]
    values = {
        name: [_value(rows[n][position]) for n in filled]
        for position, name in enumerate(header.names)
    }
    columns: Cells = {name: column_of(cells) for name, cells in values.items()}
    yield RowBlock(columns, lambda row: f"row {filled[row] + 1:,}", values=values)


def _chosen_sheet(file: InputFile, workbook: CalamineWorkbook, merged: bool) -> _Sheet:
    """The one named, else the first with the text column, else the wordiest: not a cover sheet."""
    options = file.options
    if (asked := options.sheet) is not None:
        if (name := find_column(asked, workbook.sheet_names)) is None:
            raise file.source.error(str(unknown_choice("sheet", asked, workbook.sheet_names)))
        return _Sheet.of(workbook, name, options, merged)
    sheets = [
        _Sheet.of(workbook, about.name, options, merged)
        for about in workbook.sheets_metadata
        if about.typ == SheetTypeEnum.WorkSheet and about.visible == SheetVisibleEnum.Visible
    ]
    if not sheets:
        raise file.source.error("it has no visible sheet. Name one with --sheet.")
    named = (sheet for sheet in sheets if names_the_text(sheet.header.names, options))
    chosen = next(named, None) or max(sheets, key=lambda sheet: sheet.words)
    alike = [s for s in sheets if s is not chosen and s.header.names == chosen.header.names]
    if alike and chosen.header.has_names:
        file.report.warn(
            f"{file.source.shown}: only the sheet {chosen.name!r} is read, and not "
            f"{listed([repr(sheet.name) for sheet in alike])} with the same columns. Choose "
            "one with --sheet (sheet= in Python), or save each as a file and give them all."
        )
    return chosen


def _fill_merged_labels(
    sheet: CalamineSheet, rows: list[list[Any]], header: Header, options: ReadOptions
) -> None:
    """A label that is merged down over several rows belongs to each. A text or an id does not."""
    unshared = {"id", "_id", *TEXT_NAMES, *map(folded, options.columns)}
    data = _as_text([row for row in rows[header.data_row :][:SAMPLE_ROWS] if row])
    words = [
        fmean([rough_word_count(c) for c in cells if c] or [0]) for cells in zip(*data, strict=True)
    ]
    if not options.text_columns and max(words, default=0) >= PROSE_WORDS:
        unshared.add(folded(header.names[words.index(max(words))]))
    for (top, column), (bottom, _) in sheet.merged_cell_ranges:
        at = column - (sheet.start or (0, 0))[1]
        if not (header.data_row <= top < len(rows) and 0 <= at < len(rows[top])):
            continue
        label = rows[top][at]
        if label != "" and folded(header.names[at]) not in unshared:
            for below in range(top + 1, min(bottom + 1, len(rows))):
                if rows[below][at : at + 1] != [""]:
                    break
                rows[below][at] = label


def _as_text(rows: list[list[Any]]) -> Grid:
    return [list(map(cell_text, row)) for row in rows]


def _value(cell: Any) -> Any:
    """A sheet has "" for an empty cell, and stores whole numbers as floats."""
    if isinstance(cell, float) and cell.is_integer():
        return int(cell)
    return None if cell == "" else cell
