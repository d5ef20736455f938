"""TF-IDF weights, and the jobs that they do: features, keywords, search, matching, clustering.

Every name here is imported from `termweight`, but for the retriever. A parameter means the same in
every call that has it, unless that call says otherwise:

Args:
    texts: Strings, in a list, any iterable, a NumPy or Arrow array, or a pandas or Polars Series;
        lists of tokens; or a Corpus. A missing value is an empty document.
    ids: Integers or strings, one for each text.
    columns: Other values for each text, by name, to group and filter by.
    inputs: A file, a folder, a pattern such as "notes/*.md", or a list of these.
    text: In reading, a table's column of text, or several to join.
    options: How to read files, as `ReadingOptions` has it.
    analyzer: An `Analyzer`, which says what the terms are. Each job fills in what it leaves open.
    scheme: The formula: a `Scheme`, a preset's name or a SMART code.
    min_df, max_df: Keep the terms in at least and at most this many documents (an int), or this
        share of them (a float).
    max_features: Keep this many of the commonest terms. Ties go alphabetically.
    model: A fitted `Vectorizer`, whose terms and statistics stand in for those of the documents.
    order: Terms by "count", by "first" appearance, or in "alpha" order.
    by: What makes the groups: a column's name, a list of names, or a value for each document.
    bin: Group the numbers of `by` in bins this wide, or its dates by "year", "month" or "day".
    where: Conditions that a document must meet, as for `Corpus.where`.
    top: The most rows for each query, document, group or class.
    min_score: The lowest score that counts, from 0 to 1.
    why: Show the terms behind each score.
    keep: Where a row stands for a document, add that document's text and columns.
    path: The file to write or read, or an index's folder. A picture is saved only if it has one.
    only: The groups or ids to draw, in order.
    threads: By default, TERMWEIGHT_THREADS or the usable cores. No result depends on it.
    y, input_features, deep: Not used. scikit-learn passes them.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from termweight.released import redirect_moved_classes
from termweight.version import __version__ as __version__

redirect_moved_classes()

# Names load on first use, so that `termweight --help` does not wait for NumPy and Numba.
_HOMES = {
    "Corpus": "corpus",
    "Index": "index",
    "Files": "files",
    "Analyzer": "analysis.analyzer",
    "Scheme": "weighting.scheme",
    "Vectorizer": "vectorizing.vectorizer",
    "Classifier": "learning.classifier",
    "match": "matching.matcher",
    "Matcher": "matching.matcher",
    "dedupe": "matching.dedupe",
    "fuse": "search.fusion",
    "compile_kernels": "compiling",
    "TermweightError": "errors",
    "ReadingOptions": "reading.options",
    # What calls return
    "Table": "output.table",
    "Clusters": "clusters",
    "Comparison": "study.comparison",
    "Concordance": "study.concordance",
    "Evaluation": "learning.evaluation",
    "Explanation": "explain.explanation",
    "HitTable": "search.hit_table",
    "Ids": "documents.ids",
    "Keywords": "keywords.result",
    "Linked": "matching.linked",
    "Model": "vectorizing.model",
    "SklearnAnalyzer": "analysis.sklearn_rules",
    "SparseVector": "vectorizing.sparse_vectors",
    "TermTable": "vectorizing.terms",
    "Trends": "study.trends",
    "Weights": "vectorizing.weights",
    # Their rows
    "Row": "output.table",
    "Contrast": "output.rows",
    "Grouped": "output.rows",
    "Hit": "output.rows",
    "Keyword": "output.rows",
    "Member": "output.rows",
    "Neighbour": "output.rows",
    "Occurrence": "output.rows",
    "Pair": "output.rows",
    "Prediction": "output.rows",
    "Rate": "output.rows",
    "Term": "output.rows",
}

if TYPE_CHECKING:
    from termweight.analysis.analyzer import Analyzer as Analyzer
    from termweight.analysis.sklearn_rules import SklearnAnalyzer as SklearnAnalyzer
    from termweight.clusters import Clusters as Clusters
    from termweight.compiling import compile_kernels as compile_kernels
    from termweight.corpus import Corpus as Corpus
    from termweight.documents.ids import Ids as Ids
    from termweight.errors import TermweightError as TermweightError
    from termweight.explain.explanation import Explanation as Explanation
    from termweight.files import Files as Files
    from termweight.index import Index as Index
    from termweight.keywords.result import Keywords as Keywords
    from termweight.learning.classifier import Classifier as Classifier
    from termweight.learning.evaluation import Evaluation as Evaluation
    from termweight.matching.dedupe import dedupe as dedupe
    from termweight.matching.linked import Linked as Linked
    from termweight.matching.matcher import Matcher as Matcher
    from termweight.matching.matcher import match as match
    from termweight.output.rows import Contrast as Contrast
    from termweight.output.rows import Grouped as Grouped
    from termweight.output.rows import Hit as Hit
    from termweight.output.rows import Keyword as Keyword
    from termweight.output.rows import Member as Member
    from termweight.output.rows import Neighbour as Neighbour
    from termweight.output.rows import Occurrence as Occurrence
    from termweight.output.rows import Pair as Pair
    from termweight.output.rows import Prediction as Prediction
    from termweight.output.rows import Rate as Rate
    from termweight.output.rows import Term as Term
    from termweight.output.table import Row as Row
    from termweight.output.table import Table as Table
    from termweight.reading.options import ReadingOptions as ReadingOptions
    from termweight.search.fusion import fuse as fuse
    from termweight.search.hit_table import HitTable as HitTable
    from termweight.study.comparison import Comparison as Comparison
    from termweight.study.concordance import Concordance as Concordance
    from termweight.study.trends import Trends as Trends
    from termweight.vectorizing.model import Model as Model
    from termweight.vectorizing.sparse_vectors import SparseVector as SparseVector
    from termweight.vectorizing.terms import TermTable as TermTable
    from termweight.vectorizing.vectorizer import Vectorizer as Vectorizer
    from termweight.vectorizing.weights import Weights as Weights
    from termweight.weighting.scheme import Scheme as Scheme
else:
    __all__ = list(_HOMES)

    def __getattr__(name: str) -> Any:
        if name not in _HOMES:
            raise AttributeError(f"module 'termweight' has no attribute {name!r}")
        globals()[name] = getattr(import_module(f"termweight.{_HOMES[name]}"), name)
        return globals()[name]

    def __dir__() -> list[str]:
        return __all__
