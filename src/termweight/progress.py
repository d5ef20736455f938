"""Lets long work say how far it is. The library shows nothing; the command installs a display."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager

Advance = Callable[[int], None]
Display = Callable[[str, int | None], AbstractContextManager[Advance]]


@contextmanager
def _silent(description: str, total: int | None) -> Iterator[Advance]:
    yield lambda amount: None


_display: Display = _silent


def show_with(display: Display) -> None:
    global _display
    _display = display


def task(description: str, total: int | None = None) -> AbstractContextManager[Advance]:
    """A context whose value is called, from any thread, with each amount of work done."""
    return _display(description, total)
