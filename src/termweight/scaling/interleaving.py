"""Shares readers among threads, so that one huge file and many small ones both use them all."""

from collections.abc import Callable, Iterator, Sequence
from itertools import count, takewhile
from queue import LifoQueue
from typing import TypeVar

from termweight.parallel import parallel_map

Item = TypeVar("Item")


def for_each_item(
    work: Callable[[Item], object], readers: Sequence[Iterator[Item]], threads: int
) -> None:
    """`work` on every item of every reader, in no fixed order.

    A thread takes one item from a free reader and hands the reader back before it does the work.
    Readers in use come first, so no more are open than there are threads.
    """
    unfinished = set(readers)
    free: LifoQueue[Iterator[Item]] = LifoQueue()
    for reader in reversed(readers):
        free.put(reader)

    def take_a_turn(turn: int) -> None:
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

    parallel_map(take_a_turn, takewhile(lambda turn: unfinished, count()), threads)
