"""Runs kernels on threads. No thread outlives a call, so forking is always safe."""

import os
import threading
from collections.abc import Callable, Iterable, Iterator, Sized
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


def parallel_map(
    work: Callable[[Item], Result], items: Iterable[Item], threads: int | None = None
) -> list[Result]:
    """`work` on each item, with the results in order.

    The calling thread works too, and items are drawn one at a time as threads come free. So
    Ctrl-C or an error takes effect as soon as the items in hand are done: keep items short.
    """
    if isinstance(items, Sized) and len(items) <= 1:
        return [work(item) for item in items]
    count = thread_count(threads)
    if isinstance(items, Sized):
        count = min(count, len(items))
    numbered: Iterator[tuple[int, Item]] = enumerate(items)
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
