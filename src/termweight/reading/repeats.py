"""Refuses an id that two documents have, and says where both are."""

from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from termweight import arrow
from termweight.errors import TermweightError
from termweight.reading.options import ReadOptions
from termweight.reading.report import Report
from termweight.reading.sources import Source
from termweight.reading.tables import open_table


class IdRun(NamedTuple):
    """The fields of a Batch that identify its documents, which can be kept without the text."""

    ids: pa.Array
    table: Source | None
    rows: NDArray[np.int64] | None


def refuse_repeats(runs: list[IdRun], options: ReadOptions) -> None:
    ids = pa.chunked_array([run.ids for run in runs], arrow.TEXT)
    if not any(run.table for run in runs) or len(pc.unique(ids)) == len(ids):
        return
    # Codes are given out in order of first appearance, so the first repeat is the first lag.
    codes = arrow.to_numpy(arrow.contiguous(ids).dictionary_encode().indices)
    second = int(np.argmax(codes != np.arange(len(codes))))
    first = int(codes[second])
    raise TermweightError(
        f"{_place(runs, second, options)}: the id {ids[second].as_py()[:80]!r} is repeated "
        f"from {_place(runs, first, options)}. Make the ids distinct, name another column "
        "with --id, or number the rows with --no-id (id=False in Python)."
    )


def _place(runs: list[IdRun], position: int, options: ReadOptions) -> str:
    for run in runs:
        if position < len(run.ids):
            break
        position -= len(run.ids)
    if run.table is None or run.rows is None:
        return "a file's name"
    table = open_table(run.table, options, Report())
    return f"{run.table.shown}, {table.place(int(run.rows[position]))}"
