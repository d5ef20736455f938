"""Reads documents as the words that were written, with marks for what stands between them."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import pairwise

from termweight.analysis.analyzer import Analyzer
from termweight.analysis.normalisation import HALF_SPACE, word_folding
from termweight.analysis.steps import POINT, only_with
from termweight.analysis.variants import words_of
from termweight.engine.counting import Sequences, sequences
from termweight.engine.folding import Folding
from termweight.engine.recipe import SPLITTING, Recipe, Step
from termweight.engine.spans import Groups, Spans
from termweight.engine.strings import Strings
from termweight.engine.texts import ListTexts, Texts, Tokenizer
from termweight.kernels.phrases.gaps import BREAK, mark_gaps
from termweight.kernels.text.characters import NOT_PLAIN
from termweight.kernels.text.joins import NAMES
from termweight.keywords.markup import without_markup

# Two small letters after small letters are a country, unless they name a programming language.
_HOST = re.compile(
    r"(?i:^www\.|\.(?:com|org|edu|gov)(?:\.|$))|(?<!(?i:asp|ado))(?<!(?i:vb))(?<=.)\.net$"
    r"|.\.(?:info|html?|php|co\.[a-z]{2})$|^[a-z\d.]{2,}\.(?!js|ts|py)[a-z]{2}$"
)


def written_words(texts: Texts, analyzer: Analyzer, threads: int | None) -> Sequences:
    """Each document's words in their own case, split as `analyzer` does, with nothing removed."""
    if analyzer.tokenizer or texts.tokenized:
        return sequences(
            texts, Recipe(word_folding(True, False), tokenizer=analyzer.tokenizer), threads
        )
    splitting = Analyzer(language=analyzer.language, keep_case=True).settle("weights").recipe
    if analyzer.language == "fa":  # To its readers, a word without its half space is misspelt.
        splitting = replace(splitting, folding=word_folding(True, False, half_space=HALF_SPACE))
    parting = partial(only_with, POINT, partial(_parted_at_points, splitting.folding))
    steps = (Step(SPLITTING, NOT_PLAIN, parting), *splitting.steps)
    marked = _Marked(
        texts, replace(splitting, joins=splitting.joins | NAMES * bool(analyzer.technical_names))
    )
    return sequences(marked, replace(splitting, token_steps=steps), threads)


def _parted_at_points(folding: Folding, joined: Strings) -> Groups:
    """Keeps Node.js whole, drops example.org, and puts a mark for any other point within a word."""

    def parted(word: str, words: list[str]) -> list[str]:
        if "." not in word[:-1]:
            return [word]
        if _HOST.search(word):
            return [chr(BREAK)]
        are_initials = word.isupper() and all(len(part) == 1 for part in words)
        mark = "." if are_initials and word[0] != "." else chr(BREAK)
        while not are_initials and len(words) > 1 and len(words[0]) == 1 and words[0].isupper():
            del words[0]  # The initials of a name, as in J.Smith.
        marked = [token for part in words for token in (mark, part)]
        return marked[1:] if word.startswith(words[0]) else marked

    data, bounds, offsets = words_of(joined, folding)
    words, edges = Strings.from_spans(Spans(data, bounds)).tolist(), pairwise(offsets.tolist())
    return Groups.of(list(map(parted, joined, (words[start:end] for start, end in edges))))


class _Marked(ListTexts):
    """Gives the engine texts as ready-made tokens: their words, and the marks of `mark_gaps`."""

    tokenized = True

    def __init__(self, texts: Texts, recipe: Recipe) -> None:
        super().__init__(range(len(texts)))
        self._texts, self._recipe = texts, recipe

    def batches(self) -> Iterator[Texts]:
        return (_Marked(batch, self._recipe) for batch in self._texts.batches())

    def tokens(self, tokenizer: Tokenizer | None) -> Groups:
        plain = without_markup(self._texts).characters()
        (text, bounds, offsets), ends, _ = self._recipe.split(plain)
        return Groups(text, *mark_gaps(text, ends, bounds, offsets))
