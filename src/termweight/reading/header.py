"""Finds the row of column names in the first rows of a CSV file or a sheet."""

import re
from collections import Counter
from dataclasses import dataclass
from statistics import median_high

from termweight.reading.cells import folded, rough_word_count
from termweight.reading.names import has_usual_name, is_usual_name
from termweight.reading.options import ReadOptions

SAMPLE_ROWS = 300
_LATEST_HEADER = 30
_NUMBER = re.compile(r"[-+]?\d[-\d.,:/ T]*(?:Z|[AP]M)?")  # Dates and times count too.

Rows = list[list[str]]


@dataclass(frozen=True)
class Header:
    """The columns' names and the position of the first row of data.

    `certain` says that a column was known by its name; `present`, that the file has any names.
    """

    names: list[str]
    data_start: int
    certain: bool = False
    present: bool = True

    def sample(self, rows: Rows) -> dict[str, list[str]]:
        data = [row for row in rows[self.data_start :] if filled(row)]
        return {
            name: [row[position] for row in data if position < len(row)]
            for position, name in enumerate(self.names)
        }

    def notes(self, rows: Rows) -> list[str]:
        if not self.present:
            return ["no header row"]
        above = sum(map(bool, map(filled, rows[: self.data_start - 1])))
        if above:
            return [f"header in row {self.data_start}"]
        doubtful = len(self.names) == 1 and not (self.certain or has_usual_name(self.names[0]))
        return ["first row taken for the header"] if doubtful else []


def filled(row: list[str]) -> int:
    return sum(1 for cell in row if cell and not cell.isspace())


def find_header(rows: Rows, options: ReadOptions) -> Header:
    """The header is the row that names the wanted columns, else the first below any title."""
    candidates = [position for position, row in enumerate(rows) if filled(row)][:_LATEST_HEADER]
    if not candidates:
        return Header([], len(rows))
    if options.header is False:
        return _numbered(rows, 0)
    wanted = {folded(name) for name in options.text_columns} or {"text"}
    for position in candidates:
        names = {folded(cell) for cell in rows[position] if len(cell) < 1000}
        if (
            wanted <= names
            and not all(map(_is_number, wanted))
            and _is_below_titles(rows, position, names, options)
        ):
            return Header(_names(rows[position]), position + 1, certain=True)
    first = next((p for p in candidates if not _is_comment(rows[p])), candidates[0])
    candidates = candidates[candidates.index(first) :]
    usual = median_high(filled(row) for row in rows if filled(row))
    position = next((p for p in candidates if not _is_title(rows, p, usual)), first)
    if position != first and not _is_header_under_title(rows, position):
        position = first
    if position == first:
        position = _header_after_gap(rows, candidates) or first
    if position == first and _are_names_under_title(rows, candidates, wanted):
        return Header(_names(rows[candidates[1]]), candidates[1] + 1)
    if options.header is None and _is_data(rows[position], rows[position + 1 :]):
        return _numbered(rows, position)
    return Header(_names(rows[position]), position + 1)


def _is_below_titles(rows: Rows, position: int, names: set[str], options: ReadOptions) -> bool:
    """Guards against a cell of data that happens to equal a column's name, such as "text"."""
    if any(map(_is_number, names)) and position:
        return False
    return (
        all(filled(row) < filled(rows[position]) for row in rows[:position])
        or not filled(rows[position - 1])
        or folded(options.id or "id") in names
    )


def _are_names_under_title(rows: Rows, candidates: list[int], wanted: set[str]) -> bool:
    """A title as wide as the table, with no gap below it, shows only by the names that follow."""
    if len(candidates) < 2:
        return False
    title, row, *below = (rows[position] for position in candidates)
    return (
        rough_word_count(title[0]) > 1
        and not title[0][0].islower()
        and any(rough_word_count(cell) > 1 for other in below for cell in other)
        and not any(map(has_usual_name, title[1:]))
        and not has_usual_name(title[0].split()[-1])
        and all(is_usual_name(cell) or folded(cell) in wanted for cell in row)
        and not any(map(_is_number, row))
    )


def _is_comment(row: list[str]) -> bool:
    """A detail of the export, such as "# Exported: 1 May". A bare "#" names a column."""
    return re.match(r"#+ [^,;\t]*:", row[0]) is not None


def _header_after_gap(rows: Rows, candidates: list[int]) -> int | None:
    """In a narrow table, a title is as wide as the header. The gap and the prose give it away."""
    position = next((p for p in candidates[1:6] if not filled(rows[p - 1])), None)
    if position is None or rough_word_count(rows[candidates[0]][0]) < 2:
        return None
    above = [rows[p] for p in candidates if p < position]
    below = [row for row in rows[position + 1 :] if filled(row)]
    prose = sum(any(map(_is_sentence, row)) for row in below)
    names = all(
        rough_word_count(cell) <= 2 and cell[-1:] not in ".!" for cell in rows[position] if cell
    )
    titles = len(above) == 1 or not any(_is_sentence(cell) for row in above[1:] for cell in row)
    return position if names and titles and prose > 0.8 * len(below) else None


def _is_title(rows: Rows, position: int, usual: int) -> bool:
    """A title, a detail of the export or a row of group names fills fewer cells than a header."""
    count = filled(rows[position])
    below = rows[position + 1 : _LATEST_HEADER]
    gap = next((n for n, row in enumerate(below) if not filled(row)), len(below))
    after_gap = next((filled(row) for row in below[gap:] if filled(row)), 0)
    if after_gap > max(map(filled, [rows[position], *below[:gap]])) and count < usual:
        return True
    return count < usual and (count == 1 or 2 * count <= usual)


def _is_header_under_title(rows: Rows, position: int) -> bool:
    """Guards against one column of texts with commas, whose header would pass for a title."""
    row, below = rows[position], rows[position + 1 :]
    if _is_data(row, below) or any(len(other) > len(row) for other in below if filled(other)):
        return False
    return (
        len(rows[position - 1]) > 1
        or not filled(rows[position - 1])
        or filled(row) > 2
        or not any(cell.startswith(" ") for cell in row)
        or "id" in map(folded, row)
        or any(_is_number(cell) for other in below[:1] for cell in other)
    )


def _is_data(row: list[str], below: Rows) -> bool:
    """Whether a row is like the rows below it, where names would differ from them."""
    if "id" in (folded(cell[:9]) for cell in row):
        return False
    others = [other for other in below if other != row]
    numbers = 0
    cells = [cell.strip() for cell in row]
    columns = [[other[n].strip() for other in others if n < len(other)] for n in range(len(row))]
    for position, (cell, column) in enumerate(zip(cells, columns, strict=True)):
        if _is_number(cell):
            # Years, and the positions that pandas writes for unnamed columns, can be names.
            numbers += not (re.fullmatch(r"(19|20)\d\d", cell) or cell == str(position - 1) == "0")
        elif cell and any(column) and all(_is_number(value) for value in column if value):
            return False
        elif cell and cell in column:
            return True
        elif cell and len(column) >= 20 and len(set(column)) <= len(column) // 10 and any(column):
            return False
    if numbers:
        return True
    if any(map(is_usual_name, cells)) and not any(cell.endswith((".", "!")) for cell in cells):
        return False
    if any(map(_is_sentence, cells)) or any(map(_is_code_among, cells, columns)):
        return True
    return all(map(_is_phrase_among, cells, columns)) and not any(map(has_usual_name, cells))


def _is_code_among(cell: str, column: list[str]) -> bool:
    """Such as doc1 above doc2 and doc3."""
    shapes = {re.sub(r"\d+", "0", value[:100]) for value in [cell, *column]}
    return len(shapes) == 1 and bool(column) and cell not in column


def _is_phrase_among(cell: str, column: list[str]) -> bool:
    """Such as one firm above others. A name is shorter than its values, or asks what they tell."""
    values = [value for value in column if value]
    words = len(cell[:300].split())
    if words < 2 or not values:
        return False
    alike = [
        abs(len(value[:300].split()) - words) <= 1 + words // 4
        and value[0].islower() == cell[0].islower()
        and _asks(value) == _asks(cell)
        for value in values
    ]
    return 2 * sum(alike) >= len(alike)


def _is_sentence(cell: str) -> bool:
    """Surveys have questions and requests for names, so a few words are not enough."""
    return rough_word_count(cell) > 3 and not _asks(cell.strip())


def _asks(cell: str) -> bool:
    return "?" in cell or "？" in cell or cell.endswith((":", ")", "]"))


def _is_number(cell: str) -> bool:
    return _NUMBER.fullmatch(cell.strip()) is not None


def _numbered(rows: Rows, start: int) -> Header:
    width = Counter(len(row) for row in rows[start:] if filled(row)).most_common(1)[0][0]
    return Header([str(number + 1) for number in range(width)], start, present=False)


def _names(row: list[str]) -> list[str]:
    """A column with no name goes by its number. Columns that share one get their numbers too."""
    names = [" ".join(cell.split()) or str(number) for number, cell in enumerate(row, 1)]
    uses = Counter(names)
    return [name if uses[name] == 1 else f"{name} ({n})" for n, name in enumerate(names, 1)]
