"""A run of documents, and the columns that came with them."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from termweight import arrow
from termweight.reading.cells import Block, as_values, find_column, folded
from termweight.reading.sources import Source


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
    """

    texts: pa.Array
    ids: pa.Array
    cells: Block
    used: tuple[str, ...] = ()
    table: Source | None = None
    rows: NDArray[np.int64] | None = None

    def __len__(self) -> int:
        return len(self.texts)

    @property
    def columns(self) -> "Columns":
        return Columns([self])


class Columns(Mapping[str, pa.ChunkedArray]):
    """The columns of some batches, as strings, with null for a blank cell.

    A name is found in any letter case. A column is converted when it is first asked for.
    """

    def __init__(self, batches: list[Batch]) -> None:
        self._batches = batches
        self._names: list[str] = []
        self._converted: dict[str, pa.ChunkedArray] = {}
        for names in dict.fromkeys(tuple(batch.cells) for batch in batches):
            known = set(map(folded, self._names))
            self._names += [name for name in names if folded(name) not in known]

    def __getitem__(self, name: str) -> pa.ChunkedArray:
        found = find_column(str(name), self._names)
        if found is None:
            raise KeyError(name)
        if found not in self._converted:
            parts = [_values(batch, found) for batch in self._batches]
            self._converted[found] = pa.chunked_array(parts, arrow.TEXT)
        return self._converted[found]

    def __contains__(self, name: object) -> bool:
        return find_column(str(name), self._names) is not None

    def __iter__(self) -> Iterator[str]:
        return iter(self._names)

    def __len__(self) -> int:
        return len(self._names)


def _values(batch: Batch, name: str) -> pa.Array:
    found = find_column(name, batch.cells)
    return pa.nulls(len(batch), arrow.TEXT) if found is None else as_values(batch.cells[found])
