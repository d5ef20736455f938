"""Applies the steps of a recipe to streams of numbered words, once for each distinct word."""

from functools import reduce
from operator import or_

import numpy as np
from numpy.typing import NDArray

from termweight.engine.interner import Interner
from termweight.engine.recipe import SPLITTING, Step
from termweight.engine.shelf import grown
from termweight.engine.strings import Strings
from termweight.engine.tallies import Stream
from termweight.kernels.arrays import Packed
from termweight.kernels.counting import rewriting
from termweight.kernels.text.characters import ANY_WORD


class Rewriter:
    """Applies a step, and remembers what it made of each word. `table` is that of the folding."""

    def __init__(self, step: Step, interner: Interner, table: NDArray[np.int64]) -> None:
        self.step = step
        self._interner, self._table = interner, table
        self._memo = np.zeros(0, np.int64)
        self._pool = np.empty(0, np.uint32)
        self._pool_size = 0
        self._changes_anything = bool(step.dropped)
        if step.dropped:
            dropped = interner.add(*step.dropped.spans())
            self._memo = grown(self._memo, interner.capacity)
            self._memo[dropped] = rewriting.NO_TERMS

    def apply(self, stream: Stream) -> Stream:
        interner = self._interner
        if len(self._memo) < interner.size:
            self._memo = grown(self._memo, interner.capacity)
        words = rewriting.claim_unseen(stream.numbers, self._memo, *self._sought())
        if len(words):
            self._remember(words.view(np.int32), *self._terms_of(words))
        if not self._changes_anything:
            return stream
        return Stream(*rewriting.substitute(*stream, self._memo, self._pool))

    def apply_once(self, stream: Stream) -> Stream:
        """For words that will not come again, so that nothing has to be remembered."""
        chosen = rewriting.with_traits(stream.numbers, *self._sought())
        if not len(chosen):
            return stream
        terms, offsets = self._terms_of(stream.numbers[chosen])
        memo = stream.numbers | np.int64(rewriting.ONE_TERM)
        rewriting.remember(memo, chosen, terms, offsets, 0)
        pool = grown(terms, len(terms) + rewriting.COPIED_AT_ONCE)
        places = np.arange(len(memo), dtype=np.uint32)
        return Stream(*rewriting.substitute(places, stream.offsets, memo, pool))

    def _sought(self) -> tuple[Packed, NDArray[np.int64], int]:
        return Packed(self._interner.data, self._interner.offsets), self._table, self.step.traits

    def _terms_of(self, words: NDArray[np.uint32]) -> Stream:
        assert self.step.rewrite, "a step with traits says what becomes of such words"
        terms = self.step.rewrite(Strings.from_interner(self._interner).take(words))
        return Stream(self._interner.add(terms.data, terms.bounds), terms.offsets)

    def _remember(
        self, words: NDArray[np.int32], terms: NDArray[np.uint32], offsets: NDArray[np.int64]
    ) -> None:
        self._changes_anything = True
        if rewriting.remember(self._memo, words, terms, offsets, self._pool_size):
            end = self._pool_size + len(terms)
            room = end + rewriting.COPIED_AT_ONCE
            if room > len(self._pool):
                self._pool = grown(self._pool[: self._pool_size], end + room)
            self._pool[self._pool_size : end] = terms
            self._pool_size = end


class Chain(Rewriter):
    """Several steps in one pass over a batch. Only new words go through each of them."""

    def __init__(
        self, steps: tuple[Step, ...], interner: Interner, table: NDArray[np.int64]
    ) -> None:
        traits = (ANY_WORD if step.dropped else step.traits for step in steps)
        super().__init__(Step("every step", reduce(or_, traits, 0)), interner, table)
        self.links = [Rewriter(step, interner, table) for step in steps]
        self._needed: dict[int, list[Rewriter]] = {}

    def needed(self, traits: int) -> list[Rewriter]:
        """The links that may change a word of a batch with these traits."""
        if traits not in self._needed:
            self._needed[traits] = [
                r for r in self.links if r.step.traits & traits or r.step.dropped
            ]
        return self._needed[traits]

    def rewritten(self, stream: Stream, traits: int) -> Stream:
        links = self.needed(traits)
        if len(links) == 1 and links[0].step.name != SPLITTING:
            return links[0].apply(stream)
        return self.apply(stream) if links else stream

    def _terms_of(self, words: NDArray[np.uint32]) -> Stream:
        stream = Stream(words, np.arange(len(words) + 1))
        for link in self.links:  # Only after splitting do many words become the same.
            stream = (link.apply_once if link.step.name == SPLITTING else link.apply)(stream)
        return stream
