"""The documents that a caller gives, in whatever container, cut into batches for the kernels."""

import os
import sys
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from operator import length_hint
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from termweight import limits
from termweight.engine.code_units import CodeUnits, code_units
from termweight.engine.spans import Groups, Spans, encode
from termweight.engine.strings import Strings
from termweight.errors import TermweightError
from termweight.kernels.text.objects import UTF8

if TYPE_CHECKING:
    import pyarrow as pa

# Smaller batches wait for the GIL more often, and larger ones outgrow the processor's cache.
BATCH_BYTES = 1 << 19
BATCH_DOCUMENTS = 1 << 14

Tokenizer = Callable[[Any], Sequence[str]]


class Texts(ABC):
    """A list of documents. A missing one is empty."""

    tokenized = False

    @abstractmethod
    def __len__(self) -> int: ...

    @abstractmethod
    def __getitem__(self, row: int) -> str: ...

    @abstractmethod
    def take(self, rows: ArrayLike) -> "Texts": ...

    @abstractmethod
    def tolist(self) -> list[str]: ...

    @abstractmethod
    def to_arrow(self) -> "pa.ChunkedArray": ...

    @abstractmethod
    def batches(self) -> Iterator["Texts"]:
        """Successive parts, none of them empty, of about BATCH_BYTES or one document."""

    @abstractmethod
    def spans(self) -> Spans:
        """A batch as UTF-8."""

    def characters(self) -> Spans | CodeUnits:
        """A batch for folding, in whichever form is the quickest to get."""
        return self.spans()

    def held(self) -> Spans | tuple[Any, ...]:
        """A batch as it lies in memory, in a form that nothing can change."""
        return self.spans()

    def is_one_batch(self) -> bool:
        return len(self) > 0 and len(next(self.batches())) == len(self)

    def tokens(self, tokenizer: Tokenizer | None) -> Groups:
        assert tokenizer is not None
        return token_groups([tokenizer(text) for text in self.tolist()])

    def __iter__(self) -> Iterator[str]:
        return (text for batch in self.batches() for text in batch.tolist())


class ListTexts(Texts):
    """Python objects. They are checked only when joining them fails, which keeps strings fast."""

    def __init__(self, items: Sequence[Any], first_row: int = 0) -> None:
        self._items = items
        self._first_row = first_row

    @property
    def items(self) -> Sequence[Any]:
        """The documents as they were given."""
        return self._items

    def __len__(self) -> int:
        return len(self._items)

    def __getitem__(self, row: int) -> str:
        return _as_text(self._items[row], self._first_row + row)

    def take(self, rows: ArrayLike) -> Texts:
        return self._part([self._items[row] for row in np.asarray(rows).tolist()], 0)

    def tolist(self) -> list[str]:
        return [item if type(item) is str else self[row] for row, item in enumerate(self._items)]

    def to_arrow(self) -> "pa.ChunkedArray":
        import pyarrow as pa

        parts = [_packed(batch) for batch in self.batches()]
        return pa.chunked_array([part.to_arrow() for part in parts or [Strings.of([])]])

    def is_one_batch(self) -> bool:
        if len(self._items) == 1 and type(self._items[0]) is str:
            return len(self._items[0]) <= BATCH_BYTES
        return super().is_one_batch()

    def batches(self) -> Iterator[Texts]:
        start, rows = 0, 1024
        while start < len(self._items):
            items = self._items[start : start + rows]
            size = _estimated_size(items)
            most = int(BATCH_BYTES / _weight_of_a_character(items[0]))
            if size <= most * 5 // 4 or len(items) == 1:
                check_document_size(size, row := self._first_row + start)
                yield self if len(items) == len(self._items) else self._part(items, row)
                start += len(items)
            rows = min(max(len(items) * most // (size + 1), 1), BATCH_DOCUMENTS)

    def spans(self) -> Spans:
        try:
            return Spans.of(self._items)
        except TypeError:
            return Spans.of(self.tolist())

    def characters(self) -> Spans | CodeUnits:
        if units := code_units(self._items):
            return units
        texts = self.tolist()
        for row, text in enumerate(texts, self._first_row):  # `batches` measures only a sample.
            check_document_size(len(text), row)
        return code_units(texts) or Spans.of(texts)

    def held(self) -> tuple[Any, ...]:
        return tuple(self._items)

    def _part(self, items: Sequence[Any], first_row: int) -> Texts:
        return type(self)(items, first_row)


class TokenTexts(ListTexts):
    """Documents that come as lists of tokens. As text, their tokens have spaces between them."""

    tokenized = True

    def __getitem__(self, row: int) -> str:
        return " ".join(self._tokens(row))

    def tokens(self, tokenizer: Tokenizer | None) -> Groups:
        return token_groups([self._tokens(row) for row in range(len(self))])

    def _tokens(self, row: int) -> Sequence[str]:
        item = self._items[row]
        if isinstance(item, TOKEN_LISTS):
            return item  # type: ignore[return-value]
        if is_missing(item):
            return ()
        raise TermweightError(
            f"Document {self._first_row + row} is of type {type(item).__name__}, but the first is "
            "a list of tokens. Give all documents as strings, or all as lists of strings."
        )


def _packed(batch: Texts) -> Strings:
    """ASCII needs no encoding, so a kernel's copy of it will do."""
    copied = isinstance(batch, ListTexts) and code_units(batch.items)
    if not copied or (copied.units != UTF8).any():
        return Strings.from_spans(batch.spans())
    edges = np.append(copied.bounds[::2], copied.bounds[-1]).astype(np.int64)
    copied.data[edges[-1] :] = 0  # Arrow may write a little of it to a file.
    return Strings(copied.data[edges[0] :], edges - edges[0])


def _weight_of_a_character(item: object) -> float:
    """Alphabets have about as many letters to a word as English. Chinese has far fewer."""
    opening = item[:200] if isinstance(item, str) else ""
    return 3 if len(encode(opening)) > 2 * len(opening) else 1


def _estimated_size(items: Sequence[Any]) -> int:
    # Measuring every one of many short texts would take a tenth of the time of counting them.
    step = len(items) // 128 | 1
    try:
        return step * sum(map(len, items[::step]))
    except TypeError:
        return sum(map(length_hint, items))


def token_groups(documents: list[Any]) -> Groups:
    try:
        if any(isinstance(tokens, str) for tokens in documents):
            raise TypeError("a string in place of a list")
        return Groups.of([d if type(d) is list else list(d) for d in documents])
    except TypeError as error:
        raise TermweightError(
            f"The tokens of a document must be a list of strings: {error}."
        ) from None


def check_document_size(size: int, row: int) -> None:
    if size > limits.DOCUMENT_BYTES:
        raise TermweightError(
            f"Document {row} is over the limit of {limits.DOCUMENT_BYTES >> 20} MiB. "
            "Split it into paragraphs or lines."
        )


TOKEN_LISTS = (list, tuple, np.ndarray)


def is_missing(item: object) -> bool:
    if item is None or (isinstance(item, float | np.floating) and np.isnan(item)):
        return True
    pandas = sys.modules.get("pandas")
    return pandas is not None and (item is pandas.NA or item is pandas.NaT)


def _as_text(item: object, row: int) -> str:
    if isinstance(item, str):
        return item
    if is_missing(item):
        return ""
    if isinstance(item, os.PathLike):
        fix = "To read files, use Corpus.read(paths)."
    elif isinstance(item, bytes):
        fix = "Decode it first, with its .decode() method."
    else:
        fix = "Convert it with str(), or choose the column that holds the text."
    raise TermweightError(f"Document {row} is of type {type(item).__name__}, not a string. {fix}")
