"""Pieces of the input. Each is small to pickle, and any process can read it on its own."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import chain, groupby, islice
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from termweight import arrow
from termweight.cells import column_text, find_column
from termweight.errors import TermweightError
from termweight.reading import inputfile
from termweight.reading.batch import Batch, numbered
from termweight.reading.choosing import Choice
from termweight.reading.cutting import in_parts, in_passages
from termweight.reading.disguised import plain_text, true_format
from termweight.reading.format_table import TEXT
from termweight.reading.inputfile import InputFile, NotTextError
from termweight.reading.locations import Locations
from termweight.reading.options import ReadOptions
from termweight.reading.passages import column_names
from termweight.reading.repeats import apart
from termweight.reading.report import Report
from termweight.reading.sources import Source
from termweight.reading.splitting import split_lines
from termweight.reading.tables import OpenTable, OwnResultError, is_blank
from termweight.reading.values import column_of, columns_of

_HELD_BYTES = 32 << 20
_BATCH_CHARACTERS = 4 << 20
# Below this, a file split into lines shares a batch with its neighbours.
_STREAMED_BYTES = 1 << 20


# A document that is a whole file: that file, its text and its cells.
_File = tuple[Source, str, dict[str, Any]]


@dataclass(frozen=True)
class Piece:
    """Some small files that are read whole, or one file of any size, or a span of one.

    Attributes:
        qualified: Whether numbered ids start with the file's name.
        span: The bytes or row groups to read, if not all.
        choice: For a span, the columns that the start of its file chose.
        threads: How many may parse it.
    """

    sources: tuple[Source, ...]
    options: ReadOptions
    qualified: bool
    span: range | None = None
    choice: Choice | None = None
    threads: int = 1

    @property
    def continues(self) -> bool:
        """Whether its rows follow those of the piece before it in the same file."""
        return self.span is not None and self.span.start > 0

    def batches(self, report: Report | None = None, first: int = 1) -> Iterator[Batch]:
        """Its documents, in order.

        Rows with no id are numbered from `first`. For a piece that `continues`, that is one more
        than the documents in the earlier pieces of its file.
        """
        report = report or Report()
        for batch in self._uncut(report, first):
            shared = batch.table and batch.table.shared_ids
            if len(batch := apart(in_passages(batch, self.options), shared, self.options.cuts)):
                report.documents += len(batch)
                yield batch

    def _uncut(self, report: Report, first: int) -> Iterator[Batch]:
        """Many files go into one batch, since most are small."""
        files: list[_File] = []
        size = 0
        for source in self.sources:
            file = InputFile(source, self.options, report, self.span, self.threads)
            text, cells = _document(file)  # This may show that the file has rows after all.
            # Among others a blank file is an empty document. Alone, it is no input.
            if text is not None and (self.qualified or text.strip()):
                files.append((source, text, cells))
                report.files.add(source.shown)
                size += len(text)
            if (streamed := is_streamed(source, self.options)) or size >= _BATCH_CHARACTERS:
                yield from self._batches_of_files(files)
                files, size = [], 0
            if streamed:
                yield from self._streamed(file, first)
        yield from self._batches_of_files(files)

    def _batches_of_files(self, files: list[_File]) -> Iterator[Batch]:
        # What a passage's columns are called depends on its own file's.
        runs = groupby(files, lambda file: self.options.chunk and column_names(file[2]))
        return (self._batch_of_files(run) for _, run in runs)

    def _batch_of_files(self, files: Iterable[_File]) -> Batch:
        sources, texts, cells = map(list, zip(*files, strict=True))
        names = arrow.from_strings([source.name for source in sources])
        batch = Batch(arrow.from_strings(texts), names, columns_of(cells) if any(cells) else {})
        batch = self._placed(batch, sources, np.arange(len(texts)))
        if self.options.split in (None, "file"):
            return batch
        return in_parts(batch, str(self.options.split), self.qualified)

    def _streamed(self, file: InputFile, first: int) -> Iterator[Batch]:
        source, report = file.source, file.report
        batches = self._rows(file, first) if source.is_table else self._lines(file, first)
        # A file is held back so that it can be skipped whole. A large one has to go out in parts.
        skippable = source.in_folder and self.span is None and source.size <= _HELD_BYTES
        try:
            start = list(islice(batches, 2 + skippable * _HELD_BYTES // inputfile.CHUNK_BYTES))
        except TermweightError as error:
            if self.span is not None:
                raise
            _skip_or_raise(source, error, report)
            return
        report.files.add(source.shown)
        yield from chain(start, batches)

    def _lines(self, file: InputFile, first: int) -> Iterator[Batch]:
        passed = 0
        with file.source.explaining():
            for extract in file.extracts():
                texts, before, ended = split_lines(bytes(extract.data))
                batch = Batch(texts, self._numbered(np.arange(first, first + len(texts))), {})
                batch = self._placed(batch, [file.source], np.zeros(len(texts), np.int32))
                yield batch.lower_by(passed + before)
                first, passed = first + len(texts), passed + ended

    def _rows(self, file: InputFile, first: int) -> Iterator[Batch]:
        source, table = file.source, OpenTable(file, self.choice)
        text_columns, id_column = table.choice
        chosen = [*text_columns, id_column] if id_column else text_columns
        for block, kept, texts in table:
            numbers = np.arange(first, first := first + len(texts))
            used = tuple(filter(None, (find_column(name, block.columns) for name in chosen)))
            positions = arrow.from_numpy(kept) if len(kept) < block.length else None
            others = (name for name in block.loaded if name not in used)
            searched = table.choice.searched(others, self.options)
            batch = Batch(texts, texts, block.columns, used, positions=positions, searched=searched)
            if id_column is None:
                batch = replace(batch, ids=self._numbered(numbers))
            else:
                ids = _own_ids(batch.column(id_column), source, numbers)
                batch = replace(batch, ids=ids, table=source, rows=numbers)
            batch = self._placed(batch, [source], np.zeros(len(batch), np.int32))
            if self.options.split:
                batch = in_parts(batch, self.options.split, prefixed=True, keep_empty=True)
            yield batch

    def _numbered(self, numbers: NDArray[np.int64]) -> pa.Array:
        return numbered(arrow.literal(self.sources[0].name) if self.qualified else None, numbers)

    def _placed(self, batch: Batch, sources: list[Source], owners: NDArray[np.integer]) -> Batch:
        """With its locations, and the columns `file` and `folder`: the topmost, as for classes."""
        paths = [None if source.piped else source.path for source in sources]
        lines = np.array([source.first_line for source in sources], np.int32)[owners]
        names = [source.name for source in sources]
        folders = [name.partition("/")[0] if "/" in name else None for name in names]
        origin = {
            column: pa.DictionaryArray.from_arrays(arrow.from_numpy(owners), column_of(values))
            for column, values in (("file", names), ("folder", folders))
            if self.qualified
        }
        locations = Locations(paths, owners.astype(np.int32, copy=False), lines)
        return replace(batch, origin=origin, locations=locations)


def is_streamed(source: Source, options: ReadOptions) -> bool:
    """Whether it is a file of rows or lines, read a megabyte at a time."""
    if source.format.rows:
        return options.split != "file"
    by_line = options.split == "line" and source.format == TEXT
    return by_line and (source.size > _STREAMED_BYTES or source.compression is not None)


def _document(file: InputFile) -> tuple[str | None, dict[str, Any]]:
    """Its text and cells. There is no text if it is skipped, or is to be streamed."""
    source = file.source
    if is_streamed(source, file.options):
        return None, {}
    if text := plain_text(file):
        return text, {}
    try:
        source.format = true_format(source, file.options, file.report)
        if not source.is_table:
            with source.explaining():
                found = source.format.reader.read(file)
            return (found, {}) if isinstance(found, str) else found
        if file.options.split == "file":
            rows = (text for *_, texts in OpenTable(file) for text in texts.to_pylist())
            return "\n\n".join(rows), {}
    except TermweightError as error:
        _skip_or_raise(source, error, file.report)
    return None, {}


def _own_ids(cells: pa.Array, source: Source, numbers: NDArray[np.int64]) -> pa.Array:
    """A row whose id is blank goes by its file and number."""
    ids = pc.utf8_trim_whitespace(column_text(cells))
    if not (blank := is_blank(ids)).any():
        return ids
    return pc.if_else(arrow.from_numpy(blank), numbered(arrow.literal(source.name), numbers), ids)


def _skip_or_raise(source: Source, error: TermweightError, report: Report) -> None:
    if isinstance(error, NotTextError) and source.format.module == "text" and source.in_folder:
        report.skipped["binary"] += 1
    elif isinstance(error, OwnResultError):
        report.skipped["result"] += 1
    elif source.in_folder:
        report.give_up_on(source.path, str(error))
    else:
        raise error
