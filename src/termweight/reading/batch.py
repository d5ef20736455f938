"""A run of documents, and the columns that came with them."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from termweight import arrow
from termweight.cells import find_column, folded
from termweight.reading.locations import Locations
from termweight.reading.sources import Source
from termweight.reading.values import joined

# By name. A column that is large and seldom wanted is a function that reads it.
Cells = dict[str, pa.Array | Callable[[], pa.Array]]


@dataclass(frozen=True)
class Batch:
    """A few megabytes of documents.

    Attributes:
        texts: large_string, valid UTF-8, with no nulls.
        ids: The same.
        cells: The columns, as the file had them.
        used: Those of them that the texts and ids were taken from.
        table: The file, if the ids are from one of its columns and so might repeat.
        rows: The row of that file that each document came from, counted from 1.
        positions: The row of `cells` for each document, if they are not one for one.
        origin: The columns `file` and `folder`, where several files are read; and a passage's.
        locations: The file and line of each.
        source_column: For passages, that of `origin` which has the id of each one's document.
        searched: The columns that a search looks in as well as the texts.
    """

    texts: pa.Array
    ids: pa.Array
    cells: Cells
    used: tuple[str, ...] = ()
    table: Source | None = None
    rows: NDArray[np.int64] | None = None
    positions: pa.Array | None = None
    origin: dict[str, pa.Array] = field(default_factory=dict)
    locations: Locations | None = None
    source_column: str | None = None
    searched: tuple[str, ...] = ()

    def __len__(self) -> int:
        return len(self.texts)

    def take(self, chosen: NDArray[np.int64], texts: pa.Array | None = None) -> "Batch":
        """Some of its documents, with other `texts` if they are given."""
        places = arrow.from_numpy(chosen)
        return replace(
            self,
            texts=self.texts.take(places) if texts is None else texts,
            ids=self.ids.take(places),
            rows=None if self.rows is None else self.rows[chosen],
            positions=places if self.positions is None else self.positions.take(places),
            origin={name: cells.take(places) for name, cells in self.origin.items()},
            locations=self.locations and self.locations.take(chosen),
        )

    def renamed(self, ids: pa.Array) -> "Batch":
        sources = {self.source_column: wholes(ids, 1)} if self.source_column else {}
        return replace(self, ids=ids, origin=self.origin | sources)

    def lower_by(self, lines: Sequence[int] | NDArray[np.integer]) -> "Batch":
        """With each document so many lines further down its file."""
        return replace(self, locations=self.locations and self.locations.lower_by(lines))

    def column(self, name: str) -> pa.Array:
        """A cell for each document, or nulls if this batch has no such column."""
        if found := find_column(name, self.cells):
            cells = self.cells[found]
            cells = arrow.plain(cells() if callable(cells) else cells)
            return cells if self.positions is None else cells.take(self.positions)
        return arrow.plain(self.origin[name]) if name in self.origin else pa.nulls(len(self))


class Columns(Mapping[str, pa.ChunkedArray]):
    """The columns of some batches as they went in. Each is put together when first asked for.

    Attributes:
        own: The names of the user's columns, in their order. The rest are `file` and `folder`.
        others: What is worth storing for filters: all but the texts, the ids and any vectors.
        searched: Those that a search looks in as well as the texts.
    """

    def __init__(self, batches: list[Batch]) -> None:
        self._batches = batches
        self._joined: dict[str, pa.ChunkedArray] = {}
        self.own = _united(batch.cells for batch in batches)
        self._names = _united([self.own, *(batch.origin for batch in batches)])
        self.others = _united(
            [n for n, c in (b.cells | b.origin).items() if n not in b.used and not callable(c)]
            for b in batches
        )
        self.searched = _united(batch.searched for batch in batches)

    def __setstate__(self, state: dict[str, list[Batch]]) -> None:
        """For a Corpus that release 0.1.0 pickled, whose batches have only these fields."""
        Columns.__init__(self, [Batch(old.texts, old.ids, old.cells) for old in state["_batches"]])

    def __getitem__(self, name: str) -> pa.ChunkedArray:
        found = find_column(str(name), self._names)
        if found is None:
            raise KeyError(name)
        if found not in self._joined:
            self._joined[found] = joined([batch.column(found) for batch in self._batches])
        return self._joined[found]

    def __contains__(self, name: object) -> bool:
        return find_column(str(name), self._names) is not None

    def __iter__(self) -> Iterator[str]:
        return iter(self._names)

    def __len__(self) -> int:
        return len(self._names)


def numbered(prefix: pa.Array | pa.Scalar | None, numbers: NDArray[np.int64]) -> pa.Array:
    """`prefix:number`, or the number alone."""
    digits = arrow.from_numpy(numbers).cast(arrow.TEXT)
    if prefix is None:
        return digits
    return pc.binary_join_element_wise(prefix, digits, arrow.literal(":"))


def numbered_parts(prefix: pa.Array | None, owners: NDArray[np.int64]) -> pa.Array:
    """The parts of a document are `id:1`, `id:2` and so on."""
    return numbered(prefix, np.arange(len(owners)) - owners.searchsorted(owners) + 1)


def wholes(ids: pa.Array, cuts: int) -> pa.Array:
    """`trip.md` for `trip.md:3`: what each is a part of, so many cuts back."""
    return pc.replace_substring_regex(ids, rf"(:\d+){{1,{cuts}}}$", "") if cuts else ids


def _united(groups: Iterable[Iterable[str]]) -> list[str]:
    """Names that differ only in case or spacing are one, unless a single table has both."""
    names: list[str] = []
    for group in dict.fromkeys(map(tuple, groups)):
        known = set(map(folded, names))
        names += [name for name in group if folded(name) not in known]
    return names
