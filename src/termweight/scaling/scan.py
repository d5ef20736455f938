"""Passes over files. Whoever counts a piece of the input also reads it."""

import warnings
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import partial
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from termweight import progress
from termweight.analysis.detection import opening_language
from termweight.engine.interner import Interner
from termweight.engine.statistics import Statistics
from termweight.engine.strings import Strings
from termweight.engine.texts import as_texts
from termweight.reading import Batch, Piece, Stream
from termweight.reading.report import Report
from termweight.reading.sources import Source
from termweight.scaling.allocator import release_freed_memory
from termweight.scaling.interleaving import for_each_item
from termweight.scaling.lanes import Analysis, Gatherer
from termweight.scaling.runner import Runner
from termweight.scaling.sources import InMemory, threads_for

PIECE_BYTES = 16 << 20


class Scan:
    """The files of a Stream, in pieces that depend on neither threads nor workers."""

    def __init__(self, stream: Stream, runner: Runner) -> None:
        self.stream = stream
        self.runner = runner
        self.pieces: list[Piece] = runner.call(partial(stream.pieces, PIECE_BYTES))
        self._documents: list[int] | None = None

    def language(self) -> str:
        return self.runner.call(partial(_language, self.pieces))

    def gather(self, analyzer: Analysis) -> Statistics:
        work = partial(_survey, analyzer)
        survey = self.runner.in_long_runs(work, _Survey.merge, self.pieces, self.stream.size)
        self.record(survey.reports)
        release_freed_memory()
        return survey.statistics

    def first_seen(self, analyzer: Analysis) -> Strings:
        work = partial(_first_seen, analyzer)
        return self.runner.in_long_runs(work, _without_repeats, self.pieces, self.stream.size)

    def first_rows(self) -> list[int]:
        """For each piece, the number in its file of its first row."""
        if not any(piece.continues for piece in self.pieces):
            return [1] * len(self.pieces)
        if self._documents is None:
            self.record(self.runner.one_by_one(_read_through, concatenated, self.pieces))
        assert self._documents is not None
        firsts: list[int] = []
        for number, piece in enumerate(self.pieces):
            firsts.append(firsts[-1] + self._documents[number - 1] if piece.continues else 1)
        return firsts

    def record(self, reports: list[Report]) -> None:
        """Takes in a pass's report on each piece."""
        total = self.stream.new_report()
        for report in reports:
            total.add(report)
            if self.runner.is_remote and self._documents is None:
                for problem in report.problems:
                    warnings.warn(f"Skipped {problem}", stacklevel=2)
        self.stream.check_not_empty(total)
        self.stream.report = total
        self._documents = [report.documents for report in reports]


def batches_of(
    piece: Piece, report: Report, first: int = 1, advance: progress.Advance | None = None
) -> Iterator[Batch]:
    """As `piece.batches`, once it is certain that these are the files that were listed."""
    for source in piece.sources:
        _check_unchanged(source)
    yield from piece.batches(report, first)
    if advance:
        advance(1)


def concatenated(lists: list[list]) -> list:
    return list(chain.from_iterable(lists))


def _check_unchanged(source: Source) -> None:
    with suppress(OSError):
        if Path(source.path).stat().st_size == source.size:
            return
    raise source.error(
        f"{source.path} is missing, or has changed since the run began. The input must stay as it "
        "is, and the workers of a cluster must see it under the same path."
    )


def _in_order(pieces: list[Piece]) -> Iterator[Batch]:
    return chain.from_iterable(batches_of(piece, Report()) for piece in pieces)


def _language(pieces: list[Piece]) -> str:
    return opening_language(text for batch in _in_order(pieces) for text in as_texts(batch.texts))


class _Survey(NamedTuple):
    statistics: Statistics
    reports: list[Report]

    @staticmethod
    def merge(parts: list["_Survey"]) -> "_Survey":
        statistics = Statistics.merge([part.statistics for part in parts], threads=1)
        return _Survey(statistics, concatenated([part.reports for part in parts]))


def _survey(analyzer: Analysis, pieces: list[Piece], threads: int) -> _Survey:
    threads = threads_for(analyzer, threads)
    gatherer = Gatherer(analyzer.recipe, threads)
    reports = _visit(lambda batch: gatherer.add(as_texts(batch.texts)), pieces, threads)
    return _Survey(gatherer.finish(sum(report.documents for report in reports)), reports)


def _read_through(pieces: list[Piece], threads: int) -> list[Report]:
    return _visit(len, pieces, threads)


def _visit(work: Callable[[Batch], object], pieces: list[Piece], threads: int) -> list[Report]:
    reports = [Report() for _ in pieces]
    with progress.task("Counting", len(pieces) if len(pieces) > 1 else None) as advance:
        readers = [batches_of(*pair, 1, advance) for pair in zip(pieces, reports, strict=True)]
        for_each_item(work, readers, threads)
    return reports


def _first_seen(analyzer: Analysis, pieces: list[Piece], threads: int) -> Strings:
    batches = (InMemory(batch.texts, threads) for batch in _in_order(pieces))
    return _without_repeats(batch.first_seen(analyzer) for batch in batches)


def _without_repeats(parts: Iterable[Strings]) -> Strings:
    interner = Interner()
    for part in parts:
        interner.add(*part.spans())
    return Strings(interner.data, interner.offsets[: interner.size + 1])
