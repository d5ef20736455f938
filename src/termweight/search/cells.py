"""Stored columns and the filters on them. Cells are compared as text, whatever they came as."""

from collections.abc import Iterable, Mapping
from datetime import datetime
from numbers import Real
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from termweight import arrow
from termweight.errors import TermweightError

Conditions = tuple[tuple[str, frozenset[str]], ...]


def column_key(name: object) -> str:
    """Letter case and stray spaces in a column's name do not matter."""
    return str(name).strip().casefold()


def cell_text(cell: object) -> str:
    """2020, 2020.0 and "2020" are one value, as they are once saved in a spreadsheet."""
    if isinstance(cell, str):
        return cell
    if isinstance(cell, bool | np.bool_):
        return "true" if cell else "false"
    if isinstance(cell, float | np.floating) and cell.is_integer():
        return str(int(cell))
    if cell is None or type(cell).__name__ in ("NAType", "NaTType"):
        return ""
    if isinstance(cell, np.datetime64):
        return cell_text(cell.astype("datetime64[us]").item())
    if isinstance(cell, datetime):
        return str(cell).removesuffix(" 00:00:00")  # Data frames keep a date as its midnight.
    return "" if isinstance(cell, Real) and cell != cell else str(cell)


def text_column(cells: Any) -> pa.Array:
    """Any column as large_string, with an empty string for a missing cell."""
    if isinstance(cells, pa.Array | pa.ChunkedArray):
        if cells.type in (pa.string(), arrow.TEXT) or pa.types.is_integer(cells.type):
            return arrow.contiguous(cells.cast(arrow.TEXT).fill_null(arrow.literal("")))
        cells = cells.to_pylist()
    return arrow.from_strings([cell_text(cell) for cell in cells])


def conditions(where: Mapping[str, Any]) -> Conditions:
    """For each column, the values that it may have."""
    if not isinstance(where, Mapping):
        raise TermweightError(
            f"where must be a dict, such as {{'year': 2020}} or {{'id': [3, 7]}}, not {where!r}."
        )
    return tuple((column_key(name), _choices(name, wanted)) for name, wanted in where.items())


def among(cells: pa.Array, choices: Iterable[str]) -> NDArray[np.bool_]:
    value_set = arrow.from_strings(list(choices))
    return arrow.to_numpy(pc.is_in(text_column(cells), value_set=value_set))


def _choices(name: str, wanted: Any) -> frozenset[str]:
    if callable(wanted) or isinstance(wanted, Mapping):
        raise TermweightError(f"where[{name!r}] must be a value or a list of them, not {wanted!r}.")
    if hasattr(wanted, "to_pylist"):
        wanted = wanted.to_pylist()
    several = isinstance(wanted, Iterable) and not isinstance(wanted, str | bytes)
    return frozenset(map(cell_text, wanted if several else [wanted]))
