"""Adds files to an index as a stream, so that memory does not grow with their size."""

import json
import os
from collections.abc import Callable, Collection, Iterator
from dataclasses import replace
from functools import partial
from itertools import compress
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc

from termweight import arrow
from termweight.engine.texts import as_texts
from termweight.errors import TermweightError
from termweight.ids import Ids
from termweight.reading.batch import Batch, Columns
from termweight.reading.cells import folded
from termweight.reading.stream import Stream
from termweight.search import writer as writing
from termweight.search.manifest import NAME
from termweight.search.segment import COLUMN
from termweight.search.snapshot import LiveDocuments
from termweight.search.writer import Writer

# Given the `indexed` and `fingerprints` keywords of Stream.
OpenStream = Callable[..., Stream]

_FILE = "file"


def feed(writer: Writer, open_stream: OpenStream, prune: bool) -> tuple[int, int]:
    """Adds the files in place of all that they gave before. Returns (added, deleted) documents.

    With `prune`, the documents of files that no longer exist go too.
    """
    before, added = len(writer), 0
    known, fingerprints = _known_files(writer)
    stream = open_stream(indexed=known, fingerprints=fingerprints)
    own_files = f"{writer.folder}{os.sep}"  # The index may be kept in the folder that it covers.
    stream.sources = [source for source in stream.sources if not source.path.startswith(own_files)]
    read = stream.files
    names = set(read.values())
    others = {path: name for path, name in known.items() if name not in names}
    gone = {path: name for path, name in others.items() if prune and not Path(path).exists()}
    others = {path: name for path, name in others.items() if path not in gone}
    # Pruning may be all that there is to do, when the last file of a folder has gone.
    if stream.sources or not gone:
        added = _add_documents(writer, stream)
    # A changed file may have fewer rows or paragraphs than it had, so replacing is not enough.
    # One that could not be read this time keeps what it gave before.
    skipped = [source.name for source in stream.sources if source.shown not in stream.report.files]
    kept = {*others.values(), *skipped}
    if outdated := set(known.values()) - kept:
        writer.delete(partial(_made_from, outdated, kept))
    # Rows with ids of their own show where they came from only in this column.
    if tables := [name for path, name in gone.items() if path in fingerprints]:
        writer.delete(partial(pc.is_in, value_set=arrow.from_strings(tables)), COLUMN + _FILE)
    fingerprints |= {s.path: s.fingerprint() for s in stream.sources if s.is_table}
    _record_files(writer, others | read, fingerprints)
    return added, before + added - len(writer)


def _add_documents(writer: Writer, stream: Stream) -> int:
    added = 0
    for batches in _gathered(stream):
        ids = pa.concat_arrays([batch.ids for batch in batches])
        if any(batch.table for batch in batches):
            _refuse_repeats(writer, ids, batches)
            if stream.options.split and writer.settings.id_kind == "string":
                writer.delete(partial(_made_from, _wholes(ids).to_pylist(), ()))
        texts = pa.chunked_array([batch.texts for batch in batches])
        added += len(writer.add(as_texts(texts), Ids(ids), _stored_columns(batches)))
        del batches, texts  # Or they would stay in memory while the next are read.
    return added


def forget_unused_files(writer: Writer) -> None:
    """Drops the names of files that have no document left."""
    known, fingerprints = _known_files(writer)
    if known:
        ids = LiveDocuments(writer.parts).ids.to_arrow().cast(arrow.TEXT)
        names = arrow.from_strings(list(known.values()))
        files = [part.only_live(part.segment.field(COLUMN + _FILE)) for part in writer.parts]
        used = pc.is_in(names, value_set=pa.concat_arrays([ids, _wholes(ids), *files])).to_pylist()
        _record_files(writer, dict(compress(known.items(), used)), fingerprints)


def _gathered(stream: Stream) -> Iterator[list[Batch]]:
    """Enough batches at a time to fill a segment."""
    batches, size = [], 0
    for batch in stream:
        batches.append(batch)
        size += batch.texts.nbytes + batch.ids.nbytes
        size += sum(column.nbytes for column in _stored_columns([batch]).values())
        if size >= writing.SEGMENT_BYTES:
            yield batches
            batches, size = [], 0
    if batches:
        yield batches


def _stored_columns(batches: list[Batch]) -> Columns:
    """Without those that gave the texts and the ids, which are stored once or not at all."""
    trimmed = []
    for batch in batches:
        used = set(map(folded, batch.used))
        cells = {name: cells for name, cells in batch.cells.items() if folded(name) not in used}
        trimmed.append(replace(batch, cells=cells))
    return Columns(trimmed)


def _wholes(ids: pa.Array) -> pa.Array:
    """`trip.md` for `trip.md:3`: what each row or paragraph is a part of."""
    return pc.replace_substring_regex(ids, pattern=r":\d+$", replacement="")


def _made_from(names: Collection[str], other_names: Collection[str], ids: pa.Array) -> pa.Array:
    """Marks the ids that are one of `names` or a numbered part of one."""
    wanted, others = arrow.from_strings(list(names)), arrow.from_strings(list(other_names))
    marked = pc.or_(pc.is_in(ids, value_set=wanted), pc.is_in(_wholes(ids), value_set=wanted))
    return pc.and_not(marked, pc.is_in(ids, value_set=others))


def _refuse_repeats(writer: Writer, ids: pa.Array, batches: list[Batch]) -> None:
    tally = ids.value_counts()
    within = tally.field("values").filter(
        arrow.from_numpy(arrow.to_numpy(tally.field("counts")) > 1)
    )
    for repeated in filter(len, [within, *writer.already_added(ids)]):
        last = next(b for b in reversed(batches) if pc.index(b.ids, repeated[0]).as_py() >= 0)
        raise TermweightError(
            f"{last.table.shown if last.table else 'A file name'}: the id "
            f"{repeated[0].as_py()[:80]!r} is repeated in the input, so nothing was added. Make "
            "the ids distinct, name another column with --id, or number the rows with --no-id."
        )


def _known_files(writer: Writer) -> tuple[dict[str, str], dict[str, str]]:
    """By absolute path: the name that each file gave its ids, and each table's fingerprint."""
    names, fingerprints = {}, {}
    try:
        for relative, entry in json.loads(writer.files).items():
            path = os.path.normpath(writer.folder / relative)
            if isinstance(entry, list):
                names[path], fingerprints[path] = map(str, entry)
            else:
                names[path] = str(entry)
    except (ValueError, AttributeError, RecursionError):
        raise TermweightError(
            f"The index file {writer.folder / NAME} is damaged: its list of files is malformed. "
            "Restore it from a copy, or make it again."
        ) from None
    return names, fingerprints


def _record_files(writer: Writer, files: dict[str, str], fingerprints: dict[str, str]) -> None:
    """Paths are kept relative to the index, so that it can be copied together with its files."""

    def relative(path: str) -> str:
        same_drive = Path(path).drive == writer.folder.drive
        return os.path.relpath(path, writer.folder).replace(os.sep, "/") if same_drive else path

    entries = {
        relative(path): [name, fingerprints[path]] if path in fingerprints else name
        for path, name in files.items()
    }
    writer.files = json.dumps(entries).encode()
