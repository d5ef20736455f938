"""Parses the next blocks of a file on other threads while the caller takes the last one."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import islice
from typing import TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")

# One thread reads the file, and cannot feed more parsers than this.
_MOST_THREADS = 6


def map_ahead(
    work: Callable[[Item], Result], items: Iterable[Item], threads: int
) -> Iterator[Result]:
    """Like `map`, in results and in which error comes first. A single item starts no thread."""
    items = iter(items)
    yield from map(work, islice(items, None if threads == 1 else 1))
    threads = min(threads, _MOST_THREADS)
    pending: deque[Future[Result]] = deque()
    with ThreadPoolExecutor(threads) as pool:
        while True:
            try:
                pending.append(pool.submit(work, next(items)))
            except Exception as end:
                yield from (future.result() for future in pending)
                if isinstance(end, StopIteration):
                    return
                raise
            if len(pending) > threads:
                yield pending.popleft().result()
