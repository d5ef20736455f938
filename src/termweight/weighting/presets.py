"""The schemes that have names."""

from typing import Any, NamedTuple


class Preset(NamedTuple):
    fields: dict[str, Any]
    used_by: str


PRESETS = {
    "textbook": Preset(
        {"tf": "share", "idf": "plain"},
        "Most courses and tutorials; the default of weights, terms and explain",
    ),
    "cbse": Preset(
        {"tf": "count", "idf": "plain", "log_base": 10},
        "Course books for CBSE class 10 Artificial Intelligence",
    ),
    "smoothed": Preset(
        {"tf": "share", "idf": "df+1"},
        "Tutorials that add 1 to df to avoid dividing by zero",
    ),
    "cosine": Preset(
        {"tf": "log", "idf": "smooth", "norm": "l2"},
        "scikit-learn with sublinear_tf; the default of Vectorizer, classify, similar and cluster",
    ),
    "sklearn": Preset(
        {"tf": "count", "idf": "smooth", "norm": "l2"},
        "scikit-learn's TfidfVectorizer",
    ),
    "gensim": Preset(
        {"tf": "count", "idf": "plain", "norm": "l2", "log_base": 2},
        "gensim's TfidfModel",
    ),
    "lucene-classic": Preset(
        {"tf": "sqrt", "idf": "smooth", "norm": "sqrt-length", "query_scheme": "counts"},
        "Lucene's ClassicSimilarity",
    ),
    "spark": Preset({"tf": "count", "idf": "both+1"}, "Spark MLlib's IDF"),
    "tidytext": Preset({"tf": "share", "idf": "plain"}, "bind_tf_idf in R's tidytext"),
    "quanteda": Preset(
        {"tf": "count", "idf": "plain", "log_base": 10}, "dfm_tfidf in R's quanteda"
    ),
    "bm25": Preset({"tf": "bm25", "idf": "bm25"}, "Lucene and bm25s; the default of search"),
    "counts": Preset({"tf": "count", "idf": "none"}, "The bag of words; CountVectorizer"),
}
