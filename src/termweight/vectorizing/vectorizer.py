"""`Vectorizer`: texts in, a sparse matrix of features out."""

import os
from collections.abc import Collection, Mapping
from typing import TYPE_CHECKING, Any, Self

import numpy as np
from numpy.typing import DTypeLike, NDArray

from termweight.analysis.analyzer import Analyzer
from termweight.analysis.sklearn_rules import SklearnAnalyzer
from termweight.engine.counting import gather, tally
from termweight.engine.statistics import Statistics
from termweight.engine.strings import Strings
from termweight.engine.texts import Texts, as_texts
from termweight.errors import NotFittedError, TermweightError
from termweight.storage import arrayfile
from termweight.vectorizing import model as model_file
from termweight.vectorizing.estimator import Estimator
from termweight.vectorizing.model import Model
from termweight.vectorizing.vocabulary import analysed_terms, listed_terms, widened_for
from termweight.weighting.scheme import Scheme

if TYPE_CHECKING:
    from scipy.sparse import csr_matrix

# The language is chosen from this many first documents, which a stream can give as well.
LANGUAGE_DOCUMENTS = 2000
_PRUNING = ("min_df", "max_df", "max_features")


class Vectorizer(Estimator):
    """Learns terms and their statistics, and weighs texts by them. A scikit-learn transformer.

    Args:
        analyzer: What the terms are. By default words, with nothing removed.
        scheme: A Scheme, a preset's name or a SMART code.
        min_df, max_df: Keep the terms in at least and at most this many documents (an int), or
            this share of them (a float).
        max_features: Keep this many of the commonest terms. Ties go alphabetically.
        vocabulary: Use exactly these terms, in this order. They are analysed like the text.
        dtype: float64 or float32.
        threads: By default, TERMWEIGHT_THREADS or the usable cores.
    """

    _model: Model | None = None
    # Every term so far, before pruning: what `partial_fit` adds to. Files leave it out.
    _seen: Statistics | None = None

    def __init__(
        self,
        analyzer: Analyzer | None = None,
        scheme: Scheme | str = "cosine",
        min_df: float = 1,
        max_df: float = 1.0,
        max_features: int | None = None,
        vocabulary: Collection[str] | Mapping[str, int] | None = None,
        dtype: DTypeLike = np.float64,
        threads: int | None = None,
    ) -> None:
        self.analyzer = analyzer
        self.scheme = scheme
        self.min_df = min_df
        self.max_df = max_df
        self.max_features = max_features
        self.vocabulary = vocabulary
        self.dtype = dtype
        self.threads = threads

    def fit(self, texts: Any, y: object = None) -> Self:
        """Learns from `texts`, in place of anything learned before."""
        texts = as_texts(texts)
        analyzer, fixed = self._settle(texts)
        self._learn(analyzer, fixed, gather(texts, analyzer.recipe, self.threads))
        return self

    def fit_transform(self, texts: Any, y: object = None) -> "csr_matrix":
        """`fit` and then `transform`, in one reading of the texts."""
        texts = as_texts(texts)
        analyzer, fixed = self._settle(texts)
        seen, counted = tally(texts, analyzer.recipe, self.threads)
        model, columns = self._learn(analyzer, fixed, seen)
        if columns is not None:
            counted.keep(columns)
        rows = counted.rows(model.weigher.weigh, np.float64)
        return rows.astype(self.dtype).to_csr(counted.column_count)

    def transform(self, texts: Any) -> "csr_matrix":
        """A row of weights for each text. Terms that were not learned are left out."""
        return self.fitted.transform(texts, self.dtype, self.threads)

    def get_feature_names_out(self, input_features: object = None) -> NDArray[np.object_]:
        """The term of each column."""
        return np.array(self.fitted.statistics.terms.tolist(), object)

    @property
    def fitted(self) -> Model:
        if self._model is None:
            raise NotFittedError("This Vectorizer is not fitted yet. Call fit(texts) first.")
        return self._model

    @property
    def vocabulary_(self) -> dict[str, int]:
        """The column of each term. It is built when first read."""
        return self.fitted.vocabulary

    @property
    def idf_(self) -> NDArray[np.float64]:
        return self.fitted.idf

    @property
    def analyzer_(self) -> Analyzer | SklearnAnalyzer:
        """The analyzer, with every field settled."""
        return self.fitted.analyzer

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes one file that holds no code, and none of the terms that pruning dropped."""
        metadata, arrays = self.fitted.parts()
        metadata["options"] = {name: _plain(getattr(self, name)) for name in _PRUNING} | {
            "dtype": np.dtype(self.dtype).name,
            "fixed_vocabulary": self.vocabulary is not None,
        }
        whole = self._seen is not None and len(self._seen.terms) <= len(self.idf_)
        metadata["resumable"] = whole
        arrayfile.write(path, model_file.KIND, model_file.VERSION, metadata, arrays)

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> Self:
        file = arrayfile.ArrayFile(path, model_file.KIND, model_file.VERSION)
        vectorizer = cls._around(Model.from_file(file))
        statistics = vectorizer.fitted.statistics
        try:
            options = file.metadata["options"]
            vectorizer.set_params(**{name: options[name] for name in _PRUNING})
            vectorizer.dtype = {"float64": np.float64, "float32": np.float32}[options["dtype"]]
            if options["fixed_vocabulary"]:
                vectorizer.vocabulary = statistics.terms.tolist()
            if file.metadata["resumable"]:
                vectorizer._seen = statistics
        except (KeyError, TypeError):
            raise file.damaged("its options are malformed") from None
        return vectorizer

    @classmethod
    def from_sklearn(cls, fitted: Any) -> Self:
        """A Vectorizer that transforms as a fitted TfidfVectorizer or CountVectorizer does."""
        from termweight.vectorizing.from_sklearn import model_from_sklearn

        vectorizer = cls._around(model_from_sklearn(fitted))
        vectorizer.set_params(**{name: getattr(fitted, name) for name in _PRUNING})
        vectorizer.dtype = np.float32 if np.dtype(fitted.dtype) == np.float32 else np.float64
        return vectorizer

    def __sklearn_is_fitted__(self) -> bool:
        return self._model is not None

    def __sklearn_tags__(self) -> Any:
        from sklearn.utils import InputTags, Tags, TargetTags, TransformerTags

        return Tags(
            estimator_type=None,
            target_tags=TargetTags(required=False),
            transformer_tags=TransformerTags(preserves_dtype=[]),
            input_tags=InputTags(string=True, two_d_array=False),
        )

    @classmethod
    def _around(cls, model: Model) -> Self:
        vectorizer = cls(model.analyzer, model.scheme)  # type: ignore[arg-type]
        vectorizer._model = model
        return vectorizer

    def _settle(self, texts: Texts) -> tuple[Analyzer | SklearnAnalyzer, Strings | None]:
        """Checks the options before any counting. Returns the analyzer and any fixed terms."""
        Scheme.of(self.scheme)
        if self.dtype not in (np.float64, np.float32, "float64", "float32", float):
            raise TermweightError(f"dtype must be float64 or float32, not {self.dtype!r}.")
        if not len(texts):
            raise TermweightError("There are no documents to fit on. Give at least one text.")
        entries = None if self.vocabulary is None else listed_terms(self.vocabulary)
        if isinstance(self.analyzer, SklearnAnalyzer):
            return self.analyzer, None if entries is None else Strings.of(entries)
        given = Analyzer.of(self.analyzer)
        analyzer = given.settle("features", texts.head(LANGUAGE_DOCUMENTS))
        if entries is None:
            return analyzer, None
        analyzer = widened_for(entries, given, analyzer)
        return analyzer, analysed_terms(entries, analyzer)

    def _learn(
        self, analyzer: Analyzer | SklearnAnalyzer, fixed: Strings | None, seen: Statistics
    ) -> tuple[Model, NDArray[np.integer] | None]:
        """Makes the model. Also returns its columns among those seen, unless it has them all."""
        columns: NDArray[np.integer] | None
        if fixed is None:
            columns = seen.selection(self.min_df, self.max_df, self.max_features)
            columns = columns if len(columns) < len(seen.terms) else None
            kept = seen if columns is None else seen.take(columns)
        else:
            columns = seen.terms.find(fixed)
            seen = kept = seen.of_terms(fixed)
        self._model, self._seen = Model.of(analyzer, Scheme.of(self.scheme), kept), seen
        return self._model, columns


def _plain(number: Any) -> Any:
    return number.item() if isinstance(number, np.generic) else number
