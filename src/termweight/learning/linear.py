"""The linear model behind a Classifier: from weights to margins, and from margins to scores."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_matrix

# What calibration starts from, and what every classifier of format 1 has.
USUAL_SHARPNESS = 3.0


@dataclass(frozen=True, eq=False)
class Linear:
    """A coefficient for each term and class; and for each class, its intercept and its examples.

    Attributes:
        sharpness: The factor that makes log-odds of the margins.
        several: Whether a document may be of several classes, each with a score of its own.
    """

    coefficients: NDArray[np.floating]
    intercepts: NDArray[np.float64]
    sizes: NDArray[np.int64]
    sharpness: float = USUAL_SHARPNESS
    several: bool = False

    def margins(self, weights: csr_matrix) -> NDArray[np.float64]:
        margins = weights @ self.coefficients + self.intercepts
        unknown = weights.indptr[1:] == weights.indptr[:-1]
        if unknown.any() and not self.several:
            # With no term to go by, a class's score is its share of the examples.
            prior = np.log(self.sizes) / self.sharpness
            margins[unknown] = prior - prior.mean()
        return margins

    def scores(
        self, margins: NDArray[np.float64], trust: NDArray[np.float64]
    ) -> NDArray[np.float64]:
        """As far as a document is not trusted, any one label is as likely as another."""
        trust = trust[:, None]
        if self.several:
            return trust * (1 + np.tanh(self.sharpness * margins / 2)) / 2  # The logistic function.
        trust = np.where(trust > 0, trust, 1)  # With no term at all, the margins are the prior.
        return trust * softmax(self.sharpness * margins) + (1 - trust) / len(self.sizes)

    def choose(
        self,
        margins: NDArray[np.float64],
        trust: NDArray[np.float64],
        min_score: float | None,
        is_left_out: NDArray[np.bool_],
    ) -> tuple[csr_matrix, NDArray[np.float64]]:
        """A 1 for each label that each document gets, best first; and the lowest of their scores.

        It gets its best class and, if there may be several, each that is likelier than not.
        A `min_score` is the bar for both instead. A tie goes to the first class.
        """
        scores = self.scores(margins, trust)
        best = np.arange(len(margins)), margins.argmax(axis=1)
        is_chosen = np.zeros(scores.shape, np.bool_)
        if self.several:
            is_chosen = scores >= (0.5 if min_score is None else min_score)
        lowest = scores[best]
        is_chosen[best] = lowest >= (min_score or 0)
        is_chosen[is_left_out] = False
        rows, codes = is_chosen.nonzero()
        np.minimum.at(lowest, rows, scores[rows, codes])
        codes = codes[np.lexsort((-margins[rows, codes], rows))]
        indptr = rows.searchsorted(np.arange(len(margins) + 1))
        return csr_matrix((np.ones(len(codes), np.float32), codes, indptr), scores.shape), lowest


def softmax(values: NDArray[np.floating]) -> NDArray[np.float64]:
    raised = np.exp(values - values.max(axis=1, keepdims=True))
    return raised / raised.sum(axis=1, keepdims=True)
