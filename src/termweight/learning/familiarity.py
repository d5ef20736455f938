"""How much of a text a classifier has seen before.

Weights come from the known terms alone, and are scaled up to a whole document's. So the few words
that a text on another subject shares with the examples would count as if they were all of it.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import DTypeLike, NDArray
from scipy.sparse import csr_matrix

from termweight.engine.texts import Texts
from termweight.learning.matrices import sample_rows
from termweight.vectorizing.model import Model
from termweight.weighting.scheme import Scheme

_SAMPLED_EXAMPLES = 300
_STRANGEST = 0.05  # The share of the examples that may themselves count as unfamiliar.
# Examples that share no term, or that are all made of the same few, are no guide to new texts.
_LEAST, _MOST = 0.01, 0.75
# With no known word and less trust than this, a text shares only stray letters with the examples.
_BY_CHANCE = 0.25


class Familiarity(NamedTuple):
    """For each text: how far its margins are trusted, from 0 to 1, and whether not at all."""

    trust: NDArray[np.float64]
    is_foreign: NDArray[np.bool_]

    @classmethod
    def of(cls, shares: Sequence[NDArray[np.float64]], usual: float) -> "Familiarity":
        """A text is trusted in full from the `usual` known share up. The first is of words."""
        if not usual:
            return cls(np.ones(len(shares[0])), np.zeros(len(shares[0]), np.bool_))
        trust = np.minimum(sum(shares) / len(shares) / usual, 1) ** 2
        return cls(trust, (shares[0] == 0) & (trust < _BY_CHANCE))


class Knowledge:
    """What a model knows. `own` is 1 for texts that are among its examples, and so in its df."""

    def __init__(self, model: Model, own: int = 0) -> None:
        self._model, df = model, np.append(model.statistics.df - own, 0)
        squares = Scheme.of("cosine").inverse_frequency(df.clip(1), model.statistics.documents) ** 2
        self._unknown = squares[-1]
        self._known = np.column_stack([squares * (df > 0), df > 0])[:-1]

    def weigh(
        self, texts: Texts, dtype: DTypeLike, threads: int | None
    ) -> tuple[csr_matrix, NDArray[np.float64]]:
        """The weights; and for each text, the known terms' share of the squared idf of all."""
        model, sizes = self._model, [np.empty(0, np.int32)]
        rows = model.counter.rows(texts, model.weigher.weigh, dtype, threads, True, sizes)
        has = rows._replace(values=np.ones(len(rows.indices))).to_csr(len(self._known))
        known, number = (has @ self._known).T
        whole = known + self._unknown * (np.concatenate(sizes) - number)
        return rows.to_csr(len(self._known)), known / np.maximum(whole, 1)


def usual_share(models: Sequence[Model], examples: Texts, threads: int | None) -> float:
    """The known share that nearly every new text like the examples would reach."""
    sample = examples.take(sample_rows(len(examples), _SAMPLED_EXAMPLES))
    shares = [Knowledge(model, own=1).weigh(sample, np.float32, threads)[1] for model in models]
    return float(np.quantile(np.mean(shares, axis=0), _STRANGEST).clip(_LEAST, _MOST))
