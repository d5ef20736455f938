"""Puts together the engine's recipe for a settled Analyzer."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from termweight.analysis import languages, steps
from termweight.analysis.normalisation import lower_turkish, normalise, recompose, word_folding
from termweight.analysis.rules import Rules
from termweight.engine.counting import gather, sequences
from termweight.engine.folding import Folding
from termweight.engine.recipe import Recipe, Step, padded_gram_step
from termweight.engine.texts import Texts
from termweight.kernels.text.joins import COMPOUNDS, GERSHAYIM, LOWER_INITIALS, NAMES


def build_recipe(analyzer: Rules) -> Recipe:
    language = analyzer.language or languages.NO_LANGUAGE
    words = whole_word_recipe(analyzer)
    splitting: list[Step] = []
    # Text without spaces is cut into words or short pieces. char_ngrams cuts its own pieces later.
    if analyzer.unspaced == "words":
        splitting.append(steps.segmenting(language))
    elif not analyzer.char_ngrams:
        splitting.append(steps.unspaced_grams())
    if adds_forms(analyzer):
        words = _compound_recipe(analyzer, words)
        by_word = word_normaliser(analyzer) if _needs_initials(analyzer) else None
        splitting.append(steps.compounding(words.folding, by_word, _function_words(analyzer)))
    later = _steps_after_splitting(analyzer)
    return replace(
        words,
        steps=(*words.steps, *splitting, *later),
        token_steps=(*words.token_steps, *later),
        ngrams=analyzer.ngrams or (1, 1),
        unspaced_alone=analyzer.unspaced == "grams",
        tokenizer=analyzer.tokenizer,
    )


def word_recipe(analyzer: Rules) -> Recipe:
    """One term for each written word, as a search spells it. Unspaced runs are still whole."""
    words = whole_word_recipe(replace(analyzer, lemmatize=False))
    last = []
    if analyzer.fold_accents and adds_forms(analyzer):
        last.append(steps.unaccenting(analyzer.language or languages.NO_LANGUAGE))
    return replace(
        words,
        steps=(*words.steps, *last),
        token_steps=(*words.token_steps, *last),
        tokenizer=analyzer.tokenizer,
    )


def stages(texts: Texts, recipe: Recipe) -> list[tuple[str, list[list[str]]]]:
    """Runs the recipe as far as each of its named steps."""
    chain = recipe.token_steps if recipe.tokenizer or texts.tokenized else recipe.steps
    cut_short = {
        step.name: replace(recipe, steps=chain[:end], token_steps=chain[:end], ngrams=(1, 1))
        for end, step in enumerate(chain, 1)
    }
    if recipe.ngrams != (1, 1):
        cut_short["word n-grams"] = recipe
    return [(name, sequences(texts, stage).tolist()) for name, stage in cut_short.items()]


def whole_word_recipe(analyzer: Rules) -> Recipe:
    """Normalised words, with nothing removed and the runs of unspaced scripts still whole."""
    # A lemma dictionary needs the accents, so they come off its lemmas instead.
    fold_accents = _folds_every_accent(analyzer) and not analyzer.lemmatize
    normalise_word = word_normaliser(analyzer, fold_accents)
    if _lemmatizes_capitals(analyzer):
        normalise_word = partial(_unless_short_capitals, normalise_word)
    # Case is folded a character at a time, unless it depends on the whole word or the language.
    by_word = analyzer.keep_case is not True and (
        _needs_initials(analyzer) or _lemmatizes_capitals(analyzer)
    )
    folding = _folding(analyzer, bool(analyzer.keep_case) or by_word, fold_accents and not by_word)
    names = [steps.parting(folding)] if analyzer.technical_names else []
    normalising = steps.normalising(normalise_word)
    finishing = steps.composing(normalise_word if fold_accents or analyzer.keep_case else recompose)
    return Recipe(
        folding,
        joins=GERSHAYIM * bool(analyzer.abbreviations) | NAMES * bool(analyzer.technical_names),
        steps=(*names, *_elision(analyzer), normalising if by_word else finishing, steps.cutting()),
        token_steps=(normalising,),
    )


def word_normaliser(analyzer: Rules, fold_accents: bool | None = None) -> Callable[[str], str]:
    accents = _folds_every_accent(analyzer) if fold_accents is None else fold_accents
    if analyzer.keep_case is True:
        return lambda word: normalise(word, True, accents)
    is_kept, turkish = _keeping(analyzer), analyzer.language in languages.DOTLESS_I

    def normalise_word(word: str) -> str:
        if is_kept and is_kept(cased := normalise(word, True, accents)):
            return cased
        return normalise(lower_turkish(word) if turkish else word, False, accents)

    return normalise_word


def normalised_stop_words(analyzer: Rules) -> set[str]:
    """The stop list, after the same normalising and splitting as the text."""
    if not analyzer.stop_words:
        return set()
    listed = sorted(analyzer.stop_list())
    if analyzer.keep_case is True:
        listed += [word.capitalize() for word in listed]
    if _lemmatizes_capitals(analyzer):
        listed += [word.upper() for word in listed if word.isascii()]
    recipe = whole_word_recipe(analyzer)
    words = set(gather(listed, recipe).terms)
    words.update(gather([listed], recipe).terms)  # As they would be among ready-made tokens.
    elided = languages.ELIDED.get(analyzer.language or "", "").split()
    words.update(f"{word}'" for word in tuple(words) if word.lower() in elided)
    if analyzer.keep_case and analyzer.keep_case is not True:
        words.difference_update(analyzer.keep_case)
    return words


def _compound_recipe(analyzer: Rules, words: Recipe) -> Recipe:
    """Leaves compounds joined and in their own case, for `steps.compounding`."""
    # That step is spared the many words whose only capital is their first letter.
    lowering = 0 if _needs_initials(analyzer) else LOWER_INITIALS
    composing = steps.composing(partial(normalise, keep_case=True))
    return replace(
        words,
        folding=_folding(analyzer, True, False),
        joins=words.joins | COMPOUNDS | lowering,
        steps=(*_elision(analyzer), composing, steps.cutting()),
    )


def _steps_after_splitting(analyzer: Rules) -> list[Step]:
    language = analyzer.language or languages.NO_LANGUAGE
    later, is_kept = [], _keeping(analyzer)
    if stop_words := normalised_stop_words(analyzer):
        later.append(steps.stopping(stop_words))
    # After the stop words, which may differ from other words only by an accent.
    if adds_forms(analyzer):
        later.append(steps.respelling(language, bool(analyzer.fold_accents), bool(analyzer.stem)))
    if analyzer.stem:
        later.append(steps.stemming(language, is_kept))
    if analyzer.lemmatize:
        is_kept = str.isupper if adds_forms(analyzer) else is_kept
        later.append(steps.lemmatizing(language, word_normaliser(analyzer), is_kept))
    if analyzer.char_ngrams:
        later.append(padded_gram_step(*analyzer.char_ngrams))
    return later


def _folding(analyzer: Rules, keep_case: bool, fold_accents: bool) -> Folding:
    # Only these languages have forms of their own, so all the others can share one table.
    language = analyzer.language if analyzer.language in ("fa", "ja") else languages.NO_LANGUAGE
    forms_of = language if analyzer.variants else None
    half_space = "-" * (language == "fa" and adds_forms(analyzer))
    return word_folding(keep_case, fold_accents, bool(analyzer.abbreviations), forms_of, half_space)


def _elision(analyzer: Rules) -> list[Step]:
    return [steps.eliding(analyzer.language)] if analyzer.language in languages.ELIDED else []


def _function_words(analyzer: Rules) -> set[str]:
    return set(map(normalise, analyzer.language_list() | analyzer.stop_list()))


def adds_forms(analyzer: Rules) -> bool:
    """Whether a word also counts in its variants. N-grams are made from only one form of each."""
    single = analyzer.ngrams in (None, (1, 1)) and not analyzer.char_ngrams
    return bool(analyzer.variants) and single


def _folds_every_accent(analyzer: Rules) -> bool:
    return bool(analyzer.fold_accents) and not adds_forms(analyzer)


def _needs_initials(analyzer: Rules) -> bool:
    """Whether a word's first capital can matter."""
    return bool(analyzer.keep_case) or analyzer.language in languages.DOTLESS_I


def _lemmatizes_capitals(analyzer: Rules) -> bool:
    """Whether short words in capitals reach the lemma dictionary as they are written."""
    wanted = analyzer.lemmatize and analyzer.abbreviations and not adds_forms(analyzer)
    return bool(wanted) and analyzer.language not in languages.DOTLESS_I


def _unless_short_capitals(normalise_word: Callable[[str], str], word: str) -> str:
    is_short_capitals = 1 < len(word) <= 4 and word.isascii() and word.isupper()
    return word if is_short_capitals else normalise_word(word)


def _keeping(analyzer: Rules) -> Callable[[str], bool] | None:
    """The test for words that stay as they are written."""
    if analyzer.keep_case is True:
        return str.isupper
    if not analyzer.keep_case:
        return None
    accents = bool(analyzer.fold_accents)
    kept = {normalise(word, True, fold) for word in analyzer.keep_case for fold in (False, accents)}
    return kept.__contains__
