"""`Classifier`: learns labels from examples, predicts them, and shows the terms behind them."""

import math
import os
from functools import partial
from numbers import Real
from typing import Any, Literal, Self, overload

import numpy as np
from numpy.typing import NDArray

from termweight import limits
from termweight.analysis.analyzer import Analyzer
from termweight.defaults import JOBS
from termweight.documents.collection import Collection
from termweight.engine.intake import as_texts
from termweight.errors import TermweightError, unknown_choice, whole_number, zero_to_one
from termweight.learning import reasons, training
from termweight.learning.evaluation import Evaluation, cross_validate
from termweight.learning.familiarity import usual_share
from termweight.learning.features import side_by_side, term_choices
from termweight.learning.labels import Examples, examples_of
from termweight.learning.matrices import by_row
from termweight.learning.predictions import Predictions
from termweight.learning.trained import OPTIONS, Trained
from termweight.output.rows import Prediction
from termweight.output.table import Table
from termweight.vectorizing.estimator import Estimator
from termweight.vectorizing.vectorizer import Vectorizer
from termweight.weighting.scheme import Scheme

# Richer terms give way to plainer ones if they would need more coefficients than this.
_AFFORDABLE = 50_000_000


class Classifier(Estimator):
    """A linear classifier of texts, and a scikit-learn estimator. Texts may also be a Corpus.

    Args:
        analyzer: What the terms are. By default words, and for short texts their pairs and pieces
            too; or character n-grams, if most of the text is in a script without spaces.
        scheme, min_df, max_df, max_features, threads: As for Vectorizer.
        C: How closely to follow the examples. Lower it if their labels are noisy.
        balanced: Let each class count as much as any other, however few examples it has.
        label_separator: What parts the labels in a string that may hold several, as in "tax;law".
            Labels that come as lists need none.
    """

    __module__ = "termweight"

    _trained: Trained | None = None
    label_separator: str | None = None  # For pickles from before it was an option.

    def __init__(
        self,
        analyzer: Analyzer | None = None,
        scheme: Scheme | str = JOBS["classify"].scheme,
        min_df: float = 1,
        max_df: float = 1.0,
        max_features: int | None = None,
        C: float = 1.0,
        balanced: bool = False,
        threads: int | None = None,
        label_separator: str | None = None,
    ) -> None:
        self.analyzer = analyzer
        self.scheme = scheme
        self.min_df = min_df
        self.max_df = max_df
        self.max_features = max_features
        self.C = C
        self.balanced = balanced
        self.threads = threads
        self.label_separator = label_separator

    def fit(self, texts: Any, labels: Any) -> Self:
        """Learns from the texts that have a label. For a Corpus, `labels` may name a column."""
        self._trained = self._train(*self._prepare(texts, labels))
        return self

    def cross_validate(
        self, texts: Any, labels: Any, folds: int = 5, *, min_score: float | None = None
    ) -> Evaluation:
        """How well these options predict `labels`, with each of `folds` parts held out in turn."""
        min_score, (examples, choices) = _checked(min_score), self._prepare(texts, labels)
        train = partial(self._train, choices=choices)
        return cross_validate(train, examples, folds, min_score, self.threads)

    def predict(self, texts: Any) -> Any:
        """An array of each text's label; or if there may be several, a list of lists."""
        if self.fitted.linear.several:
            return Predictions(self.fitted, as_texts(texts), None, self.threads).labels()
        parts = self.fitted.margins(as_texts(texts), self.threads)
        return self.classes_[np.concatenate([margins.argmax(axis=1) for margins in parts])]

    @overload
    def classify(
        self,
        texts: Any,
        ids: Any = ...,
        *,
        min_score: float | None = ...,
        why: bool = ...,
        keep: Literal[False] = ...,
    ) -> Table[Prediction]: ...
    @overload
    def classify(
        self,
        texts: Any,
        ids: Any = ...,
        *,
        min_score: float | None = ...,
        why: bool = ...,
        keep: bool,
    ) -> Table: ...
    def classify(
        self,
        texts: Any,
        ids: Any = None,
        *,
        min_score: float | None = None,
        why: bool = False,
        keep: bool = False,
    ) -> Table:
        """Each text's id, label and score; with `why`, also the terms that did most for it.

        The score is the chance that the label is right, and below `min_score` the label is null.
        So is that of a text with nothing in common with the examples, unless `min_score` is 0.
        With `keep`, these come after the documents' own texts and columns.
        """
        documents = Collection.of(texts, ids=ids)
        least = _checked(min_score)
        found = Predictions(self.fitted, documents.texts, least, self.threads, abstains=least != 0)
        labels = found.labels(self.label_separator)
        columns = {"id": documents.ids, "label": labels, "score": found.scores}
        if why:
            columns["why"] = found.reasons()
        table = Table(columns)
        table._row = Prediction
        if not keep:
            return table
        from termweight.documents.keep import Sheet

        return Sheet.of(documents).with_result(table)

    def predict_proba(self, texts: Any) -> NDArray[np.float64]:
        """Each text's score for each of `classes_`. With one label to a text, they add up to 1."""
        scores, parts = self.fitted.linear.scores, self.fitted.judged(as_texts(texts), self.threads)
        return np.concatenate([scores(margins, known.trust) for margins, known in parts])

    def decision_function(self, texts: Any) -> NDArray[np.float64]:
        """Each text's margin for each of `classes_`; or for one label of two, the second's."""
        margins = self._margins(texts)
        is_binary = len(self.classes_) == 2 and not self.fitted.linear.several
        return margins[:, 1] if is_binary else margins

    def score(self, texts: Any, labels: Any) -> float:
        """The share of the labelled texts that get exactly their `labels`."""
        examples = examples_of(Collection.of(texts), labels, self.label_separator)
        if not len(examples):
            raise TermweightError("No text has a label, so there is nothing to score.")
        found = Predictions(self.fitted, examples.texts, None, self.threads).chosen
        pairs = zip(
            by_row(found, self.classes_[found.indices]),
            by_row(examples.targets, examples.classes[examples.targets.indices]),
            strict=True,
        )
        return float(np.mean([set(predicted) == set(actual) for predicted, actual in pairs]))

    def top_terms(self, top: int = 10) -> Table:
        """The terms that speak most for each class: label, rank, term and coefficient."""
        return reasons.top_terms(self.fitted, whole_number("top", top))

    def explain(self, text: str, label: Any = None) -> Table:
        """What each term of `text` adds to the margin of `label`, by default the likeliest."""
        classes = self.classes_.tolist()
        if label is not None and label not in classes:
            raise unknown_choice("label", label, map(str, classes))
        code = int(self._margins([text]).argmax()) if label is None else classes.index(label)
        return reasons.explanation(self.fitted, as_texts([text]), code)

    @property
    def fitted(self) -> Trained:
        if self._trained is None:
            raise self._not_fitted("fit(texts, labels)")
        return self._trained

    @property
    def classes_(self) -> NDArray[Any]:
        """The labels, sorted."""
        return self.fitted.classes

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes one file that holds the terms, their figures and the labels, and no code."""
        options = {name: np.array(getattr(self, name)).item() for name in OPTIONS}
        self.fitted.save(path, options)

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> Self:
        """The Classifier that `save` wrote."""
        trained, options = Trained.load(path)
        analyzer = trained.model.analyzer
        if trained.pieces:  # A new fit learns from pieces only if no other option is set.
            analyzer = Analyzer(language=getattr(analyzer, "language", None))
        classifier = cls(analyzer, trained.model.scheme, **options)  # type: ignore[arg-type]
        classifier._trained = trained
        return classifier

    def __getstate__(self) -> dict[str, Any]:
        state = dict(vars(self))
        if trained := state.pop("_trained", None):
            state["_plain_trained"] = trained.to_plain()
        return state

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        if trained := vars(self).pop("_plain_trained", None):
            self._trained = Trained.from_plain(trained)

    def __sklearn_is_fitted__(self) -> bool:
        return self._trained is not None

    def __sklearn_tags__(self) -> Any:
        from sklearn.utils import ClassifierTags, InputTags, Tags, TargetTags

        return Tags(
            estimator_type="classifier",
            target_tags=TargetTags(required=True),
            classifier_tags=ClassifierTags(),
            input_tags=InputTags(string=True, two_d_array=False),
        )

    def _margins(self, texts: Any) -> NDArray[np.float64]:
        return np.concatenate(list(self.fitted.margins(as_texts(texts), self.threads)))

    def _prepare(self, texts: Any, labels: Any) -> tuple[Examples, list[list[Analyzer]]]:
        """Checks the options and the classes before any counting, and chooses the terms."""
        documents = Collection.of(texts, analyzer=self.analyzer)
        examples = examples_of(documents, labels, self.label_separator)
        if not isinstance(self.C, Real) or not 0 < float(self.C) < math.inf:
            raise TermweightError(f"C must be a number above 0, such as 1, not {self.C!r}.")
        if len(examples.classes) < 2:
            found = f"every label is {examples.classes.item()!r}" if len(examples.classes) else ""
            raise TermweightError(
                f"A classifier needs examples of two classes or more, but "
                f"{found or 'no document has a label'}. Check the labels, or add examples."
            )
        return examples, term_choices(documents.analyzer, examples.texts)

    def _train(self, examples: Examples, choices: list[list[Analyzer]]) -> Trained:
        scheme, pruning = Scheme.of(self.scheme), (self.min_df, self.max_df, self.max_features)
        for analyzers in choices:
            views = [
                Vectorizer(a, scheme, *pruning, None, np.float32, self.threads) for a in analyzers
            ]
            weights = side_by_side([view.fit_transform(examples.texts) for view in views])
            if weights.shape[1] * len(examples.classes) <= _AFFORDABLE:
                break
        _check_size(len(examples.classes), weights.shape[1])
        # Each view adds as much to a document's squared length, which acts as a higher cost would.
        cost, normalised = float(self.C) / len(views), scheme.norm != "none"
        options = training.Options(cost, bool(self.balanced), normalised, self.threads)
        linear, models = training.train(weights, examples, options), [v.fitted for v in views]
        familiar = usual_share(models, examples.texts, self.threads)
        pieces = models[1] if len(models) > 1 else None
        return Trained(models[0], linear, examples.classes, pieces, familiar)


def _checked(min_score: float | None) -> float | None:
    return None if min_score is None else zero_to_one("min_score", min_score)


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
