"""Vectorising, from a list of strings to a CSR matrix, against scikit-learn and Polars.

python -m benchmarks.vectorize CORPUS... [--work words,bigrams] [--megabytes 10]
"""

import argparse
import pickle
import re
import tempfile
from pathlib import Path

import numpy as np
import polars as pl
import Stemmer
from scipy.sparse import csr_matrix
from sklearn.feature_extraction.text import TfidfVectorizer

import termweight as tw
from benchmarks.harness import best_time, duration, peak_memory, print_header, print_row, read_texts
from termweight import sklearn as drop_in
from termweight.analysis.stop_words import stop_list
from termweight.engine.counting import sequences

STOP_WORDS, STEMMER = stop_list("en"), Stemmer.Stemmer("english")
FIND_WORDS = re.compile(r"\b\w\w+\b").findall


def stemmed(text):
    return STEMMER.stemWords([word for word in FIND_WORDS(text) if word not in STOP_WORDS])


# For each kind of work: scikit-learn's options, and the Analyzer's.
FITS = {
    "words": ({}, {}),
    "bigrams": ({"ngram_range": (1, 2)}, {"ngrams": (1, 2)}),
    "char_wb": ({"analyzer": "char_wb", "ngram_range": (3, 5)}, {"char_ngrams": (3, 5)}),
    "char": ({"analyzer": "char", "ngram_range": (1, 2)}, {"unspaced": "grams"}),
    "stems": (
        {"tokenizer": stemmed, "token_pattern": None},
        {"language": "en", "stop_words": True, "stem": True},
    ),
    "pattern": ({"token_pattern": r"\b\w+\b"}, {}),
}
OTHERS = ("transform", "one", "hundred", "polars", "jieba", "load")


def check_equal(left, right):
    if left.shape != right.shape or abs(left - right).max() > 1e-12:
        raise SystemExit("The results differ.")


def check_vectorizer(texts, analyzer):
    """Its tokens are not scikit-learn's, so scikit-learn weighs its tokens, for a sample."""
    sample = texts[:: max(sum(map(len, texts)) // 200_000, 1)]
    vectorizer = tw.Vectorizer(analyzer)
    ours = vectorizer.fit_transform(sample)
    terms = sequences(sample, vectorizer.analyzer_.recipe).tolist()
    check_equal(ours, TfidfVectorizer(analyzer=list, sublinear_tf=True).fit_transform(terms))


def compare(name, work, texts, prepare, calls=1):
    """`prepare` takes a vectorizer's maker, and returns the function to time."""
    theirs, ours = FITS.get(work, FITS["words"])
    analyzer = tw.Analyzer(**ours)
    check_vectorizer(texts, analyzer)
    peer, *mine = (
        prepare(lambda: TfidfVectorizer(**theirs)),
        prepare(lambda: drop_in.TfidfVectorizer(**theirs)),
        prepare(lambda: tw.Vectorizer(analyzer)),
    )
    peer_time, expected = best_time(peer, budget=2)
    timed = [best_time(run, budget=1, least=3) for run in mine]
    check_equal(timed[0][1], expected)
    cells = [f"{peer_time / seconds:.1f}×" for seconds, _ in timed]
    memory = ""
    if work in ("words", "bigrams", "char_wb"):
        del timed, expected
        peak = peak_memory(peer)
        memory = ", ".join(f"{peak_memory(run) / peak:.0%}" for run in mine)
    print_row(name, work, duration(peer_time / calls), *cells, memory)


def polars_tfidf(texts):
    words = pl.col("text").str.to_lowercase().str.extract_all(r"[\p{L}\p{N}_]{2,}")
    counts = (
        pl.LazyFrame({"text": texts})
        .select(term=words)
        .with_row_index("row")
        .explode("term")
        .drop_nulls()
        .group_by("row", "term")
        .len("count")
        .collect()
    )
    terms = counts.group_by("term").len("df").sort("term").with_row_index("column")
    weight = pl.col("count") * (((len(texts) + 1) / (pl.col("df") + 1)).log() + 1)
    cells = (
        counts.join(terms, on="term")
        .select("row", "column", weight=weight)
        .with_columns(pl.col("weight") / pl.col("weight").pow(2).sum().sqrt().over("row"))
    )
    entries = cells["weight"].to_numpy(), (cells["row"].to_numpy(), cells["column"].to_numpy())
    return csr_matrix(entries, shape=(len(texts), len(terms)))


def compare_polars(name, texts):
    peer_time, expected = best_time(lambda: polars_tfidf(texts), budget=2)
    runs = [
        lambda make=make: make().fit_transform(texts)
        for make in (drop_in.TfidfVectorizer, tw.Vectorizer)
    ]
    timed = [best_time(run, least=3) for run in runs]
    check_equal(timed[0][1], expected)
    peak = peak_memory(lambda: polars_tfidf(texts))
    # Polars' allocator keeps freed memory, so its peak may be too low to divide by.
    memory = ", ".join(f"{peak_memory(run) / peak:.0%}" for run in runs) if peak > 1e7 else ""
    cells = [f"{peer_time / seconds:.1f}×" for seconds, _ in timed]
    print_row(name, "words, against Polars", duration(peer_time), *cells, memory)


def compare_jieba(name, texts):
    import rjieba

    def cut():
        return sum(len(rjieba.cut(text)) for text in texts)

    analyzer = tw.Analyzer(unspaced="words")
    check_vectorizer(texts, analyzer)
    peer_time, _ = best_time(cut, least=2)
    seconds, _ = best_time(lambda: tw.Vectorizer(analyzer).fit_transform(texts), least=2)
    work = "words, against rjieba's cutting alone"
    print_row(name, work, duration(peer_time), "", f"{peer_time / seconds:.2f}×", "")


def compare_loading(name, texts):
    reference = TfidfVectorizer(ngram_range=(1, 3), max_features=1_000_000).fit(texts)
    with tempfile.TemporaryDirectory() as folder:
        pickled, model = Path(folder, "pickle"), Path(folder, "model")
        pickled.write_bytes(pickle.dumps(reference))
        tw.Vectorizer.from_sklearn(reference).save(model)
        peer_time, theirs = best_time(lambda: pickle.loads(pickled.read_bytes()))
        seconds, ours = best_time(lambda: tw.Vectorizer.load(model))
    check_equal(ours.transform(texts[:100]), theirs.transform(texts[:100]))
    work = f"loading {len(ours.idf_):,} terms, against a pickle"
    print_row(name, work, duration(peer_time), "", f"{peer_time / seconds:.1f}×", "")


def run(name, work, texts):
    short = [" ".join(text.split()[:12]) for text in texts[:: max(len(texts) // 1000, 1)]]

    def transforming(make):
        fitted = make().fit(texts[::2])
        return lambda: fitted.transform(texts)

    def one_at_a_time(make):
        fitted = make().fit(texts[:3000])

        def transform_each():
            for text in short:
                row = fitted.transform([text])
            return row

        return transform_each

    if work == "polars":
        compare_polars(name, texts)
    elif work == "jieba":
        compare_jieba(name, texts)
    elif work == "load":
        compare_loading(name, texts)
    elif work == "transform":
        compare(name, work, texts, transforming)
    elif work == "one":
        compare(name, work, texts, one_at_a_time, calls=len(short))
    else:
        chosen = short[:100] if work == "hundred" else texts
        compare(name, work, chosen, lambda make: lambda: make().fit_transform(chosen))


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("corpora", nargs="+", type=Path)
    parser.add_argument(
        "--work",
        default="words,polars,bigrams,char_wb,transform,one,hundred",
        help=f"any of {', '.join([*FITS, *OTHERS])}",
    )
    parser.add_argument("--megabytes", type=float, default=0, help="repeat a smaller corpus")
    arguments = parser.parse_args()
    print_header("Corpus", "Work", "Peer's time", "Drop-in", "`Vectorizer`", "Peak memory")
    for path in arguments.corpora:
        texts = read_texts(path)
        size = sum(len(text.encode()) for text in texts) / 1e6
        copies = max(int(np.ceil(arguments.megabytes / size)), 1)
        texts = [text.encode().decode() for text in texts * copies]
        name = f"{path.name}{f' × {copies}' * (copies > 1)}, {size * copies:.0f} MB"
        for work in arguments.work.split(","):
            run(name, work, texts)


if __name__ == "__main__":
    main()
