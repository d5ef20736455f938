"""Finds the documents that meet a filter, in memory or in a stream, and says why if none does."""

import random
import re
import warnings
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass, field
from functools import cache
from typing import TYPE_CHECKING, Any, Protocol

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from termweight import arrow
from termweight.cells import cell_key, cell_text, column_text, find_column, folded, require_column
from termweight.documents.bounds import INCOMPARABLE, in_periods, within, witnesses
from termweight.documents.columns import Distinct
from termweight.documents.conditions import Condition, Filter, how_to_compare, looks_like_range
from termweight.documents.ids import Ids
from termweight.documents.spellings import SCALE_LABEL
from termweight.errors import TermweightError

if TYPE_CHECKING:
    from termweight.reading import Batch
    from termweight.reading.report import Report

Mask = NDArray[np.bool_]

_EXAMPLES = 5
_BETWEEN_MEMBERS = "[;|]|, "
_KEPT_MASK_BYTES = 64 << 20
_MOST_KEPT_MASKS = 4096


class Documents(Protocol):
    @property
    def ids(self) -> Ids: ...
    @property
    def columns(self) -> Iterable[str]: ...
    def column(self, name: str) -> pa.Array: ...


@dataclass
class Sieve:
    """One use of a filter. It notes what it meets in each part of the input, for `conclude`."""

    filter: Filter
    # By column and way of spelling: a cell from anywhere in a stream, as `survey` finds them.
    witnesses: dict[tuple[str, object], str] = field(default_factory=dict)
    seen: int = 0
    kept: int = 0
    columns: dict[str, None] = field(default_factory=dict)
    met: set[Condition] = field(default_factory=set)
    examples: dict[str, list[str]] = field(default_factory=dict)
    # By column: whether any cell could be compared with a range's ends, and one that could not.
    ordered: set[str] = field(default_factory=set)
    unordered: dict[str, str] = field(default_factory=dict)
    # By column: a text that lists a wanted value among others.
    listing: dict[str, str] = field(default_factory=dict)

    def mask(self, ids: pa.Array, names: Iterable[str], cells: Callable[[str], Distinct]) -> Mask:
        """Marks the documents that meet the filter. A column that these lack counts as blank."""
        names = list(names)
        self.columns |= dict.fromkeys(names)
        kept = np.ones(len(ids), bool)
        for condition in self.filter:
            if _names_ids(condition.column, names):
                meets = self._ids_meeting(condition, ids)
            else:
                name = find_column(condition.column, names)
                distinct = Distinct(pa.nulls(len(ids))) if name is None else cells(name)
                meets = self._cells_meeting(condition, distinct)
            meets ^= condition.negated
            if meets.any():
                self.met.add(condition)
            kept &= meets
        self.seen += len(ids)
        self.kept += int(np.count_nonzero(kept))
        return kept

    def survey(self, batches: Iterable["Batch"]) -> None:
        """A first pass for ranges: whether 1.200 is 1200 may show only in another batch."""
        for batch in batches if self.filter.ranged_columns else ():
            for name in self.filter.ranged_columns:
                found = witnesses(Distinct(batch.column(name)).values)
                self.witnesses |= {(name, way): cell for way, cell in found.items()}

    def sift(self, batches: Iterable["Batch"]) -> Iterator["Batch"]:
        """What is left of each batch, unless that is nothing."""
        return filter(len, map(self._sifted, batches)) if self.filter else iter(batches)

    def add(self, other: "Sieve") -> None:
        """Takes in what was noted of a later part of the same input."""
        self.seen += other.seen
        self.kept += other.kept
        self.columns |= other.columns
        self.met |= other.met
        self.examples = other.examples | self.examples
        self.ordered |= other.ordered
        self.unordered = other.unordered | self.unordered
        self.listing = other.listing | self.listing

    def finish(self, report: "Report") -> None:
        """Ends a pass over a stream, which has to leave something to work on."""
        if self.filter:
            warn(self.conclude(must_keep=True))
            report.note(kept_note(self.kept))

    def conclude(self, must_keep: bool = False) -> list[str]:
        """Refuses a filter that is mistaken, and returns what else the user should be told."""
        if not self.seen:
            return []
        for condition in self.filter:
            if not _names_ids(condition.column, self.columns):
                _require(condition.column, self.columns)
            if condition not in self.met:
                for value in filter(looks_like_range, condition.values):
                    raise how_to_compare(condition.column, value)
        remarks = [
            f"Some cells of {name!r} have the value among others, such as {cell[:60]!r}, and so do "
            "not equal it. To mean them too, give each as a value of its own."
            for name, cell in self.listing.items()
        ]
        for name, cell in self.unordered.items():
            problem = f"of {name!r} cannot be compared with the range, such as {cell!r}"
            advice = "Numbers are written as 1200.5, and dates as 2022-03-01."
            if name not in self.ordered:
                raise TermweightError(f"The cells {problem}. {advice}")
            remarks.append(f"Some cells {problem}, and so are outside it. {advice}")
        if must_keep and not self.kept:
            raise TermweightError(self._why_empty())
        return remarks if self.kept else [*remarks, self._why_empty()]

    def _sifted(self, batch: "Batch") -> "Batch":
        names = [*batch.cells, *batch.origin]
        kept = self.mask(batch.ids, names, lambda name: Distinct(batch.column(name)))
        return batch if kept.all() else batch.take(np.flatnonzero(kept))

    def _why_empty(self) -> str:
        start = f"The filter leaves none of the {self.seen:,} documents"
        for condition in self.filter:
            if condition not in self.met:
                shown = ", ".join(map(repr, self.examples.get(condition.column, [])))
                has = f"has values such as {shown}" if shown else "is blank"
                return f"{start}: none has {condition}. That column {has}."
        together = " and ".join(map(str, self.filter))
        return f"{start}: some meet each condition, but none has {together}."

    def _ids_meeting(self, condition: Condition, ids: pa.Array) -> Mask:
        """An id equals only itself, as two documents may have ids that are alike."""
        self._note_examples(condition, ids)
        wanted = arrow.from_strings(list(condition.values))
        meets = arrow.to_numpy(pc.is_in(ids.cast(arrow.TEXT), value_set=wanted)).copy()
        if condition.ranges:
            meets |= self._cells_meeting(condition._replace(values=frozenset()), Distinct(ids))
        return meets

    def _cells_meeting(self, condition: Condition, distinct: Distinct) -> Mask:
        self._note_examples(condition, distinct.values)
        wanted = np.zeros(len(distinct.values), bool)
        for value in condition.values:
            wanted[distinct.places.get(cell_key(value), [])] = True
        cells = distinct.values
        elsewhere = [cell for (name, _), cell in self.witnesses.items() if name == condition.column]
        wanted[in_periods(condition.values, distinct, elsewhere, condition.column)] = True
        if condition.values and cells.type == arrow.TEXT:
            self._note_members(condition, cells)
            wanted |= _labelled_points(condition.values, cells)
        if elsewhere and cells.type == arrow.TEXT:
            cells = pa.concat_arrays([cells, arrow.from_strings(elsewhere)])
        for bounds in condition.ranges:
            answers = within(bounds, cells, condition.column)[: len(wanted)]
            wanted |= answers == 1
            if (answers != INCOMPARABLE).any():
                self.ordered.add(condition.column)
            others = distinct.values.filter(arrow.from_numpy(answers == INCOMPARABLE))
            for text in _first_texts(others):
                self.unordered.setdefault(condition.column, text)
        return distinct.rows_with(wanted)

    def _note_members(self, condition: Condition, cells: pa.Array) -> None:
        """A form saves several ticked answers in one cell, but "Paris, Texas" is one answer."""
        values = set(map(folded, condition.values)) - {""}
        for cell in cells.filter(pc.match_substring_regex(cells, _BETWEEN_MEMBERS)).to_pylist():
            members = map(folded, re.split(_BETWEEN_MEMBERS, cell))
            if folded(cell) not in values and not values.isdisjoint(members):
                self.listing.setdefault(condition.column, cell)
                break

    def _note_examples(self, condition: Condition, cells: pa.Array) -> None:
        if texts := _first_texts(cells):
            self.examples.setdefault(condition.column, texts)


def _labelled_points(values: Iterable[str], cells: pa.Array) -> Mask:
    """The cells such as "5 - Excellent" whose number is among the values."""
    points = [key for key in map(cell_key, values) if re.fullmatch(r"-?\d{1,3}", key)]
    if not points:
        return np.zeros(len(cells), bool)
    pattern = rf"^\s*(?:{'|'.join(points)}){SCALE_LABEL}$"
    return arrow.to_numpy(pc.match_substring_regex(column_text(cells), pattern))


def _first_texts(cells: pa.Array) -> list[str]:
    texts = map(cell_text, arrow.to_list(cells[: 2 * _EXAMPLES]))
    return [text[:40] for text in texts if text.strip()][:_EXAMPLES]


def _names_ids(name: str, columns: Collection[str]) -> bool:
    return name == "id" or (name not in columns and folded(name) == "id")


def _require(name: str, columns: Collection[str]) -> None:
    if name not in columns:
        spellings = {folded(column): column for column in columns}  # Files may differ in these.
        require_column(name, {"id": "id", **spellings}.values())


def kept_note(count: int) -> str:
    return f"the filter keeps {count:,}"


def warn(remarks: Iterable[str]) -> None:
    for remark in remarks:
        warnings.warn(remark, stacklevel=4)


class Selector:
    """Filters documents that do not change, and remembers the work. Threads may share one."""

    def __init__(self, documents: Documents, must_keep: bool = False) -> None:
        self._documents, self._must_keep = documents, must_keep
        self._cells = cache(lambda name: Distinct(documents.column(name)))
        self._known: dict[Filter, tuple[Mask, list[str]]] = {}

    def mask(self, where: Any) -> Mask:
        asked = Filter.of(where)
        known = self._known.get(asked)
        if known is None:
            sieve, documents = Sieve(asked), self._documents
            kept = sieve.mask(documents.ids.to_arrow(), documents.columns, self._cells)
            if len(self._known) >= min(_KEPT_MASK_BYTES // (len(kept) + 1) + 1, _MOST_KEPT_MASKS):
                # Dropping the oldest would drop the next one needed, where filters take turns.
                self._known.pop(random.choice(list(self._known)), None)
            known = self._known[asked] = kept, sieve.conclude(self._must_keep)
        warn(known[1])
        return known[0]
