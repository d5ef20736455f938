"""The rows of a sheet that are no records: totals, closing notes, and its header again."""

import math
import re
from collections.abc import Mapping

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from termweight import arrow
from termweight.cells import column_text, folded
from termweight.reading.header import SAMPLE_ROWS, Grid

_TOTAL = (
    "(grand |sub-? ?)?tota(ls?|le|al|ux|lt)|sum|suma|summa|(gesamt|zwischen)?(summe|ergebnis)|"
    "(ins)?gesamt|razem|celkem|összesen|yhteensä|toplam|jumlah|итого?|всего|σύνολο|"
    "المجموع|[合总總小][计計]|総計|합계|총계|소계"
)
TOTAL_NAME = re.compile(rf"({_TOTAL})( genera?le?| général| geral)? ?:?")
# Such as "North Total" and "Total hours". Arrow searches for this too.
_TOTAL_LABEL = rf"(?i)^\s*({_TOTAL}|average|mean)($|[ :])| ({_TOTAL}):?\s*$"
_FIGURE = re.compile(r"\W*\d[\d\W]*\w{0,3}")
_SOURCE = re.compile(r"(sources?|quelle|fuente|fonte|источник|出典) ?:")
_NOTE = re.compile(rf"[*†※]|(notes?|nota|注) ?:|{_SOURCE.pattern}")
_LONGEST_NOTE = 1000


class Asides:
    """Tells them by how they differ from the first rows, so that any block can be judged alone."""

    def __init__(self, sample: Mapping[str, list[str]], text_columns: list[str]) -> None:
        self._names = list(sample)
        self._texts = list(map(self._names.index, text_columns))
        self._heading = text_columns[-1].strip()
        rows = [list(map(str.strip, row)) for row in zip(*sample.values(), strict=True)]
        self._is_whole = len(rows) < SAMPLE_ROWS
        self._records = [row for row in rows if any(row) and not self.may_close(row)]
        self._columns = list(zip(*self._records, strict=True))
        # A blank text shows nothing: a record may have one too.
        self._always_filled = [
            position
            for position, column in enumerate(self._columns)
            if all(column) and position not in self._texts
        ]

    def among(
        self, columns: Mapping[str, pa.Array], kept: NDArray[np.int64], texts: pa.Array
    ) -> dict[int, str]:
        """Subtotals, and the headers of files that were joined: a cell of each, by its position."""
        suspects = arrow.to_numpy(pc.ends_with(texts, self._heading)).copy()
        if (sparse := self._textless_with_a_gap(columns, kept, texts)).any():
            for cells in (cells for cells in columns.values() if cells.type == arrow.TEXT):
                labels = column_text(cells.take(arrow.from_numpy(kept[sparse])))
                suspects[sparse] |= arrow.to_numpy(pc.match_substring_regex(labels, _TOTAL_LABEL))
        return {
            position: next(filter(None, row))
            for position, row in zip(kept[suspects], rows_at(columns, kept[suspects]), strict=True)
            if self._is_header(row) or (not self._text(row) and self._is_total(row, closing=False))
        }

    def _textless_with_a_gap(
        self, columns: Mapping[str, pa.Array], kept: NDArray[np.int64], texts: pa.Array
    ) -> NDArray[np.bool_]:
        if not (textless := _is_empty(texts)).any():
            return textless
        gaps = [_is_empty(columns[self._names[n]])[kept] for n in self._always_filled]
        return textless & np.any(gaps, axis=0)

    def may_close(self, row: list[str]) -> bool:
        return _is_alone(row) or bool(_label(row)) or not (row[0] or _words(row))

    def closing(self, rows: Grid) -> int:
        """Where, in a table's last rows, its totals and notes begin."""
        start = len(rows)
        while start and self.may_close(rows[start - 1]):
            start -= 1
        for at, row in enumerate(rows[start:], start):
            rest = [later for later in rows[at:] if not self._is_total(later, closing=True)]
            if row not in rest and all(_is_alone(r) or _label(r) for r in rest):
                return at
            if self._is_note(row) and all(self._is_note(r) or not self._text(r) for r in rest):
                above = rows[at - 1] if at > start else []
                has_heading = " " in "".join(above) and not self._text(above)
                return at - has_heading
        return len(rows)

    def _text(self, row: list[str]) -> str:
        return "".join(row[position] for position in self._texts)

    def _is_header(self, row: list[str]) -> bool:
        alike = sum(folded(a) == folded(b) for a, b in zip(row, self._names, strict=True))
        return alike > max(1, len(row) / 2)

    def _is_total(self, row: list[str], closing: bool) -> bool:
        """A firm or a rating may be "Total" or "Average" too, so figures have to show it."""
        label, text = _label(row), self._text(row)
        pairs = zip(row, self._columns, strict=False)
        sums = [self._adds_up(cell, column) for cell, column in pairs if cell not in ("", label)]
        lacks_a_cell = any(not row[position] for position in self._always_filled)
        if not sums or (label and label != next(filter(None, row))):
            return False
        if not label:
            return closing and not (row[0] or _words(row)) and lacks_a_cell and all(sums)
        is_bare = bool(TOTAL_NAME.fullmatch(folded(label)))
        if label in text:
            return closing and is_bare and any(sums)
        if is_bare or TOTAL_NAME.fullmatch(folded(label).split()[-1]):
            return lacks_a_cell or (closing and (is_bare or all(sums)))
        return closing and all(sums)

    def _adds_up(self, cell: str, column: tuple[str, ...]) -> bool:
        total, parts = _amount(cell), sum(map(_amount, column))
        return math.isclose(total, parts, rel_tol=0.002) if self._is_whole else total >= parts > 0

    def _is_note(self, row: list[str]) -> bool:
        """A cell alone that names a source. In the first column, if that is not the text, also one
        that is marked as a note, or is far longer than the others."""
        cell = "".join(row)
        if not (_is_alone(row) and self._records):
            return False
        position = row.index(cell)
        if self._text(row) or any(map(any, self._columns[:position])):
            return bool(_SOURCE.match(folded(cell)))
        longest = max(len(other.split()) for other in self._columns[position])
        is_long = len(cell.split()) > 2 * max(longest, 1) and not cell[0].islower()
        return is_long or bool(_NOTE.match(folded(cell)))


def rows_at(columns: Mapping[str, pa.Array], positions: NDArray[np.int64]) -> Grid:
    taken = (column_text(cells.take(arrow.from_numpy(positions))) for cells in columns.values())
    cells = [column.to_pylist() for column in taken] if len(positions) else []
    return [list(map(str.strip, row)) for row in zip(*cells, strict=True)]


def _is_empty(cells: pa.Array) -> NDArray[np.bool_]:
    if cells.type != arrow.TEXT:
        return arrow.to_numpy(cells.is_null())
    return arrow.to_numpy(pc.binary_length(column_text(cells))) == 0


def _is_alone(row: list[str]) -> bool:
    return row.count("") == len(row) - 1 and max(map(len, row)) < _LONGEST_NOTE


def _words(row: list[str]) -> list[str]:
    return [cell for cell in row if len(cell) > 1 and not _FIGURE.fullmatch(cell[:100])]


def _label(row: list[str]) -> str:
    """The one cell that is no figure, if it speaks of a total."""
    words = _words(row)
    return words[0] if len(words) == 1 and re.search(_TOTAL_LABEL, words[0][:100]) else ""


def _amount(cell: str) -> float:
    """Roughly, whichever mark it has for thousands."""
    digits = re.sub(r"[.,](?=\d{3}\b)|[^-\d.,]", "", cell[:100]).replace(",", ".")
    return float(digits) if re.fullmatch(r"-?\d+(\.\d+)?", digits) else 0.0
