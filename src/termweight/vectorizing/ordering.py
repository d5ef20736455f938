"""The orders in which terms can be listed."""

import numpy as np
from numpy.typing import NDArray

from termweight.engine.counting import sequences
from termweight.engine.recipe import Recipe
from termweight.engine.statistics import Statistics
from termweight.engine.texts import Texts
from termweight.errors import unknown_choice

ORDERS = ("count", "first", "alpha")


def term_order(
    order: str, statistics: Statistics, texts: Texts, recipe: Recipe, threads: int | None
) -> NDArray[np.integer]:
    """The terms' positions by descending count, by first appearance in `texts`, or as they are."""
    if order not in ORDERS:
        raise unknown_choice("order", order, ORDERS)
    if order == "count":
        return np.argsort(-statistics.totals, kind="stable")
    if order == "alpha":
        return np.arange(len(statistics.terms))
    _, ids, terms = sequences(texts, recipe, threads)
    first = np.full(len(terms) + 1, len(ids))  # The last is for a model's terms that never occur.
    np.minimum.at(first, ids, np.arange(len(ids)))
    return np.argsort(first[terms.find(statistics.terms)], kind="stable")
