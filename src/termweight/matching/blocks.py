"""Blocking: only rows that agree on some value are compared.

Each block gets its own copy of every feature, so rows of different blocks share none, and the join
needs to know nothing of blocks. Weights and scores stay as they are.
"""

import unicodedata
from collections.abc import Iterable, Sized
from typing import Any

import numpy as np
from numpy.typing import NDArray

from termweight.collection import Collection
from termweight.errors import TermweightError
from termweight.kernels.vectors import Vectors, renumber

# The name of a column, or a value for each row.
Block = str | Iterable[Any]


def block_keys(collection: Collection, block: Block) -> list[str]:
    """Each row's value, without regard to letter case or spacing. Blanks agree with each other."""
    if not isinstance(block, Iterable):
        raise TermweightError(f"block must be a column's name or a list of values, not {block!r}.")
    if not isinstance(block, str):
        values = block if isinstance(block, Sized) else list(block)
        collection, block = Collection(collection.texts, columns={"block": values}), "block"
    written = [_written(value) for value in collection.column(block).to_pylist()]
    keys = {
        value: " ".join(unicodedata.normalize("NFKC", value).casefold().split())
        for value in set(written)
    }
    return [keys[value] for value in written]


def _written(value: object) -> str:
    if isinstance(value, float) and value.is_integer():
        return str(int(value))  # One blank turns a data frame's whole numbers into floats.
    return "" if value is None else str(value)


class Blocks:
    """The features that occur in each block of a fitted list."""

    def __init__(self, vectors: Vectors, width: int, keys: list[str]) -> None:
        self._numbers = {key: number for number, key in enumerate(dict.fromkeys(keys))}
        self._unblocked_width = width
        ordered = np.append(np.sort(self._combined(vectors, keys)), np.iinfo(np.int64).max)
        # The last one is no feature, but keeps every search within the array.
        self._features = ordered[np.diff(ordered, prepend=ordered[0] - 1) != 0]
        self.width = len(self._features) - 1

    def separate(self, vectors: Vectors, keys: list[str]) -> Vectors:
        """The vectors in their blocks' own features, less those that the fitted list lacks."""
        wanted = self._combined(vectors, keys)
        places = self._features.searchsorted(wanted)
        numbers = np.where(self._features[places] == wanted, places, -1).astype(np.int32)
        entries = np.arange(len(numbers), dtype=np.int32)
        return Vectors(*renumber(vectors.indptr, entries, vectors.weights, numbers))

    def _combined(self, vectors: Vectors, keys: list[str]) -> NDArray[np.int64]:
        """Block and feature as one number for each entry: negative in an unknown block."""
        blocks = np.array([self._numbers.get(key, -1) for key in keys], np.int64)
        return np.repeat(blocks * self._unblocked_width, np.diff(vectors.indptr)) + vectors.features


def in_blocks(vectors: Vectors, width: int, keys: list[str] | None) -> tuple[Vectors, int]:
    """The vectors and width with which to join a list with itself."""
    if keys is None:
        return vectors, width
    blocks = Blocks(vectors, width, keys)
    return blocks.separate(vectors, keys), blocks.width
