"""The ends of a range, and which side of one a cell is on."""

import operator
import re
from collections.abc import Callable, Iterable
from datetime import datetime
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from termweight import arrow
from termweight.cells import as_moment, as_number, cell_key, cell_text, folded
from termweight.documents.columns import Distinct
from termweight.documents.spellings import ambiguous, conventions_met, days, is_month, readings
from termweight.errors import TermweightError

SIGNS: dict[str, Callable[[Any, Any], Any]] = {
    ">=": operator.ge,
    "<=": operator.le,
    ">": operator.gt,
    "<": operator.lt,
}
_PERIOD = re.compile(r"\d{4}(-(0[1-9]|1[0-2])(-\d\d)?)?", re.ASCII)
_WORD = re.compile(r"[^\W\d_]\w*")
# The usual ways to write a number and a moment, which Arrow can read by itself.
_PLAIN_NUMBER = r"^-?\d+(\.\d+)?$"
_PLAIN_MOMENT = r"^\d{4}-\d\d-\d\d([T ]\d\d:\d\d(:\d\d(\.\d{1,6})?)?Z?)?$"
# A plain number whose point cannot be one between thousands.
_DECIMAL = r"^-?(\d+\.(\d\d?|\d{4,})|(0\d*|\d{4,})\.\d+)$"

Answers = NDArray[np.int8]
# Of a cell that is not of the bound's kind. Other answers are 1 for within, and 0 for outside.
INCOMPARABLE = -1


class Bound(NamedTuple):
    """One end of a range: a number, a word, a moment, or a whole day, month or year."""

    sign: str
    text: str

    @classmethod
    def of(cls, sign: str, value: Any) -> "Bound":
        # As a cell's text, midnight is its day, and that would cover all of the day.
        text = folded(str(value) if isinstance(value, datetime) else cell_text(value))
        if not is_number_or_date(text) and not _WORD.fullmatch(text):
            raise TermweightError(
                f"Cannot compare with {value!r}. After {sign}, give a number such as 1200.5, a "
                "date such as 2022-03-01, or one word."
            )
        if text.isalpha() and is_month(text):  # By the alphabet, April would come first.
            raise TermweightError(
                f"Cannot compare with {value!r}. Give a month with its year, as in 2022-03, or "
                "give each wanted month as a value of its own."
            )
        return cls(sign, text)

    def answers(self, cells: pa.Array) -> Answers:
        """Floats settle most cells at once. Ties and unusual spellings are compared exactly."""
        holds, answers = SIGNS[self.sign], np.full(len(cells), INCOMPARABLE, np.int8)

        def settle(rough: NDArray[np.float64], start: float, end: float) -> None:
            answers[rough < start] = holds(0, 1)
            answers[(start < rough) & (rough < end)] = holds(1, 1)
            answers[end < rough] = holds(1, 0)

        if as_number(self.text) is not None:
            settle(_rough_numbers(cells), float(self.text), float(self.text))
        if _stamp(self.text) is not None:
            is_whole = is_period(self.text)
            start = np.datetime64(self.text if is_whole else as_moment(self.text))
            unit: Any = np.datetime_data(start.dtype)
            length = np.timedelta64(int(is_whole), unit)
            edges = np.array([start, start + length], "datetime64[us]")
            settle(_rough_moments(cells), *edges.astype(float))
        doubtful = np.flatnonzero(answers == INCOMPARABLE)
        keys = map(cell_key, arrow.to_list(cells.take(arrow.from_numpy(doubtful))))
        answers[doubtful] = list(map(self._exact_answer, keys))
        return answers

    def _exact_answer(self, key: str) -> int:
        holds, text = SIGNS[self.sign], self.text
        if _WORD.match(text):
            return holds(key, text) if _WORD.match(key) else INCOMPARABLE
        if as_number(text) is not None and as_number(key) is not None:
            return holds(as_number(key), as_number(text))
        if (end := _stamp(text)) and (stamp := _stamp(key)):
            shared = min(len(stamp), len(text if _PERIOD.fullmatch(text) else end))
            return holds(stamp[:shared], end[:shared])
        return INCOMPARABLE


def within(bounds: tuple[Bound, ...], cells: pa.Array, column: str) -> Answers:
    """For a column's distinct cells, however they spell their numbers and dates."""

    def answers(spelt: pa.Array) -> Answers:
        return np.min([bound.answers(spelt) for bound in bounds], axis=0)

    plain = answers(cells)
    if cells.type != arrow.TEXT:
        return plain
    others = cells.filter(arrow.from_numpy(plain == INCOMPARABLE))
    if not pc.any(pc.match_substring_regex(others, r"\d")).as_py():
        return plain
    # Beside 12,50 even the plain 1.200 means something else.
    typed = list(map(cell_text, arrow.to_list(cells)))
    first, second = readings(typed, in_utc=not all(is_period(bound.text) for bound in bounds))
    one = answers(arrow.from_strings(first))
    other = one if first == second else answers(arrow.from_strings(second))
    for at in np.flatnonzero(one != other)[:1]:
        raise ambiguous(typed[at], column, first[at], second[at])
    return one


def in_periods(values: Iterable[str], cells: Distinct, others: list[str], column: str) -> list[int]:
    """The cells that are dates in a day, month or year among `values`. `others` settle them."""
    if not (periods := set(filter(is_period, values))):
        return []
    first, second = days(keys := cells.keys + others)
    found = []
    for at, pair in enumerate(zip(first[: len(cells.keys)], second, strict=False)):
        one, other = (not periods.isdisjoint((day[:4], day[:7], day[:10])) for day in pair)
        if one != other:
            raise ambiguous(keys[at], column, *pair)
        found += [at] * one
    return found


def is_period(value: str) -> bool:
    return bool(_PERIOD.fullmatch(value))


def witnesses(cells: pa.Array) -> dict[tuple[bool, ...], str]:
    """One cell for each way of spelling. Together they settle whatever all the cells would."""
    if cells.type != arrow.TEXT:
        return {}
    usual = pc.match_substring_regex(cells, rf"{_PLAIN_NUMBER}|{_PLAIN_MOMENT}|^\D*$")
    telling = _only(cells, _DECIMAL).drop_null()[:1], cells.filter(pc.invert(usual))
    texts = map(folded, pa.concat_arrays(telling).to_pylist())
    return {(is_number_or_date(text), *conventions_met(text)): text for text in texts}


def is_number_or_date(text: str) -> bool:
    return as_number(text) is not None or _stamp(text) is not None


def _stamp(text: str) -> str | None:
    """A year, a month or a moment, written so that its order as text is its order in time."""
    if moment := as_moment(text):
        return moment.isoformat(" ", "microseconds")
    return text if _PERIOD.fullmatch(text) and text.count("-") < 2 else None


def _rough_numbers(cells: pa.Array) -> NDArray[np.float64]:
    if cells.type == arrow.TEXT:
        return _floats(_only(cells, _PLAIN_NUMBER))
    is_number = pa.types.is_integer(cells.type) or pa.types.is_floating(cells.type)
    return _floats(cells if is_number else pa.nulls(len(cells)))


def _rough_moments(cells: pa.Array) -> NDArray[np.float64]:
    """In microseconds from 1970."""
    if cells.type == arrow.TEXT:
        cells = pc.ascii_rtrim(_only(cells, _PLAIN_MOMENT), "Z")
    elif not (pa.types.is_timestamp(cells.type) or pa.types.is_date(cells.type)):
        cells = pa.nulls(len(cells))
    try:
        return _floats(cells.cast(pa.timestamp("us"), safe=False).cast(pa.int64()))
    except pa.ArrowInvalid:  # Such as the 31st of February.
        return _floats(pa.nulls(len(cells)))


def _only(texts: pa.Array, pattern: str) -> pa.Array:
    return arrow.null_unless(pc.match_substring_regex(texts, pattern), texts)


def _floats(numbers: pa.Array) -> NDArray[np.float64]:
    """With NaN for null, which is on neither side of anything."""
    floats = numbers.cast(pa.float64(), safe=False)
    return arrow.to_numpy(floats.fill_null(arrow.from_list([np.nan])[0]))
