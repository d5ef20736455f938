"""The result of match as a Table. Texts and shared terms are fetched only when they are read."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from termweight.engine.texts import Texts
from termweight.kernels.joining.choosing import best_others, lay_out
from termweight.matching.choice import Choice
from termweight.matching.comparison import Comparison
from termweight.matching.linked import Linked
from termweight.output.rows import Pair
from termweight.output.table import Table

Places = NDArray[np.integer]


def pair_table(comparison: Comparison, choice: Choice, why: bool, keep: bool) -> Linked:
    """A row for each match and for each left row that is in none, in the order of the left list."""
    left, right, found = comparison.left, comparison.right, choice.found.where(choice.kept)
    unmatched = found.sizes() == 0
    if comparison.is_within:
        unmatched[found.rows] = False
    lefts, rights, pairs = lay_out(found, unmatched)
    converted: dict[int, Any] = {}

    def in_arrow(whole: Texts) -> Any:
        if id(whole) not in converted:
            converted[id(whole)] = whole.to_arrow()
        return converted[id(whole)]

    def texts(whole: Texts, rows: Places) -> _Taken:
        # Converting the whole list once is quicker than converting its texts again and again.
        if len(rows) > len(whole) // 2:
            return _Taken(whole, rows, partial(in_arrow, whole))
        return _Taken(whole.take(rows[rows >= 0]), _places(rows >= 0))

    def runners_up() -> _Taken:
        scores = best_others(choice.found, choice.kept)
        return _Taken(scores, np.where(np.append(scores > 0, False)[pairs], pairs, -1))

    columns = {
        "left_id": left.collection.ids.take(lefts),
        "right_id": lambda: _Taken(right.collection.ids.take(found.rows), pairs),
        "score": _Taken(found.scores, pairs),
        "left_text": partial(texts, left.texts, lefts),
        "right_text": partial(texts, right.texts, rights),
    }
    if not comparison.is_within:
        columns["runner_up"] = runners_up
    if why:
        explain = comparison.explained
        columns["shared"] = lambda: _Taken(explain(found.owners(), found.rows), pairs)
    outcome = f"pairs: {len(found.rows):,}, rows with no match: {np.count_nonzero(unmatched):,}"
    table = Linked(columns).described(
        comparison.fitted, choice.min_score, choice.is_chosen, outcome
    )
    table._row = Pair
    if not keep:
        return table
    from termweight.documents.keep import Sheet

    for listed, rows, prefix in (left, lefts, "left_"), (right, rights, "right_"):
        every_row = np.arange(len(listed.texts))
        table = Sheet.of(listed.collection).beside(
            table, every_row, prefix, spread=partial(_spread, rows)
        )
    return table


def _places(present: NDArray[np.bool_]) -> Places:
    """Numbers the rows that are present, and gives the others -1."""
    return np.add.accumulate(present, dtype=np.int32) * present - 1


def _spread(rows: Places, column: Callable[[], Any]) -> Callable[[], Any]:
    return lambda: _Taken(column(), rows)


class _Taken:
    """A column of the `values` at `places`, with a null at -1. No text is copied for each pair."""

    def __init__(
        self, values: Any, places: Places, in_arrow: Callable[[], Any] | None = None
    ) -> None:
        self._values, self._places = Table({"values": values}), places
        self._in_arrow = in_arrow

    def __len__(self) -> int:
        return len(self._places)

    def tolist(self) -> list[Any]:
        return list(map([*self._values["values"], None].__getitem__, self._places.tolist()))

    def to_arrow(self) -> Any:
        import pyarrow as pa

        from termweight import arrow

        values = self._in_arrow() if self._in_arrow else self._values.to_arrow()["values"]
        values, present = arrow.contiguous(values), self._places >= 0
        validity = None if present.all() else pa.py_buffer(np.packbits(present, bitorder="little"))
        buffers = [validity, pa.py_buffer(self._places.astype(np.int32, copy=False))]
        places = pa.Array.from_buffers(pa.int32(), len(self), buffers)
        if values.type == arrow.TEXT:
            return pa.DictionaryArray.from_arrays(places, values, safe=False)
        return values.take(places)


class _WithGaps(_Taken):
    """Such a column in a pickle of release 0.1.0, which marks the rows that have a value."""

    def __setstate__(self, state: dict[str, Any]) -> None:
        self._values, self._in_arrow = state["_values"], None
        self._places = _places(state["_present"])
