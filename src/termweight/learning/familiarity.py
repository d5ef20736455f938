"""How much of a text a classifier has seen before.

Weights come from the known terms alone, and are scaled up to a whole document's. So the few words
that a text on another subject shares with the examples would count as if they were all of it.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from termweight.engine.counting import count
from termweight.engine.texts import Texts
from termweight.learning.matrices import sample_rows, with_values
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
    def of(
        cls, models: Sequence[Model], usual: float, texts: Texts, threads: int | None
    ) -> "Familiarity":
        """A text is trusted in full from the `usual` known share up. The first model has words."""
        if not usual:
            return cls(np.ones(len(texts)), np.zeros(len(texts), np.bool_))
        shares = _known_shares(models, texts, threads, own=0)
        trust = np.minimum(shares.mean(axis=0) / usual, 1) ** 2
        return cls(trust, (shares[0] == 0) & (trust < _BY_CHANCE))


def usual_share(models: Sequence[Model], examples: Texts, threads: int | None) -> float:
    """The known share that nearly every new text like the examples would reach."""
    sample = examples.take(sample_rows(len(examples), _SAMPLED_EXAMPLES))
    shares = _known_shares(models, sample, threads, own=1).mean(axis=0)
    return float(np.quantile(shares, _STRANGEST).clip(_LEAST, _MOST))


def _known_shares(
    models: Sequence[Model], texts: Texts, threads: int | None, own: int
) -> NDArray[np.float64]:
    """For each model and text, the known terms' share of the squared idf of all its terms.

    `own` is 1 for texts that are among the examples, and so count in the df themselves.
    """
    shares = []
    for model in models:
        found, fitted = count(texts, model.analyzer.recipe, threads), model.statistics
        columns = fitted.terms.find(found.terms)
        df = np.where(columns < 0, 0, fitted.df[columns] - own)
        squares = Scheme.of("cosine").inverse_frequency(df.clip(1), fitted.documents) ** 2
        has = with_values(found.to_csr(), np.ones(len(found.indices)))
        known, whole = (has @ np.column_stack([squares * (df > 0), squares])).T
        shares.append(known / whole.clip(1))
    return np.array(shares)
