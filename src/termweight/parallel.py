"""Runs kernels on threads. No thread outlives a call, so forking is always safe."""

import os
import threading
from collections.abc import Callable, Iterable
from contextlib import AbstractContextManager
from itertools import chain, islice
from typing import TypeVar

from termweight.errors import whole_number

Item = TypeVar("Item")
Result = TypeVar("Result")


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
    work: Callable[[Item], Result], items: Iterable[Item], threads: int | None = None
) -> list[Result]:
    """`work` on each item, with the results in order.

    The calling thread works too, and items are drawn one at a time as threads come free. So
    Ctrl-C or an error takes effect as soon as the items in hand are done: keep items short.
    """
    rest = iter(items)
    first = list(islice(rest, 2))
    if len(first) < 2:
        return [work(item) for item in first]
    first += islice(rest, max(thread_count(threads) - 2, 0))
    count = min(thread_count(threads), len(first))
    numbered = enumerate(chain(first, rest))
    results: dict[int, Result] = {}
    failures: list[BaseException] = []
    drawing = threading.Lock()

    def drain() -> None:
        try:
            while not failures:
                with drawing:
                    drawn = next(numbered, None)
                if drawn is None:
                    return
                results[drawn[0]] = work(drawn[1])
        except BaseException as failure:
            failures.append(failure)

    helpers = [threading.Thread(target=drain, daemon=True) for _ in range(count - 1)]
    for helper in helpers:
        helper.start()
    drain()
    for helper in helpers:
        helper.join()
    if failures:
        raise failures[0]
    return [results[position] for position in range(len(results))]
