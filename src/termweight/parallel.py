"""Runs things at once. No thread outlives the work that it was given, so forking is safe."""

import os
import signal
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent import futures
from contextlib import AbstractContextManager
from contextvars import ContextVar
from itertools import chain, islice, repeat, takewhile
from operator import length_hint
from queue import LifoQueue
from typing import TypeVar

from termweight.errors import whole_number

Item = TypeVar("Item")
Result = TypeVar("Result")

# One thread draws the items, and cannot keep more than this busy.
_MOST_THREADS_AHEAD = 6
_MOST_PROCESSES_ON_WINDOWS = 61
# The errors so far of the `parallel_map` that this thread is working for.
_failures: ContextVar[Sequence[BaseException]] = ContextVar("failures", default=())


def thread_count(threads: int | None = None) -> int:
    """`threads` if given, else TERMWEIGHT_THREADS, else the cores that this process may use."""
    if threads is not None:
        return whole_number("threads", threads)
    if setting := os.environ.get("TERMWEIGHT_THREADS", "").strip():
        return whole_number("TERMWEIGHT_THREADS", int(setting) if setting.isdecimal() else setting)
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def fork_safe_lock() -> AbstractContextManager[object]:
    """A module-level lock that a fork waits for: a child could never release an inherited one."""
    lock = threading.RLock()
    if hasattr(os, "register_at_fork"):
        os.register_at_fork(
            before=lock.acquire, after_in_parent=lock.release, after_in_child=lock.release
        )
    return lock


def parallel_map(
    work: Callable[[Item], Result],
    items: Iterable[Item],
    threads: int | None = None,
    then: Callable[[Result], object] | None = None,
    at_end: Callable[[], object] = lambda: None,
) -> list[Result]:
    """`work` on each item, with the results in order.

    If `then` is given it takes the results instead, one at a time, as soon as their turn comes.
    If there are several items, each thread calls `at_end` when it finds none left.

    The calling thread works too, and items are drawn one at a time as threads come free. So
    Ctrl-C or an error takes effect as soon as the items in hand are done: keep items short,
    or have `work` call `stop_if_failed` as it goes.
    """
    results: list[Result] = []
    then = then or results.append
    rest = iter(items)
    first = deque(islice(rest, 2))
    if len(first) < 2:
        for item in first:
            then(work(item))
        return results
    first += islice(rest, max(thread_count(threads) - 2, 0))
    count = min(thread_count(threads), len(first))
    # The first items are let go as they are drawn, like the others.
    numbered = enumerate(chain((first.popleft() for _ in range(len(first))), rest))
    early: dict[int, Result] = {}
    turn = 0
    failures: list[BaseException] = []
    drawing, handing = threading.Lock(), threading.Lock()

    def hand_over(position: int, result: Result) -> None:
        nonlocal turn
        with handing:
            early[position] = result
            while turn in early:
                then(early.pop(turn))
                turn += 1

    def drain() -> None:
        outer = _failures.set(failures)
        try:
            while not failures:
                with drawing:
                    drawn = next(numbered, None)
                if drawn is None:
                    at_end()
                    return
                hand_over(drawn[0], work(drawn[1]))
        except BaseException as failure:
            failures.append(failure)
        finally:
            _failures.reset(outer)

    helpers = [threading.Thread(target=drain, daemon=True) for _ in range(count - 1)]
    for helper in helpers:
        helper.start()
    drain()
    for helper in helpers:
        helper.join()
    if failures:
        raise failures[0]
    return results


def stop_if_failed() -> None:
    """Ends a long item of `parallel_map` if another thread has met an error or Ctrl-C."""
    if _failures.get():
        raise futures.CancelledError


def for_each_item(
    work: Callable[[Item], object], readers: Sequence[Iterator[Item]], threads: int | None
) -> None:
    """`work` on every item of every reader, in no fixed order. One huge file uses every thread.

    A thread takes one item from a free reader and hands the reader back before it does the work.
    Readers in use come first, so no more are open than there are threads.
    """
    unfinished = set(readers)
    free: LifoQueue[Iterator[Item]] = LifoQueue()
    for reader in reversed(readers):
        free.put(reader)

    def take_a_turn(turn: object) -> None:
        reader, item = free.get(), None
        try:
            item = next(reader, None)
        finally:
            if item is None:
                unfinished.discard(reader)
            # The last reader goes back even when spent, or a thread could wait for ever.
            if item is not None or not unfinished:
                free.put(reader)
        if item is not None:
            work(item)

    parallel_map(take_a_turn, takewhile(bool, repeat(unfinished)), threads)


def in_groups(
    items: Iterable[Item], size: int, size_of: Callable[[Item], int] = length_hint
) -> Iterator[list[Item]]:
    """Successive lists of items, each ended once their sizes reach `size`. A 0 counts as 1."""
    group, filled = [], 0
    for item in items:
        group.append(item)
        if (filled := filled + (size_of(item) or 1)) >= size:
            yield group
            group, filled = [], 0
    if group:
        yield group


def map_ahead(
    work: Callable[[Item], Result], items: Iterable[Item], workers: int, *, processes: bool = False
) -> Iterator[Result]:
    """Like `map`, in results and in which error comes first, but a few items ahead of the caller.

    Items are drawn on the calling thread. One worker, or a single item, starts no thread. With
    `processes`, `work` and the items are pickled, and the main module must be safe to import.
    """
    items = iter(items)
    if workers == 1 or not processes:
        yield from map(work, islice(items, None if workers == 1 else 1))
    if processes:
        pool, ahead = _process_pool(workers), 4 * workers
    else:
        ahead = min(workers, _MOST_THREADS_AHEAD)
        pool = futures.ThreadPoolExecutor(ahead)
    pending: deque[futures.Future[Result]] = deque()
    try:
        while True:
            try:
                item = next(items)
            except Exception as end:
                yield from (future.result() for future in pending)
                if isinstance(end, StopIteration):
                    return
                raise
            # This may start a process, which would print a traceback for a Ctrl-C in its imports.
            _hold_interrupts(True)
            try:
                pending.append(pool.submit(work, item))
            finally:
                _hold_interrupts(False)
            if len(pending) > ahead:
                yield pending.popleft().result()
    finally:
        pool.shutdown(wait=not processes, cancel_futures=True)


def _process_pool(workers: int) -> futures.Executor:
    from multiprocessing import get_context

    if sys.platform == "win32":
        workers = min(workers, _MOST_PROCESSES_ON_WINDOWS)
    return futures.ProcessPoolExecutor(workers, get_context("spawn"), _follow_parent)


def _hold_interrupts(hold: bool) -> None:
    if hasattr(signal, "pthread_sigmask"):  # Not on Windows.
        signal.pthread_sigmask(signal.SIG_BLOCK if hold else signal.SIG_UNBLOCK, [signal.SIGINT])


def _follow_parent() -> None:
    """A worker ends in silence at Ctrl-C, and does not outlive a parent that is killed."""
    from multiprocessing import parent_process

    signal.signal(signal.SIGINT, signal.SIG_DFL)
    _hold_interrupts(False)

    def watch() -> None:
        if parent := parent_process():
            parent.join()
            os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
