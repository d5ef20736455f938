"""Numbers and dates as a country writes them, such as 12,50 € or 03.01.2024."""

import re
from collections.abc import Callable
from contextlib import suppress
from datetime import datetime, timedelta
from functools import cache, lru_cache, partial

from termweight.cells import as_moment, cell_key, folded
from termweight.errors import TermweightError

_CURRENCY = r"(?:(?:us|[acr])?\$|[£€¥₹₩₽₺円元원]|usd|eur|gbp|chf|kr\.?|zł|kč)"
SCALE_LABEL = r"(?: ?[-–=:] | \()\D+"  # As in a survey's "5 - Excellent".
_AMOUNT = re.compile(
    rf"([-−(]|\+|) ?({_CURRENCY})? ?([-−]?)(\d(?:[\d.,' ’]*\d)?)"
    rf"(?:{SCALE_LABEL}| ?{_CURRENCY}?\)?)",
    re.ASCII,
)
_AFTERNOON = ("p", "오후", "下午", "午後")
_TIME = re.compile(
    r"(?:[ t]|(오전|오후|上午|下午|午前|午後) ?)"
    r"(\d\d?)(?::|(?<=\d{4} \d)\.|(?<=\d{4} \d\d)\.)(\d\d)"
    r"(?:[:.](\d\d)(?:[.,]\d+)?)?(?: ?([ap])\.? ?m\.?)?(?: ?(?:z|utc|uhr|[a-z]{2,3}t)\b)?"
    r"(?: ?([-+])(\d\d?):?(\d\d)?)?",
    re.ASCII,
)
_DATE_PART = re.compile(r"[0-9]+|[^\W\d年月日년월일]+|[^-./, 年月日년월일]")
_FILLERS = "st nd rd th er of at de del um à г года feira".split()  # noqa: SIM905
_LANGUAGES = "de fr es pt it nl sv da nb fi pl cs ro hu tr id el ru uk en-GB en".split()  # noqa: SIM905
# As in POSIX, 69 is 1969 and 68 is 2068.
_FIRST_YEAR = 1969
_LONGEST_DATE = 80
_DIGIT = re.compile("[0-9]")


def readings(cells: list[str], in_utc: bool = False) -> list[list[str]]:
    """The cells in plain form, under each of the two conventions that the column leaves open."""
    texts = list(map(folded, cells))
    amounts = _under_each(texts, partial(_amount, "."), partial(_amount, ","))
    return [
        [amount or day or text for amount, day, text in zip(*both, texts, strict=True)]
        for both in zip(amounts, days(texts, in_utc), strict=True)
    ]


def days(texts: list[str], in_utc: bool = False) -> list[list[str]]:
    """As `readings`, of folded texts, with "" for each that is no date."""
    return _under_each(texts, *(partial(_day, first, in_utc=in_utc) for first in (True, False)))


def conventions_met(text: str) -> tuple[bool, ...]:
    """Whether it can be read with a decimal point, a decimal comma, the day first, and not."""
    fits = _amount(".", text), _amount(",", text), _day(True, text), _day(False, text)
    return tuple(map(bool, fits))


def as_plain_dates(keys: list[str]) -> list[str]:
    """Year first, if all of them are dates and can be read in only one way. Otherwise none."""
    one, other = days(keys)
    return one if one == other and all(one) else []


def is_month(word: str) -> bool:
    return len(word) > 2 and bool(_date_words().get(word))


def ambiguous(cell: str, column: str, one: str, other: str) -> TermweightError:
    return TermweightError(
        f"The cell {cell!r} of {column!r} could be {cell_key(one)} or {cell_key(other)}, and no "
        "other cell shows which. Write its numbers as 1200.5, and its dates as 2022-03-01."
    )


def _under_each(texts: list[str], *conventions: Callable[[str], str]) -> list[list[str]]:
    """A cell that fits only one convention, such as 25/12/2024, settles it for its column."""
    one, other = (list(map(convention, texts)) for convention in conventions)
    first = [a or b for a, b in zip(one, other, strict=True)]
    second = [b or a for a, b in zip(one, other, strict=True)]
    if (first == one) == (second == other):
        return [first, second]
    return [one, one] if first == one else [other, other]


def _amount(decimal_mark: str, text: str) -> str:
    found = _AMOUNT.fullmatch(text)
    if not found or (decimal_mark == "," and found[2] in ("$", "£")):
        return ""
    whole, _, fraction = found[4].partition(decimal_mark)
    # India has groups of two before the last of three.
    if not re.fullmatch(r"\d+|[1-9]\d{0,2}(\D)(?:\d{2,3}\1)*\d{3}", whole):
        return ""
    sign = "-" if found[1].strip("+") or found[3] else ""
    plain = sign + re.sub(r"\D", "", whole) + (fraction and f".{fraction}")
    return plain if (fraction or "0").isdigit() else ""


def _day(is_day_first: bool, text: str, in_utc: bool = False) -> str:
    """A moment, or a month such as 2024-03. Unless `in_utc`, an evening stays on its own day."""
    if len(text) > _LONGEST_DATE or text.isdigit() or not _DIGIT.search(text):
        return ""
    if moment := as_moment(text):
        return str(moment)
    time = _TIME.search(text)
    date = text.replace(time[0], " ") if time else text
    before, hours, minutes, seconds, after, sign, *zone = time.groups("") if time else [""] * 8
    hour, half = int(hours or 0), before or after
    with suppress(ValueError, KeyError, OverflowError):
        year, month, day = _date(is_day_first, date)
        hour = hour % 12 + 12 * (half in _AFTERNOON) if half else hour
        moment = datetime(year, month, int(day or 1), hour, int(minutes or 0), int(seconds or 0))
        if sign and in_utc:
            moment -= int(f"{sign}1") * timedelta(hours=int(zone[0]), minutes=int(zone[1] or 0))
        return str(moment) if day else str(moment)[:7]
    return ""


@lru_cache(1 << 14)  # Many times share a day.
def _date(is_day_first: bool, text: str) -> tuple[int, int, str]:
    """Its year, month and any day. Whatever is no date raises an error."""
    parts = _DATE_PART.findall(text)
    numbers = [part for part in parts if part.isdigit()]
    # Of two, the last: "mar" is also Tuesday.
    named = [month for part in parts if not part.isdigit() and (month := _date_words()[part])][-1:]
    if not numbers or not set(map(len, numbers)) <= {1, 2, 4}:
        raise ValueError(text)
    is_year_first = len(numbers[0]) == 4
    year = numbers.pop(0 if is_year_first else -1)
    if not (is_year_first or is_day_first or "." in text):
        numbers.reverse()
    month, *day = named + numbers if named or is_year_first else numbers[::-1]
    # "Mar-24" is a month, but "24-Mar" and "Mar 24" are days, and "1.2024" is a number.
    needs_no_day = len(year) == 4 and (named or "." not in text)
    needs_no_day = needs_no_day or (named and text == f"{parts[0]}-{year}")
    if len(year) == 1 or day[1:] or not (day or needs_no_day):
        raise ValueError(text)
    full = int(year) if len(year) == 4 else _FIRST_YEAR + (int(year) - _FIRST_YEAR) % 100
    return full, int(month), "".join(day)


@cache
def _date_words() -> dict[str, str]:
    """The number of each month by its names, from ICU. Weekdays and fillers have none."""
    from icu4py.messageformat import MessageFormat

    words = dict.fromkeys(_FILLERS, "")
    for pattern, are_months in ("EEE EEEE", False), ("MMM MMMM LLLL", True):
        for language in _LANGUAGES:
            names = MessageFormat(f"{{day,date,{pattern}}}", language)
            for month in range(1, 13):  # In 2024, the 15th of some month falls on every weekday.
                found = _DATE_PART.findall(folded(names.format({"day": datetime(2024, month, 15)})))
                words |= dict.fromkeys(found, str(month) if are_months else "")
    return words
