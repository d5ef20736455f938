"""The one rule for a table's names and cells: which column is meant, and which cells are equal.

A value means the same whichever format it was saved in, so every rule starts from its text.
"""

import json
import re
import unicodedata
from collections.abc import Iterable
from datetime import UTC, datetime
from decimal import Decimal
from typing import Any

import numpy as np
import pyarrow as pa

from termweight import arrow
from termweight.errors import TermweightError, unknown_choice

_INVISIBLE = re.compile("[\u00ad\u200b\u200e\u200f\u2060\ufeff]")
# An exponent needs its sign, as programs write it: without one, 12e3 is more likely a code.
_NUMBER = re.compile(r"[-+]?(\d+(\.\d*)?|\.\d+)(e[-+]\d{1,3})?", re.ASCII)
_CODE = re.compile(r"\+|-?0\d")  # +44 and 007 would lose something as numbers.
_MOMENT = re.compile(r"\d{4}-\d\d-\d\d([t ]\d\d:\d\d.*)?", re.ASCII)


def folded(text: str) -> str:
    """Without the differences that people do not notice: letter case, spacing, Unicode's forms."""
    if not text.isascii():
        text = unicodedata.normalize("NFKC", _INVISIBLE.sub("", text)).replace("İ", "i")
    return " ".join(text.casefold().split())


def find_column(name: str, names: Iterable[str]) -> str | None:
    """The one of `names` that `name` means, if any: itself, or else the only one like it."""
    candidates = list(names)
    if name in candidates:
        return name
    wanted = folded(name)
    alike = [other for other in candidates if folded(other) == wanted]
    if len(alike) > 1:
        raise TermweightError(
            f"The column {name!r} could be {' or '.join(map(repr, alike))}. Write it exactly."
        )
    return alike[0] if alike else None


class UnknownColumnError(TermweightError):
    """A name means none of a table's columns."""


def require_column(name: str, names: Iterable[str]) -> str:
    """As `find_column`, but a name that means none is an error that lists them."""
    candidates = list(names)
    found = find_column(name, candidates)
    if found is None:
        raise UnknownColumnError(unknown_choice("column", name, candidates))
    return found


def one_or_several(given: Any) -> list[Any]:
    """The values of an argument that may be a single one, such as a string, or any list of them."""
    given = given.to_pylist() if hasattr(given, "to_pylist") else given
    return list(given) if is_several(given) else [given]


def is_several(given: Any) -> bool:
    return isinstance(given, Iterable) and not isinstance(given, str | bytes)


def cell_text(cell: Any) -> str:
    """A cell as a spreadsheet shows it: 7.0 is 7, a missing one is "", and a list has lines."""
    if isinstance(cell, str):
        return cell
    if isinstance(cell, list | tuple | np.ndarray):
        return "\n".join(map(cell_text, cell))
    if isinstance(cell, np.datetime64):
        cell = cell.astype("datetime64[us]").item()
    if cell is None or type(cell).__name__ == "NAType" or cell != cell:
        return ""
    if isinstance(cell, bool | np.bool_):
        return str(cell).lower()
    if isinstance(cell, float | np.floating) and cell.is_integer():
        return str(int(cell))
    if isinstance(cell, dict):
        present = {key: item for key, item in sorted(cell.items()) if item is not None}
        return json.dumps(present, ensure_ascii=False, default=str)
    if isinstance(cell, bytes):
        return cell.decode("utf-8", "replace")
    if isinstance(cell, datetime):
        return str(cell).removesuffix(" 00:00:00")  # Data frames keep a date as its midnight.
    return str(cell)


def column_text(column: pa.Array | pa.ChunkedArray) -> pa.Array:
    """`cell_text` of each cell, as large_string."""
    column = arrow.plain(column)
    if column.type == arrow.TEXT or pa.types.is_integer(column.type):
        column = column.cast(arrow.TEXT)
        return column.fill_null(arrow.literal("")) if column.null_count else column
    if pa.types.is_float32(column.type):  # Widened directly, 0.1 would be 0.10000000149.
        column = column.cast(arrow.TEXT).cast(pa.float64())
    return arrow.from_strings(list(map(cell_text, arrow.to_list(column))))


def cell_key(cell: Any) -> str:
    """What equal cells have in common, and no others. It is "" for a blank one."""
    text = folded(cell_text(cell))
    if text[:1].isalpha():
        return text
    if not _CODE.match(text) and (number := as_number(text)) is not None:
        digits = f"{number:f}" if number else "0"
        return digits.rstrip("0").removesuffix(".") if "." in digits else digits
    return cell_text(as_moment(text) or text)


def as_number(key: str) -> Decimal | None:
    """The number that a key stands for, with every digit."""
    return Decimal(key) if _NUMBER.fullmatch(key) else None


def as_period_start(key: str) -> datetime | None:
    """As `as_moment`, and for a month such as 2024-03 its first day."""
    return as_moment(key) or as_moment(f"{key}-01")


def as_moment(key: str) -> datetime | None:
    """The date or time that a key stands for, year first. One with a zone is moved to UTC."""
    if not _MOMENT.fullmatch(key):
        return None
    try:
        moment = datetime.fromisoformat(key.upper())
        return moment.astimezone(UTC).replace(tzinfo=None) if moment.tzinfo else moment
    except (ValueError, OverflowError):
        return None
