"""Works out what a query with operators or typos asks for: terms to score, and who may be a hit."""

import re
import warnings
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import reduce
from itertools import chain, compress

import numpy as np
from numpy.typing import NDArray

from termweight.analysis.recipes import adds_forms
from termweight.engine.texts import ListTexts, Texts
from termweight.kernels.arrays import CountRows
from termweight.kernels.text.forms import ENDINGS
from termweight.search.queries import QueryReader, count_terms
from termweight.search.ranker import UNKNOWN, Hits, Ranker
from termweight.search.syntax import EXCLUDED, REQUIRED, Clause
from termweight.search.terms import STOP_MARK, as_written, telling, without_clitics
from termweight.search.unspaced import has_unspaced, whole_words, without_ending
from termweight.search.wording import (
    NO_DOCUMENTS,
    Documents,
    LiveWords,
    NoWordsError,
    containing,
    in_both,
    starting_with,
)

# The fewest letters that a word needs for one edit, and for two. Shorter words are all alike.
_LETTERS_FOR_EDITS = 4, 8
_LONGEST_CORRECTED = 40
_RARER_BY = 10
_NAME_IN_PARTS = re.compile(
    r"(?<=[^\W_])_+(?=[^\W_])|(?<=[a-z\d])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})"
)
_NUMBERED = re.compile(r"([^\W\d_]{3,})(\d{1,4})")
_MARK_AMONG_LETTERS = re.compile(r"(?<=[^\W\d])[.'](?=[^\W\d])")


class Wish:
    """What a query asks to have scored and shown.

    Attributes:
        terms: Those that score.
        loose: The words that gave them, outside phrases, for a snippet to mark.
        phrases: The words of each phrase that a hit has.
        corrections: For each word that no document has, those that stand for it.
    """

    def __init__(self) -> None:
        self.terms: list[str] = []
        self.loose: list[str] = []
        self.phrases: list[list[str]] = []
        self.corrections: dict[str, list[str]] = {}


@dataclass
class Interpreter:
    """`words` gives the documents' words, and `prepare` makes texts of the documents' kind."""

    reader: QueryReader
    ranker: Ranker
    words: Callable[[], LiveWords]
    prepare: Callable[[Texts], Texts] | None
    typos: bool

    def answer(
        self, clauses: list[Clause], top: int, allowed: NDArray[np.bool_]
    ) -> tuple[Wish, CountRows, Hits]:
        """What the clauses ask for, their counted terms, and their hits."""
        wish, required, excluded = self._interpret(clauses)
        if excluded:
            documents = self.ranker.inverted.documents
            allowed = allowed.copy() if len(allowed) else np.ones(documents, bool)
            allowed[np.concatenate(excluded)] = False
        counted = count_terms(wish.terms, self.ranker)
        among = reduce(in_both, required) if required else None
        return wish, counted, self.ranker.rank(counted, top, allowed, among)

    def _interpret(self, clauses: list[Clause]) -> tuple[Wish, list[Documents], list[Documents]]:
        """The wish; the documents that a hit is in each of; and those that it is in none of."""
        wish, plain, others = Wish(), [], []
        for clause in clauses:
            if clause == Clause(clause.text):
                plain += self._meant(clause.text, wish) or [clause.text]
            else:
                others.append(clause)
        required, excluded, optional = self._by_sign(others, wish)
        if not plain and not optional:
            return wish, required, excluded
        plain_terms = telling(self._terms(" ".join(plain))) if plain else []
        if wish.terms and _only_stop_words(plain_terms):
            plain, plain_terms = [], []
        wish.terms += plain_terms
        wish.loose += plain
        if required:
            return wish, required, excluded
        # A stem without its prefix or its phrase must not bring a document in, nor part of a word.
        text, whole = " ".join(plain), self._has_forms and whole_words(self.reader.analyzer)
        if whole and has_unspaced(text) and (having := whole.documents(text, self.ranker)):
            required.append(self._in_any([*optional, *having]))
        if optional or required:
            required.append(
                self._in_any([*optional, *map(self.ranker.documents_with, plain_terms)])
            )
        return wish, required, excluded

    def _follow(self, clause: Clause, wish: Wish) -> Documents | None:
        """The documents that have what a clause names, or None if it names no word."""
        text, is_wanted = clause.text, clause.sign != EXCLUDED
        if clause.parts:
            return self._follow_parts(clause.parts, wish if is_wanted else Wish())
        if not (words := self._words(text)):
            return None
        terms = telling(self._terms(text))
        if clause.is_prefix:
            return self._follow_prefix(clause, words, terms, wish if is_wanted else Wish())
        bare = words if clause.is_phrase else without_clitics(words)
        if clause.is_phrase or len(bare) > 1 or _only_stop_words(terms):
            # Unless it is quoted, Wi-Fi may also be written wifi.
            spellings = [words] if clause.is_phrase or len(bare) < 2 else [words, ["".join(bare)]]
            if not ENDINGS.isdisjoint(words):  # As "net core" may be .NET Core.
                spellings.append([f".{word}" if word in ENDINGS else word for word in words])
            if not clause.is_phrase and (stem := without_ending(text)) != text:
                spellings.append(self._words(stem))
            if is_wanted:
                wish.terms += terms
                wish.phrases += spellings
            found = [*map(self.words().with_phrase, spellings)]
            if not clause.is_phrase and len(within := self._within_names(text)):
                found.append(within)
                wish.loose += [text] * is_wanted
            return self._in_any(found)
        if not is_wanted:
            return self._with_word(text)
        meant = self._meant(text, wish) or [text]
        wish.terms += [term for word in meant for term in telling(self._terms(word))]
        wish.loose += meant
        return self._in_any(list(map(self._with_word, meant)))

    def _follow_parts(self, parts: tuple[Clause, ...], wish: Wish) -> Documents | None:
        required, excluded, optional = self._by_sign(parts, wish)
        if not required and optional:
            required = [self._in_any(optional)]
        if excluded:
            everything = np.arange(self.ranker.inverted.documents, dtype=np.int32)
            required.append(np.delete(everything, np.concatenate(excluded)))
        return reduce(in_both, required) if required else None

    def _by_sign(self, clauses: Iterable[Clause], wish: Wish) -> list[list[Documents]]:
        """The documents of those that are required, excluded and neither."""
        by_sign: dict[str, list[Documents]] = {REQUIRED: [], EXCLUDED: [], "": []}
        for clause in clauses:
            if (documents := self._follow(clause, wish)) is not None:
                by_sign[clause.sign].append(documents)
        return list(by_sign.values())

    def _follow_prefix(
        self, clause: Clause, words: list[str], terms: list[str], wish: Wish
    ) -> Documents:
        """Only the last word is a prefix. With words before it, as in e-ma*, it ends a phrase."""
        live, (*before, prefix) = self.words(), words
        endings = live.completions(prefix)
        if before:
            having = {ending: live.with_phrase([*before, ending]) for ending in endings}
            endings = [ending for ending in endings if len(having[ending])]
            wish.phrases += [[*before, ending] for ending in endings]
            found, scoring = [NO_DOCUMENTS, *having.values()], terms
        else:
            scoring = [] if clause.is_phrase else self._forms_starting(prefix)
            wish.loose += endings + scoring
            found = [live.with_prefix(prefix), *map(self.ranker.documents_with, scoring)]
        scoring = [*scoring, *chain.from_iterable(self._terms_of_each(endings))]
        # Each term counts once, however many of the words give it.
        wish.terms += dict.fromkeys(scoring)
        return self._in_any(found)

    def _forms_starting(self, prefix: str) -> list[str]:
        """The terms that start so, for parts and closed forms: user in getUser, wifi in Wi-Fi.

        But not a stem that only stemming made start so, as it makes happi of happy.
        """
        if not self._has_forms or self.reader.analyzer.lemmatize:
            return []
        near = self.words().completions(prefix[:-1] or prefix)
        strays = self._terms_of_each([word for word in near if not word.startswith(prefix)])
        terms = starting_with(prefix, [part.terms for part in self.ranker.inverted.parts])
        terms = sorted(set(terms).difference(*strays))
        self.ranker.numbers(terms)  # Weighs their lists in one call.
        return terms

    def _meant(self, typed: str, wish: Wish) -> list[str]:
        """The nearest words, if `typed` is one word that no document has. Otherwise none."""
        if not self.typos or any(map(str.isdigit, typed)):
            return []
        terms = telling(self._terms(typed))
        if _only_stop_words(terms) or max(self.ranker.numbers(terms)) != UNKNOWN:
            return []
        words = without_clitics(self._words(typed))
        letters = len(words[0]) if len(words) == 1 else 0
        edits = sum(letters >= fewest for fewest in _LETTERS_FOR_EDITS)
        if not edits or letters > _LONGEST_CORRECTED:
            return []
        try:
            nearest = self.words().nearest(words[0], edits)
        except NoWordsError as error:
            warnings.warn(f"{typed!r} was not corrected. {error}", stacklevel=2)
            return []
        if len(nearest) > 1:
            # A rare one is likelier a typo itself, and being rare would outscore the word meant.
            uses = [len(self._with_word(word)) for word in nearest]
            nearest = list(compress(nearest, (_RARER_BY * own >= max(uses) for own in uses)))
        if nearest:
            wish.corrections[words[0]] = nearest
        # Forms of one word, such as room and rooms, must not count twice.
        terms_of_each = map(tuple, self._terms_of_each(nearest))
        return list(dict(zip(terms_of_each, nearest, strict=True)).values())

    def _in_any(self, parts: list[Documents]) -> Documents:
        if len(parts) == 1:
            return parts[0]
        marks = np.zeros(self.ranker.inverted.documents, bool)
        marks[np.concatenate(parts)] = True
        return np.flatnonzero(marks).astype(np.int32)

    def _with_word(self, word: str) -> Documents:
        """In any spelling, as café or cafe, and Node.js or nodejs; but WHO is not who."""
        bare = as_written(self._words(word))
        spellings = {bare, _MARK_AMONG_LETTERS.sub("", bare) if self._has_forms else bare}
        others = [terms for terms in map(self._terms, spellings) if not _only_stop_words(terms)]
        groups = {tuple(telling(terms)) for terms in (self._terms(word), *others) if terms}
        if self._has_forms and word.isalpha() and not _NAME_IN_PARTS.search(word):
            groups = {(term,) for terms in groups for term in terms}  # Spellings, and no parts.
        found = [reduce(in_both, map(self.ranker.documents_with, terms)) for terms in groups]
        if self._has_forms and (numbered := _NUMBERED.fullmatch(bare)):
            found.append(self.words().with_phrase(list(numbered.groups())))
        return self._in_any([*found, self._within_names(word)])

    def _within_names(self, name: str) -> Documents:
        """Those with a longer name that holds this one, as HTTPServerError does ServerError.

        The longer one's closed form shows the order of the parts, and their own terms that they
        are parts, since "observer" also holds "server".
        """
        if not self._has_forms or not _NAME_IN_PARTS.search(name):
            return NO_DOCUMENTS
        closed = "".join(without_clitics(self._words(name)))
        forms = {closed, *self._terms(closed)[:1]}
        parts = telling(self._terms(_NAME_IN_PARTS.sub(" ", name)))
        longer = containing(forms, [part.terms for part in self.ranker.inverted.parts])
        if not longer or not parts:
            return NO_DOCUMENTS
        self.ranker.numbers(longer)  # Weighs their lists in one call.
        within = self._in_any(list(map(self.ranker.documents_with, longer)))
        return reduce(in_both, map(self.ranker.documents_with, parts), within)

    @property
    def _has_forms(self) -> bool:
        """Whether the terms are single words, with their closed forms and parts."""
        return adds_forms(self.reader.analyzer) and not self.prepare

    def _words(self, text: str) -> list[str]:
        words = self.reader.words
        return words.of_each(self._texts([text]))[0] if self.prepare else words.of(text)

    def _terms(self, text: str) -> list[str]:
        return self._terms_of_each([text])[0] if self.prepare else self.reader.terms.of(text)

    def _terms_of_each(self, texts: list[str]) -> list[list[str]]:
        return self.reader.terms.of_each(self._texts(texts)) if texts else []

    def _texts(self, texts: list[str]) -> Texts:
        return self.prepare(ListTexts(texts)) if self.prepare else ListTexts(texts)


def _only_stop_words(terms: list[str]) -> bool:
    return not terms or min(terms) >= STOP_MARK
