"""The drop-in CountVectorizer."""

import warnings
from collections.abc import Mapping
from numbers import Integral
from typing import Any

import numpy as np
from sklearn import get_config
from sklearn.exceptions import NotFittedError
from sklearn.feature_extraction import text
from sklearn.utils._param_validation import validate_parameter_constraints

from termweight.engine.counting import Counter, tally
from termweight.engine.intake import as_texts
from termweight.engine.statistics import Statistics
from termweight.engine.tally import Convert, Tally, copy_counts
from termweight.sklearn.base import DropIn, matrix_of
from termweight.sklearn.documents import NotStrings
from termweight.sklearn.vocabulary import Vocabulary

_COUNTING_OPTIONS = ("max_df", "min_df", "max_features", "vocabulary", "binary", "dtype")
_DEFAULTS = text.TfidfVectorizer().get_params()


class CountVectorizer(DropIn, text.CountVectorizer):
    __doc__ = text.CountVectorizer.__doc__
    __module__ = "termweight.sklearn"

    _vocabulary: Vocabulary

    def fit_transform(self, raw_documents: Any, y: object = None) -> Any:
        try:
            _, counted = self._fit(raw_documents)
        except NotStrings as other:
            options = {name: getattr(self, name) for name in _COUNTING_OPTIONS}
            plain = text.CountVectorizer(analyzer=iter, lowercase=False, **options)
            matrix = plain.fit_transform(other.analysed)
            self.vocabulary_ = plain.vocabulary_
            return matrix
        rows = counted.rows(self._conversion(), self._count_type(), narrow=True)
        return matrix_of(rows, counted.column_count)

    def transform(self, raw_documents: Any) -> Any:
        counter = self._counter()
        if counter is None:
            return super().transform(raw_documents)
        return self._transform(counter, raw_documents, self._conversion(), self._count_type())

    def get_feature_names_out(self, input_features: object = None) -> Any:
        terms = self._vocabulary.terms() if "_vocabulary" in vars(self) else None
        return np.array(terms.tolist(), object) if terms else super().get_feature_names_out()

    @property
    def vocabulary_(self) -> dict[Any, int]:
        """The column of each term. It is built when first read."""
        if "_vocabulary" not in vars(self):
            raise NotFittedError(
                f"{type(self).__name__} has no attribute 'vocabulary_' until fitted."
            )
        return self._vocabulary.mapping()

    @vocabulary_.setter
    def vocabulary_(self, mapping: Mapping[Any, int]) -> None:
        self._vocabulary = Vocabulary(mapping)

    @vocabulary_.deleter
    def vocabulary_(self) -> None:
        del self._vocabulary

    def __sklearn_is_fitted__(self) -> bool:
        return "_vocabulary" in vars(self)

    def __getstate__(self) -> dict[str, Any]:
        state = super().__getstate__()
        if vocabulary := state.pop("_vocabulary", None):
            state["_plain_vocabulary"] = vocabulary.to_plain()
        return state

    def __setstate__(self, state: dict[str, Any]) -> None:
        super().__setstate__(state)
        if "_plain_vocabulary" in state:
            self._vocabulary = Vocabulary.from_plain(self.__dict__.pop("_plain_vocabulary"))

    def _fit(self, documents: Any) -> tuple[Statistics, Tally]:
        """Learns the vocabulary. Returns its statistics, and the counts in its columns."""
        if not get_config()["skip_parameter_validation"]:
            # As `_validate_params`, which takes as long over the defaults as 100 texts take.
            rules, options = self._parameter_constraints, vars(self).items()
            given = {
                name: value for name, value in options if value is not _DEFAULTS.get(name, ...)
            }
            validate_parameter_constraints(rules, given, type(self).__name__)
        self._validate_ngram_range()
        self._warn_for_unused_params()
        self._validate_vocabulary()
        route = self._route()
        if self.fixed_vocabulary_:
            if self.lowercase and any(any(map(str.isupper, term)) for term in self.vocabulary_):
                warnings.warn(
                    "Upper case characters found in vocabulary while 'lowercase' is True. "
                    "These entries will not be matched with any documents",
                    stacklevel=3,
                )
            if (terms := self._vocabulary.terms()) is None:
                raise NotStrings(map(self.build_analyzer(), documents))
        seen, counted = tally(route.texts(documents), route.recipe)
        if self.fixed_vocabulary_ and terms is not None:
            counted.keep(seen.terms.find(terms))
            return seen.of_terms(terms), counted
        columns = self._selection(seen)
        if len(columns) < len(seen.terms):
            counted.keep(columns)
            seen = seen.take(columns)
        self._vocabulary = Vocabulary(seen.terms)
        return seen, counted

    def _selection(self, seen: Statistics) -> Any:
        # Programs match on these messages, so they are scikit-learn's.
        if not len(seen.terms):
            raise ValueError("empty vocabulary; perhaps the documents only contain stop words")
        low, high = (
            bound * (1 if isinstance(bound, Integral) else seen.documents)
            for bound in (self.min_df, self.max_df)
        )
        if high < low:
            raise ValueError("max_df corresponds to < documents than min_df")
        ranked = Statistics(seen.terms, seen.df, seen.df, seen.documents) if self.binary else seen
        columns = ranked.within(float(low), float(high), self.max_features)
        if not len(columns):
            raise ValueError(
                "After pruning, no terms remain. Try a lower min_df or a higher max_df."
            )
        return columns

    def _transform(self, counter: Counter, documents: Any, convert: Convert, dtype: Any) -> Any:
        try:
            texts = self._route().texts(documents)
        except NotStrings as other:  # None of them is in a vocabulary of strings.
            texts = as_texts([[f for f in each if isinstance(f, str)] for each in other.analysed])
        return matrix_of(counter.rows(texts, convert, dtype, narrow=True), counter.column_count)

    def _counter(self) -> Counter | None:
        """None if the vocabulary is not one that the engine can count against."""
        if "_vocabulary" not in vars(self):
            self._check_vocabulary()
        terms, cache = self._vocabulary.terms(), self._cache()
        if "counter" not in cache or cache["counter"].terms is not terms:
            if not terms:
                return None
            cache["counter"] = Counter(self._route().recipe, terms)
        return cache["counter"]

    def _conversion(self) -> Convert:
        return _fill_ones if self.binary else copy_counts

    def _count_type(self) -> Any:
        return np.intc if self.dtype is None else self.dtype


def _fill_ones(indptr: Any, indices: Any, counts: Any, out: Any) -> None:
    out.fill(1)
