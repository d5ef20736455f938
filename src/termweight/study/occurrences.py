"""Goes between words as people write them and the analyzer's terms."""

import re
from collections.abc import Callable
from dataclasses import replace
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from termweight.analysis.analyzer import Analyzer
from termweight.analysis.recipes import adds_forms
from termweight.analysis.written import as_written, gathered_forms
from termweight.documents.collection import Collection
from termweight.engine.driver import InMemory
from termweight.engine.lane import Lane
from termweight.engine.places import locate
from termweight.engine.strings import Strings
from termweight.engine.texts import ListTexts
from termweight.errors import TermweightError
from termweight.phrasing import quoted
from termweight.study.quoting import Passages, map_passages

Result = TypeVar("Result")

_JOINT = re.compile(r"[-‐‑_]|(?<=[^\W\d])\.(?=[^\W\d])")


def occurrences(
    collection: Collection,
    typed: list[str],
    work: Callable[[Passages, NDArray[np.int64], Any], Result],
) -> list[list[Result]]:
    """For each word or phrase, `work(passages, starts, sizes)` on its matches in each batch."""
    readings = [_readings(collection, words) for words in typed]
    sought = {terms for choices in readings for terms in choices}
    has_forms = adds_forms(_single_words(collection))

    def search(passages: Passages) -> dict[tuple[str, ...], Result]:
        def find(terms: tuple[str, ...]) -> tuple[NDArray[np.int64], Any]:
            if has_forms and len(terms) > 1:
                return passages.find_among_forms(terms)
            return passages.find(terms), len(terms)

        found = ((terms, *find(terms)) for terms in sought)
        return {terms: work(passages, at, sizes) for terms, at, sizes in found if len(at)}

    batches, results = map_passages(search, collection), []
    for choices in readings:
        each = ([batch[terms] for batch in batches if terms in batch] for terms in choices)
        results.append(next(filter(None, each), []))
    return results


def _single_words(collection: Collection) -> Analyzer:
    return replace(collection.analyzer_for("weights"), ngrams=(1, 1))


def _readings(collection: Collection, typed: str) -> list[tuple[str, ...]]:
    """The successive terms that `typed` may stand for. The first reading that occurs is meant.

    It may be a term copied from a table, which a second analysis would change or split.
    """
    if not isinstance(typed, str):
        raise TermweightError(f'Give a word or phrase, such as "civil war", not {typed!r}.')
    analyzer = _single_words(collection)
    terms, as_typed = tuple(analyzer(typed)), (typed.strip(),)
    if adds_forms(analyzer):  # Only the words themselves, as a text may give them other forms.
        lane = Lane(analyzer.recipe)
        words = locate(lane, ListTexts([_JOINT.sub(" ", typed)])).of_text(0)
        terms = tuple(lane.strings()[word.terms[0]] for word in words if word.terms)
    if not terms and not (collection.texts.tokenized and typed.strip()):
        cause = "has no letters or digits"
        if analyzer.stop_words and any(map(str.isalnum, typed)):
            cause = "is on the stop list. Leave out --stop-words (stop_words= in Python)"
        raise TermweightError(f"There is nothing to look for: {quoted(typed)} {cause}.")
    if len(terms) == 1 and not collection.texts.tokenized:
        return [terms, as_typed]
    return [as_typed, terms] if terms else [as_typed]


def written_forms(collection: Collection, terms: Strings) -> Strings | None:
    """Each term as its commonest words, if the terms are stems."""
    source = InMemory(collection.texts, collection.threads)
    forms = gathered_forms(source.gather, collection.analyzer_for("weights"))
    return Strings.of([as_written(term, forms) for term in terms]) if forms else None
