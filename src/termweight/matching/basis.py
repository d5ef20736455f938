"""What two texts are compared by: an analyzer and a scheme, and the refinements for names."""

from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from termweight.analysis.analyzer import Analyzer
from termweight.analysis.steps import unspaced_grams
from termweight.collection import Collection
from termweight.engine.counting import count
from termweight.engine.counts import Counts
from termweight.engine.recipe import Recipe
from termweight.engine.strings import PADDING, Strings
from termweight.engine.texts import Texts, as_texts
from termweight.kernels.codes import close_up_codes
from termweight.parallel import parallel_map
from termweight.weighting.scheme import Scheme

DEFAULT_SCHEME = "cosine"
# Long texts in one language share most of their 3-grams, whatever they say. Past this many bytes
# a text is a document, and words tell documents apart better.
_LONGEST_NAME = 500
_SAMPLED_TEXTS = 2000
# A model or version number is short, but tells more than a word does.
_DIGIT_EMPHASIS = 4 / 3


@dataclass(frozen=True)
class Basis:
    """How texts become terms, and terms weights.

    Attributes:
        analyzer: A settled one.
        scheme: It has the L2 norm, since a score is always a cosine.
        for_names: Whether codes are closed up, and scripts without spaces get shorter grams.
        digits_emphasised: Whether a term with a digit weighs more than the scheme says.
    """

    analyzer: Analyzer
    scheme: Scheme
    for_names: bool = False
    digits_emphasised: bool = False

    @classmethod
    def plain(cls, analyzer: Analyzer, scheme: Scheme | str | None) -> "Basis":
        scheme = Scheme.of(DEFAULT_SCHEME if scheme is None else scheme)
        return cls(analyzer, scheme if scheme.norm == "l2" else Scheme.of(scheme, norm="l2"))

    @classmethod
    def to_match(cls, collection: Collection, scheme: Scheme | str | None) -> "Basis":
        """The defaults of match and dedupe. What the user chose is not refined."""
        given = collection.analyzer
        if given.char_ngrams is not None or given.ngrams is not None:
            return cls.plain(collection.analyzer_for("match"), scheme)
        if collection.cached("are documents", lambda: _are_documents(collection.texts)):
            return cls.plain(collection.analyzer_for("similar"), scheme)
        basis = cls.plain(collection.analyzer_for("match"), scheme)
        return replace(basis, for_names=not given.tokenizer, digits_emphasised=scheme is None)

    def count(self, texts: Texts, threads: int | None) -> Counts:
        if not self.for_names or texts.tokenized:
            return count(texts, self.analyzer.recipe, threads)
        return count(_with_codes_closed_up(texts, threads), _name_recipe(self.analyzer), threads)

    def idf(self, terms: Strings, df: NDArray[np.int64], documents: int) -> NDArray[np.float64]:
        idf = self.scheme.inverse_frequency(df, documents)
        if self.digits_emphasised:
            digits = np.flatnonzero((terms.data >= ord("0")) & (terms.data <= ord("9")))
            idf[np.diff(digits.searchsorted(terms.offsets)) > 0] *= _DIGIT_EMPHASIS
        return idf

    def describe(self) -> str:
        return f"{self.analyzer.describe()}; scheme {self.scheme}"


def _are_documents(texts: Texts) -> bool:
    """Whether most of the text is in long texts."""
    sample = texts.take(np.arange(0, len(texts), len(texts) // _SAMPLED_TEXTS + 1))
    sizes = [len(text.encode(errors="replace")) for text in sample.tolist()]
    return 2 * sum(size for size in sizes if size > _LONGEST_NAME) > sum(sizes)


def _with_codes_closed_up(texts: Texts, threads: int | None) -> Texts:
    parts = parallel_map(lambda batch: close_up_codes(*batch.spans()), texts.batches(), threads)
    data = np.concatenate([*(data for data, _ in parts), np.zeros(PADDING, np.uint8)])
    offsets = np.cumsum(np.concatenate([[0], *(lengths for _, lengths in parts)]))
    return as_texts(Strings(data, offsets))


@lru_cache(maxsize=16)
def _name_recipe(analyzer: Analyzer) -> Recipe:
    """Three Chinese characters can be a whole name, so such runs are cut smaller first."""
    recipe = analyzer.recipe
    if analyzer.unspaced != "grams":
        return recipe
    return replace(recipe, steps=(*recipe.steps[:-1], unspaced_grams(), recipe.steps[-1]))
