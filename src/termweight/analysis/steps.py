"""The steps from a word to its terms. The engine runs each once for every distinct word."""

import re
from collections.abc import Callable, Collection
from functools import partial
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from termweight.analysis import languages, stems, variants
from termweight.analysis.normalisation import recompose, word_folding
from termweight.analysis.segmentation import dictionary_words
from termweight.engine.folding import Folding
from termweight.engine.recipe import SPLITTING, Step, unspaced_gram_rewrite
from termweight.engine.spans import Groups, Spans, decode, encode
from termweight.engine.strings import Strings
from termweight.kernels.arrays import Packed
from termweight.kernels.text.characters import (
    ANY_WORD,
    APOSTROPHE,
    HANGUL,
    MAX_WORD_BYTES,
    NOT_PLAIN,
    SPACED,
    TOO_LONG,
    UNSPACED,
    UNSTABLE,
    script_of,
)
from termweight.kernels.text.forms import have_any

Rewrite = Callable[[Strings], Groups]

POINT = np.arange(128) == ord(".")  # For `only_with`.
_SURROGATE = re.compile("[\ud800-\udfff]")
_NOT_OF_A_NUMBER = ~np.isin(np.arange(128), list(b"0123456789.,"))


def normalising(normalise: Callable[[str], str]) -> Step:
    def rewrite(words: Strings) -> Groups:
        terms = list(map(normalise, words))
        return Groups.one_each(terms) if all(terms) else Groups.of([[t] * bool(t) for t in terms])

    return Step(SPLITTING, ANY_WORD, rewrite)


def composing(normalise: Callable[[str], str]) -> Step:
    """Normalises again the words whose characters affect each other, as e and an accent do."""

    def rewrite(words: Strings) -> Groups:
        return Groups.one_each(normalise(words.lines()).split("\n")[:-1])

    return Step(SPLITTING, UNSTABLE, rewrite)


def eliding(language: str) -> Step:
    """Makes a word of the l' in l'eau, and leaves aujourd'hui whole."""
    elided = frozenset(languages.ELIDED[language].split())

    def split(word: str) -> list[str]:
        parts = word.split("'")
        count = 0
        while count < len(parts) - 1 and parts[count].lower() in elided:
            count += 1
        return [*(f"{part}'" for part in parts[:count]), "'".join(parts[count:])]

    return Step(SPLITTING, APOSTROPHE, partial(_word_by_word, split))


def parting(folding: Folding) -> Step:
    """Splits again the words that were joined at a point and are no name."""
    return Step(SPLITTING, NOT_PLAIN, partial(variants.words_of, folding=folding))


def compounding(
    folding: Folding, normalise: Callable[[str], str] | None, function_words: Collection[str]
) -> Step:
    """`normalise` is for words whose case cannot be folded a character at a time."""

    def normalise_all(words: Strings) -> Spans:
        if normalise:
            return Spans.of(list(map(normalise, words)))
        text, ends, flags = word_folding(False, False).apply(words.spans())
        if flags & UNSTABLE:
            return Spans.of(recompose(decode(text[: ends[-1]])).split(" "))
        starts = np.append(0, ends + 1)[:-1]
        return Spans(text, np.column_stack([starts, ends]).astype(np.uint32).ravel())

    forms = variants.compound_forms(folding, normalise_all, function_words)
    return Step("add closed forms and parts", NOT_PLAIN, forms)


def unaccenting(language: str) -> Step:
    def rewrite(words: Strings) -> Groups:
        return Groups.one_each([variants.without_accents(word, language) for word in words])

    return Step(SPLITTING, NOT_PLAIN, partial(_if_spelled_otherwise, language, "", rewrite))


def respelling(language: str, fold_accents: bool, stemmed: bool) -> Step:
    """Gives each word with its other `spellings`, but one for each stem: none may count twice."""

    def rewrite(strings: Strings) -> Groups:
        words = strings.tolist()
        bare = [variants.without_accents(w, language) for w in words] if fold_accents else words
        groups = list(map(partial(variants.spellings, language), words, bare))
        several = [group for group in groups if len(group) > 1]
        spelled = list(chain.from_iterable(several))
        terms = iter(_encodable(partial(stems.stem, language), spelled) if stemmed else spelled)
        for group in several:
            group[:] = {next(terms) or word: word for word in group}.values()
        return Groups.of(groups)

    marks = "'" + variants.FIRST_OF_PREFIXES.get(language, "")
    rewrite_some = partial(_if_spelled_otherwise, language, marks, rewrite)
    return Step("add other spellings", NOT_PLAIN, rewrite_some)


def cutting() -> Step:
    """Shortens very long words. Text without spaces is left whole, for a later step to split."""

    def cut(word: str) -> str:
        return _cut_off(word) if script_of(ord(word[0])) in (SPACED, HANGUL) else word

    return Step(SPLITTING, TOO_LONG, lambda words: Groups.one_each([cut(word) for word in words]))


def segmenting(language: str) -> Step:
    def rewrite(runs: Strings) -> Groups:
        words = dictionary_words(runs.lines(), japanese=language == "ja")
        data, bounds = Spans.of(words)
        if (bounds[1::2] - bounds[::2]).max() > MAX_WORD_BYTES:
            data, bounds = Spans.of(list(map(_cut_off, words)))
        groups = Groups.ended_by(Spans(data, bounds), "\n")
        assert len(groups.offsets) == len(runs) + 1, "the kernels rely on a group for each run"
        return groups

    return Step(SPLITTING, UNSPACED, rewrite)


def unspaced_grams() -> Step:
    return Step(SPLITTING, UNSPACED, unspaced_gram_rewrite)


def stopping(words: Collection[str]) -> Step:
    return Step("remove stop words", dropped=Strings.of(sorted(words)))


def stemming(language: str, is_kept: Callable[[str], bool] | None) -> Step:
    rewrite = _reducing(partial(stems.stem, language), is_kept)
    return Step("stem", ANY_WORD, partial(only_with, _NOT_OF_A_NUMBER, rewrite))


def lemmatizing(
    language: str, normalise: Callable[[str], str], is_kept: Callable[[str], bool] | None
) -> Step:
    def lemmatize(words: list[str]) -> list[str]:
        import simplemma

        name = languages.lemmatizer_name(language) or ""

        def as_spelled(word: str) -> str:
            """Undoes case folding's σ for ς and ss for ß, which the dictionaries do not share."""
            spelled = word[:-1] + "ς" if word.endswith("σ") else word.replace("ss", "ß")
            return spelled if spelled != word and simplemma.is_known(spelled, name) else word

        def lemma(word: str) -> str:
            # The dictionaries know AIDS from aids, but not the EU from a French participle.
            is_initials = len(word) == 2 and word.isupper()
            return word if is_initials else simplemma.lemmatize(as_spelled(word), name)

        return [normalise(lemma(word)) for word in words]

    return Step("lemmatize", ANY_WORD, _reducing(lemmatize, is_kept))


def _reducing(
    reduce: Callable[[list[str]], list[str]], is_kept: Callable[[str], bool] | None
) -> Rewrite:
    def rewrite(strings: Strings) -> Groups:
        words = strings.tolist()
        reduced = _encodable(reduce, words)
        if is_kept or not all(reduced):
            reduced = [
                word if not term or (is_kept and is_kept(word)) else term
                for word, term in zip(words, reduced, strict=True)
            ]
        return Groups.one_each(reduced)

    return rewrite


def only_with(characters: NDArray[np.bool_], rewrite: Rewrite, words: Strings) -> Groups:
    """Spares Python the words that have none of these code points, and so stay as they are."""
    chosen = np.empty(len(words), np.bool_)
    have_any(Packed(words.data, words.offsets), characters, chosen)
    if len(positions := np.flatnonzero(chosen)) == len(words):
        return rewrite(words)
    if not len(positions):
        return Groups(*words.spans(), np.arange(len(words) + 1))
    return rewrite(words.take(positions)).among(words.spans(), chosen)


def _if_spelled_otherwise(language: str, marks: str, rewrite: Rewrite, words: Strings) -> Groups:
    return only_with(variants.accents_and(marks, language), rewrite, words)


def _encodable(reduce: Callable[[list[str]], list[str]], words: list[str]) -> list[str]:
    """Reduces the words. One with a lone surrogate, as a user's token can have, gives ""."""
    try:
        return reduce(words)
    except UnicodeEncodeError:
        return ["" if _SURROGATE.search(word) else reduce([word])[0] for word in words]


def _word_by_word(terms_of: Callable[[str], list[str]], words: Strings) -> Groups:
    return Groups.of(list(map(terms_of, words)))


def _cut_off(word: str) -> str:
    return encode(word)[:MAX_WORD_BYTES].decode("utf-8", "ignore")
