"""The score of a phrase. docs/keywords.md explains each factor."""

import math

import numpy as np
from numpy.typing import NDArray

from termweight.analysis.analyzer import Analyzer
from termweight.analysis.languages import NO_LANGUAGE
from termweight.kernels.phrases import runs
from termweight.kernels.phrases.evidence import Factors, Phrases
from termweight.keywords.roles import knows_verbs

# For each link between words, what it costs to start a phrase there, to end one there, and to
# carry one across it.
_LINK_FACTORS = {
    runs.NONE: (1.0, 1.0, 1.0),
    runs.PLAIN: (0.3, 0.25, 1.1),
    runs.IN_NAME: (0.25, 0.25, 0.7),
    runs.NAME_EDGE: (0.5, 0.4, 0.8),
    runs.LOOSE: (1.0, 1.0, 0.4),
    runs.TIGHT: (1.0, 1.0, 0.2),
    runs.BRIDGE: (1.0, 1.0, 0.25),
}
# In a language with no list of verbs to cut at, a run is often a whole clause. Its plain links
# then say less about where a phrase lies.
_PLAIN_IN_A_CLAUSE = (0.7, 0.7, 0.5)
_ROLE_FACTORS = {"plain": 1.0, "name": 1.3, "poor ending": 0.3, "vague": 0.1, "filler": 0.03}
# From an abstract to a whole paper, in words that are not stop words.
_SHORT, _LONG = 120, 3000
_EARLY_WORDS = 20
# The logarithms of two factors for a phrase in a long document.
_SEVERAL_WORDS, _ONLY_ONCE = np.log(np.array([2, 0.07], np.float32))
_TINY = np.finfo(np.float32).tiny


class Scoring:
    """The factors that suit a settled analyzer, for groups or for documents.

    `summaries` says whether the long documents open with one.
    """

    summaries = True

    def __init__(self, analyzer: Analyzer, grouped: bool) -> None:
        # Whether a stop list for the language has removed the function words.
        self.stopped = bool(analyzer.stop_words) and analyzer.language != NO_LANGUAGE
        verbs_cut = self.stopped and knows_verbs(str(analyzer.language))
        factors = _LINK_FACTORS | ({} if verbs_cut else {runs.PLAIN: _PLAIN_IN_A_CLAUSE})
        by_link = np.array([factors[link] for link in range(runs.COMPOUND)], np.float32)
        by_role = np.array(list(_ROLE_FACTORS.values()), np.float32)
        (fewest, most), (start, end, join) = analyzer.ngrams, by_link.T.copy()
        self.factors = Factors(fewest, most, start, end, join, by_role)
        self._grouped = grouped

    def scores(
        self,
        phrases: Phrases,
        weights: NDArray[np.float32],
        sizes: NDArray[np.float32],
        unit_tokens: NDArray[np.int64],
    ) -> NDArray[np.float32]:
        """A score for each phrase.

        Args:
            weights, sizes: For each phrase, the mean weight of its words, and their number.
            unit_tokens: The token at which each document or group starts, and last their end.
        """
        counts = np.maximum(phrases.counts, 1).astype(np.float32)
        # Words that meet again and again belong together, whatever their links suggest. Those
        # around a stop word have met twice at least, if not in this document.
        cohesion = phrases.cohesion / counts
        repeated = np.flatnonzero((counts > 1) | (phrases.lengths > sizes))
        cohesion[repeated] **= 1 / np.maximum(counts[repeated], 2) ** 2
        scores: NDArray = weights * cohesion * phrases.wholeness / counts
        if self._grouped:
            documents = np.maximum(phrases.documents, 1).astype(np.float32)
            # A phrase borrows the evidence of its words, so one that few documents have is cut.
            return scores * documents**0.75 * sizes ** (0.75 - 2 / documents)

        each, lengths = np.diff(phrases.offsets), np.diff(unit_tokens).astype(np.float32)
        # A book does not open with a summary, so more and more of it counts as its opening.
        opening = _EARLY_WORDS * np.maximum(lengths / (_LONG if self.summaries else _SHORT), 1) ** 2
        before = phrases.firsts - unit_tokens[:-1].astype(np.int32).repeat(each)
        lateness = 1 + before.astype(np.float32) / opening.repeat(each)
        scores *= sizes * counts / np.sqrt(np.sqrt(sizes * counts * lateness))

        # A long text has too many candidates: what it is about is rare, repeated and named early.
        stricter = 0.6 * np.log(np.maximum(weights, _TINY)) - 0.8 * np.log(lateness)
        stricter += (sizes > 1) * _SEVERAL_WORDS + (counts == 1) * _ONLY_ONCE
        long = np.log(lengths.clip(_SHORT, _LONG) / _SHORT) / math.log(_LONG / _SHORT)
        return scores * np.exp(stricter * long.repeat(each))
