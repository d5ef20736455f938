"""Finds where each term stands in a text. The engine keeps the order of words but no positions."""

import unicodedata
from collections.abc import Iterator
from dataclasses import replace
from functools import cache

import numpy as np

from termweight.analysis.analyzer import Analyzer
from termweight.analysis.normalisation import normalise
from termweight.engine.counting import sequences
from termweight.engine.strings import Strings

# The start and end of a word in its text, and the column of the term that it gave.
Place = tuple[int, int, int]


def term_places(texts: list[str], analyzer: Analyzer, terms: Strings) -> Iterator[list[Place]]:
    """For each text, the words that a settled analyzer of words turns into one of `terms`."""
    single = replace(analyzer, ngrams=(1, 1))
    plain = replace(single, stop_words=False, stem=False, lemmatize=False, fold_accents=False)
    read = sequences(texts, plain.recipe)
    words = read.terms.tolist()
    reduced = sequences([[word] for word in words], replace(single, tokenizer=None).recipe).tolist()
    columns = terms.find(Strings.of([found[0] if found else "" for found in reduced])).tolist()
    skeletons = ["".join(map(_skeleton, word)) for word in words]
    for text, first, last in zip(texts, read.offsets, read.offsets[1:], strict=False):
        numbers = read.ids[first:last].tolist()
        spans = _spans(text, [skeletons[number] for number in numbers])
        yield [
            (span[0], span[1], columns[number])
            for number, span in zip(numbers, spans, strict=True)
            if span and columns[number] >= 0
        ]


def _spans(text: str, skeletons: list[str]) -> Iterator[tuple[int, int] | None]:
    """Only separators lie between one word and the next, so the first match is the right one."""
    pieces = list(map(_skeleton, text))
    whole = "".join(pieces)
    owners = [*np.repeat(np.arange(len(text)), list(map(len, pieces))).tolist(), len(text)]
    cursor = previous_end = 0
    for skeleton in skeletons:
        found = whole.find(skeleton, cursor)
        if found < 0 or not skeleton:
            yield None
            continue
        cursor = found + len(skeleton)
        # A word reaches to the next character that counts, so it keeps its last accents.
        start, end = owners[found], max(owners[cursor], owners[cursor - 1] + 1)
        yield (start, end) if start >= previous_end else None  # ½ is two words in one place.
        previous_end = end


@cache
def _skeleton(character: str) -> str:
    """What is left of a character however it is normalised: no case, no marks."""
    parts = unicodedata.normalize("NFKD", normalise(character)).replace("ı", "i")
    return "".join(
        "'" if part in "’‘" else part for part in parts if unicodedata.category(part)[0] != "M"
    )
