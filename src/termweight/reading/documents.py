"""The whole input at once."""

import re
from typing import Any

import pyarrow as pa

from termweight import arrow
from termweight.cells import folded
from termweight.reading.batch import Batch, Columns
from termweight.reading.locations import Locations
from termweight.reading.sources import Inputs
from termweight.reading.stream import Stream


class Documents:
    """What was read.

    Attributes:
        texts: large_string, valid UTF-8, with no nulls.
        ids: The same, and no two are equal.
        columns: A table's, as they went in. Where several files are read, also `file` and `folder`.
        summary: One line on what was read, what was guessed and what was skipped.
        locations: The file and line of each.
        text_columns: The columns that hold the texts, if every text is whole cells of the same.
        id_column: The column that every document's id was taken from, if there is one.
        numbered: Whether the ids only count the documents, as 1, 2, 3; or as 1:1, 1:2, if cut.
        cuts: How many numbers end each id, if the documents are parts of others.
        guessed: Whether the text is a column that the user did not name, and that is not "text".
        tables: Where such texts come from tables with different columns: those of each, text first.
    """

    def __init__(self, stream: Stream) -> None:
        batches = list(stream)
        batches = stream.settle_ids(batches) or batches
        first, cuts = batches[0], stream.options.cuts
        self.texts = pa.chunked_array([batch.texts for batch in batches], arrow.TEXT)
        self.ids = pa.chunked_array([batch.ids for batch in batches], arrow.TEXT)
        self.columns, self.summary = Columns(batches), stream.summary
        self.locations = Locations.joined([b.locations for b in batches if b.locations])

        alike = len({(tuple(map(folded, b.used)), not b.table) for b in batches}) == 1
        self.text_columns = list(first.used) if alike and not cuts else []
        self.id_column = self.text_columns.pop() if self.text_columns and first.table else None
        is_unnamed = not stream.options.text_columns and "text" not in self.columns
        self.guessed = bool(self.text_columns) and is_unnamed
        self.tables = _differing_tables(batches) if is_unnamed and not cuts else []

        id = self.ids[0].as_py()
        is_counted = id == "1" or bool(cuts and re.fullmatch(r"\d{1,18}(:\d+)+", id))
        self.numbered = is_counted and not ("file" in first.origin or first.table)
        self.cuts = cuts if ":" in id else 0

    def __len__(self) -> int:
        return len(self.texts)


def read(inputs: Inputs | Stream, **options: Any) -> Documents:
    """Reads a file, a folder, a pattern, "-" for standard input, or a list of these.

    It takes the keywords of Stream, or in place of the inputs a Stream.
    """
    return Documents(inputs if isinstance(inputs, Stream) else Stream(inputs, **options))


def _differing_tables(batches: list[Batch]) -> list[tuple[str, ...]]:
    """Without their ids. There are none unless every document is one cell of a table."""
    if any(len(batch.used) - bool(batch.table) != 1 for batch in batches):
        return []
    tables = [(b.used[0], *(name for name in b.cells if name not in b.used)) for b in batches]
    distinct = {(folded(names[0]), frozenset(map(folded, names))): names for names in tables}
    return list(distinct.values()) if len(distinct) > 1 else []
