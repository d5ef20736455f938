"""The labels of training documents, checked and numbered."""

import warnings
from collections import Counter
from collections.abc import Iterable, Mapping, Set
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from termweight.analysis.normalisation import normalise
from termweight.collection import Collection
from termweight.engine.texts import Texts, as_texts, is_missing
from termweight.errors import TermweightError


class Examples(NamedTuple):
    """Labelled texts: text `i` is of the class `classes[codes[i]]`. The classes are sorted."""

    texts: Texts
    codes: NDArray[np.int64]
    classes: NDArray[Any]

    @property
    def sizes(self) -> NDArray[np.int64]:
        return np.bincount(self.codes, minlength=len(self.classes))

    def take(self, rows: NDArray[np.integer]) -> "Examples":
        return Examples(self.texts.take(rows), self.codes[rows], self.classes)


def texts_of(documents: Any) -> Texts:
    return documents.texts if isinstance(documents, Collection) else as_texts(documents)


def examples_of(documents: Any, labels: Any) -> Examples:
    """The documents that have a label. For a Corpus, `labels` may be the name of a column."""
    texts = texts_of(documents)
    if isinstance(documents, Collection) and isinstance(labels, str):
        labels = documents.column(labels)
    values = _listed(labels)
    if len(values) != len(texts):
        raise TermweightError(
            f"There are {len(texts):,} texts but {len(values):,} labels. Give one for each."
        )
    classes = _classes(values)
    numbers = {label: number for number, label in enumerate(classes)}
    codes = np.array([numbers.get(value, -1) for value in values], np.int64)
    examples = Examples(texts, codes, class_array(classes))
    labelled = np.flatnonzero(codes >= 0)
    if len(labelled) == len(codes):
        return examples
    warnings.warn(
        f"Left out {len(codes) - len(labelled):,} of {len(codes):,} documents for having no label.",
        stacklevel=3,
    )
    return examples.take(labelled)


def class_array(classes: list[Any]) -> NDArray[Any]:
    """Strings stay objects, so that a prediction takes a pointer and not the longest label."""
    return np.array(classes, object if classes and isinstance(classes[0], str) else None)


def tidy_labels(typed: list[str | None]) -> list[str | None]:
    """Labels from a file, where those that differ only in case or spacing are one class."""
    spaced = [" ".join((label or "").split()) for label in typed]
    commonest: dict[str, str] = {}
    tidy: dict[str, str] = {}
    for label, _ in Counter(filter(None, spaced)).most_common():
        tidy[label] = commonest.setdefault(normalise(label), label)
        if tidy[label] != label:
            warnings.warn(f"The label {label!r} is taken as {tidy[label]!r}.", stacklevel=2)
    return [tidy.get(label) for label in spaced]


def _listed(labels: Any) -> list[Any]:
    if isinstance(labels, str | bytes | Mapping | Set) or not isinstance(labels, Iterable):
        raise TermweightError(
            f"labels must be a list with a label for each text, not a {type(labels).__name__}."
        )
    if hasattr(labels, "columns"):
        raise TermweightError('Expected labels but got a table. Pass one column: table["label"].')
    if isinstance(labels, np.ndarray) and labels.shape[1:] == (1,):
        labels = labels[:, 0]
    for method in ("to_pylist", "to_list", "tolist"):
        if hasattr(labels, method):
            return getattr(labels, method)()
    return list(labels)


def _classes(values: list[Any]) -> list[Any]:
    try:
        distinct = {v.item() if isinstance(v, np.generic) else v for v in set(values)}
    except TypeError:
        raise TermweightError(
            "Each text takes one label, not a list. For several, train a classifier for each."
        ) from None
    classes = [label for label in distinct if not is_missing(label) and str(label).strip()]
    kinds = {str if isinstance(label, str) else type(label) for label in classes}
    if not (kinds <= {str} or kinds <= {bool, int, float}):
        names = " and ".join(sorted(kind.__name__ for kind in kinds))
        raise TermweightError(
            f"Labels must be all strings or all numbers, but there are {names}. "
            "Convert them with str()."
        )
    return sorted(classes)
