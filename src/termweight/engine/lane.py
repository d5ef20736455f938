"""One thread's share of the work: batches of text in, numbered terms out."""

from collections.abc import Callable
from functools import reduce
from operator import or_
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from termweight.engine.interner import Interner, grown
from termweight.engine.recipe import Recipe, Step
from termweight.engine.shelf import Shelf
from termweight.engine.spans import Groups, Spans, check_size
from termweight.engine.strings import Strings
from termweight.engine.texts import Texts
from termweight.kernels.counting import rewriting
from termweight.kernels.counting.rows import count_terms
from termweight.kernels.text.characters import ANY_WORD
from termweight.kernels.text.grams import word_grams
from termweight.kernels.text.strings import bounds_of

_NO_TALLIES = np.empty(0, np.int64)
_BYTES_PER_STRING = 32


class Stream(NamedTuple):
    """The terms of a batch as a lane numbers them, in order, and where each document starts."""

    numbers: NDArray[np.uint32]
    offsets: NDArray[np.int64]


class CountedBatch(NamedTuple):
    """The counts of a batch, packed as `kernels.counting` describes."""

    lane: "Lane"
    packed: NDArray[np.uint32]
    sizes: NDArray[np.int32]
    count_bits: int

    def stored(self, shelf: Shelf) -> "CountedBatch":
        return CountedBatch(
            self.lane, shelf.copy(self.packed), shelf.copy(self.sizes), self.count_bits
        )


class Lane:
    """Numbers terms in its own way, which `columns` later maps to the common vocabulary."""

    def __init__(self, recipe: Recipe) -> None:
        self.recipe = recipe
        self.interner = Interner()
        self.columns = np.empty(0, np.int32)
        self.tallies = np.zeros(0, np.int64)
        self.documents = 0  # Those that were tallied.
        self._looked_up = 0
        self._running = np.zeros(0, np.uint32)
        self._steps = Chain(recipe.steps, self)
        self._needed: dict[int, list[_Rewriter]] = {}  # By the traits of a batch.
        self._token_steps: Chain | None = None

    def strings(self) -> Strings:
        """Every string that has a number: the terms, and the words that they came from."""
        return Strings.from_interner(self.interner)

    def words(self, batch: Texts) -> tuple[Groups, list["_Rewriter"]]:
        """The words of a batch before any step, and the steps that may change some of them."""
        recipe, rewriters = self.recipe, self._steps.links
        if recipe.tokenizer or batch.tokenized:
            self._token_steps = self._token_steps or Chain(recipe.token_steps, self)
            return batch.tokens(recipe.tokenizer), self._token_steps.links
        words, _, traits = recipe.split(batch.characters())
        if traits not in self._needed:
            self._needed[traits] = [
                r for r in rewriters if r.step.traits & traits or r.step.dropped
            ]
        return words, self._needed[traits]

    def read(self, batch: Texts) -> Stream:
        recipe, interner = self.recipe, self.interner
        words, rewriters = self.words(batch)
        if rewriters:
            stream = Stream(interner.add(words.data, words.bounds), words.offsets)
            stream = self.rewritten(stream, rewriters)
            if recipe.ngrams == (1, 1):
                return stream
            check_size(int(interner.offsets[interner.size]))
            bounds = bounds_of(interner.offsets, stream.numbers)
            words = Groups(interner.data, bounds, stream.offsets)
        if recipe.ngrams != (1, 1):
            words = Groups(*word_grams(*words, *recipe.ngrams, recipe.unspaced_alone))
        return Stream(interner.add(words.data, words.bounds), words.offsets)

    def rewritten(self, stream: Stream, rewriters: list["_Rewriter"]) -> Stream:
        """A stream of `words` after their steps, in one pass however many those are."""
        if len(rewriters) == 1:
            return rewriters[0].apply(stream, self.interner)
        tokens = self._token_steps
        chain = tokens if tokens and rewriters is tokens.links else self._steps
        return chain.apply(stream, self.interner)

    def count(self, stream: Stream, tally: bool = True) -> CountedBatch:
        """Counts a batch. With `tally`, it adds to each term's document frequency and total."""
        if len(self._running) < self.interner.size:
            self._running = np.zeros(self.interner.capacity, np.uint32)
            if tally:
                self.tallies = grown(self.tallies, 2 * self.interner.capacity)
        count_bits = 32 - max(self.interner.size.bit_length(), 1)
        tallies = _NO_TALLIES
        if tally:
            tallies, self.documents = self.tallies, self.documents + len(stream.offsets) - 1
        return CountedBatch(
            self, *count_terms(*stream, self._running, tallies, count_bits), count_bits
        )

    def find_columns(self, find: Callable[[Spans], NDArray[np.int32]]) -> None:
        """Looks up the columns of the strings that are new since the last call."""
        interner, known = self.interner, self._looked_up
        if known < interner.size:
            if len(self.columns) < interner.size:
                self.columns = grown(self.columns, interner.capacity)
            new = Spans.between(interner.data, interner.offsets[known : interner.size + 1])
            self.columns[known : interner.size] = find(new)
            self._looked_up = interner.size

    def fits(self, strings: float) -> bool:
        """Whether it remembers no more than so many strings of a usual length."""
        size = self.interner.size
        return size <= strings and self.interner.offsets.item(size) <= strings * _BYTES_PER_STRING

    def close(self) -> None:
        """Frees all but `columns`, once no more will be read."""
        del self.interner, self.tallies, self._running, self._steps, self._token_steps
        self._needed.clear()


class _Rewriter:
    """Applies a step, and remembers what it made of each word."""

    def __init__(self, step: Step, lane: Lane) -> None:
        self.step = step
        self._table = lane.recipe.folding.table
        self._memo = np.zeros(0, np.int64)
        self._pool = np.empty(0, np.uint32)
        self._pool_size = 0
        self._changes_anything = bool(step.dropped)
        if step.dropped:
            dropped = lane.interner.add(*step.dropped.spans())
            self._memo = np.zeros(lane.interner.capacity, np.int64)
            self._memo[dropped] = rewriting.NO_TERMS

    def apply(self, stream: Stream, interner: Interner) -> Stream:
        if len(self._memo) < interner.size:
            self._memo = grown(self._memo, interner.capacity)
        words = rewriting.claim_unseen(
            stream.numbers,
            self._memo,
            interner.data,
            interner.offsets,
            self._table,
            self.step.traits,
        )
        if len(words):
            self._remember(words, *self._terms_of(words, interner))
        if not self._changes_anything:
            return stream
        return Stream(*rewriting.substitute(*stream, self._memo, self._pool))

    def _terms_of(self, words: NDArray[np.int32], interner: Interner) -> Stream:
        assert self.step.rewrite, "a step with traits says what becomes of such words"
        terms = self.step.rewrite(Strings.from_interner(interner).take(words))
        return Stream(interner.add(terms.data, terms.bounds), terms.offsets)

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


class Chain(_Rewriter):
    """Several steps in one pass over a batch. Only new words go through each of them."""

    def __init__(self, steps: tuple[Step, ...], lane: Lane) -> None:
        traits = (ANY_WORD if step.dropped else step.traits for step in steps)
        super().__init__(Step("every step", reduce(or_, traits, 0)), lane)
        self.links = [_Rewriter(step, lane) for step in steps]

    def _terms_of(self, words: NDArray[np.int32], interner: Interner) -> Stream:
        stream = Stream(words.view(np.uint32), np.arange(len(words) + 1))
        for link in self.links:
            stream = link.apply(stream, interner)
        return stream
