"""The terms that search counts: the analyzer's own, and its stop words with a mark before each.

A marked term has a list like any other, for queries of nothing else. It adds to no length.
"""

import re
from bisect import bisect_left
from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache, partial

import numpy as np

from termweight.analysis import languages, stems
from termweight.analysis.analyzer import Analyzer
from termweight.analysis.steps import POINT, only_with
from termweight.engine.recipe import SPLITTING, Recipe, Step
from termweight.engine.spans import Groups, Spans, character_edges
from termweight.engine.strings import Strings
from termweight.kernels.text.characters import ANY_WORD, APOSTROPHE, NOT_PLAIN, UNSPACED

# The last code point, which is no character. So marked terms sort after all others.
STOP_MARK = "\U0010ffff"
SIMPLE_WORD = re.compile(r"([A-Za-z][a-z]{0,40})[.,;:!?]?")
_ELIDED = "|".join(sorted(set(" ".join(languages.ELIDED.values()).split())))
# What comes before and after a word in l'eau and Ann's. In Turkish any ending follows a name so.
_CLITICS = re.compile(rf"(?i)((?:{_ELIDED})'(?=...))?(.+?)('s)?$")
_NAME_POINT = re.compile(r"(?<=.)\.(?!\d)")
_TURKISH_CLITICS = re.compile("()(.+?)('.+)?$")


@lru_cache(maxsize=64)
def term_recipe(analyzer: Analyzer) -> Recipe:
    recipe = analyzer.recipe
    if analyzer.char_ngrams or recipe.ngrams != (1, 1):
        return recipe  # A stop word that stayed would become part of other terms.
    steps, token_steps = map(_marking, recipe.steps), map(_marking, recipe.token_steps)
    return replace(recipe, steps=tuple(steps), token_steps=tuple(token_steps))


@lru_cache(maxsize=64)
def word_recipe(analyzer: Analyzer) -> Recipe:
    """The words that phrases are made of. In a script without spaces, each character is one.

    So is a clitic, with its apostrophe, or "Ann Lee" would miss Ann Lee's. Node.js is two.
    """
    recipe = analyzer.word_recipe
    clitics = _TURKISH_CLITICS if analyzer.language in languages.DOTLESS_I else _CLITICS
    parting = Step(SPLITTING, APOSTROPHE, partial(_parted, clitics))
    at_points = Step(SPLITTING, NOT_PLAIN, partial(only_with, POINT, partial(_parted, _NAME_POINT)))
    characters = Step(SPLITTING, UNSPACED, _characters)
    return replace(recipe, steps=(*recipe.steps, parting, at_points, characters))


def without_clitics(words: list[str]) -> list[str]:
    return [word for word in words if word == word.strip("'")]


def as_written(words: list[str]) -> str:
    return " ".join(words).replace(" '", "'").replace("' ", "'")


def has_simple_words(analyzer: Analyzer) -> bool:
    """Whether a SIMPLE_WORD is only put in lower case, marked if it is a stop word, and stemmed."""
    is_unusual = analyzer.keep_case or analyzer.lemmatize or analyzer.char_ngrams
    return not is_unusual and analyzer.language not in languages.DOTLESS_I


def stop_words_of(analyzer: Analyzer) -> set[str]:
    return {word for step in analyzer.recipe.steps for word in step.dropped or ()}


def simple_terms(analyzer: Analyzer) -> Callable[[list[str]], list[str]]:
    """From simple words in lower case to the terms that `term_recipe` makes of them."""
    stop_words = stop_words_of(analyzer)

    def terms(words: list[str]) -> list[str]:
        marked = [STOP_MARK + word if word in stop_words else word for word in words]
        stemmed = stems.stem(str(analyzer.language), marked) if analyzer.stem else marked
        return [stem or word for stem, word in zip(stemmed, marked, strict=True)]

    return terms


def unmarked_count(terms: Strings) -> int:
    """How many of these sorted terms come before the stop words."""
    return bisect_left(range(len(terms)), STOP_MARK, key=terms.__getitem__)


def telling(terms: list[str]) -> list[str]:
    """Without the stop words, unless there is nothing else."""
    return [term for term in terms if term < STOP_MARK] or terms


def _parted(pattern: re.Pattern[str], words: Strings) -> Groups:
    return Groups.of([[part for part in pattern.split(word) if part] for word in words])


def _characters(runs: Strings) -> Groups:
    edges = character_edges(runs.data, 0, runs.offsets[-1])
    return Groups(*Spans.between(runs.data, edges), edges.searchsorted(runs.offsets))


def _marking(step: Step) -> Step:
    """In place of a step that drops words, one that marks them."""
    if not (stop_words := step.dropped):
        return step
    marked = Strings.of([STOP_MARK + word for word in stop_words])
    marked_bounds = marked.spans().bounds.reshape(-1, 2)

    def rewrite(words: Strings) -> Groups:
        found, bounds = stop_words.find(words), words.spans().bounds.reshape(-1, 2)
        stopped = np.flatnonzero(found >= 0)
        bounds[stopped] = marked_bounds[found[stopped]] + len(words.data)
        data = np.concatenate([words.data, marked.data])
        return Groups(data, bounds.reshape(-1), np.arange(len(words) + 1))

    return Step(step.name, ANY_WORD, rewrite)
