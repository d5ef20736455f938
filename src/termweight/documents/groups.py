"""Sorts documents into groups by a value for each, as `by` and a classifier's labels do."""

import re
import warnings
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
import pyarrow as pa
from numpy.typing import DTypeLike, NDArray

from termweight.cells import as_number, cell_key, cell_text, folded, one_or_several
from termweight.documents.collection import Collection
from termweight.documents.columns import Distinct, as_column
from termweight.documents.spellings import as_plain_dates
from termweight.errors import TermweightError, unknown_choice

if TYPE_CHECKING:
    from scipy.sparse import csr_matrix

_MOST_LISTED = 60
_PART_OF_A_YEAR = re.compile(r"^([qht][1-4])\W+(\d{4})$")  # Such as "Q3 2023".
_CALENDAR = (
    "january february march april may june july august september october november december",
    "monday tuesday wednesday thursday friday saturday sunday",
)
_CALENDAR_PLACES = [
    {spelling: place for place, name in enumerate(names.split()) for spelling in (name, name[:3])}
    for names in _CALENDAR
]


class ColumnNames(tuple[str, ...]):
    """Names of columns, which are never taken for a label for each document."""

    __slots__ = ()


class Groups(NamedTuple):
    """Document `i` is in the group `labels[codes[i]]`, or in none if its code is -1."""

    codes: NDArray[np.int64]
    labels: list[Any]

    def membership(self, dtype: DTypeLike) -> "csr_matrix":
        """A row for each group, with a 1 for each of its documents: a product adds theirs up."""
        from scipy.sparse import csr_matrix

        members = np.flatnonzero(self.codes >= 0)
        entries = np.ones(len(members), dtype), (self.codes[members], members)
        return csr_matrix(entries, (len(self.labels), len(self.codes)))

    def in_natural_order(self) -> "Groups":
        """Groups with the same label become one."""
        ordered = _in_natural_order(list(dict.fromkeys(self.labels)))
        places = {label: place for place, label in enumerate(ordered)}
        return Groups(np.array([*map(places.get, self.labels), -1], np.int64)[self.codes], ordered)

    @classmethod
    def by(cls, collection: Collection, by: Any) -> "Groups":
        """From a column's name, a list of such names, or a value for each document."""
        if isinstance(by, str):
            refuse_text(collection, by)
        elif names := column_names(collection, by):
            return _combined([cls.by(collection, name) for name in names])
        elif isinstance(by, Iterable) and not hasattr(by, "__len__"):
            by = list(by)
        are_tuples = isinstance(by, list) and all(type(label) is tuple for label in by)
        if are_tuples and len(set(map(len, by))) == 1:
            return _combined([cls.by(collection, values) for values in zip(*by, strict=True)])
        groups = groups_of_column(named_or_given(collection, by, "by"))
        if len(collection) and not groups.labels:
            source = f"The column {by!r}" if isinstance(by, str) else "by"
            raise TermweightError(f"{source} is empty, so it makes no groups. Choose another.")
        return groups.in_natural_order()


def column_names(collection: Collection, by: Any) -> list[str]:
    """The columns that `by` names, or none if it has a label for each document."""
    if isinstance(by, str | ColumnNames):
        return [by] if isinstance(by, str) else list(by)
    if not isinstance(by, list | tuple):
        return []
    known = set(map(folded, collection.columns))
    found = (isinstance(name, str) and folded(name) in known for name in by)
    could_be_labels = len(by) == len(collection)
    are_names = all(found) if could_be_labels else any(found)
    return list(by) if are_names and all(isinstance(name, str) for name in by) else []


def _combined(parts: list[Groups]) -> Groups:
    """A group for each combination that occurs. A document with a blank among them is in none."""
    if len(parts) == 1:
        return parts[0]
    table = np.column_stack([part.codes for part in parts])
    filled = (table >= 0).all(axis=1)
    combinations, places = np.unique(table[filled], axis=0, return_inverse=True)
    codes = np.full(len(table), -1, np.int64)
    codes[filled] = places.ravel()
    labels = [
        " / ".join(cell_text(part.labels[code]) for part, code in zip(parts, row, strict=True))
        for row in combinations
    ]
    if len(codes) and not labels:
        raise TermweightError("No document has a value in every one of by. Choose fewer columns.")
    return Groups(codes, labels)


def positions_among(labels: Sequence[Any], wanted: Any, kind: str = "group") -> list[int]:
    """Where one label, or each of several, is: as it is written, or else as an equal cell."""
    names = one_or_several(wanted)
    for key in str, cell_key:
        places = {key(label): place for place, label in enumerate(labels)}
        if not (unknown := [name for name in names if key(name) not in places]):
            return [places[key(name)] for name in names]
    raise unknown_choice(kind, unknown[0], map(cell_text, labels[:_MOST_LISTED]))


def named_or_given(collection: Collection, given: Any, argument: str) -> pa.Array:
    if isinstance(given, str):
        return collection.column(given)
    return as_column(given, len(collection), argument)


def groups_of_column(column: pa.Array) -> Groups:
    """Equal cells are one group, under their commonest spelling. "9" comes before "10"."""
    distinct = Distinct(column)
    codes = distinct.codes
    if distinct.rows is not None:
        if len(codes) > len(column):
            raise several_labels()
        codes = codes[np.argsort(distinct.rows)]
    uses: Counter[tuple[str, Any]] = Counter()
    for cell, key, count in zip(distinct.cells, distinct.keys, np.bincount(codes), strict=True):
        uses[key, " ".join(cell.split()) if isinstance(cell, str) else cell] += count
    names: dict[str, Any] = {}
    respelt = {}
    for (key, label), _ in uses.most_common():
        if key and names.setdefault(key, label) != label:
            respelt[label] = names[key]
    if respelt:
        label, name = next(iter(respelt.items()))
        more = f", and {len(respelt) - 1:,} more likewise" if len(respelt) > 1 else ""
        warnings.warn(f"The label {label!r} is taken as {name!r}{more}.", stacklevel=2)
    numbers = {key: number for key in names if (number := as_number(key)) is not None}
    order = sorted(names, key=(numbers if len(numbers) == len(names) else names).__getitem__)
    places = {key: place for place, key in enumerate(order)}
    renumbered = np.array([places.get(key, -1) for key in distinct.keys], np.int64)
    return Groups(renumbered[codes], [names[key] for key in order])


def refuse_text(collection: Collection, name: str) -> None:
    texts, column = collection.texts, collection.column(name)
    pairs = ((texts[row], cell_text(cell.as_py())) for row, cell in enumerate(column))
    is_text = pa.types.is_large_string(column.type) and column.null_count < len(column)
    if is_text and all(text.strip() == cell.strip() for text, cell in pairs):
        raise text_as_label(name)


def text_as_label(column: str) -> TermweightError:
    return TermweightError(
        f"The column {column!r} cannot be both text and label: that gives the answer away. "
        "Name another as the text, with --text (text= in Python)."
    )


def several_labels() -> TermweightError:
    return TermweightError(
        "Each text takes one label, not a list. Take each in turn, with --where (where in Python)."
    )


def _in_natural_order(labels: list[Any]) -> list[Any]:
    """Numbers by size, months and weekdays by the calendar, and "week 2" before "week 10"."""
    keys = list(map(cell_key, labels))
    order: list[Any] = list(map(as_number, keys))
    for places in _CALENDAR_PLACES:
        order = list(map(places.get, keys)) if None in order else order
    if None in order:
        keys = as_plain_dates(keys) or [_PART_OF_A_YEAR.sub(r"\2 \1", key) for key in keys]
        order = [re.sub("[0-9]+", lambda digits: digits[0].zfill(20), key) for key in keys]
    return [labels[place] for place in sorted(range(len(labels)), key=order.__getitem__)]
