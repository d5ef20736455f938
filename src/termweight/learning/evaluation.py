"""Cross-validation, and the report on it."""

import os
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from termweight import progress
from termweight.analysis.analyzer import Analyzer
from termweight.engine.texts import Texts
from termweight.errors import TermweightError, whole_number
from termweight.learning.labels import Examples
from termweight.output.table import Table

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_NEVER_HELD_OUT = -1
_MOST_NAMED = 5
_MOST_CLASSES_IN_A_PRINTED_MATRIX = 30


@dataclass(frozen=True, eq=False, repr=False)
class Evaluation:
    """`confusion[i, j]` documents of `classes[i]` were held out and taken for `classes[j]`."""

    classes: NDArray[Any]
    confusion: NDArray[np.int64]
    folds: int
    analyzer: Analyzer

    @property
    def accuracy(self) -> float:
        return float(self.confusion.trace() / self.confusion.sum())

    @property
    def baseline(self) -> float:
        """The accuracy of always answering with the commonest class."""
        return float(self.confusion.sum(axis=1).max() / self.confusion.sum())

    def to_table(self) -> Table:
        """A row for each class: its figures, and then its row of the confusion matrix."""
        return Table(self._figures() | self._matrix("predicted "))

    def plot(self, path: str | os.PathLike[str] | None = None) -> "Figure":
        """The confusion matrix as a picture, which is saved if `path` is given."""
        from termweight.visual.matrices import confusion_matrix

        return confusion_matrix(self.classes.tolist(), self.confusion).finish(path)

    def __repr__(self) -> str:
        from termweight.output.terminal import table_lines

        parts = [self._headline(), "\n".join(table_lines(Table(self._figures())))]
        if len(self.classes) <= _MOST_CLASSES_IN_A_PRINTED_MATRIX:
            matrix = Table({"actual \\ predicted": self.classes} | self._matrix(""))
            parts.append("\n".join(table_lines(matrix)))
        return "\n\n".join(parts)

    def _repr_html_(self) -> str:
        return f"<p>{self._headline()}</p>{self.to_table()._repr_html_()}"

    def _headline(self) -> str:
        return (
            f"Accuracy {self.accuracy:.3f}: {self.confusion.trace():,} of {self.confusion.sum():,} "
            f"right, in {self.folds} folds. Guessing the commonest class gives {self.baseline:.3f}."
        )

    def _figures(self) -> dict[str, Any]:
        right, actual = self.confusion.diagonal(), self.confusion.sum(axis=1)
        predicted = self.confusion.sum(axis=0)
        return {
            "label": self.classes,
            "precision": _ratios(right, predicted),
            "recall": _ratios(right, actual),
            "f1": _ratios(2 * right, actual + predicted),
            "support": actual,
        }

    def _matrix(self, prefix: str) -> dict[str, Any]:
        names = (f"{prefix}{label}" for label in self.classes)
        return dict(zip(names, self.confusion.T, strict=True))


def cross_validate(
    predict: Callable[[Examples, Texts], NDArray[np.int64]],
    examples: Examples,
    folds: int,
    analyzer: Analyzer,
) -> Evaluation:
    """`predict` learns from some examples, and gives the class numbers of other texts."""
    _check_lone_examples(examples)
    fold_of = _deal(examples, whole_number("folds", folds, least=2))
    folds = int(fold_of.max()) + 1
    confusion = np.zeros((len(examples.classes),) * 2, np.int64)
    with progress.task("Cross-validating", folds) as advance:
        for fold in range(folds):
            held_out = examples.take(np.flatnonzero(fold_of == fold))
            predicted = predict(examples.take(np.flatnonzero(fold_of != fold)), held_out.texts)
            np.add.at(confusion, (held_out.codes, predicted), 1)
            advance(1)
    return Evaluation(examples.classes, confusion, folds, analyzer)


def _deal(examples: Examples, folds: int) -> NDArray[np.int64]:
    """Deals each class's shuffled documents round the folds, so that no fold has all of one."""
    # The legacy generator, because NumPy promises that its stream will never change.
    rows = np.random.RandomState(0).permutation(len(examples.codes))
    rows = rows[examples.sizes[examples.codes[rows]] > 1]
    rows = rows[np.argsort(examples.codes[rows], kind="stable")]
    fold_of = np.full(len(examples.codes), _NEVER_HELD_OUT)
    fold_of[rows] = np.arange(len(rows)) % min(folds, len(rows))
    return fold_of


def _check_lone_examples(examples: Examples) -> None:
    lone = examples.classes[examples.sizes == 1].tolist()
    if 2 * len(lone) > len(examples.codes):
        raise TermweightError(
            f"{len(lone):,} of the {len(examples.codes):,} documents are the only example of their "
            "class, so too few can be held out to measure accuracy. Check that the right column "
            "holds the labels, or add examples."
        )
    if lone:
        more = f" and {len(lone) - _MOST_NAMED:,} more" if len(lone) > _MOST_NAMED else ""
        warnings.warn(
            "A class with one example is learned but cannot be tested: "
            f"{', '.join(map(repr, lone[:_MOST_NAMED]))}{more}.",
            stacklevel=4,
        )


def _ratios(parts: NDArray[np.int64], wholes: NDArray[np.int64]) -> list[float | None]:
    pairs = zip(parts.tolist(), wholes.tolist(), strict=True)
    return [part / whole if whole else None for part, whole in pairs]
