"""Classifier against scikit-learn's tuned pipeline: accuracy, and the time to fit and predict.

    python -m benchmarks.classify DATA_FOLDER [SET ...] [--accuracy]

Each set is a folder with a docs.jsonl.gz of `text`, `label` and perhaps `split`.
"""

import argparse
from pathlib import Path

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.model_selection import train_test_split
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC

import termweight as tw
from benchmarks.harness import best_time, duration, print_header, print_row, read_records

# The terms that scikit-learn does best with on each set. termweight gets no options.
TUNED = {
    "r8": {},
    "bbc-news": {},
    "zh-thucnews-titles": {"analyzer": "char", "ngram_range": (1, 2)},
    "th-wisesight": {"analyzer": "char", "ngram_range": (1, 3)},
}
RANDOM_SPLITS = 10


def splits(records):
    """The set's own training and test parts, or else seeded 70/30 splits."""
    parts = {record.get("split") for record in records}
    if "test" not in parts:
        labels = [record["label"] for record in records]
        return [
            train_test_split(records, test_size=0.3, random_state=seed, stratify=labels)
            for seed in range(RANDOM_SPLITS)
        ]
    names = "train" if "train" in parts else "dev", "test"
    return [[[record for record in records if record["split"] == name] for name in names]]


def examples(records):
    return [record["text"] for record in records], [record["label"] for record in records]


def contenders(name):
    features = TfidfVectorizer(sublinear_tf=True, **TUNED.get(name, {}))
    return make_pipeline(features, LinearSVC(random_state=0)), tw.Classifier()


def accuracy_row(name, records):
    parts = splits(records)
    return [
        f"{np.mean([model.fit(*examples(a)).score(*examples(b)) for a, b in parts]):.4f}"
        for model in contenders(name)
    ]


def speed_row(name, records):
    training, batch = examples(splits(records)[0][0]), examples(records)[0]

    def measure(model):
        fitting, _ = best_time(lambda: model.fit(*training))
        return fitting, *best_time(lambda: model.predict(batch))

    peer, ours = contenders(name)
    ours.fit(*training).predict(batch)  # Loads the kernels.
    (*slow, expected), (*fast, found) = measure(peer), measure(ours)
    times = [
        f"{duration(theirs)} | {duration(own)} | {theirs / own:.1f}x"
        for theirs, own in zip(slow, fast, strict=True)
    ]
    return [*times, f"{np.mean(expected == found):.1%}"]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("sets", nargs="*", default=list(TUNED))
    parser.add_argument("--accuracy", action="store_true", help="measure accuracy, not speed")
    arguments = parser.parse_args()
    if arguments.accuracy:
        print_header("Set", "scikit-learn, tuned", "termweight")
    else:
        sides = "termweight", "Ratio"
        print_header("Set", "fit: scikit-learn", *sides, "predict: scikit-learn", *sides, "Agree")
    row = accuracy_row if arguments.accuracy else speed_row
    for name in arguments.sets:
        print_row(name, *row(name, read_records(arguments.data / name)))


if __name__ == "__main__":
    main()
