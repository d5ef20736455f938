"""Clusters: their agreement with known classes, and their speed, beside scikit-learn's.

python -m benchmarks.clusters DATA_FOLDER [quality] [speed] [-k N]

DATA_FOLDER holds bbc-news, r8, zh-thucnews-titles and reuters21578.
"""

import argparse
from pathlib import Path
from statistics import fmean

import numpy as np
from sklearn.cluster import KMeans
from sklearn.decomposition import TruncatedSVD
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics import normalized_mutual_info_score as nmi
from sklearn.preprocessing import normalize

import termweight as tw
from benchmarks.harness import best_time, duration, print_header, print_row, read_records
from termweight.learning.cluster_search import RESTARTS

LABELLED = ("bbc-news", "r8", "zh-thucnews-titles")
MOST_DOCUMENTS, SEEDS = 4000, range(5)


def ours(texts, k, seed=0):
    return tw.Corpus(texts).cluster(k, seed=seed).labels


def scikit_learn(texts, k, seed=0, **terms):
    vectorizer = TfidfVectorizer(
        **terms or {"stop_words": "english"}, sublinear_tf=True, min_df=2, max_df=0.5
    )
    vectors = TruncatedSVD(100, random_state=seed).fit_transform(vectorizer.fit_transform(texts))
    return KMeans(k, n_init=RESTARTS, random_state=seed).fit_predict(normalize(vectors))


def quality(data):
    print_header("Set", "Classes", "NMI (worst seed)", "scikit-learn's NMI", "k when not given")
    for name in LABELLED:
        records = read_records(data / name)
        rows = np.random.default_rng(0).permutation(len(records))[:MOST_DOCUMENTS]
        texts, labels = ([records[row][field] for row in rows] for field in ("text", "label"))
        k = len(set(labels))
        terms = {"analyzer": "char", "ngram_range": (1, 2)} if name.startswith("zh") else {}
        mine = [nmi(labels, ours(texts, k, seed)) for seed in SEEDS]
        theirs = fmean(nmi(labels, scikit_learn(texts, k, seed, **terms)) for seed in SEEDS)
        chosen = tw.Corpus(texts).cluster().k
        print_row(name, k, f"{fmean(mine):.3f} ({min(mine):.3f})", f"{theirs:.3f}", chosen)
    print()


def speed(path, k):
    """From a list of strings to labels. Only termweight also names the clusters."""
    texts = [record["text"] for record in read_records(path)]
    for warm_up in (ours, scikit_learn):
        warm_up(texts[:500], 2)
    mine, labels = best_time(lambda: ours(texts, k), least=2)
    theirs, others = best_time(lambda: scikit_learn(texts, k), least=2)
    print_header("Set", "k", "termweight", "scikit-learn", "Ratio", "NMI between the two")
    times = duration(mine), duration(theirs), f"{theirs / mine:.1f}×"
    print_row(path.name, k, *times, f"{nmi(labels, others):.2f}")


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path)
    parser.add_argument("parts", nargs="*", help="quality or speed. Default: both.")
    parser.add_argument("-k", type=int, default=10, help="The clusters in the timed run.")
    parser.add_argument("--timed", default="reuters21578", help="The set to time.")
    arguments = parser.parse_args()
    parts = arguments.parts or ["quality", "speed"]
    if "quality" in parts:
        quality(arguments.data)
    if "speed" in parts:
        speed(arguments.data / arguments.timed, arguments.k)


if __name__ == "__main__":
    main()
