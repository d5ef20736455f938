"""Numbers and dates as a country writes them, such as 12,50 € or 03.01.2024."""

import re
from collections.abc import Callable
from contextlib import suppress
from datetime import datetime
from functools import partial

from termweight.cells import cell_key, folded
from termweight.errors import TermweightError

_CURRENCY = r"(?:(?:us|[acr])?\$|[£€¥₹₩₽₺]|usd|eur|gbp|chf|kr\.?|zł|kč)"
_AMOUNT = re.compile(
    rf"([-−(]|\+|) ?({_CURRENCY})? ?([-−]?)(\d(?:[\d.,' ’]*\d)?) ?(?:{_CURRENCY})?\)?", re.ASCII
)
_DAY = re.compile(
    r"(?:[a-z]{3,9}, )?(\d{1,4}|[a-z]{3,9})([-./ ]) ?(\d\d?|[a-z]{3,9})(?:st|nd|rd|th)?[-./, ]+"
    r"(\d{1,4})(?:,? (\d\d?):(\d\d)(?::(\d\d))? ?([ap]m)?)?",
    re.ASCII,
)
_DAY_WITH_UNITS = re.compile(r"(\d{4}) ?[年년] ?(\d\d?) ?[月월] ?(\d\d?) ?[日일]", re.ASCII)
_MONTHS = "jan feb mar apr may jun jul aug sep oct nov dec".split()  # noqa: SIM905
# As in POSIX, 69 is 1969 and 68 is 2068.
_FIRST_YEAR = 1969


def readings(cells: list[str]) -> list[list[str]]:
    """The cells in plain form, under each of the two conventions that the column leaves open."""
    texts = list(map(folded, cells))
    amounts = _under_each(texts, partial(_amount, "."), partial(_amount, ","))
    days = _under_each(texts, partial(_day, True), partial(_day, False))
    return [
        [amount or day or text for amount, day, text in zip(*both, texts, strict=True)]
        for both in zip(amounts, days, strict=True)
    ]


def conventions_met(text: str) -> tuple[bool, ...]:
    """Whether it can be read with a decimal point, a decimal comma, the day first, and not."""
    fits = _amount(".", text), _amount(",", text), _day(True, text), _day(False, text)
    return tuple(map(bool, fits))


def as_plain_dates(keys: list[str]) -> list[str]:
    """Year first, if all of them are dates and can be read in only one way. Otherwise none."""
    if not all(_day(True, key) or _day(False, key) for key in keys):
        return []
    one, other = _under_each(keys, partial(_day, True), partial(_day, False))
    return one if one == other else []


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


def _day(is_day_first: bool, text: str) -> str:
    if not (found := _DAY.fullmatch(_DAY_WITH_UNITS.sub(r"\1-\2-\3", text))):
        return ""
    day, mark, month, year, hours, minutes, seconds, half = found.groups("")
    if len(day) == 4 and day.isdigit():
        year, day = day, year
    elif day.isalpha() or not (is_day_first or month.isalpha() or mark == "."):
        day, month = month, day
    with suppress(ValueError):
        hour = int(hours or 0)
        moment = datetime(
            int(year) if len(year) == 4 else _FIRST_YEAR + (int(year) - _FIRST_YEAR) % 100,
            _MONTHS.index(month[:3]) + 1 if month.isalpha() else int(month),
            int(day),
            hour % 12 + 12 * (half == "pm") if half else hour,
            int(minutes or 0),
            int(seconds or 0),
        )
        return str(moment) if len(year) in (2, 4) else ""
    return ""
