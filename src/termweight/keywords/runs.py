"""`Runs`: a corpus reduced to the stretches of words that keywords can come from."""

from dataclasses import dataclass, replace
from functools import reduce
from itertools import pairwise
from operator import or_
from typing import Any

import numpy as np
from numpy.typing import NDArray

from termweight.engine.counts import SparseRows
from termweight.engine.tallies import Stream, Tallies
from termweight.kernels.counting.rows import write_rows
from termweight.kernels.entries import entries_of
from termweight.kernels.phrases import runs as kernels
from termweight.kernels.phrases.bridges import find_bridges
from termweight.keywords.lexicon import Lexicon, Words
from termweight.parallel import parallel_map

_BATCH_WORDS = 1 << 18
_SHORT_TEXT_WORDS = 50


def batches_of(offsets: NDArray[np.int64], size: int) -> list[tuple[int, int]]:
    """Cuts documents, whose tokens start at `offsets`, into ranges of about `size` tokens."""
    cuts = np.flatnonzero(np.diff(offsets[:-1] // size)) + 1
    return list(pairwise([0, *cuts.tolist(), len(offsets) - 1]))


@dataclass(frozen=True)
class Runs:
    """The arrays of `kernels.Tokens`, with the lexicon that their words and terms refer to."""

    words: NDArray[np.int32]
    terms: NDArray[np.int32]
    links: NDArray[np.uint8]
    roles: NDArray[np.int32]
    offsets: NDArray[np.int64]
    lexicon: Lexicon

    @classmethod
    def cut(cls, source: Words, grouped: bool, threads: int | None) -> "Runs":
        """Cuts at punctuation and stop words, but not inside a set phrase such as "cost of living".

        A phrase is set if its document repeats it; or, for groups and short texts, the corpus.
        """
        (offsets, ids, _), roles, lexicon = source
        word_terms = np.append(lexicon.terms, np.int32(0))
        together = grouped or len(ids) <= _SHORT_TEXT_WORDS * len(offsets)

        def cut_batch(batch: tuple[int, int]) -> tuple[NDArray[Any], ...]:
            edges = offsets[batch[0] : batch[1] + 1]
            part, edges = ids[edges[0] : edges[-1]], edges - edges[0]
            whole = edges[[0, -1]]

            def bridges_in(units: NDArray[np.int64]) -> NDArray[np.bool_]:
                return find_bridges(part, units, roles, word_terms, grouped or units is edges)

            scopes = [whole] if grouped else [edges, whole] if together else [edges]
            bridges = reduce(or_, parallel_map(bridges_in, scopes, threads))
            words, links, kept_roles, starts = kernels.cut_runs(part, edges, roles, bridges)
            return words, links, kept_roles, np.diff(starts)

        batches = [(0, len(offsets) - 1)] if together else batches_of(offsets, _BATCH_WORDS)
        parts = zip(*parallel_map(cut_batch, batches, threads), strict=True)
        words, links, token_roles, sizes = map(np.concatenate, parts)
        # A word that is denied is another term than the word itself.
        terms, negated = lexicon.terms.take(words), np.flatnonzero(token_roles & kernels.NEGATED)
        denied, numbers = np.unique(terms[negated], return_inverse=True)
        terms[negated] = lexicon.term_count + numbers
        lexicon = replace(lexicon, term_count=lexicon.term_count + len(denied))
        return cls(words, terms, links, token_roles, np.append(0, sizes.cumsum()), lexicon)

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def between(self, first: int, end: int) -> "Runs":
        """The documents from `first` up to `end`."""
        offsets = self.offsets[first : end + 1]
        return self._of_tokens(slice(offsets[0], offsets[-1]), offsets - offsets[0])

    def take(self, documents: NDArray[np.integer]) -> "Runs":
        offsets, tokens = entries_of(self.offsets, documents)
        return self._of_tokens(tokens, offsets)

    def counts(self) -> SparseRows:
        """How often each document has each term."""
        width = self.lexicon.term_count
        packed = Tallies().count(Stream(self.terms.view(np.uint32), self.offsets), width, False)
        indices, columns = np.empty(len(packed.entries), np.int32), np.arange(width, dtype=np.int32)
        indptr, counts = write_rows(packed, columns, width, indices)
        return SparseRows(indptr, indices, counts)

    def _of_tokens(self, tokens: Any, offsets: NDArray[np.int64]) -> "Runs":
        fields = (self.words, self.terms, self.links, self.roles)
        words, terms, links, roles = (field[tokens] for field in fields)
        return Runs(words, terms, links, roles, offsets, self.lexicon)
