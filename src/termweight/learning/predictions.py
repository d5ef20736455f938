"""The labels that a trained classifier gives to texts, with their scores and reasons."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_matrix, vstack

from termweight.cells import cell_text
from termweight.engine.counts import entry_rows
from termweight.engine.texts import Texts
from termweight.learning.matrices import by_row
from termweight.learning.reasons import reasons
from termweight.learning.trained import Trained


class Predictions:
    """`chosen[i, j]` is 1 if text `i` gets class `j`. A row's entries come best first.

    A text's score is that of its least sure label or, if it gets none, that of the best class.
    If it `abstains`, a text that has nothing in common with the examples gets none.
    """

    def __init__(
        self,
        trained: Trained,
        texts: Texts,
        min_score: float | None,
        threads: int | None,
        abstains: bool = False,
    ) -> None:
        self._trained, self._texts, self._threads = trained, texts, threads
        parts = [
            trained.linear.choose(margins, trust, min_score, is_foreign & abstains)
            for margins, (trust, is_foreign) in trained.judged(texts, threads)
        ]
        self.chosen: csr_matrix = vstack([chosen for chosen, _ in parts], "csr")
        self.scores: NDArray[np.float64] = np.concatenate([scores for _, scores in parts])

    def labels(self, separator: str | None = None) -> Any:
        """Where there may be several, each text has a list, or one string with the separator."""
        values = self._trained.classes[self.chosen.indices]
        if not self._trained.linear.several:
            is_whole = len(values) == len(self._texts)
            return (
                values if is_whole else [x[0] if x else None for x in by_row(self.chosen, values)]
            )
        if separator is None:
            return [some or None for some in by_row(self.chosen, values)]
        return [
            separator.join(map(cell_text, some)) or None for some in by_row(self.chosen, values)
        ]

    def reasons(self) -> list[str]:
        """The terms behind each label, with a semicolon between one label's and the next."""
        found: list[str] = []
        for texts in self._trained.parts(self._texts.take(entry_rows(self.chosen.indptr))):
            codes = self.chosen.indices[len(found) : len(found) + len(texts)]
            found += reasons(self._trained, texts, codes, self._threads)
        return list(map("; ".join, by_row(self.chosen, np.array(found, object))))
