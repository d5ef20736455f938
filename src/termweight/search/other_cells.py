"""Lets a search find a row by its other cells, such as a name, where its text was only guessed."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from termweight import arrow
from termweight.analysis.analyzer import Analyzer
from termweight.cells import column_text
from termweight.documents.collection import Collection
from termweight.engine.counting import Counter
from termweight.engine.counts import Counts
from termweight.engine.intake import as_texts

BETWEEN_CELLS = " | "
_TIME_OR_LINK = r"^\s*(\d{4}-\d\d-\d\d[T ]\d\d:|https?://\S*\s*$)"


def worded(names: Iterable[str], columns: Mapping[str, Any]) -> dict[str, pa.Array]:
    """The columns that have words. Each such cell ends with BETWEEN_CELLS; the rest are empty."""
    found, nothing = {}, arrow.literal("")
    for name in names:
        column = arrow.plain(columns[name])
        kind = getattr(column.type, "value_type", column.type)  # That of a list's members.
        if not (pa.types.is_string(kind) or pa.types.is_large_string(kind)):
            continue
        cells = column_text(column)
        has_letter = pc.match_substring_regex(cells, r"\pL")
        if pc.any(has_letter).as_py():
            has_words = pc.and_not(has_letter, pc.match_substring_regex(cells, _TIME_OR_LINK))
            if pc.any(has_words).as_py():
                ended = pc.binary_join_element_wise(cells, nothing, arrow.literal(BETWEEN_CELLS))
                found[name] = pc.if_else(has_words, ended, nothing)
    return found


def worded_in(collection: Collection) -> dict[str, pa.Array]:
    names = collection.roles.searched if collection.roles else ()
    return collection.cached("worded columns", lambda: worded(names, collection.columns))


def in_rows(columns: Mapping[str, pa.Array]) -> pa.Array | None:
    """What to search before each row's text, or None if there is nothing."""
    return pc.binary_join_element_wise(*columns.values(), arrow.literal("")) if columns else None


def after_cells(cells: Any, texts: Any) -> Any:
    """The texts to search. A null among the `cells` is empty."""
    if cells is None:
        return texts
    nothing = arrow.literal("")
    return pc.binary_join_element_wise(
        cells.fill_null(nothing), as_texts(texts).to_arrow(), nothing
    )


def without_cells(counts: Counts, cells: pa.Array, analyzer: Analyzer) -> Counts:
    """The counts of the texts alone, from those of `after_cells`."""
    theirs = Counter(analyzer.recipe, counts.terms).count(cells.fill_null(arrow.literal("")))
    own = (counts.to_csr() - theirs.to_csr()).maximum(np.int32(0))  # Not 0: old SciPy would widen.
    return Counts(own.indptr.astype(np.int64), own.indices, own.data, counts.terms).select()
