"""The result of match as a Table. Texts and shared terms are fetched only when they are read."""

from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from termweight.collection import Collection
from termweight.engine.texts import Texts, as_texts
from termweight.kernels.pairs import Neighbours
from termweight.matching.space import Space
from termweight.output.table import Table

_FEW_ROWS = 1000


def pair_table(
    left: Collection,
    right: Collection,
    found: Neighbours,
    unmatched: NDArray[np.bool_],
    explaining: Space | None,
) -> Table:
    """A row for each pair and for each `unmatched` left row, in the order of the left list."""
    sizes = np.diff(found.indptr) + unmatched
    left_rows = np.repeat(np.arange(len(left)), sizes)
    is_pair = np.repeat(~unmatched, sizes)

    def with_gaps(column: Callable[[], Any]) -> Callable[[], Any]:
        return (lambda: _spread(column(), is_pair)) if unmatched.any() else column

    in_arrow = cache(lambda collection: as_texts(collection.texts.to_arrow()))

    def texts(collection: Collection, rows: NDArray[Any]) -> Texts:
        # Converting the whole list once is quicker than converting its texts again and again.
        repeated = len(rows) > max(len(collection) // 2, _FEW_ROWS)
        return (in_arrow(collection) if repeated else collection.texts).take(rows)

    columns = {
        "left_id": left.ids.take(left_rows),
        "right_id": with_gaps(lambda: right.ids.take(found.rows)),
        "score": with_gaps(lambda: found.scores),
        "left_text": lambda: texts(left, left_rows),
        "right_text": with_gaps(lambda: texts(right, found.rows)),
    }
    if explaining is not None:
        columns["shared"] = with_gaps(lambda: _shared(explaining, left, right, found))
    return Table(columns)


def _shared(space: Space, left: Collection, right: Collection, found: Neighbours) -> Any:
    from termweight import arrow

    paired, places = np.unique(found.rows, return_inverse=True)
    lefts = space.vectors(left.texts, right.threads)
    rights = space.vectors(right.texts.take(paired), right.threads)
    return arrow.from_strings(
        space.shared_terms(lefts, found.owners(), rights, places.astype(np.int32))
    )


def _spread(values: Any, present: NDArray[np.bool_]) -> Any:
    """`values` in the places that are `present`, and nulls in the others."""
    import pyarrow as pa

    validity = np.packbits(present, bitorder="little")
    buffers = [pa.py_buffer(validity), pa.py_buffer(np.cumsum(present, dtype=np.int64) - 1)]
    places = pa.Array.from_buffers(pa.int64(), len(present), buffers)
    return Table({"values": values}).to_arrow()["values"].take(places)
