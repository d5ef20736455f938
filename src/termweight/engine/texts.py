"""The documents that a caller gives, in whatever container, cut into batches for the kernels."""

import os
import sys
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from operator import length_hint
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from termweight import limits
from termweight.engine.spans import Groups, Spans
from termweight.engine.strings import Strings
from termweight.errors import TermweightError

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

        parts = [Strings.from_spans(batch.spans()) for batch in self.batches()]
        return pa.chunked_array(
            [pa.concat_arrays([p.to_arrow() for p in parts or [Strings.of([])]])]
        )

    def is_one_batch(self) -> bool:
        if len(self._items) == 1 and type(self._items[0]) is str:
            return len(self._items[0]) <= BATCH_BYTES
        return super().is_one_batch()

    def batches(self) -> Iterator[Texts]:
        start, rows = 0, 1024
        while start < len(self._items):
            items = self._items[start : start + rows]
            size = _estimated_size(items)
            if size <= BATCH_BYTES * 3 // 2 or len(items) == 1:
                check_document_size(size, row := self._first_row + start)
                yield self if len(items) == len(self._items) else self._part(items, row)
                start += len(items)
            rows = min(max(len(items) * BATCH_BYTES // (size + 1), 1), BATCH_DOCUMENTS)

    def spans(self) -> Spans:
        try:
            return Spans.of(self._items)
        except TypeError:
            return Spans.of(self.tolist())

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
        if isinstance(item, _TOKEN_LISTS):
            return item  # type: ignore[return-value]
        if is_missing(item):
            return ()
        raise TermweightError(
            f"Document {self._first_row + row} is of type {type(item).__name__}, but the first is "
            "a list of tokens. Give all documents as strings, or all as lists of strings."
        )


def _estimated_size(items: Sequence[Any]) -> int:
    # Measuring every one of many short texts would take a tenth of the time of counting them.
    step = 7 if len(items) > 2048 else 1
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


_TOKEN_LISTS = (list, tuple, np.ndarray)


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


def as_texts(texts: Any) -> Texts:
    """Any iterable of strings or of token lists, a NumPy or Arrow array, or a Series."""
    if type(texts) is not list:
        if isinstance(texts, Texts):
            return texts
        if isinstance(getattr(texts, "texts", None), Texts):  # A corpus.
            return texts.texts
        texts = _one_column(texts)
        if (arrow := _as_arrow(texts)) is not None:
            return arrow
        texts = texts.to_pylist() if hasattr(texts, "to_pylist") else texts
        texts = texts.to_list() if hasattr(texts, "to_list") else texts
        texts = texts.tolist() if isinstance(texts, np.ndarray) else list(texts)
    for item in texts:
        if type(item) is str or not is_missing(item):
            return TokenTexts(texts) if isinstance(item, _TOKEN_LISTS) else ListTexts(texts)
    return ListTexts(texts)


def _one_column(texts: Any) -> Any:
    if isinstance(texts, str | bytes | os.PathLike):
        raise TermweightError(
            "Expected several texts but got one string or path. For one document write [text]; "
            "to read a file or folder, use Corpus.read(path)."
        )
    if isinstance(texts, Mapping):
        raise TermweightError(
            "Expected texts but got a dict. Write list(d.values()), or for a corpus with ids, "
            "Corpus(list(d.values()), ids=list(d))."
        )
    if hasattr(texts, "npartitions"):
        raise TermweightError(
            "Only a Vectorizer takes a Dask collection. For this job, call its .compute() first."
        )
    names = getattr(texts, "column_names", getattr(texts, "columns", None))
    if names is not None:
        if len(names) != 1:
            raise TermweightError(
                f"Expected texts but got a table with the columns {list(names)}. "
                'Pass the one that holds the text, as in table["text"].'
            )
        return texts[names[0]]
    if isinstance(texts, np.ndarray) and texts.ndim != 1:
        if texts.ndim != 2 or texts.shape[1] != 1:
            raise TermweightError(
                f"Expected texts but got an array of shape {texts.shape}. "
                "Pass the column that holds the text, as in array[:, 0]."
            )
        return texts[:, 0]
    if not isinstance(texts, Iterable):
        raise TermweightError(f"Expected a list of texts but got {type(texts).__name__}.")
    return texts


def _as_arrow(texts: Any) -> Texts | None:
    """The texts without a copy, if Arrow buffers hold them already."""
    library = type(texts).__module__.partition(".")[0]
    if library not in ("pyarrow", "polars", "pandas") and not isinstance(texts, Strings):
        return None
    from termweight.engine.arrow_texts import arrow_texts

    return arrow_texts(texts)
