"""The orders in which terms can be listed."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from termweight.engine.statistics import Statistics
from termweight.engine.strings import Strings
from termweight.errors import unknown_choice

ORDERS = ("count", "first", "alpha")


def check_order(order: str) -> None:
    if order not in ORDERS:
        raise unknown_choice("order", order, ORDERS)


def term_order(
    order: str, statistics: Statistics, first_seen: Callable[[], Strings]
) -> NDArray[np.integer]:
    """The terms' positions by descending count, by first appearance, or as they are."""
    check_order(order)
    if order == "count":
        return np.argsort(-statistics.totals, kind="stable")
    if order == "alpha":
        return np.arange(len(statistics.terms))
    # Unsigned, the -1 of a model's term that never occurs comes last.
    return np.argsort(first_seen().find(statistics.terms).view(np.uint32), kind="stable")
