"""One thread's share of the work: batches of text in, numbered terms out."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from termweight.engine.interner import Interner
from termweight.engine.numbering import numbered_words
from termweight.engine.recipe import Recipe
from termweight.engine.rewriters import Chain
from termweight.engine.shelf import grown
from termweight.engine.spans import Groups, Spans, check_size
from termweight.engine.statistics import Statistics
from termweight.engine.strings import Strings
from termweight.engine.tallies import Stream, Tallies
from termweight.engine.texts import Texts
from termweight.kernels.counting.rows import PackedCounts
from termweight.kernels.text.grams import word_grams
from termweight.kernels.text.strings import bounds_of

_BYTES_PER_STRING = 32
_EVERY_TRAIT = -1


class CountedBatch(NamedTuple):
    """The counts of a batch, by the numbers that its lane gave to the terms."""

    lane: "Lane"
    packed: PackedCounts


class Tallied(NamedTuple):
    statistics: Statistics
    numbers: NDArray[np.int32]  # Those of its terms in the lane.
    strings: int  # How many had a number there.


class Lane:
    """Numbers terms in its own way, which `columns` later maps to the common vocabulary."""

    def __init__(self, recipe: Recipe) -> None:
        self.recipe = recipe
        self.interner = Interner()
        self.columns = np.empty(0, np.int32)
        self.tallies = Tallies()
        self._looked_up = 0
        self._steps = Chain(recipe.steps, self.interner, recipe.folding.table)
        self._token_steps: Chain | None = None

    def strings(self) -> Strings:
        """Every string that has a number: the terms, and the words that they came from."""
        return Strings.from_interner(self.interner)

    def words(self, batch: Texts) -> tuple[Groups, Chain, int]:
        """The words of a batch before any step, the steps for them, and their possible traits."""
        recipe = self.recipe
        if recipe.tokenizer or batch.tokenized:
            if self._token_steps is None:
                self._token_steps = Chain(recipe.token_steps, self.interner, recipe.folding.table)
            return batch.tokens(recipe.tokenizer), self._token_steps, _EVERY_TRAIT
        words, _, traits = recipe.split(batch.characters())
        return words, self._steps, traits

    def read(self, batch: Texts) -> Stream:
        recipe, interner = self.recipe, self.interner
        if numbered := numbered_words(batch, recipe, interner):
            return self._steps.rewritten(*numbered)
        words, steps, traits = self.words(batch)
        if steps.needed(traits):
            stream = Stream(interner.add(words.data, words.bounds), words.offsets)
            stream = steps.rewritten(stream, traits)
            if recipe.ngrams == (1, 1):
                return stream
            check_size(int(interner.offsets[interner.size]))
            bounds = bounds_of(interner.offsets, stream.numbers)
            words = Groups(interner.data, bounds, stream.offsets)
        if recipe.ngrams != (1, 1):
            words = Groups(*word_grams(*words, *recipe.ngrams, recipe.unspaced_alone))
        return Stream(interner.add(words.data, words.bounds), words.offsets)

    def count(self, stream: Stream, tally: bool = True) -> CountedBatch:
        """Counts a batch. With `tally`, it adds to each term's document frequency and total."""
        return CountedBatch(self, self.tallies.count(stream, self.interner.size, tally))

    def finish(self) -> Tallied:
        """Closes the lane, and sorts the terms that it tallied."""
        strings, tallies = self.strings(), self.tallies
        self.close()
        terms, order = strings.sorted(tallies.seen())
        return Tallied(
            Statistics(terms, *tallies.of(order), tallies.documents), order, len(strings)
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
        del self.interner, self.tallies, self._steps, self._token_steps
