"""The linear model behind a Classifier. Only training it needs scikit-learn."""

import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from termweight import limits
from termweight.errors import TermweightError
from termweight.parallel import fork_safe_lock

if TYPE_CHECKING:
    from scipy.sparse import csr_matrix

# A little naive Bayes helps the SVM with the terms that it has seen only once or twice, which
# short texts are full of (Wang and Manning, "Baselines and Bigrams", 2012).
_BAYES_SHARE = 0.15
_BAYES_SMOOTHING = 0.1
# LIBLINEAR's own default for its dual solver. scikit-learn's 1e-4 is twice as slow, and no better.
_TOLERANCE = 0.1
# With this factor on the margins, the mean score of held-out documents is close to the accuracy.
SHARPNESS = 3.0
_MARGINS_AT_ONCE = 1 << 22

# LIBLINEAR shuffles with one generator for the whole process, so two fits at once would not repeat.
_solving = fork_safe_lock()


@dataclass(frozen=True, eq=False)
class Linear:
    """A coefficient for each term and class; and for each class, its intercept and its examples."""

    coefficients: NDArray[np.float64]
    intercepts: NDArray[np.float64]
    sizes: NDArray[np.int64]

    def best(self, weights: "csr_matrix") -> NDArray[np.int64]:
        """The number of each document's class. A tie goes to the first."""
        return np.concatenate([margins.argmax(axis=1) for margins in self.margins(weights)])

    def best_with_scores(
        self, weights: "csr_matrix"
    ) -> tuple[NDArray[np.int64], NDArray[np.float64]]:
        parts = [(part.argmax(axis=1), scores(part).max(axis=1)) for part in self.margins(weights)]
        codes, best_scores = map(np.concatenate, zip(*parts, strict=True))
        return codes, best_scores

    def margins(self, weights: "csr_matrix") -> Iterator[NDArray[np.float64]]:
        """Each document's margin for each class, for as many documents at a time as is cheap."""
        step = max(_MARGINS_AT_ONCE // len(self.sizes), 1)
        if weights.shape[0] <= step:
            yield self._margins(weights)
        else:
            for start in range(0, weights.shape[0], step):
                yield self._margins(weights[start : start + step])

    def _margins(self, weights: "csr_matrix") -> NDArray[np.float64]:
        margins = weights @ self.coefficients
        margins += self.intercepts
        unknown = weights.indptr[1:] == weights.indptr[:-1]
        if unknown.any():  # With no term to go by, a class's score is its share of the examples.
            prior = np.log(self.sizes) / SHARPNESS
            margins[unknown] = prior - prior.mean()
        return margins


def scores(margins: NDArray[np.float64]) -> NDArray[np.float64]:
    """The softmax of each row."""
    raised = np.exp(SHARPNESS * (margins - margins.max(axis=1, keepdims=True)))
    return raised / raised.sum(axis=1, keepdims=True)


def train(weights: "csr_matrix", codes: NDArray[np.int64], cost: float, balanced: bool) -> Linear:
    """Every class from 0 to the largest of `codes` must have an example."""
    from sklearn.naive_bayes import ComplementNB
    from sklearn.svm import LinearSVC

    sizes = np.bincount(codes)
    _check_size(len(sizes), weights.shape[1])
    importance = (sizes.mean() / sizes)[codes] if balanced else None
    svm = LinearSVC(C=cost, dual=True, tol=_TOLERANCE, random_state=0)
    with _solving, warnings.catch_warnings():
        warnings.filterwarnings("ignore", "The number of unique classes")
        svm.fit(weights, codes, importance)
        bayes = ComplementNB(alpha=_BAYES_SMOOTHING).fit(abs(weights), codes, importance)
    by_class, intercepts = svm.coef_, svm.intercept_
    if len(sizes) == 2:
        by_class, intercepts = np.vstack([-by_class, by_class]), np.append(-intercepts, intercepts)
    evidence = bayes.feature_log_prob_
    by_class += _BAYES_SHARE * (evidence - evidence.mean(axis=0))
    return Linear(np.ascontiguousarray(by_class.T), intercepts, sizes)


def _check_size(classes: int, terms: int) -> None:
    if not terms:
        raise TermweightError(
            "The labelled documents have no terms to learn from. Check that the right column "
            "holds the text."
        )
    if classes * terms > limits.COEFFICIENTS:
        raise TermweightError(
            f"{classes:,} classes times {terms:,} terms is over the limit of "
            f"{limits.COEFFICIENTS:,} coefficients. Check that the right column holds the labels, "
            "or keep fewer terms with min_df."
        )
