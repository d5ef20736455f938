"""Cross-validation, and the report on it."""

import os
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_matrix, identity, vstack

from termweight import progress
from termweight.errors import TermweightError, whole_number
from termweight.learning.labels import Examples
from termweight.learning.predictions import Predictions
from termweight.learning.trained import Trained
from termweight.output.table import Table
from termweight.phrasing import listed

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_MOST_CLASSES_IN_A_PRINTED_MATRIX = 30


@dataclass(frozen=True, eq=False, repr=False)
class Evaluation:
    """The report of `Classifier.cross_validate`.

    Attributes:
        classes: The labels, sorted.
        actual, predicted: A row for each held-out document, with a 1 for each of its labels. With a
            `min_score`, a document may have been left without a prediction.
        folds: The number of parts that were held out in turn.
        terms: What the classifiers learned from, in a few words.
        several: Whether a document may have several labels.
    """

    __module__ = "termweight"

    classes: NDArray[Any]
    actual: csr_matrix
    predicted: csr_matrix
    folds: int
    terms: str
    several: bool = False

    @property
    def accuracy(self) -> float:
        """The share of the documents that got exactly their labels, of those that got any."""
        return self._right / max(self._answered, 1)

    @property
    def coverage(self) -> float:
        """The share of the documents that got a label."""
        return self._answered / self.actual.shape[0]

    @property
    def baseline(self) -> float:
        """The accuracy of always answering with the commonest class."""
        return float(self._tallies[1].max() / self.actual.shape[0])

    @property
    def micro_f1(self) -> float:
        """F1 over all pairs of a document and a label."""
        right, actual, predicted = map(np.sum, self._tallies)
        return float(2 * right / (actual + predicted))

    @property
    def macro_f1(self) -> float:
        """The mean of the labels' own F1."""
        return float(np.mean([f1 for f1 in self._figures["f1"] if f1 is not None]))

    @cached_property
    def confusion(self) -> NDArray[np.int64]:
        """`confusion[i, j]` documents of `classes[i]` were held out and taken for `classes[j]`."""
        if self.several:
            raise TermweightError(
                "With several labels to a document there is no confusion matrix. "
                "The report has the figures for each label."
            )
        return (self.actual.T.astype(np.int64) @ self.predicted.astype(np.int64)).toarray()

    def to_table(self) -> Table:
        """A row for each class: precision, recall, F1, support and any confusion matrix's row."""
        return Table(self._figures | ({} if self.several else self._matrix("predicted ")))

    def plot(self, path: str | os.PathLike[str] | None = None) -> "Figure":
        """The confusion matrix as a picture, which is saved if `path` is given."""
        from termweight.visual.matrices import confusion_matrix

        return confusion_matrix(self.classes.tolist(), self.confusion).finish(path)

    def __setstate__(self, state: dict[str, Any]) -> None:
        if "actual" not in state:  # Release 0.1.0 kept only the confusion matrix.
            size, cells = len(state["classes"]), state["confusion"].ravel()
            pairs = np.divmod(np.arange(len(cells)).repeat(cells), size)
            actual, predicted = (identity(size, np.int8, "csr")[codes] for codes in pairs)
            state |= {
                "actual": actual,
                "predicted": predicted,
                "terms": state["analyzer"].describe(),
            }
        vars(self).update(state)

    def __repr__(self) -> str:
        from termweight.output.terminal import table_lines

        tables = ("\n".join(table_lines(table)) for table in self._printed_tables())
        return "\n\n".join([self._headline(), *tables])

    def _repr_html_(self) -> str:
        return f"<p>{self._headline()}</p>{self.to_table()._repr_html_()}"

    def _comparison(self) -> str:
        if self.several:
            return f"F1 is {self.micro_f1:.3f} over all labels, and {self.macro_f1:.3f} on average."
        return f"Guessing the commonest class gives {self.baseline:.3f}."

    def _headline(self) -> str:
        left = self.actual.shape[0] - self._answered
        return (
            f"Accuracy {self.accuracy:.3f}: {self._right:,} of {self._answered:,} right, in "
            f"{self.folds} folds{f', with {left:,} more left unlabelled' if left else ''}. "
            f"{self._comparison()}"
        )

    def _printed_tables(self) -> list[Table]:
        tables = [Table(self._figures)]
        if not self.several and len(self.classes) <= _MOST_CLASSES_IN_A_PRINTED_MATRIX:
            tables.append(Table({"actual \\ predicted": self.classes} | self._matrix("")))
        return tables

    def _matrix(self, prefix: str) -> dict[str, Any]:
        names = (f"{prefix}{label}" for label in self.classes)
        return dict(zip(names, self.confusion.T, strict=True))

    @property
    def _answered(self) -> int:
        return int(np.count_nonzero(np.diff(self.predicted.indptr)))

    @property
    def _right(self) -> int:
        return int(np.sum(np.diff((self.actual != self.predicted).indptr) == 0))

    @cached_property
    def _tallies(self) -> list[NDArray[np.int64]]:
        """For each class, the documents that rightly got it, that have it, and that got it."""
        matrices = self.actual.multiply(self.predicted), self.actual, self.predicted
        return [np.bincount(m.indices, minlength=len(self.classes)) for m in matrices]

    @property
    def _figures(self) -> dict[str, Any]:
        right, actual, predicted = self._tallies
        return {
            "label": self.classes,
            "precision": _ratios(right, predicted),
            "recall": _ratios(right, actual),
            "f1": _ratios(2 * right, actual + predicted),
            "support": actual,
        }


def cross_validate(
    train: Callable[[Examples], Trained],
    examples: Examples,
    folds: int,
    min_score: float | None,
    threads: int | None,
) -> Evaluation:
    parts = examples.folds(whole_number("folds", folds, least=2))
    _check_lone_examples(examples, sum(map(len, parts)))
    predicted, everyone = [], np.arange(len(examples))
    with progress.task("Cross-validating", len(parts)) as advance:
        for rows in parts:
            trained = train(examples.take(np.delete(everyone, rows)))
            texts = examples.texts.take(rows)
            found = Predictions(trained, texts, min_score, threads, abstains=bool(min_score))
            predicted.append(found.chosen)
            advance(1)
    held_out = examples.targets[np.concatenate(parts)], vstack(predicted, "csr")
    return Evaluation(examples.classes, *held_out, len(parts), trained.describe(), examples.several)


def _check_lone_examples(examples: Examples, held_out: int) -> None:
    if 2 * held_out < len(examples) or held_out < 2:
        raise TermweightError(
            f"{len(examples) - held_out:,} of the {len(examples):,} documents are the only example "
            "of their class, so too few can be held out to measure accuracy. Check that the right "
            "column holds the labels, or add examples."
        )
    if lone := examples.classes[examples.sizes == 1].tolist():
        warnings.warn(
            "A class with one example is learned but cannot be tested: "
            f"{listed(list(map(repr, lone)))}.",
            stacklevel=4,
        )


def _ratios(parts: NDArray[np.int64], wholes: NDArray[np.int64]) -> list[float | None]:
    pairs = zip(parts.tolist(), wholes.tolist(), strict=True)
    return [part / whole if whole else None for part, whole in pairs]
