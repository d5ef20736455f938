"""What the reader of each table format provides."""

from abc import ABC, abstractmethod
from collections.abc import Iterator

from termweight.reading.cells import Block
from termweight.reading.choosing import Choice


class RowFile(ABC):
    """An open table. Its constructor takes a Source, the ReadOptions and the Report."""

    choice: Choice

    @abstractmethod
    def blocks(self, span: range | None, threads: int) -> Iterator[Block]:
        """The rows of a span, or of the whole file, a few megabytes at a time."""

    def spans(self, size: int) -> list[range]:
        """Parts of about `size` bytes that can be read on their own, if the format has any."""
        return []

    def place(self, number: int) -> str:
        """Where to look for a row, counted from 1 without the blank ones. It may be slow."""
        return f"row {number:,}"
