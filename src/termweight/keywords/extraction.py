"""The keywords job: settles the options, and runs the steps for documents or for groups."""

from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from termweight.analysis.analyzer import Analyzer
from termweight.analysis.languages import NO_LANGUAGE
from termweight.analysis.stop_words import stop_list
from termweight.documents.collection import Collection
from termweight.documents.groups import Groups
from termweight.engine.counts import SparseRows, entry_rows
from termweight.errors import TermweightError, whole_number
from termweight.kernels.phrases.runs import LETTER, LISTED_AS_WEAK
from termweight.keywords.lexicon import Words
from termweight.keywords.ranking import rank
from termweight.keywords.result import Keywords
from termweight.keywords.runs import Runs
from termweight.keywords.scoring import Scoring
from termweight.keywords.word_weights import (
    document_weights,
    group_weights,
    open_with_their_subjects,
)
from termweight.vectorizing.given_model import fitted_model

if TYPE_CHECKING:
    from termweight.vectorizing.model import Model


def keywords(collection: Collection, top: int, by: Any, model: Any) -> Keywords:
    top = whole_number("top", top)
    if collection.analyzer.char_ngrams or collection.analyzer.unspaced == "grams":
        raise TermweightError(
            "Keywords are whole words and phrases, never character n-grams. "
            "Leave out char_ngrams and unspaced."
        )
    if by is not None:
        if model is not None:
            raise TermweightError(
                "Groups are compared with each other, not with a model. Give by or model, not both."
            )
        return group_keywords(collection, Groups.by(collection, by), top)
    background = None if model is None else fitted_model(model)
    analyzer = _analyzer(collection, background)
    runs = _runs(collection, analyzer, grouped=False)
    scoring = Scoring(analyzer, grouped=False)
    weights = document_weights(runs, scoring.stopped, background, collection.threads)
    scoring.summaries = open_with_their_subjects(runs, weights)
    ranking = rank(runs, np.arange(len(runs) + 1), weights, scoring, top, collection.threads)
    return Keywords(collection.ids, ranking, analyzer)


def group_keywords(collection: Collection, groups: Groups, top: int) -> Keywords:
    """What sets each group apart from all other documents."""
    codes, labels = groups
    analyzer = _analyzer(collection, None)
    runs = _runs(collection, analyzer, grouped=True)
    weights, are_clear = group_weights(runs, groups)
    order = np.argsort(codes, kind="stable")
    units = np.searchsorted(codes[order], np.arange(len(labels) + 1))
    scoring = Scoring(analyzer, grouped=True)
    runs = runs.take(order)
    _let_evidence_outweigh_lists(runs, runs.offsets[units], weights, are_clear)
    ranking = rank(runs, units, weights, scoring, top, collection.threads)
    return Keywords(labels, ranking, analyzer)


def _let_evidence_outweigh_lists(
    runs: Runs, group_tokens: NDArray[np.int64], weights: SparseRows, are_clear: NDArray[np.bool_]
) -> None:
    """A listed weak word, such as "great", is like any other in a group that it clearly marks."""
    width = runs.lexicon.term_count
    clear = (entry_rows(weights.indptr).astype(np.int64) * width + weights.indices)[are_clear]
    weak = np.flatnonzero(runs.roles & LISTED_AS_WEAK)
    weak = weak[runs.roles[weak] & LETTER == 0]
    uses = (group_tokens.searchsorted(weak, "right") - 1) * width + runs.terms[weak]
    runs.roles[weak[np.isin(uses, clear)]] &= ~LISTED_AS_WEAK


def _analyzer(collection: Collection, background: "Model | None") -> Analyzer:
    # Clusters of character n-grams are still named by whole words.
    given = replace(collection.analyzer, char_ngrams=None, unspaced=None)
    settle = partial(given.settle_with, "keywords", lambda: collection.language)
    settled = collection.cached("keyword analyzer", settle)
    if given.language is not None or settled.language != NO_LANGUAGE:
        return settled
    # These texts are too short to show a language, so take the model's if it has one.
    language = getattr(background and background.analyzer, "language", NO_LANGUAGE)
    if language != NO_LANGUAGE:
        return replace(given, language=language).settle("keywords")
    # Failing that, remove English stop words: titles are often English, and in other languages
    # those words are seldom keywords.
    return replace(settled, stop_words=stop_list("en")) if given.stop_words is None else settled


def _runs(collection: Collection, analyzer: Analyzer, grouped: bool) -> Runs:
    given = collection.analyzer
    any_language = given.language is None and given.stop_words in (None, True)
    read = partial(Words.read, collection.texts, analyzer, any_language, collection.threads)
    words = collection.cached(("words", analyzer.language), read)
    cut = partial(Runs.cut, words, grouped, collection.threads)
    return collection.cached(("runs", analyzer.language, grouped), cut)
