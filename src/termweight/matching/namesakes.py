"""Keeps apart the records that agree in all but their names, as those of one household do."""

import re

import numpy as np
from numpy.typing import NDArray

from termweight.engine.intake import as_texts
from termweight.engine.texts import Texts
from termweight.kernels.joining.spelling import shares_misspelt
from termweight.matching.blanks import squeezed
from termweight.matching.blocking import Rows
from termweight.matching.column import CellPairs, Cells, Column
from termweight.matching.wording import (
    CLOSE,
    ENOUGH_PAIRS,
    LONG_LIST,
    TITLE_LETTERS,
    USUAL_SHARE,
    Differences,
    Marks,
    NamePairs,
)
from termweight.matching.words import spellings


def _headings(words: str) -> re.Pattern[str]:
    return re.compile(rf"\b({'|'.join(words.split())})\b")


_PART_OF_A_NAME = _headings(
    r"""(first|last|given|family|middle|sur|fore|f|l)\s?names? ^(first|last|given|suffix)$ pr[eé]nom
    ^nom$ ^nombres?$ apellidos? ^(cog|sobre)?nome$ (vor|nach)name (voor|achter)naam
    имя фамилия отчество 姓 名"""
)
_NAME = _headings(
    r"""(full)?name nom nombre nome naam navn namn nazwa фио название наименование \w*名称 姓名 氏名
    名前 이름 الاسم ^(company|customer|supplier|vendor|product|text)$"""
)
_NAME_OF_ANOTHER = _headings("street city town county state country file user")
# What two members of a household do not share; and what only twins do.
_OWN_NUMBER = _headings(r"ssn soc(ial)?\ssec\w* passport vat tax\s?id isbn ean gtin upc barcode")
_BIRTH = _headings(
    r"\w*birth\w* dob born naissance nacimiento nascita geb\w+datum рождения 出生\w*"
)
# If over this share of close pairs would be twins, their names are just unreliable.
_SHARE_OF_TWINS = 0.04
# With the other columns in favour, a name may have so many wrong letters of any kind.
_SLIPS, _SHARE_MISSPELT = 2, 0.17


class Namesakes:
    """Reads the names in the `left` list's cells and in the fitted `columns`.

    Attributes:
        places: Of the columns that hold the name, if any do.
    """

    def __init__(self, columns: list[Column], left: list[Cells]) -> None:
        headings = [_heading(column.name) for column in columns]
        self._cells = [(cells, column.cells) for cells, column in zip(left, columns, strict=True)]
        self.places = _name_places(headings, columns)
        self._numbers, self._births = (_places(kind, headings) for kind in (_OWN_NUMBER, _BIRTH))
        self._are_reliable: bool | None = None if self.places else False

    def conflicts(
        self, lefts: Rows, rights: Rows, scores: NDArray[np.float64], least: float
    ) -> Marks:
        """Marks those of the pairs from `least` up whose names are of different people or things.

        The first pairs that it is given settle whether the names can be relied on.
        """
        marks = np.zeros(len(scores), np.bool_)
        if self._are_reliable is False:
            return marks
        pairs = np.flatnonzero(scores >= least)
        lefts, rights, is_close = lefts[pairs], rights[pairs], scores[pairs] >= CLOSE
        close = int(is_close.sum())
        read = sum(self._equal(self.places, lefts, rights)) < np.full(len(pairs), len(self.places))
        pairs, lefts, rights, is_close = pairs[read], lefts[read], rights[read], is_close[read]
        conflict, differences = self._read(lefts, rights)
        if self._are_reliable is None:
            twins = conflict & (sum(self._equal(self._births, lefts, rights)) > 0)
            is_longer = abs(np.subtract(*differences.words)) > 1
            self._are_reliable = close < ENOUGH_PAIRS or bool(
                twins[is_close].sum() < _SHARE_OF_TWINS * close
                and is_longer[is_close].sum() < USUAL_SHARE * close
            )
        if self._are_reliable:
            marks[pairs] = conflict & (sum(self._equal(self._numbers, lefts, rights)) == 0)
        return marks

    def _read(self, left_rows: Rows, right_rows: Rows) -> tuple[Marks, Differences]:
        (left, lefts), (right, rights) = self._texts(0, left_rows), self._texts(1, right_rows)
        differences = NamePairs.of(left, lefts, right, rights).forgiving(_SLIPS).differences()
        letters, others = (spellings(list(map(squeezed, texts))) for texts in (left, right))
        # A lost space beside a lost letter leaves one word against two.
        is_slip = np.not_equal(*differences.words)
        is_slip &= (
            shares_misspelt(letters, lefts, others, rights, _SHARE_MISSPELT) <= _SHARE_MISSPELT
        )
        if len(self._cells[0][1].codes) >= LONG_LIST:
            is_slip |= letters.lengths(lefts) >= TITLE_LETTERS
        is_slip &= ~(differences.numbers + differences.qualifiers).any(axis=0)
        return differences.conflicts() & ~is_slip, differences

    def _equal(self, places: list[int], lefts: Rows, rights: Rows) -> list[Marks]:
        """For each of these columns, marks the pairs with one value, and no blank."""
        marks = []
        for left, right in (self._cells[place] for place in places):
            pairs = CellPairs(left, left.codes[lefts], right, right.codes[rights])
            marks.append(pairs.are_equal() & (left.hashes[pairs.lefts] != 0))
        return marks

    def _texts(self, side: int, rows: Rows) -> tuple[Texts, Rows]:
        """The whole names of these rows, each once, and each row's place among them."""
        distinct, places = np.unique(rows, return_inverse=True)
        parts = []
        for cells in (self._cells[place][side] for place in self.places):
            codes = cells.codes[distinct]
            filled = zip(cells.texts.take(codes).tolist(), cells.hashes[codes] != 0, strict=True)
            parts.append([text if is_filled else "" for text, is_filled in filled])
        return as_texts(list(map(" ".join, zip(*parts, strict=True)))), places.astype(np.int32)


def _heading(name: str) -> str:
    """As words in lower case: of dateOfBirth and date_of_birth alike."""
    return re.sub(r"(?<=[a-z])(?=[A-Z])|[\W_]+", " ", name).strip().casefold()


def _places(kind: re.Pattern[str], headings: list[str]) -> list[int]:
    return [place for place, heading in enumerate(headings) if kind.search(heading)]


def _name_places(headings: list[str], columns: list[Column]) -> list[int]:
    """The parts of a person's name; or the first column called a name, or that looks like one."""
    parts = _places(_PART_OF_A_NAME, headings)
    names = [p for p in _places(_NAME, headings) if not _NAME_OF_ANOTHER.search(headings[p])]
    if len(parts) == 1:  # As in Vorname and Name.
        return sorted({*parts, *names[:1]})
    if parts or names:
        return parts or names[:1]
    heaviest = max(column.weight for column in columns)
    likely = [p for p, c in enumerate(columns) if 2 * c.weight > heaviest and _is_worded(c.cells)]
    if likely and not _mostly(columns[likely[0]].cells.is_phrase):  # A first name, or a last.
        return [place for place in likely if place <= likely[0] + 1]
    return likely[:1]


def _is_worded(cells: Cells) -> bool:
    sample = cells.texts.take(cells.codes[:ENOUGH_PAIRS]).tolist()
    return _mostly(np.array([not re.search(r"[\d@]", text) for text in sample], np.bool_))


def _mostly(marks: Marks) -> bool:
    return 2 * int(marks.sum()) > len(marks)
