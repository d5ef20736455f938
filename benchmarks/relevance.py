"""nDCG@10 of the default search, beside bm25s and scikit-learn.

    python -m benchmarks.relevance DATA_FOLDER

Each set is a folder with docs.jsonl.gz, queries.jsonl.gz and qrels.tsv. It needs ir-measures.
"""

import argparse
import csv
from pathlib import Path
from statistics import fmean

import ir_measures
import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer

import termweight as tw
from benchmarks.harness import print_header, print_row, read_records
from benchmarks.search_peers import Bm25s

TOP = 10


def ours(scheme):
    def rank(documents, queries):
        corpus = tw.Corpus(documents.values(), list(documents))
        hits = corpus.search_many(queries, TOP, scheme=scheme)
        return zip(hits["query"], hits["id"], hits["score"], strict=True)

    return rank


def with_bm25s(documents, queries):
    peer = Bm25s("en")
    peer.build(documents.values(), list(documents))
    for query, ids, scores in zip(queries, *peer.search_many(queries.values(), TOP), strict=True):
        yield from ((query, id, score) for id, score in zip(ids, scores, strict=True))


def with_scikit_learn(documents, queries):
    vectorizer, ids = TfidfVectorizer(), list(documents)
    matrix = vectorizer.fit_transform(documents.values())
    similarities = (vectorizer.transform(queries.values()) @ matrix.T).toarray()
    for query, scores in zip(queries, similarities, strict=True):
        yield from ((query, ids[row], scores[row]) for row in np.argsort(-scores)[:TOP])


RANKERS = {
    "termweight, default": ours("bm25"),
    "termweight, cosine": ours("cosine"),
    "termweight, lnc.ltc": ours("lnc.ltc"),
    "bm25s, stemmed, its stop words": with_bm25s,
    "scikit-learn, TfidfVectorizer": with_scikit_learn,
}


def read_set(folder):
    """The documents, the judged queries and the judgements."""
    with (folder / "qrels.tsv").open() as lines:
        rows = list(csv.reader(lines, delimiter="\t"))[1:]
    judgements = [ir_measures.Qrel(query, id, int(grade)) for query, id, grade in rows]
    judged = {judgement.query_id for judgement in judgements}
    documents = {row["id"]: row["text"] for row in read_records(folder)}
    queries = {row["id"]: row["text"] for row in read_records(folder / "queries.jsonl.gz")}
    return documents, {id: text for id, text in queries.items() if id in judged}, judgements


def ndcg(rank, documents, queries, judgements):
    run = [ir_measures.ScoredDoc(q, id, float(score)) for q, id, score in rank(documents, queries)]
    return (ir_measures.nDCG @ TOP).calc_aggregate(judgements, run)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--sets", nargs="+", default=["cranfield", "cisi", "scifact"])
    options = parser.parse_args()
    sets = [read_set(options.data / name) for name in options.sets]
    print_header("nDCG@10", *options.sets, "Mean")
    for name, rank in RANKERS.items():
        scores = [ndcg(rank, *collection) for collection in sets]
        print_row(name, *(f"{score:.4f}" for score in [*scores, fmean(scores)]))


if __name__ == "__main__":
    main()
