"""What the engine needs to know to turn a text into terms. It knows nothing of languages."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from termweight.engine.code_units import CodeUnits
from termweight.engine.folding import Folding
from termweight.engine.spans import Groups, Spans
from termweight.engine.strings import Strings
from termweight.kernels.text.characters import ANY_WORD
from termweight.kernels.text.grams import padded_grams, text_grams, unspaced_grams
from termweight.kernels.text.splitting import Splitting, split_words
from termweight.kernels.text.words import Runs

# The name of the first steps, which settle what the words are. One that makes several words of one
# only cuts it up, so that each has a place of its own in the text.
SPLITTING = "split into words"


def runs_of(is_inside: Callable[[str], object], least: int, inner_marks: bool = False) -> Runs:
    """Runs of the ASCII that `is_inside` takes, and of whatever else folding has left."""
    outside = np.reshape([not is_inside(chr(code)) for code in range(128)], (8, 16))
    return Runs(np.packbits(outside, axis=0, bitorder="little").ravel(), least, inner_marks)


UNICODE_WORDS = runs_of(str.isalnum, 1, inner_marks=True)


@dataclass(frozen=True)
class Step:
    """Turns a word into any number of terms, whatever its context: so once per distinct word.

    `rewrite` gets the words that have one of `traits`, and returns a group of terms for each.
    The words in `dropped` become nothing.
    """

    name: str
    traits: int = 0
    rewrite: Callable[[Strings], Groups] | None = None
    dropped: Strings | None = None


@dataclass(frozen=True)
class Recipe:
    """Fold, split into words by `runs`, apply `steps` in order, then form word n-grams.

    `joins` says which marks do not end a word, in the bits of `kernels.text.joins`.
    `tokenizer` takes the place of folding and splitting, as does a text that comes as tokens.
    `text_grams` takes the place of splitting: the terms are character n-grams of the whole text.
    `unspaced_alone` keeps the grams of scripts without spaces out of word n-grams.
    """

    folding: Folding
    runs: Runs = UNICODE_WORDS
    steps: tuple[Step, ...] = ()
    ngrams: tuple[int, int] = (1, 1)
    unspaced_alone: bool = False
    text_grams: tuple[int, int] | None = None
    tokenizer: Callable[[Any], Sequence[str]] | None = None
    token_steps: tuple[Step, ...] = ()  # In place of `steps`, for ready-made tokens.
    joins: int = 0

    def split(self, texts: Spans | CodeUnits) -> tuple[Groups, NDArray[np.int64], int]:
        """The words in the folded texts, where each text ends, and the traits that may occur."""
        table = self.folding.table
        text, ends, flags = self.folding.apply(texts)
        del texts  # The words' bounds can then have its memory.
        if self.text_grams:
            return Groups(text, *text_grams(text, ends, table, *self.text_grams)), ends, 0
        bounds, offsets, traits = split_words(text, ends, flags, self.splitting, table)
        return Groups(text, bounds, offsets), ends, traits

    @cached_property
    def splitting(self) -> Splitting:
        return Splitting(self.runs, self.joins)


def padded_gram_step(low: int, high: int) -> Step:
    def rewrite(words: Strings) -> Groups:
        return Groups(*padded_grams(words.data, words.offsets, low, high))

    return Step("character n-grams", ANY_WORD, rewrite)


def unspaced_gram_rewrite(runs: Strings) -> Groups:
    return Groups(runs.data, *unspaced_grams(runs.data, runs.offsets))
