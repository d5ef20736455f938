"""The Table that match and dedupe give."""

from typing import Self

from termweight.matching.comparison import Fitted
from termweight.output.table import RowType, Table


class Linked(Table[RowType]):
    """The result of `match` or `dedupe`, which also says how it came about.

    Attributes:
        min_score: The threshold, as it was given or chosen.
        summary: One line on what was compared, the threshold and the outcome.
    """

    __module__ = "termweight"

    min_score = 0.0
    summary = ""

    def described(self, fitted: Fitted, min_score: float, is_chosen: bool, outcome: str) -> Self:
        self.min_score = round(min_score, 9)
        threshold = f"min score {self.min_score:g}{', chosen from the scores' * is_chosen}"
        self.summary = f"{fitted.description}; {threshold}; {outcome}"
        return self
