"""Passes over files, in pieces that depend on neither threads nor workers."""

from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from termweight import arrow
from termweight.documents.conditions import Filter
from termweight.documents.filters import Sieve
from termweight.engine.driver import Divided, Executor, concatenated, read_pieces
from termweight.engine.intake import as_texts
from termweight.engine.texts import Texts
from termweight.kernels.counting.hashing import hash_strings
from termweight.reading import Batch, Piece, Stream
from termweight.reading.report import Report
from termweight.reading.sources import Source

PIECE_BYTES = 16 << 20

Hashes = NDArray[np.uint64]


class FilePiece:
    """A piece for the driver. Its account is a report, unchecked ids as hashes, and its sieve."""

    def __init__(self, number: int, piece: Piece) -> None:
        self.number = number
        self.piece = piece
        self.first_row = 1
        self.is_checked = False
        self.sieve = Sieve(Filter())
        self.account: tuple[Report, list[Hashes], Sieve] = Report(), [], self.sieve

    def __iter__(self) -> Iterator[Texts]:
        return (as_texts(batch.texts) for batch in self.batches())

    def batches(self) -> Iterator[Batch]:
        """What the filter leaves of it."""
        self.account = Report(), [], Sieve(self.sieve.filter, self.sieve.witnesses)
        return self.account[2].sift(self.all_batches(*self.account[:2]))

    def all_batches(self, report: Report, hashes: list[Hashes]) -> Iterator[Batch]:
        for source in self.piece.sources:
            _check_unchanged(source)
        # Numbered ids cannot repeat, but a file's name can be an id in a table too.
        are_names = not (self.piece.sources[0].is_table or self.piece.options.cuts)
        for batch in self.piece.batches(report, self.first_row):
            if not self.is_checked and (batch.table or are_names):
                hashes.append(_hashed_ids(batch))
            yield batch


class Scan(Divided):
    """The files of a Stream. The first pass numbers their rows and checks their ids."""

    def __init__(self, stream: Stream, executor: Executor, where: Filter) -> None:
        planned = executor.fold(partial(_plan, PIECE_BYTES), concatenated, [stream])
        # A worker sends back copies of the sources, which would not learn of ids that are shared.
        own = {source.path: source for source in stream.sources}
        planned = [replace(p, sources=tuple(own[s.path] for s in p.sources)) for p in planned]
        super().__init__([FilePiece(*pair) for pair in enumerate(planned)], executor, stream.size)
        self.stream = stream
        self.was_read = False
        # Whether the last pass found ids in several files, which are read differently from now on.
        self.ids_changed = False
        self._sieve = Sieve(Filter())
        seen = []
        if where.asks_for_ids or where.ranged_columns:  # Either may depend on all of the input.
            seen = self.run(partial(_survey, where), concatenated)
        self._sieve = Sieve(where, dict(seen))
        for piece in self.pieces:
            piece.sieve = self._sieve

    @property
    def documents(self) -> int:
        """How many a pass works on, once one has been made."""
        return self._sieve.kept if self._sieve.filter else self.stream.report.documents

    def number_rows(self) -> None:
        """Makes a first pass if some piece must know how many rows come before it in its file."""
        if not self.was_read and any(piece.piece.continues for piece in self.pieces):
            self.run(partial(_survey, Filter()), concatenated)

    def record(self, accounts: list[Any]) -> None:
        self.ids_changed = False
        if not self.was_read:
            self._record_reading(accounts)
        if not self._sieve.seen:
            for *_, sieve in accounts:
                self._sieve.add(sieve)
            self._sieve.finish(self.stream.report)

    def _record_reading(self, accounts: list[Any]) -> None:
        total, next_row = self.stream.new_report(), 1
        for piece, (report, *_) in zip(self.pieces, accounts, strict=True):
            piece.first_row = next_row if piece.piece.continues else 1
            piece.is_checked, next_row = True, piece.first_row + report.documents
            total.add(report)
        self.stream.check_not_empty(total)
        self.stream.report, self.was_read = total, True
        repeated = _repeated([part for _, hashes, _ in accounts for part in hashes])
        if len(repeated):
            suspects = (
                piece.all_batches(Report(), [])
                for piece, (_, hashes, _) in zip(self.pieces, accounts, strict=True)
                if any(_among(part, repeated).any() for part in hashes)
            )
            self.ids_changed = _settle_ids(self.stream, chain.from_iterable(suspects), repeated)


def texts_in_order(stream: Stream, where: Filter) -> Iterator[pa.Array]:
    """The texts that meet the filter, read by this process."""
    if where.asks_for_ids and len(stream.sources) > 1:  # Those that files share are renamed.
        deque(_checked_batches(stream), maxlen=0)
    sieve = Sieve(where)
    sieve.survey(stream)
    yield from (batch.texts for batch in sieve.sift(_checked_batches(stream)))
    sieve.finish(stream.report)


def _checked_batches(stream: Stream) -> Iterator[Batch]:
    """One pass, which ends in an error if an id is repeated."""
    hashes = []
    for batch in stream:
        if batch.table:
            hashes.append(_hashed_ids(batch))
        yield batch
    if len(repeated := _repeated(hashes)):
        _settle_ids(stream, stream, repeated)


def _plan(size: int, streams: list[Stream], threads: int) -> list[Piece]:
    return streams[0].pieces(size)


def _survey(where: Filter, pieces: list[FilePiece], threads: int) -> list[Any]:
    """Reads them through, and gives the witnesses that the filter needs."""
    sieve = Sieve(where)
    read_pieces("Reading", lambda b: sieve.survey([b]), [p.batches() for p in pieces], threads)
    return list(sieve.witnesses.items())


def _check_unchanged(source: Source) -> None:
    with suppress(OSError):
        if Path(source.on_disk).stat().st_size == source.size or source.member:
            return
    raise source.error(
        f"{source.path} is missing, or has changed since the run began. The input must stay as it "
        "is, and the workers of a cluster must see it under the same path."
    )


def _hashed_ids(batch: Batch) -> Hashes:
    return hash_strings(*arrow.text_buffers(batch.ids))


def _repeated(parts: list[Hashes]) -> Hashes:
    """The hashes that occur more than once, in ascending order."""
    hashes = np.concatenate([np.empty(0, np.uint64), *parts])
    hashes.sort()
    return hashes[1:][hashes[1:] == hashes[:-1]]


def _among(hashes: Hashes, repeated: Hashes) -> NDArray[np.bool_]:
    return repeated.take(repeated.searchsorted(hashes), mode="clip") == hashes


def _settle_ids(stream: Stream, batches: Iterable[Batch], repeated: Hashes) -> bool:
    """Different ids can have one hash, so it reads the suspects again and compares those."""
    suspects = []
    for batch in batches:
        found = np.flatnonzero(_among(_hashed_ids(batch), repeated))
        # Without its texts and cells, as every row may be a suspect.
        suspects.append(Batch(batch.ids, batch.ids, {}, (), batch.table, batch.rows).take(found))
    return bool(stream.settle_ids(suspects))
