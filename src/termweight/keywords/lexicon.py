"""A corpus as its written words, and what is known of each distinct one."""

from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from termweight.analysis.analyzer import Analyzer
from termweight.analysis.segmentation import VOWEL_AM
from termweight.engine.counting import Sequences, sequences
from termweight.engine.strings import Strings
from termweight.engine.texts import Texts
from termweight.kernels.phrases import runs as kernels
from termweight.kernels.text.characters import UNSPACED
from termweight.keywords import roles as word_roles
from termweight.keywords.foreign import foreign_stop_words
from termweight.keywords.korean import without_particles
from termweight.keywords.marked import written_words


@dataclass(frozen=True)
class Lexicon:
    """The distinct written words. Those with the same stem have the same term, a number."""

    written: Strings
    terms: NDArray[np.int32]
    term_count: int
    preference: NDArray[np.float32]  # How fit each is to stand for its term.
    final_forms: NDArray[np.int32]  # The word to write in its place at the end of a keyword.
    tokenized: bool

    def as_documents(self) -> list[Any]:
        """Each word as a document of its own, for another analyzer to read."""
        return _as_documents(self.written.tolist(), self.tokenized)


class Words(NamedTuple):
    """The words and marks of a corpus, and the role of each distinct one.

    `roles` ends with an extra entry, a mark, which takes the place of foreign stop words.
    """

    written: Sequences
    roles: NDArray[np.int32]
    lexicon: Lexicon

    @classmethod
    def read(
        cls, texts: Texts, analyzer: Analyzer, any_language: bool, threads: int | None
    ) -> "Words":
        """With `any_language`, a document in another language loses its own stop words too."""
        written = written_words(texts, analyzer, threads)
        tokenized = bool(analyzer.tokenizer or texts.tokenized)
        spellings = written.terms.tolist()
        roles = word_roles.spelling_roles(spellings, tokenized)
        if analyzer.stop_words:
            words = np.flatnonzero(roles & (kernels.NUMBER | kernels.REMOVED) == 0)
            listed = written.terms.take(words).tolist()
            roles[words] |= word_roles.listed_roles(listed, str(analyzer.language))
        shown = written.terms if tokenized else without_particles(written.terms, roles)
        spellings = spellings if shown is written.terms else shown.tolist()
        terms, removed, term_count = _terms(spellings, analyzer, tokenized, threads)
        roles[removed] |= kernels.REMOVED
        word_roles.mark_names(written, terms, roles)
        if any_language:
            written.ids[foreign_stop_words(written, roles)] = len(roles)
        forms = _preference(roles), _final_forms(written.terms, terms, roles)
        lexicon = Lexicon(_recomposed(shown), terms, term_count, *forms, tokenized)
        return cls(written, np.append(roles, np.int32(kernels.MARK)), lexicon)


def _as_documents(words: list[str], tokenized: bool) -> list[Any]:
    return [[word] for word in words] if tokenized else words


def _terms(
    words: list[str], analyzer: Analyzer, tokenized: bool, threads: int | None
) -> tuple[NDArray[np.int32], NDArray[np.bool_], int]:
    """Each word's term, whether the analyzer removes it, and the number of terms.

    A removed word is a term of its own, since it stays within a compound such as "on-line".
    """
    recipe = analyzer.recipe
    unsegmented = tuple(step for step in recipe.steps if step.traits != UNSPACED)
    recipe = replace(recipe, steps=unsegmented, ngrams=(1, 1), tokenizer=None)
    analysed = sequences(_as_documents(words, tokenized), recipe, threads)
    removed = np.diff(analysed.offsets) == 0
    terms = np.append(analysed.ids, np.int32(0))[analysed.offsets[:-1]]
    term_count = len(analysed.terms) + int(removed.sum())
    terms[removed] = np.arange(len(analysed.terms), term_count)
    return terms, removed, term_count


def _recomposed(words: Strings) -> Strings:
    """With the Thai and Lao vowel am whole again, as it is typed. Normalising takes it apart."""
    text = words.data[: words.offsets[-1]].tobytes()
    for parts, whole in VOWEL_AM.items():
        if parts.encode() in text:
            words = Strings.of([word.replace(parts, whole) for word in words])
    return words


def _preference(roles: NDArray[np.int32]) -> NDArray[np.float32]:
    """Low for the capitals that a sentence or a headline forces on a word, and for possessives."""
    preference = np.ones(len(roles), np.float32)
    preference[roles & (kernels.CAPITAL | kernels.NAME) == kernels.CAPITAL] *= 0.3
    preference[roles & kernels.ALL_CAPITALS != 0] *= 0.6
    preference[roles & kernels.POSSESSIVE != 0] *= 0.2
    return preference


def _final_forms(
    written: Strings, terms: NDArray[np.int32], roles: NDArray[np.int32]
) -> NDArray[np.int32]:
    """A possessive loses its 's if the corpus has the bare word too, unlike McDonald's."""
    forms = np.arange(len(written), dtype=np.int32)
    possessives = np.flatnonzero(roles & kernels.POSSESSIVE)
    bare = written.find(Strings.of([word[:-2] for word in written.take(possessives)]))
    alike = (bare >= 0) & (terms[bare] == terms[possessives]) & (roles[bare] & kernels.MARK == 0)
    forms[possessives[alike]] = bare[alike]
    return forms
