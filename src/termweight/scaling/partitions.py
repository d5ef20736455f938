"""Texts in a Dask Series or Bag. They are computed on whichever scheduler Dask is set to use."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from functools import partial
from itertools import chain
from typing import Any, Self
from uuid import uuid4

import dask
import numpy as np
from numpy.typing import DTypeLike

from termweight.analysis.detection import OPENING_DOCUMENTS, opening, opening_language
from termweight.engine.counting import gather
from termweight.engine.statistics import Statistics
from termweight.engine.texts import Texts, as_texts
from termweight.errors import TermweightError
from termweight.scaling.allocator import reusing_memory
from termweight.scaling.connection import active_client, connected
from termweight.scaling.lanes import Analysis
from termweight.scaling.runner import merged_in_a_tree


class Partitions:
    def __init__(self, collection: Any) -> None:
        self._parts = list(collection.to_delayed())
        # Known after a pass. Dask takes NaN for a size that is not.
        self._rows: list[float] = [np.nan] * len(self._parts)

    @contextmanager
    def opened(self) -> Iterator[Self]:
        """Checks the workers of a cluster, if there is one."""
        client = active_client()
        with connected(client, 0) if client else nullcontext():
            yield self

    def language(self) -> str:
        openings, count = self._each(opening), 1
        while True:
            language, rows = dask.delayed(_language)(openings[:count]).compute()
            if rows >= OPENING_DOCUMENTS or count >= len(openings):
                return language
            count *= 4

    def gather(self, analyzer: Analysis) -> Statistics:
        parts = self._each(partial(_gather, analyzer))
        total = merged_in_a_tree(parts, dask.delayed(Statistics.merge))
        statistics, self._rows = dask.compute(total, [part.documents for part in parts])
        return statistics

    def transformed(self, transform: Callable[[Texts], Any], columns: int, dtype: DTypeLike) -> Any:
        """A Dask array with a CSR block for each partition."""
        import dask.array
        from scipy.sparse import csr_matrix

        # As one task, the model is in the graph once, however many partitions there are.
        shared = dask.delayed(transform, name=f"model-{uuid4().hex}", traverse=False)
        empty = csr_matrix((0, 0), dtype=dtype)
        blocks = [
            dask.array.from_delayed(block, (rows, columns), dtype, empty)
            for block, rows in zip(self._each(shared), self._rows, strict=True)
        ]
        return dask.array.concatenate(blocks)

    def _each(self, work: Any) -> list[Any]:
        apply = dask.delayed(_apply)
        return [apply(work, part, number) for number, part in enumerate(self._parts)]


def _apply(work: Callable[[Texts], Any], partition: Any, number: int) -> Any:
    try:
        with reusing_memory():
            return work(as_texts(partition))
    except TermweightError as error:
        raise TermweightError(f"Partition {number}: {error}") from None


def _gather(analyzer: Analysis, texts: Texts) -> Statistics:
    return gather(texts, analyzer.recipe, threads=1)


def _language(openings: list[list[str]]) -> tuple[str, int]:
    return opening_language(chain.from_iterable(openings)), sum(map(len, openings))
