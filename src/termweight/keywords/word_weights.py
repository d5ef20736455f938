"""What each word is worth to a document or a group. A phrase is worth the mean of its words."""

from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from termweight.documents.groups import Groups
from termweight.engine.counting import sequences
from termweight.engine.counts import SparseRows, entry_rows
from termweight.keywords.lexicon import Lexicon
from termweight.keywords.runs import Runs
from termweight.weighting.scheme import Scheme

if TYPE_CHECKING:
    from termweight.vectorizing.model import Model

# The prior of Monroe, Colaresi and Quinn (2008), which keeps rare terms from scoring by chance:
# inside and outside a group, a term's count gains this share of its total, and this many more.
_PRIOR_SHARE, _PRIOR_USES = 0.1, 0.1
# A term that is this much commoner in a group, with this z-score, truly sets it apart.
_CLEAR_RATIO, _CLEAR_Z = 2.0, 1.5
_FEW_DOCUMENTS = 5
# So many words open a document. Those of a summary weigh at least this share of its mean.
_OPENING, _LEAST_LEAD = 50, 0.94
_FEWEST_OPENINGS, _MOST_OPENINGS = 10, 200


def document_weights(
    runs: Runs, stopped: bool, background: "Model | None", threads: int | None
) -> SparseRows:
    """The fourth root of each term's count in each document, times its idf."""
    counts = runs.counts()
    if background is None:
        df = np.bincount(counts.indices, minlength=runs.lexicon.term_count)
        idf = _idf(df, len(runs), stopped)
    else:
        idf = _background_idf(runs.lexicon, stopped, background, threads)
    return counts._replace(values=np.sqrt(np.sqrt(counts.values)) * idf[counts.indices])


def _idf(df: NDArray[np.int64], documents: int, stopped: bool) -> NDArray[np.float64]:
    """Never 0, so that even a lone document has keywords."""
    if not stopped:  # BM25's is nearly 0 for a word in every document, so it acts as a stop list.
        return Scheme.of("bm25").inverse_frequency(df, documents)
    # What nearly all of many documents say, as "United States" in its presidents' addresses, tells
    # nothing of one.
    everywhere = (np.maximum(df - _FEW_DOCUMENTS, 0) / max(documents, 1)) ** 4
    return Scheme.of("cosine").inverse_frequency(df, documents) * (1 - 0.9 * everywhere)


def open_with_their_subjects(runs: Runs, weights: SparseRows) -> bool:
    """Whether the long documents start with words that weigh much in them, as a summary's do.

    Speeches start with greetings instead, and web pages with a menu.
    """
    long = np.flatnonzero(np.diff(runs.offsets) > 8 * _OPENING)
    leads, by_term = [], np.empty(runs.lexicon.term_count)
    for document in long[:: len(long) // _MOST_OPENINGS + 1]:
        terms = runs.terms[runs.offsets[document] : runs.offsets[document + 1]]
        row = slice(*weights.indptr[document : document + 2])
        by_term[weights.indices[row]] = weights.values[row]
        worth = by_term.take(terms)
        leads.append(worth[:_OPENING].mean() / worth.mean())
    return len(leads) < _FEWEST_OPENINGS or bool(np.median(leads) > _LEAST_LEAD)


def group_weights(runs: Runs, groups: Groups) -> tuple[SparseRows, NDArray[np.bool_]]:
    """Each term's log-odds in a group against the rest, times its z-score; and which are clear.

    A lone group, having no other to differ from, gets its commonest terms.
    """

    counts, width = runs.counts(), runs.lexicon.term_count
    # The root keeps one document that repeats a word from speaking for its whole group.
    uses = counts._replace(values=np.sqrt(counts.values)).to_csr(width)
    totals = np.bincount(counts.indices, uses.data, width)
    by_group = groups.membership(np.float64) @ uses
    inside, total = by_group.data, totals[by_group.indices]
    size = np.repeat(np.asarray(by_group.sum(axis=1)).ravel(), np.diff(by_group.indptr))
    log_ratio, error = _log_odds(inside, size, total, totals.sum())
    weights = np.sqrt(inside) if len(groups.labels) == 1 else log_ratio * np.abs(log_ratio) / error
    rows = SparseRows(by_group.indptr.astype(np.int64), by_group.indices.astype(np.int32), weights)
    return rows, log_ratio >= np.maximum(np.log(_CLEAR_RATIO), _CLEAR_Z * error)


def _log_odds(
    inside: NDArray, size: NDArray, total: NDArray, whole: float
) -> tuple[NDArray, NDArray]:
    """The log of each term's rate in a group over its rate elsewhere, and its standard error.

    The group has `inside` of the term's `total` uses, and `size` of the `whole` of all terms' uses.
    """
    prior = _PRIOR_SHARE * total + _PRIOR_USES
    own, rest, added = inside + prior, total - inside + prior, prior / total * whole
    log_ratio = np.log(own / (size + added)) - np.log(rest / (whole - size + added))
    # Rounding must not make a keyword of a term that is equally common on both sides.
    return log_ratio.round(9), np.sqrt(1 / own + 1 / rest)


def _background_idf(
    lexicon: Lexicon, stopped: bool, model: "Model", threads: int | None
) -> NDArray[np.float64]:
    """The idf of our terms in a model, which may make quite other terms of the same words."""
    known = model.statistics
    if known.documents:
        idf = _idf(np.append(known.df, 0), known.documents, stopped)
    else:  # A model from scikit-learn has only its idf.
        idf = np.append(model.idf, model.idf.max(initial=1))
    recipe = replace(model.analyzer.recipe, ngrams=(1, 1))
    analysed = sequences(lexicon.as_documents(), recipe, threads)
    # A word is as rare as its rarest piece, and as common as can be if the model removes it.
    by_word = np.full(len(lexicon.terms), idf.min())
    words = entry_rows(analysed.offsets)
    np.maximum.at(by_word, words, idf[known.terms.find(analysed.terms)][analysed.ids])
    by_term = np.full(lexicon.term_count, by_word.max(initial=1))
    np.minimum.at(by_term, lexicon.terms, by_word)
    return by_term
