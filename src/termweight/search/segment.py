"""A segment: one immutable file with some documents' ids, texts, columns, lists and words."""

from collections.abc import Callable, Collection
from functools import cached_property, partial
from pathlib import Path
from typing import Any, Self

import numpy as np
import pyarrow as pa

from termweight import arrow
from termweight.analysis.analyzer import Analyzer
from termweight.cells import column_text
from termweight.kernels.ranking.words import WordRows, largest_word
from termweight.parallel import parallel_map
from termweight.search import packing
from termweight.search.packing import Arrays, PackedFile
from termweight.search.postings import Postings
from termweight.search.wording import Wording
from termweight.storage import arrayfile

KIND, VERSION = "index segment", 2

# In a table of documents, a stored column's name has this before it, to keep clear of the others.
COLUMN = "column:"
# Where a document came from. One that was read by the index has the name of its FILE, and OWN_ID
# if it is a row with an id of its own. One from a Corpus has the PATH of its file from the index.
FILE, OWN_ID, PATH, LINE = "file", "own id", "path", "line"
# The cells of its row that are searched before its text, as `other_cells` joins them.
SEARCHED = "searched"
# The PATH of a document of format 1 that shows no origin.
UNTRACED = "/"


class Segment:
    """A mapped segment file. Each part is checked and decompressed when it is first read."""

    version = VERSION

    def __init__(self, path: Path, checksum: int) -> None:
        self.path = path
        self.checksum = checksum
        self._file = PackedFile(path, KIND, VERSION, mapped=True)
        if (self._file.checksum, self._file.version) != (checksum, self.version):
            raise self._file.damaged("it is not the file that the manifest lists")
        self.size = self._file.size
        # `bulk` is about the memory that the contents take.
        match {"bulk": self.size} | self._file.metadata:
            case {"rows": int(rows), "fields": list(fields), "bulk": int(bulk)} if 0 < rows < bulk:
                self.rows, self.bulk = rows, bulk
                self.fields = [str(field) for field in fields]
            case _:
                raise self._file.damaged("its description is malformed")
        self._fields: dict[str, pa.Array] = {}

    @classmethod
    def write(
        cls,
        path: Path,
        documents: pa.Table,
        make_postings: Callable[[], Postings],
        make_wording: Callable[[], Wording | None],
        threads: int,
    ) -> Self:
        """`documents` has `id`, then `text` if it is kept, then the stored columns.

        The three parts are made side by side, since stemming can use only one core.
        """
        bulks = [documents.nbytes]

        def lists() -> Arrays:
            postings = make_postings()
            bulks.append(4 * postings.entries + postings.sizes.nbytes)
            return _pack_postings(postings)

        def words() -> Arrays:
            return _pack_wording(wording) if (wording := make_wording()) else {}

        jobs: list[Callable[[], Arrays]] = [lists, partial(_pack_documents, documents), words]
        first, second, third = parallel_map(lambda job: job(), jobs, threads)
        metadata = {"rows": len(documents), "fields": documents.column_names, "bulk": sum(bulks)}
        return cls(path, arrayfile.write(path, KIND, VERSION, metadata, first | second | third))

    @cached_property
    def postings(self) -> Postings:
        postings = self._read_postings()
        postings.damaged = self._file.damaged
        if not postings.well_formed():
            raise self._file.damaged("its posting lists are malformed")
        return postings

    def wording(self, analyzer: Analyzer) -> Wording | None:
        """None if the documents came from a segment of format 1 that kept no texts."""
        return self._wording

    @property
    def id_kind(self) -> str:
        return "integer" if "id" in self._file else "string"

    def field(self, name: str) -> pa.Array:
        """The ids, the texts or a stored column, which is null if this segment lacks it."""
        if name not in self._fields:
            values = self._read(name) if name in ("id", *self.fields) else pa.nulls(self.rows)
            if len(values) != self.rows:
                raise self._file.damaged(f"{name!r} has the wrong number of rows")
            self._fields[name] = values
        return self._fields[name]

    def field_as_text(self, name: str) -> pa.Array:
        """With "" for a blank."""
        if name not in self.fields:
            return pa.repeat(arrow.literal(""), self.rows)
        return column_text(self.field(name))

    def text(self, row: int) -> str:
        return self._texts[row]

    def documents(self) -> pa.Table:
        return pa.Table.from_arrays([self.field(name) for name in self.fields], self.fields)

    def verify(self) -> None:
        self._file.verify()
        _ = self.field("id"), self.documents(), self._wording and self._wording.rows
        self.postings.verify()

    def _read(self, name: str) -> pa.Array:
        if name == "text":
            return self._texts.to_arrow()
        if name != "id":
            return self._file.column(name)
        if self.id_kind == "string":
            return self._file.strings(name).to_arrow()
        return arrow.from_numpy(self._file.numbers(name, np.int64))

    def _read_postings(self) -> Postings:
        file = self._file
        sizes = file.numbers("sizes", np.int32, 3 * self.rows).reshape(3, -1)
        lists = file.numbers("df", np.int32), file.offsets("lists"), file.array("lists", np.uint8)
        return Postings(file.strings("terms"), *lists, sizes)

    @cached_property
    def _texts(self) -> packing.BlockedTexts:
        return packing.BlockedTexts(self._file, "text", self.rows)

    @cached_property
    def _wording(self) -> Wording | None:
        if "wording" not in self._file:
            return None
        words = self._file.strings("words")
        return Wording(words, partial(_read_rows, self._file, self.rows, len(words)))


def stored_paths(fields: Collection[str], read: Callable[[str], Any]) -> list[str]:
    """The different paths in the fields of origin, of a segment or of a table of documents."""
    origins = (read(name).unique().to_pylist() for name in (FILE, PATH) if name in fields)
    return [path for paths in origins for path in paths if path]


def _read_rows(file: PackedFile, count: int, words: int) -> WordRows:
    planes, offsets = file.planes("wording", 4), file.offsets("wording", count)
    rows = WordRows(planes.reshape(-1), offsets)
    if planes.shape[1] != offsets[-1] or largest_word(rows) >= words:
        raise file.damaged("its words are malformed")
    return rows


def _pack_postings(postings: Postings) -> Arrays:
    arrays: Arrays = {"lists": postings.data} | packing.offsets("lists", postings.starts)
    arrays |= packing.numbers("df", postings.df) | packing.numbers("sizes", postings.sizes.ravel())
    return arrays | packing.strings("terms", postings.terms.to_arrow())


def _pack_wording(wording: Wording) -> Arrays:
    offsets = packing.offsets("wording", wording.rows.offsets)
    rows = packing.planes("wording", wording.planes) | offsets
    return rows | packing.strings("words", wording.words.to_arrow())


def _pack_documents(documents: pa.Table) -> Arrays:
    arrays: Arrays = {}
    for name, chunks in zip(documents.column_names, documents.columns, strict=True):
        if name == "text":
            arrays |= packing.blocked_texts(name, chunks)
            continue
        column = arrow.contiguous(chunks)
        if name != "id":
            arrays |= packing.column(name, column)
        elif column.type == arrow.TEXT:
            arrays |= packing.strings(name, column)
        else:
            arrays |= packing.numbers(name, arrow.to_numpy(column))
    return arrays
