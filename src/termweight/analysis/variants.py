"""The other ways in which people type a word: closed up, in parts, or without its accents."""

import re
from collections.abc import Callable, Collection
from functools import cache
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from termweight.analysis.languages import OWN_LETTERS
from termweight.analysis.normalisation import normalise
from termweight.engine.folding import Folding
from termweight.engine.spans import Groups, Spans
from termweight.engine.strings import Strings
from termweight.kernels.arrays import Packed
from termweight.kernels.text.forms import FORMS_OF_A_BYTE, Forms, choose_forms, cut_forms
from termweight.kernels.text.strings import TEXT_PADDING

_LONGEST_ABBREVIATION = 3
# In capitals these are a heading, an operator or just i.e., and hardly ever a name.
_NEVER_ABBREVIATIONS = frozenset(["the", "and", "or", "not", "of", "to", "for", "ie", "eg"])

_ACCENTED = range(0xC0, 0x400), range(0x1E00, 0x2000)  # Latin and Greek.
_COMBINING = range(0x300, 0x370)
_TYPED_AS = {"œ": "oe", "æ": "ae", "ð": "d", "þ": "th", "ı": "i", "ё": "е", "ґ": "г", "ى": "ي"}
_TYPED_AS |= dict.fromkeys("أإآٱ", "ا") | dict.fromkeys("ةۀہ", "ه")
_TYPED_AS |= {"\u093c": "", "\u0901": "\u0902"}  # Devanagari's nukta and candrabindu.
# Small words that are written onto the next one. Arabic's stemmer takes off "and" or "the", but
# not both. Hebrew has no stemmer, and its other prefixes too often are a word's own first letter.
_PREFIXES = {"ar": re.compile("[وف](?=ال...)"), "he": re.compile("(ו?[הבל]|[שמ]ה|ו)(?=...)")}
FIRST_OF_PREFIXES = {"ar": "وف", "he": "והבלשמ"}


def words_of(joined: Strings, folding: Folding) -> Groups:
    """Splits what the engine joined, but for names such as Node.js and numbers such as 2.5."""
    forms, words = _forms(joined, folding, only_words=True)
    return Groups(*words.spans(), forms.groups)


def compound_forms(
    folding: Folding, normalise_all: Callable[[Strings], Spans], function_words: Collection[str]
) -> Callable[[Strings], Groups]:
    """From joined words in their own case to: the words, their closed form, and their parts.

    An abbreviation that spells a function word, as WHO does, is also a term in capitals.
    """
    spelled = {word for word in function_words if 1 < len(word) <= _LONGEST_ABBREVIATION}
    abbreviations = Strings.of(sorted({word.upper() for word in spelled - _NEVER_ABBREVIATIONS}))

    def terms(joined: Strings) -> Groups:
        forms, written = _forms(joined, folding, only_words=False)
        normalised, spans = normalise_all(written), written.spans()
        data = np.concatenate([normalised.data, written.data])
        as_written, stays = spans.bounds + len(normalised.data), abbreviations.find(spans) >= 0
        return Groups(data, *choose_forms(data, normalised.bounds, as_written, stays, forms))

    return terms


def _forms(joined: Strings, folding: Folding, only_words: bool) -> tuple[Forms, Strings]:
    """`folding` has read the words, and so knows their characters."""
    room = FORMS_OF_A_BYTE * int(joined.offsets[-1]) + TEXT_PADDING
    groups = np.empty((2, len(joined) + 1), np.int64)
    forms = Forms(np.empty(room, np.uint8), np.empty(room, np.int64), *groups)
    count = cut_forms(Packed(joined.data, joined.offsets), folding.table, only_words, forms)
    data = forms.data[: forms.offsets[count] + TEXT_PADDING]
    return forms, Strings(data, forms.offsets[: count + 1])


def spellings(language: str, word: str, bare: str) -> list[str]:
    """A word without and with its accents, then without its apostrophe: O'Brien, obrien, brien."""
    found = [word] if bare == word else [bare, word]
    if "'" in bare and (closed := bare.replace("'", "")).isalnum():
        found += closed, max(bare.split("'"), key=len)
    if language in _PREFIXES and (prefix := _PREFIXES[language].match(word)):
        found.append(word[prefix.end() :])
    return found


def without_accents(word: str, language: str) -> str:
    """A normalised word as a keyboard with no accents gives it, bar the language's own letters."""
    return word if word.isascii() else word.translate(_bare_letters(language)) or word


@cache
def accents_and(marks: str, language: str) -> NDArray[np.bool_]:
    """For each code point, whether it is one of the `marks` or `without_accents` changes it."""
    letters = _bare_letters(language)
    found = np.array([*map(str.__ne__, letters, map(chr, range(len(letters)))), False])
    found[list(map(ord, marks))] = True
    return found


@cache
def _bare_letters(language: str) -> list[str]:
    """A table for `str.translate`, which is slow at each character that a dict lacks."""
    table = list(map(chr, range(_ACCENTED[-1].stop)))
    for code in chain(*_ACCENTED):
        is_accent = code in _COMBINING  # One that composed with no letter.
        table[code] = "" if is_accent else normalise(chr(code), True, True)
    for letter, bare in (_TYPED_AS | {own: own for own in OWN_LETTERS.get(language, "")}).items():
        table[ord(letter)] = bare
    return table
