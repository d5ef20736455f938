"""Reads pieces in other processes. Decoding and parsing documents is Python, so threads can't."""

import multiprocessing
import os
import signal
import threading
import warnings
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor

from termweight.reading.batch import Batch
from termweight.reading.pieces import Piece, WholeFiles
from termweight.reading.report import Report, warn_of

_Result = tuple[list[Batch], Report]


def read_in_processes(
    pieces: Iterable[Piece], report: Report, processes: int
) -> Iterator[tuple[Piece, Iterable[Batch]]]:
    """Each piece with its batches, in order. Tables and long files are still streamed here."""
    context = multiprocessing.get_context("spawn")
    pool = ProcessPoolExecutor(processes, context, _follow_parent)
    ahead: deque[tuple[Piece, Future[_Result] | None]] = deque()
    try:
        for piece in pieces:
            ahead.append((piece, _submit(pool, piece) if type(piece) is WholeFiles else None))
            if len(ahead) > 4 * processes:
                yield _finished(*ahead.popleft(), report)
        while ahead:
            yield _finished(*ahead.popleft(), report)
    finally:
        pool.shutdown(wait=False, cancel_futures=True)


def _submit(pool: ProcessPoolExecutor, piece: Piece) -> Future[_Result]:
    """This may start a worker, which would print a traceback for a Ctrl-C during its imports."""
    _hold_interrupts(True)
    try:
        return pool.submit(_read, piece)
    finally:
        _hold_interrupts(False)


def _hold_interrupts(hold: bool) -> None:
    if hasattr(signal, "pthread_sigmask"):  # Not on Windows.
        signal.pthread_sigmask(signal.SIG_BLOCK if hold else signal.SIG_UNBLOCK, [signal.SIGINT])


def _finished(
    piece: Piece, future: Future[_Result] | None, report: Report
) -> tuple[Piece, Iterable[Batch]]:
    if future is None:
        return piece, piece.batches(report)
    batches, part = future.result()
    report.add(part)
    for problem in part.problems:
        warn_of(problem)
    return piece, batches


def _read(piece: Piece) -> _Result:
    report = Report()
    with warnings.catch_warnings(action="ignore"):  # The parent gives them, in order.
        return list(piece.batches(report)), report


def _follow_parent() -> None:
    """A worker ends in silence at Ctrl-C, and does not outlive a parent that is killed."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    _hold_interrupts(False)

    def watch() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
