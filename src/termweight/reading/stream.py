"""The input as a stream of batches, in memory that does not grow with its size."""

import warnings
from collections.abc import Iterable, Iterator
from contextlib import suppress
from copy import deepcopy
from dataclasses import fields, replace
from itertools import groupby
from os import PathLike
from typing import Any

from termweight import progress
from termweight.errors import TermweightError, unknown_choice
from termweight.parallel import in_groups, map_ahead, thread_count
from termweight.reading import archives
from termweight.reading.batch import Batch
from termweight.reading.disguised import true_format
from termweight.reading.finding import find_sources, listed
from termweight.reading.format_table import TEXT
from termweight.reading.inputfile import InputFile
from termweight.reading.options import ReadOptions
from termweight.reading.pieces import Piece, is_streamed
from termweight.reading.repeats import settled
from termweight.reading.report import Report
from termweight.reading.sources import Inputs, Source
from termweight.reading.tables import OpenTable

_PIECE_BYTES = 64 << 20
_LOCAL_PIECE_BYTES = 2 << 20
_MOST_FILES_IN_A_PIECE = 2000
# In small text files: about as many as are read while a process starts.
_EFFORT_FOR_A_PROCESS = 30_000


class Stream:
    """The documents of `inputs`. Each iteration reads them afresh, as Batches.

    It takes the keywords of ReadOptions. Whoever needs distinct ids gives them to `settle_ids`.

    To feed an index, set `indexed`. Then a text file is one document, and numbered ids start with
    the file's name. `found` are files to read in that way in place of any inputs, and which need
    hold no documents.

    With `processes`, a large folder is read by a process for each thread. As always with
    `multiprocessing`, the main module must then be safe to import.
    """

    def __init__(
        self,
        inputs: Inputs,
        *,
        indexed: bool = False,
        found: list[Source] | None = None,
        threads: int | None = None,
        processes: bool = False,
        **options: Any,
    ) -> None:
        known = [field.name for field in fields(ReadOptions)]
        for name in options.keys() - known:
            raise unknown_choice("reading option", name, known)
        self.options = ReadOptions(**options)
        self._threads = thread_count(threads)
        self._processes = self._threads if processes else 1
        self._search_report = Report()
        self.inputs = [] if found else listed(inputs)
        self.sources = found or find_sources(
            self.inputs, self.options.excluded, self._search_report
        )
        self._shown = inputs if isinstance(inputs, str | PathLike) else "the input"
        alone = len(self.sources) == 1 and not self.sources[0].in_folder
        self._qualified = not alone or indexed
        if alone or self.options.columns:  # Any other file is looked at when it is read.
            for source in self.sources:
                if not source.in_folder:
                    source.format = true_format(source, self.options, self._search_report)
        if not (self._qualified or self.options.cuts) and _is_list(self.sources[0]):
            self.options = replace(self.options, split="line")
            self._search_report.note("one to a line")
        self.report = self.new_report()

    @property
    def files(self) -> dict[str, str]:
        """The name that each file's ids are made of, by its absolute path."""
        return {source.path: source.name for source in self.sources if not source.piped}

    @property
    def size(self) -> int:
        """The bytes on disk."""
        return sum(source.size for source in self.sources)

    @property
    def summary(self) -> str:
        """One line on what the last iteration read."""
        return str(self.report)

    def new_report(self) -> Report:
        """A report on the search for files, to which the report on each piece can be added."""
        return deepcopy(self._search_report)

    def __iter__(self) -> Iterator[Batch]:
        self.report = self.new_report()
        # A lone file's share done is unknown, since its text is not as large as the file.
        total = self.size if len(self.sources) > 1 else None
        with progress.task("Reading", total) as advance:
            for piece, batches in self._pieces_read():
                for batch in batches:
                    yield batch
                    advance(0)
                advance(sum(source.size for source in piece.sources))
        archives.close_all()
        self.check_not_empty(self.report)

    def settle_ids(self, batches: list[Batch]) -> list[Batch] | None:
        """Refuses repeats within a file. `batches`, in order, need hold only the suspects.

        If files share ids, it returns the batches as they will be read from now on.
        """
        batches, shared = settled(batches, self.options)
        for source in self.sources:
            source.shared_ids = shared.get(source.path, source.shared_ids)
        return batches if shared else None

    def pieces(self, size: int = _PIECE_BYTES) -> list[Piece]:
        """The input in order, in pieces of about `size` bytes where the format allows."""
        return [part for piece in self._whole_pieces(size) for part in self._divided(piece, size)]

    def check_not_empty(self, report: Report) -> None:
        if report.documents or not self.inputs:
            return
        if len(report.problems) == 1:
            raise TermweightError(report.problems[0])
        shown = self.sources[0].shown if len(self.sources) == 1 else self._shown
        if report.skipped:
            raise TermweightError(
                f"There are no documents in {shown} ({report.skipped_text}). Check the path. If it "
                "is an index, only search and similar open it: give the files that it was made of."
            )
        raise TermweightError(
            f"There are no documents in {shown}: it is empty. "
            "Check the path, and that it was saved or exported in full."
        )

    def _pieces_read(self) -> Iterator[tuple[Piece, Iterable[Batch]]]:
        """Files that are read whole are parsed by Python, so only processes can share them."""
        pieces = [replace(p, threads=self._threads) for p in self._whole_pieces(_LOCAL_PIECE_BYTES)]
        whole = [piece for piece in pieces if not self._is_streamed(piece.sources[0])]
        effort = sum(source.format.effort for piece in whole for source in piece.sources)
        processes = min(self._processes, effort // _EFFORT_FOR_A_PROCESS, len(whole))
        results = map_ahead(_read_in_silence, whole, processes, processes=True)
        for piece in pieces:
            if processes < 2 or self._is_streamed(piece.sources[0]):
                yield piece, piece.batches(self.report)
            else:
                batches, report = next(results)
                self.report.add(report)
                yield piece, batches

    def _whole_pieces(self, size: int) -> Iterator[Piece]:
        """A file that is streamed has a piece to itself."""
        least = size // _MOST_FILES_IN_A_PIECE
        for streamed, run in groupby(self.sources, self._is_streamed):
            for sources in in_groups(run, 1 if streamed else size, lambda s: max(s.size, least)):
                yield Piece(tuple(sources), self.options, self._qualified)

    def _is_streamed(self, source: Source) -> bool:
        return is_streamed(source, self.options)

    def _divided(self, piece: Piece, size: int) -> list[Piece]:
        source = piece.sources[0]
        divisible = source.format.divisible and not (source.member or self.options.cuts)
        if divisible and source.size > size // 4:
            with suppress(TermweightError):  # Reading the piece reports it.
                choice = OpenTable(file := InputFile(source, self.options)).choice
                if len(spans := source.format.reader.spans(file, size)) > 1:
                    return [replace(piece, span=span, choice=choice) for span in spans]
        return [piece]


def _read_in_silence(piece: Piece) -> tuple[list[Batch], Report]:
    report = Report()
    with warnings.catch_warnings(action="ignore"):  # The parent process gives them, in order.
        return list(piece.batches(report)), report


def _is_list(source: Source) -> bool:
    return source.format == TEXT and source.extension == "txt"
