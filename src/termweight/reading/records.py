"""Parsed JSON values as rows. A nested object's fields become columns named `outer.inner`."""

from collections import Counter
from collections.abc import Iterable
from itertools import chain
from typing import Any

from termweight import limits
from termweight.reading.cells import cell_text, folded

Row = dict[str, str]

MANY_FIELDS = 200
_RARE = 0.05


def as_row(value: Any) -> Row:
    """A value that is no object is a row with one column, `text`."""
    row: Row = {}
    _add_fields(row, "", value if isinstance(value, dict) else {"text": value}, 0)
    return row


def _add_fields(row: Row, prefix: str, fields: dict[str, Any], depth: int) -> None:
    if depth >= limits.JSON_DEPTH:
        raise RecursionError
    for key, value in fields.items():
        if isinstance(value, dict):
            _add_fields(row, f"{prefix}{key}.", value, depth + 1)
        else:
            row[prefix + key] = cell_text(value)


def as_columns(rows: list[Row], wanted: Iterable[str]) -> dict[str, list[str]]:
    """Fields that differ only in case or spacing are one column, unless a row has both.

    An object keyed by words or dates has no end of fields. So where there are very many, the rare
    ones are left out unless they are `wanted`.
    """
    uses = Counter(chain.from_iterable(rows))
    fewest = len(rows) * _RARE if len(uses) > MANY_FIELDS else 0
    kept = {"text", "id", *map(folded, wanted)}
    columns: dict[str, list[str]] = {}
    spellings: dict[str, str] = {}
    homes: dict[str, str] = {}
    for position, row in enumerate(rows):
        for field, cell in row.items():
            if field not in homes:
                if uses[field] < fewest and folded(field) not in kept:
                    continue
                usual = spellings.setdefault(folded(field), field)
                homes[field] = field if usual in row else usual
                columns.setdefault(homes[field], [""] * len(rows))
            columns[homes[field]][position] = cell
    return columns


def values_in(document: Any, text_fields: Iterable[str]) -> list[Any]:
    """The rows of a JSON document, in the shapes that programs commonly write."""
    if not isinstance(document, dict):
        return document if isinstance(document, list) else [document]
    wanted = {folded(field) for field in text_fields} or {"text"}
    values = list(document.values())
    lists = [v for v in values if isinstance(v, list) and v and isinstance(v[0], dict)]
    if document.keys() >= {"columns", "data"} and not lists and _all(values, list):
        return [
            dict(zip(document["columns"], row, strict=False))
            for row in document["data"]
            if isinstance(row, list)
        ]
    if any(folded(key) in wanted and isinstance(v, str) for key, v in document.items()):
        return [document]
    if lists:
        return max(lists, key=len)
    if _all(values, list) and len(set(map(len, values))) == 1:
        return [dict(zip(document, row, strict=True)) for row in zip(*values, strict=True)]
    if _all(values, dict):
        return _columns_or_rows(document, wanted)
    if _all(values, str):
        return [{"id": key, "text": text} for key, text in document.items()]
    wrappers = [value for value in values if isinstance(value, dict | list)]
    return values_in(wrappers[0], wanted) if len(wrappers) == 1 else [document]


def _columns_or_rows(document: dict[str, dict[str, Any]], wanted: set[str]) -> list[Any]:
    """Objects in an object: columns keyed by row as pandas writes them, or rows keyed by id."""
    first = next(iter(document.values()))
    if wanted & set(map(folded, document)) or all(map(str.isdecimal, first)):
        return [{name: column.get(key) for name, column in document.items()} for key in first]
    if len(document) == 1 and any(isinstance(value, list) for value in first.values()):
        return values_in(first, wanted)
    return [{"id": key} | row for key, row in document.items()]


def _all(values: list[Any], kind: type) -> bool:
    return bool(values) and all(isinstance(value, kind) for value in values)
