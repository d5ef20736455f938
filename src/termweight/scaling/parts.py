"""The second pass: weighs each piece of the input and writes it as Parquet parts."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

import pyarrow as pa
from pyarrow.parquet import ParquetWriter

from termweight import progress
from termweight.engine.strings import Strings
from termweight.engine.texts import as_texts
from termweight.errors import TermweightError
from termweight.reading import Piece
from termweight.reading.repeats import IdRun, refuse_repeats
from termweight.reading.report import Report
from termweight.scaling.interleaving import for_each_item
from termweight.scaling.lanes import Analysis, StreamCounter
from termweight.scaling.layouts import Layout
from termweight.scaling.scan import Scan, batches_of, concatenated
from termweight.scaling.sources import threads_for
from termweight.storage.atomic import replacing
from termweight.weighting.weigher import Weigher

# A piece that cannot be divided, such as a CSV file, is cut into parts of this much text.
PART_BYTES = 24 << 20
# Checking every id would take memory for each, so the first of each piece stand for the rest.
_CHECKED_IDS = 1 << 19
# Arrow stops using a dictionary that outgrows this, and then compares every string.
_DICTIONARY_BYTES = 1 << 28


class _Job(NamedTuple):
    number: int
    piece: Piece
    first_row: int


class _Part(NamedTuple):
    path: Path
    texts_and_ids: list[tuple[pa.Array, pa.Array]]


@dataclass
class _Outcome:
    """What came of one piece. `ids` are the first of those that the user gave."""

    report: Report = field(default_factory=Report)
    paths: list[Path] = field(default_factory=list)
    ids: list[IdRun] = field(default_factory=list)


def write_parts(
    scan: Scan, analyzer: Analysis, terms: Strings, weigher: Weigher, layout: Layout, folder: Path
) -> list[Path]:
    """Writes into `folder`, and returns the parts in the order of the input."""
    jobs = list(map(_Job, range(len(scan.pieces)), scan.pieces, scan.first_rows()))
    counter = StreamCounter(analyzer, terms, scan.runner.threads)
    writer = _PartWriter(counter, weigher, layout, folder, _CHECKED_IDS // max(len(jobs), 1) + 1)
    outcomes = scan.runner.one_by_one(writer, concatenated, jobs)
    scan.record([outcome.report for outcome in outcomes])
    refuse_repeats(concatenated([outcome.ids for outcome in outcomes]), scan.stream.options)
    return concatenated([outcome.paths for outcome in outcomes])


@dataclass(frozen=True)
class _PartWriter:
    """A job done twice writes the same bytes under the same names, so Dask may repeat any."""

    counter: StreamCounter
    weigher: Weigher
    layout: Layout
    folder: Path
    ids_per_piece: int

    def __call__(self, jobs: list[_Job], threads: int) -> list[_Outcome]:
        if not self.folder.is_dir():
            raise TermweightError(
                f"The folder {self.folder} is missing. The workers of a cluster must see the "
                "output under the same path, and only one run may write there at a time."
            )
        outcomes = [_Outcome() for _ in jobs]
        with progress.task("Weighing", len(jobs) if len(jobs) > 1 else None) as advance:
            readers = [self._parts(*pair, advance) for pair in zip(jobs, outcomes, strict=True)]
            for_each_item(self._write, readers, threads_for(self.counter.analyzer, threads))
        return outcomes

    def _parts(self, job: _Job, outcome: _Outcome, advance: progress.Advance) -> Iterator[_Part]:
        def part(held: list[tuple[pa.Array, pa.Array]]) -> _Part:
            outcome.paths.append(self.folder / f"{job.number}-{len(outcome.paths)}")
            return _Part(outcome.paths[-1], held)

        held, size, ids_wanted = [], 0, self.ids_per_piece
        for batch in batches_of(job.piece, outcome.report, job.first_row, advance):
            held.append((batch.texts, batch.ids))
            if batch.rows is not None and ids_wanted > 0:
                # Copies, since a slice would keep the whole batch's in memory.
                ids = pa.concat_arrays([batch.ids[:ids_wanted]])
                outcome.ids.append(IdRun(ids, batch.table, batch.rows[:ids_wanted].copy()))
                ids_wanted -= len(batch)
            if (size := size + batch.texts.nbytes + batch.ids.nbytes) >= PART_BYTES:
                yield part(held)
                held, size = [], 0
        if held:
            yield part(held)

    def _write(self, part: _Part) -> None:
        layout = self.layout
        with (
            replacing(part.path) as temporary,
            pa.OSFile(str(temporary), "wb") as file,
            ParquetWriter(
                file,
                layout.schema,
                use_dictionary=layout.repetitive,
                dictionary_pagesize_limit=_DICTIONARY_BYTES,
                compression="none",
                write_statistics=False,
                write_batch_size=1 << 14,
                store_schema=False,
            ) as writer,
        ):
            while part.texts_and_ids:
                texts, ids = part.texts_and_ids.pop(0)
                for counts in self.counter.count(as_texts(texts)):
                    rows = len(counts.indptr) - 1
                    columns = layout.columns(ids[:rows], counts, self.counter.terms, self.weigher)
                    writer.write_batch(pa.RecordBatch.from_arrays(columns, schema=layout.schema))
                    ids = ids[rows:]
