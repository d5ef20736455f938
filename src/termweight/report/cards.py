"""What a report says about each cluster and group."""

from collections import Counter
from typing import NamedTuple

import numpy as np

from termweight.collection import Collection
from termweight.keywords.extraction import keywords
from termweight.keywords.result import Keywords
from termweight.learning.classifier import Classifier
from termweight.learning.clusters import Clusters
from termweight.learning.evaluation import Evaluation
from termweight.visual.style import GREY, NAMED_GROUPS, SLATE, group_colour

MOST_CARDS = 24
_BARS = 8
_TYPICAL = 2
_TESTED_DOCUMENTS = 5000


class Card(NamedTuple):
    """`bars` has each keyword with its share of the best score, and `typical` has rows."""

    number: int
    name: str
    size: int
    colour: str
    bars: list[tuple[str, float]]
    typical: list[int]


def cluster_cards(collection: Collection, clusters: Clusters) -> list[Card]:
    sizes = np.bincount(clusters.labels)
    return [
        Card(
            number,
            clusters.names[number],
            int(sizes[number]),
            group_colour(number - 1) if number <= NAMED_GROUPS else GREY,
            _bars(clusters.keywords, number - 1),
            list(map(collection.ids.position, clusters.typical(number, _TYPICAL))),
        )
        for number in range(1, min(clusters.k, MOST_CARDS) + 1)
    ]


class Groups:
    """The groups that a column makes. `of_row` is None for a document that is in none."""

    def __init__(self, collection: Collection, column: str) -> None:
        self._collection = collection
        self._keywords = keywords(collection, _BARS, column, None)
        self.column = column
        self.names = list(map(str, self._keywords.labels))
        numbers = {name: number for number, name in enumerate(self.names)}
        values = collection.column(column).to_pylist()
        self.of_row = [None if v is None else numbers.get(str(v).strip()) for v in values]
        sizes = Counter(number for number in self.of_row if number is not None)
        self._largest = dict(sorted(sizes.most_common(MOST_CARDS)))

    def cards(self) -> list[Card]:
        """For the largest groups, in the order of their names."""
        return [
            Card(number, self.names[number], size, SLATE, _bars(self._keywords, number), [])
            for number, size in self._largest.items()
        ]

    def evaluate(self) -> Evaluation | None:
        """How well a classifier tells the largest groups apart, if two have enough documents."""
        counts = self._collection.counts("weights")
        usable = np.flatnonzero(np.diff(counts.indptr)).tolist()
        rows = [row for row in usable if self.of_row[row] in self._largest]
        rows = np.random.RandomState(0).permutation(rows)[:_TESTED_DOCUMENTS].tolist()
        sizes = Counter(self.of_row[row] for row in rows)
        labels = {
            row: self.names[n]
            for row in rows
            if (n := self.of_row[row]) is not None and sizes[n] > 1
        }
        if len(set(labels.values())) < 2:
            return None
        classifier = Classifier(self._collection.analyzer, threads=self._collection.threads)
        return classifier.cross_validate(self._collection.texts.take(list(labels)), labels.values())


def _bars(found: Keywords, position: int) -> list[tuple[str, float]]:
    best = found[found.offsets[position] : found.offsets[position + 1]][:_BARS]
    return [(row.term, row.score / best[0].score if best[0].score else 0) for row in best]
