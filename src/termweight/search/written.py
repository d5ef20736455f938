"""Reads texts once for both their terms and their words, each of which a written word decides."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import pyarrow as pa

from termweight.analysis.analyzer import Analyzer
from termweight.analysis.recipes import adds_forms
from termweight.engine.arrow_texts import ArrowTexts
from termweight.engine.counting import Sequences, sequences
from termweight.engine.intake import as_texts
from termweight.engine.lanes import Lanes
from termweight.engine.recipe import Recipe
from termweight.engine.shelf import grown
from termweight.engine.spans import Groups
from termweight.engine.strings import Strings
from termweight.engine.tallies import Stream
from termweight.engine.texts import Tokenizer
from termweight.kernels.counting.rewriting import COPIED_AT_ONCE, remember, substitute

# The sorted strings that a recipe makes, and for each batch a function that gives its stream.
Rewritten = tuple[Strings, list[Callable[[], Stream]]]


class _Tokens(ArrowTexts):
    """Texts of one token each."""

    tokenized = True

    def tokens(self, tokenizer: Tokenizer | None) -> Groups:
        return Groups(*self.spans(), np.arange(len(self) + 1))


class Written:
    """Texts as streams of their written words: compounds whole and in their case, before any step.

    No step is then done twice for a word, however many threads read.
    """

    @staticmethod
    def suits(texts: Any, analyzer: Analyzer) -> bool:
        given = as_texts(texts)
        return (
            adds_forms(analyzer) and len(given) > 0 and not (analyzer.tokenizer or given.tokenized)
        )

    def __init__(self, texts: Any, analyzer: Analyzer, threads: int | None) -> None:
        lanes = Lanes(replace(analyzer.recipe, steps=()), threads)
        self._pieces = lanes.map(lambda lane, batch: (lane, lane.read(batch)), texts)
        first, *others = dict.fromkeys(lane for lane, _ in self._pieces)
        self._numbers = {first: np.arange(first.interner.size, dtype=np.uint32)}
        self._numbers |= {lane: first.interner.add(*lane.strings().spans()) for lane in others}
        self._words = pa.chunked_array([first.strings().to_arrow()])

    def as_tokens(self, recipe: Recipe, threads: int | None) -> Rewritten:
        """With each word as the recipe's steps make it."""
        recipe = replace(recipe, token_steps=recipe.steps)
        return self._rewritten(sequences(_Tokens(self._words), recipe, threads))

    def as_texts(self, recipe: Recipe, threads: int | None) -> Rewritten:
        """With each word as the recipe reads it alone."""
        return self._rewritten(sequences(self._words, recipe, threads))

    def _rewritten(self, made: Sequences) -> Rewritten:
        memo = np.empty(len(self._words), np.int64)
        pool = grown(made.ids.view(np.uint32), len(made.ids) + COPIED_AT_ONCE)
        remember(memo, np.arange(len(memo), dtype=np.int32), pool, made.offsets, 0)
        memos = {lane: memo[numbers] for lane, numbers in self._numbers.items()}

        def rewritten(stream: Stream, memo: Any) -> Stream:
            return Stream(*substitute(*stream, memo, pool))

        return made.terms, [
            partial(rewritten, stream, memos[lane]) for lane, stream in self._pieces
        ]
