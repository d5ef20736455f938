"""Adds files to an index as a stream, so that memory does not grow with their size."""

import os
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import accumulate
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from termweight import arrow
from termweight.documents.conditions import Filter
from termweight.documents.filters import Sieve
from termweight.documents.ids import Ids
from termweight.engine.intake import as_texts
from termweight.errors import TermweightError
from termweight.parallel import in_groups
from termweight.reading.batch import Batch, Columns, wholes
from termweight.reading.sources import Source, exists
from termweight.reading.stream import Stream
from termweight.search import origins
from termweight.search import writer as writing
from termweight.search.following import forget_spent_inputs, remember_inputs
from termweight.search.ledger import Ledger, Record, digest_of, relative_paths, stamp_of
from termweight.search.other_cells import in_rows, worded
from termweight.search.segment import OWN_ID
from termweight.search.writer import Writer


class FaultyFilesError(TermweightError):
    """A fault that was found only once some of these files' documents had been passed on."""

    def __init__(self, problems: dict[str, str]) -> None:
        """`problems` says, by each file's path, what is wrong with it."""
        super().__init__(next(iter(problems.values())))
        self.problems = problems


def feed(writer: Writer, stream: Stream, prune: bool, where: Any = None) -> tuple[int, int]:
    """Adds the files in place of all that they gave before. Returns (added, deleted) documents.

    With `prune`, the documents of files that no longer exist go too.
    """
    before, added, ledger = len(writer), 0, Ledger(writer.folder, writer.files)
    stream.sources = outside_the_index(stream.sources, writer)
    sieve = Sieve(Filter.of(where))
    rules = remember_inputs(ledger, stream, sieve.filter)
    # A file that is not there may be on an unplugged drive, so only pruning may lose its text.
    ledger.name_apart(stream.sources, Record.may_be if prune else Record.has_same_bytes)
    named = {source.name: source.path for source in stream.sources}
    ledger.files = {named.get(known.name, path): known for path, known in ledger.files.items()}
    gone = [path for path in ledger.files if prune and not exists(path)]
    drop_files(writer, ledger, gone)
    # Pruning may be all that there is to do, when the last file of a folder has gone.
    if stream.sources or not gone:
        added = read_files(writer, ledger, stream, sieve, rules, is_asked=True)
        sieve.finish(stream.report)
    forget_spent_inputs(ledger)
    writer.files = ledger.stored()
    return added, before + added - len(writer)


def read_files(
    writer: Writer, ledger: Ledger, stream: Stream, sieve: Sieve, rules: str, is_asked: bool
) -> int:
    """Puts each file's documents in place of its earlier ones, and records it in the ledger.

    One that cannot be read keeps what it gave before. If `is_asked`, so does a table its absent
    rows, where they have ids of their own and it is read as before.
    """
    files = [source for source in stream.sources if not source.piped]
    # Taken first, so that a file which changes while it is read counts as changed.
    states = [(stamp_of(source), digest_of(source)) for source in files]
    paths = relative_paths((source.path for source in files), writer.folder)
    names = dict(zip(paths, (source.name for source in files), strict=True))
    claim = origins.Claim(stream.options.cuts, names, is_asked)
    sieve.survey(_blaming(stream))
    added = _add_documents(writer, sieve.sift(_blaming(stream)), claim)

    read = [source for source in files if source.shown in stream.report.files]
    earlier = [ledger.files[source.path] for source in read if source.path in ledger.files]
    level = [known.name for known in earlier if not is_asked or known.rules not in ("", rules)]
    writer.delete_rows(partial(origins.numbered_from, [known.name for known in earlier]))
    writer.delete_rows(partial(origins.from_files, level))
    counts = origins.documents_by_file(writer.parts)
    for source, state in zip(files, states, strict=True):
        fingerprint = source.fingerprint() if source.is_table else ""
        vouching = ("", "") if source.path in stream.report.unread else state
        documents = counts.get(source.name, 0)
        ledger.enter(source.path, Record(source.name, fingerprint, rules, *vouching, documents))
    return added


def drop_files(writer: Writer, ledger: Ledger, paths: list[str]) -> None:
    if names := [ledger.files.pop(path).name for path in paths]:
        writer.delete_rows(partial(origins.from_files, names))


def forget_unused_files(writer: Writer) -> None:
    """Drops the names of files that have no document left."""
    ledger, used = Ledger(writer.folder, writer.files), origins.documents_by_file(writer.parts)
    for path in [path for path, known in ledger.files.items() if known.name not in used]:
        ledger.erase(path)
    forget_spent_inputs(ledger)
    writer.files = ledger.stored()


def outside_the_index(sources: list[Source], writer: Writer) -> list[Source]:
    """The index may be kept in the folder that it covers."""
    own_files = f"{writer.folder}{os.sep}"
    return [source for source in sources if not source.path.startswith(own_files)]


def _blaming(stream: Stream) -> Iterator[Batch]:
    """A file of a folder is skipped whole, unless it is large and fails after its first batches."""
    last = None
    try:
        for last in stream:
            yield last
    except TermweightError as error:
        if last is None or not last.locations or not (path := last.locations.paths[-1]):
            raise
        raise FaultyFilesError({path: str(error)}) from error


def _add_documents(writer: Writer, stream: Iterable[Batch], claim: origins.Claim) -> int:
    added = 0
    for batches in in_groups(stream, writing.SEGMENT_BYTES, _stored_bytes):
        ids, fields = pa.concat_arrays([b.ids for b in batches]), origins.fed_fields(batches)
        ids = origins.kept_apart(writer.parts, ids, fields, claim)
        ends = list(accumulate(map(len, batches)))
        batches[:] = [
            b.renamed(ids[end - len(b) : end]) for b, end in zip(batches, ends, strict=True)
        ]
        if any(batch.table for batch in batches):
            _refuse_repeats(writer, ids, batches)
            if claim.cuts and writer.settings.id_kind == "string":
                rows = wholes(ids.filter(fields[OWN_ID]), claim.cuts)
                writer.delete(partial(origins.parts_of, rows, claim.cuts))
        texts = as_texts(pa.chunked_array([batch.texts for batch in batches]))
        cells = _searched_cells(batches)
        added += len(writer.add(texts, Ids(ids), _stored_columns(batches), fields, cells))
        del batches, texts, cells  # Or they would stay in memory while the next are read.
    return added


def _stored_bytes(batch: Batch) -> int:
    return sum(part.nbytes for part in (batch.texts, batch.ids, *_stored_columns([batch]).values()))


def _stored_columns(batches: list[Batch]) -> dict[str, pa.ChunkedArray]:
    """Without those that gave the texts and the ids, which are stored once or not at all."""
    columns = Columns(batches)
    return {name: columns[name] for name in columns.others}


def _searched_cells(batches: list[Batch]) -> pa.Array | None:
    columns = Columns(batches)
    return in_rows(worded(columns.searched, columns))


def _refuse_repeats(writer: Writer, ids: pa.Array, batches: list[Batch]) -> None:
    tally = ids.value_counts()
    within = tally.field("values").filter(
        arrow.from_numpy(arrow.to_numpy(tally.field("counts")) > 1)
    )
    repeated, problems = pa.concat_arrays([within, *writer.already_added(ids)]), {}
    for batch in batches if len(repeated) else ():
        if batch.table and len(own := batch.ids.filter(pc.is_in(batch.ids, value_set=repeated))):
            problems[batch.table.path] = (
                f"{batch.table.shown}: the id {own[0].as_py()[:80]!r} is repeated in the input, so "
                "nothing of it was added. Make the ids distinct, name another column with --id, or "
                "number the rows with --no-id."
            )
    if problems:
        raise FaultyFilesError(problems)
    if len(repeated):
        raise TermweightError(f"Two files have the id {repeated[0].as_py()[:80]!r}. Rename one.")
