"""Finds the row of column names in a CSV file or a sheet, by the rule in docs/files.md."""

import re
from functools import cache
from itertools import zip_longest
from pathlib import Path
from statistics import median_high, mode
from typing import NamedTuple

from termweight.cells import folded
from termweight.kernels.text.characters import HANGUL, SPACED, script_of
from termweight.reading.inputfile import InputFile
from termweight.reading.options import ReadOptions

SAMPLE_ROWS = 100
PROSE_WORDS = 4
_TOP_ROWS = 30
# Nothing else tells "Supplier" from "Thornby" above a list of firms.
_USUAL_NAMES = frozenset(Path(__file__).with_name("column_names.txt").read_text("utf-8").split())
_NAME_ENDINGS = ("name", "naam", "namn", "navn", "nimi", "名", "名称", "名稱")
# Dates, times and amounts of money count too.
_NUMBER = re.compile(r"[-+]?[$£€]?\d[-+\d.,:/ T]*(?:[AP]M ?)?(?:[Z%€]|UTC|GMT[-+\d:]*|[A-Z][SD]T)?")
_YEAR = re.compile(r"(?:19|20)\d\d")
_CODE = re.compile(r"([^\W\d]+[-_ ]?)\d{1,3}|\S*\d{4}")
_WORD = re.compile(r"[^\W\d_]\S*")
_REMARK = re.compile(r"# \w[^:]{0,40}: ")  # Such as "# Exported: 1 May".
# Qualtrics and SurveyMonkey go on with their headers for a row or two.
_SURVEY_LABEL = re.compile(r'\{"ImportId"|Response ?ID$|Open-Ended Response$')
# The votes of a cell in the top row. A sentence with no full stop may be a survey's prompt.
_NAME, _DATA, _DATA_OR_PROMPT = 100, -100, -1
# The kinds of cell that names and data have in common.
_SHORT, _LOWER_CASE = "short", "word in lower case"

Grid = list[list[str]]


class Header(NamedTuple):
    """A table's top row, whether it holds names (None if unclear), and its first row of data."""

    row: int
    has_names: bool | None
    names: list[str]
    data_row: int

    def tell(self, file: InputFile, rows: Grid) -> None:
        """Says what was guessed."""
        if self.has_names is None:
            file.report.warn(
                f"{file.source.shown}: {', '.join(rows[self.row])[:80]!r} is like the rows below, "
                "so it is read as data. If it is the header, give --header (header= in Python)."
            )
        if any(map(width, rows[: self.row])):
            file.report.note(f"table from row {self.row + 1}")
        if not self.has_names:
            file.report.note("no header row")
        elif self.data_row > self.row + 1:
            file.report.note(f"{self.data_row - self.row} header rows")
        elif len(self.names) == 1 and usual_names_in(re.split("[,;\t]", self.names[0])[1:]):
            file.report.warn(
                f"{file.source.shown}: each row is one cell, as in {self.names[0][:80]!r}. If it "
                "has columns, split them with a spreadsheet's Text to Columns, and save it again."
            )
        elif len(self.names) == 1 and not usual_names_in(self.names):
            file.report.note("first row taken for the header")


def find_header(rows: Grid, options: ReadOptions) -> Header:
    filled = [position for position, row in enumerate(rows) if width(row)]
    if not filled:
        return Header(len(rows), False, [], len(rows))
    top = filled[0] if options.header is False else _top(rows, filled, options)
    below = [rows[n] for n in filled if n > top and rows[n] != rows[top]]
    has_names = options.header
    if has_names is None:
        has_names = names_the_text(rows[top], options) or _holds_names(rows[top], below)
    if not has_names:  # Then there is no title either, and shorter rows above are data too.
        count = mode(len(rows[position]) for position in filled)
        return Header(filled[0], has_names, [str(n + 1) for n in range(count)], filled[0])
    more = [n for n in filled if top < n <= top + 2 and any(map(_SURVEY_LABEL.match, rows[n]))]
    upper, lower = rows[top], rows[top]
    if more:
        upper = rows[more[0]]
    elif top + 1 in filled and _goes_on(upper, rows[top + 1], below[1:]):
        lower, more = rows[top + 1], [top + 1]
    elif top and sum(map(bool, rows[top - 1])) > 1 and _goes_on(rows[top - 1], lower, below):
        upper = rows[top - 1]
    names = [b if b.strip() else a for a, b in zip_longest(upper, lower, fillvalue="")]
    last = max([top, *more])
    return Header(top, True, _names(names[: len(rows[top])], below[last - top :]), last + 1)


def _goes_on(upper: list[str], lower: list[str], below: Grid) -> bool:
    """Whether they are the two rows of one header, as merged cells leave them."""
    pairs = zip_longest(map(str.strip, upper), map(str.strip, lower), fillvalue="")
    if not any(n and b and not a and _column(below, n) for n, (a, b) in enumerate(pairs)):
        return False
    votes = [_vote(cell.strip(), _column(below, n)) for n, cell in enumerate(lower)]
    return min(votes) >= 0 and 2 * votes.count(_NAME) >= len(votes)


def _column(rows: Grid, position: int) -> list[str]:
    return [text for row in rows if row[position:] and (text := row[position].strip())]


def _top(rows: Grid, filled: list[int], options: ReadOptions) -> int:
    """The first row as wide as the table, unless one near it is more like a header."""
    usual = median_high(width(rows[position]) for position in filled)
    wide = (n for n in filled if width(rows[n]) >= usual or names_the_text(rows[n], options))
    top = next((n for n in wide if not _REMARK.match(rows[n][0])), filled[0])
    if names_the_text(rows[top], options):
        return top

    @cache
    def votes(at: int) -> list[int]:
        return _votes(rows[at], [rows[n] for n in filled if n >= top and rows[n] != rows[at]])

    def likeness(at: int) -> tuple[int, int]:
        follows_a_gap = at > top and at - 1 not in filled
        return sum(votes(at)), sum(map(is_name, rows[at])) + follows_a_gap

    # A header falls short of the table where someone has added a column of remarks.
    for above in filled[: filled.index(top)]:
        is_row = (
            2 * width(rows[above]) >= usual and width(rows[above]) + usual_names_in(rows[above]) > 1
        )
        least = _DATA_OR_PROMPT if _DATA in votes(top) else _NAME
        if is_row and min(votes(above)) >= least and likeness(above) > likeness(top):
            return above
    if usual_names_in(rows[top]):
        return top
    first = rows[top][0]
    is_title = width(rows[top]) == 1 and " " in first and first[0].isupper() and not is_name(first)
    # Data can hold usual names too, such as "Email", so it takes more to pass over a full row.
    least = _NAME if sum(map(bool, rows[top])) >= max(usual, 3) else 0
    for place, later in enumerate([n for n in filled if n > top][:_TOP_ROWS]):
        if options.text_columns and names_the_text(rows[later], options):
            return later
        after_a_title = place == 0 and (later > top + 1 or is_title)
        if usual_names_in(rows[later]) + after_a_title > 1 and (
            is_title or (min(votes(later)) >= least and likeness(later) > likeness(top))
        ):
            return later
    return top


def _holds_names(row: list[str], below: Grid) -> bool | None:
    """Whether more of its cells are like names than like data, or None if nothing decides."""
    if sum(votes := _votes(row, below)):
        return sum(votes) > 0
    are_bare_words = len(row) > 1 and not any(" " in cell.strip() for cell in row)
    return (are_bare_words and not any(votes)) or None


def _votes(row: list[str], below: Grid) -> list[int]:
    return [
        _vote(cell.strip(), _column(below, n))
        for n, cell in enumerate(row)
        if cell.strip() or n == 0  # pandas leaves its row numbers unnamed.
    ]


def _vote(cell: str, column: list[str]) -> int:
    own, kinds = _kind(cell), list(map(_kind, column))
    usual = mode(kinds or [_SHORT])
    if _YEAR.fullmatch(cell) and usual == "number":  # It may name its column as well.
        return 0
    if own == usual == "sentence" and cell[-1] not in ".!":
        return _DATA_OR_PROMPT
    if cell in column or own == usual not in (_SHORT, _LOWER_CASE):
        return _DATA
    # The entries of a list vary too, so it takes more for several words to stand out.
    most = 0.9 if " " in cell and usual != "number" else 0.5
    is_unlike = own != usual and (usual not in (_SHORT, _LOWER_CASE) or own == _LOWER_CASE)
    stands_out = is_unlike and kinds.count(usual) > most * len(kinds)
    has_few_values = cell and 0 < 10 * len(set(column)) <= len(column)
    asks = own == "question" and 20 * kinds.count(own) <= len(kinds)
    return _NAME if stands_out or has_few_values or asks or is_name(cell) else 0


def _kind(cell: str) -> str:
    if _NUMBER.fullmatch(cell):
        return "number"
    if cell.endswith(("?", "？", ":")):
        return "question"
    if cell.endswith(("!", ".")) or (rough_word_count(cell) >= PROSE_WORDS and not cell.istitle()):
        return "sentence"
    if code := _CODE.fullmatch(cell):
        return f"code {code[1]}"
    return _LOWER_CASE if cell.islower() and " " not in cell else _SHORT


def _names(row: list[str], below: Grid) -> list[str]:
    """A column with no name goes by its number. One that shares a name gets its number too."""
    names = [cell if cell.strip() else str(number) for number, cell in enumerate(row, 1)]
    places: dict[str, list[int]] = {}
    for position, name in enumerate(names):
        places.setdefault(name, []).append(position)
    for name, shared in places.items():
        # After a join the copies agree, and the first can stand for them.
        agree = not shared[1:] or all(
            len({tuple(r[n : n + 1]) for n in shared}) == 1 for r in below
        )
        for position in shared[agree:]:
            names[position] = f"{name} ({position + 1})"
    return names


def is_name(cell: str) -> bool:
    """True of "Product Name", "review_text" and "Nom du client", but not of "City Bakery"."""
    words = re.findall(r"[^\s_\"]+", cell[:100])
    if not 0 < len(words) <= 3:
        return False
    heads = [words[-1], words[0]] if " ".join(words[1:]).islower() else [words[-1]]
    name = folded(cell[:100])
    # As a last word, "Company" is more often part of a firm's name.
    return bool(usual_names_in(heads)) or name.endswith(_NAME_ENDINGS) or name == "company"


def usual_names_in(row: list[str]) -> int:
    return sum(folded(cell[:100]) in _USUAL_NAMES for cell in row)


def names_the_text(row: list[str], options: ReadOptions) -> bool:
    wanted = set(map(folded, options.text_columns or ["text"]))
    return wanted <= {folded(cell[:1000]) for cell in row} and not all(map(str.isdecimal, wanted))


def width(row: list[str]) -> int:
    """How far its cells reach that are not blank."""
    count = len(row)
    while count and not row[count - 1].strip():
        count -= 1
    return count


def rough_word_count(cell: str) -> int:
    """Enough to tell prose from a name. Without spaces, a word is about two characters."""
    return sum(
        1 if script_of(ord(word[0])) in (SPACED, HANGUL) else (len(word) + 1) // 2
        for word in _WORD.findall(cell[:300])
    )
