"""Many strings in one buffer, so that no Python object is made for a term until it is read."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from termweight.engine.interner import Interner
from termweight.engine.shelf import grown
from termweight.engine.spans import Spans, decode, encode
from termweight.errors import TermweightError
from termweight.kernels.text import ordering
from termweight.kernels.text import strings as kernels
from termweight.kernels.text.strings import PADDING
from termweight.parallel import parallel_map, thread_count

if TYPE_CHECKING:
    import pyarrow as pa


class Strings:
    """An immutable list of strings. `data` is UTF-8, with PADDING bytes to spare at the end."""

    __slots__ = ("_lookup", "data", "offsets")

    def __init__(self, data: NDArray[np.uint8], offsets: NDArray[np.int64]) -> None:
        self.data = data
        self.offsets = offsets
        self._lookup: Interner | None = None

    @classmethod
    def of(cls, strings: Sequence[str]) -> "Strings":
        encoded = [encode(string) for string in strings]
        data = np.frombuffer(b"".join([*encoded, bytes(PADDING)]), np.uint8)
        return cls(data, np.cumsum([0, *map(len, encoded)], dtype=np.int64))

    @classmethod
    def from_spans(cls, spans: Spans) -> "Strings":
        """A copy as valid UTF-8: a lone surrogate becomes U+FFFD, which has as many bytes."""
        every_other = np.arange(0, len(spans.bounds), 2, dtype=np.int32)
        data, offsets = kernels.take(spans.data, spans.bounds.astype(np.int64), every_other, 0)
        leads = np.flatnonzero(data == 0xED)
        surrogates = leads[data[leads + 1] >= 0xA0]
        data[surrogates[:, None] + np.arange(3)] = (0xEF, 0xBF, 0xBD)
        return cls(data, offsets)

    @classmethod
    def from_interner(cls, interner: Interner) -> "Strings":
        """Those that it holds now, by their numbers and without a copy."""
        return cls(interner.data, interner.offsets[: interner.size + 1])

    @classmethod
    def from_arrow(cls, strings: "pa.LargeStringArray") -> "Strings":
        """A copy of a large_string array that has no nulls."""
        from termweight import arrow

        data, offsets = arrow.text_buffers(strings)
        size = offsets[-1] - offsets[0]
        return cls(grown(data[offsets[0] : offsets[-1]], size + PADDING), offsets - offsets[0])

    @classmethod
    def checked(cls, data: NDArray[Any], offsets: NDArray[Any]) -> "Strings":
        """Strings from a file's arrays, once it is certain that no kernel can read past them."""
        if not (
            (data.dtype, offsets.dtype, data.ndim, offsets.ndim) == (np.uint8, np.int64, 1, 1)
            and len(offsets) > 0
            and offsets[0] == 0
            and offsets[-1] <= len(data)
            and (offsets[:-1] <= offsets[1:]).all()
        ):
            raise TermweightError("The offsets of the stored strings are damaged.")
        size = int(offsets[-1])
        if len(data) < size + PADDING:
            data = grown(data, size + PADDING)
        if size and data[:size].max() >= 0x80:
            try:
                decode(data[:size])
            except UnicodeDecodeError:
                raise TermweightError("The stored strings are not UTF-8.") from None
            if (data[offsets[offsets < size]] & 0xC0 == 0x80).any():
                raise TermweightError("A stored string starts inside a character.")
        return cls(data, offsets)

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def __getitem__(self, position: int) -> str:
        position = range(len(self))[position]
        return decode(self.data[self.offsets[position] : self.offsets[position + 1]])

    def __iter__(self) -> Iterator[str]:
        return iter(self.tolist())

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Strings):
            return NotImplemented
        size = self.offsets[-1]
        return np.array_equal(self.offsets, other.offsets) and np.array_equal(
            self.data[:size], other.data[:size]
        )

    def __reduce__(self) -> tuple[Any, ...]:
        return Strings, (self.padded(), self.offsets)

    def __repr__(self) -> str:
        shown = ", ".join(repr(self[position]) for position in range(min(len(self), 8)))
        return f"Strings([{shown}{', ...' if len(self) > 8 else ''}])"

    def padded(self) -> NDArray[np.uint8]:
        """The bytes to store: the strings, then PADDING zeros and nothing else."""
        size = int(self.offsets[-1])
        spare = self.data[size : size + PADDING]
        return (
            grown(self.data[:size], size + PADDING) if spare.any() else self.data[: size + PADDING]
        )

    def lines(self, end: str = "\n") -> str:
        """One string of them all, each followed by the ASCII character `end`."""
        data, offsets = kernels.take(
            self.data, self.offsets, np.arange(len(self), dtype=np.int32), 1
        )
        data[offsets[1:] - 1] = ord(end)
        return decode(data[: offsets[-1]])

    def tolist(self) -> list[str]:
        strings = self.lines("\0").split("\0")[:-1]
        if len(strings) == len(self):
            return strings
        return [decode(self.data[start:end]) for start, end in pairwise(self.offsets)]

    def to_arrow(self) -> "pa.LargeStringArray":
        from termweight import arrow

        return arrow.from_packed(self.data, self.offsets)

    def take(self, positions: ArrayLike) -> "Strings":
        chosen = np.ascontiguousarray(positions, np.int32)
        if len(chosen) and chosen.view(np.uint32).max() >= len(self):
            raise IndexError("string position out of range")
        return Strings(*kernels.take(self.data, self.offsets, chosen, 0))

    def spans(self) -> Spans:
        return Spans.between(self.data, self.offsets)

    def sorted(self, positions: ArrayLike | None = None) -> tuple["Strings", NDArray[np.int32]]:
        """The strings, or those at `positions`, in code point order; and where each came from."""
        order = np.array(np.arange(len(self)) if positions is None else positions, np.int32)
        ordering.sort(self.data, self.offsets, order)
        return self.take(order), order

    def find(self, wanted: "Strings | Spans") -> NDArray[np.int32]:
        """The position of each wanted string among these, which are distinct, or -1."""
        return self.lookup().find(*(wanted.spans() if isinstance(wanted, Strings) else wanted))

    def lookup(self) -> Interner:
        """The table behind `find`, built on first use. Threads that race would each build one."""
        if self._lookup is None:
            lookup = Interner(len(self))
            lookup.add(*self.spans())
            self._lookup = lookup
        return self._lookup


def merge_sorted(
    parts: Sequence[Strings], threads: int | None = None
) -> tuple[Strings, list[NDArray[np.int32]]]:
    """The union of sorted sets of strings, and for each part its strings' places in the union."""
    if len(parts) <= 1:
        places = [np.arange(len(part), dtype=np.int32) for part in parts]
        return parts[0] if parts else Strings.of([]), places
    if len(parts) == 2:
        left, right = parts
        data, offsets, *places = ordering.merge(left.data, left.offsets, right.data, right.offsets)
        return Strings(data, offsets), places
    halves = parts[: len(parts) // 2], parts[len(parts) // 2 :]
    half_threads = max(thread_count(threads) // 2, 1)
    merged = parallel_map(lambda half: merge_sorted(half, half_threads), halves, threads)
    union, outer = merge_sorted([strings for strings, _ in merged])
    return union, [
        to[places] for to, (_, inner) in zip(outer, merged, strict=True) for places in inner
    ]
