"""Finds terms where they were written, and quotes them with the words on either side."""

from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import NamedTuple, TypeVar

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from termweight.documents.collection import Collection
from termweight.engine.lane import Lane
from termweight.engine.lanes import Lanes
from termweight.engine.places import locate
from termweight.engine.spans import Groups, Spans, character_edges
from termweight.engine.strings import PADDING, Strings
from termweight.engine.texts import Texts
from termweight.parallel import parallel_map

Result = TypeVar("Result")

# A quotation ends early at a long gap or a huge word, once it averages this many letters a word.
_LETTERS_A_WORD = 30


class Quotes(NamedTuple):
    """For each match: its document, its first character there, and the quotation."""

    document: NDArray[np.int64]
    position: NDArray[np.int64]
    before: pa.Array
    match: pa.Array
    after: pa.Array


class Passages:
    """A batch of texts with the places of their terms. A match is a run of successive terms."""

    def __init__(self, lane: Lane, batch: Texts, documents: NDArray[np.int64]) -> None:
        self.documents = documents
        self._lane, self._spans = lane, batch.spans()
        self._places = places = locate(lane, batch)
        self._first_terms = places.term_offsets[places.offsets]

    def find(self, terms: Sequence[str]) -> NDArray[np.int64]:
        """Where each match starts among the terms of the batch."""
        edges, all_terms = self._first_terms, self._places.terms
        first, *later = self._lane.interner.add(*Spans.of(terms))
        starts = (all_terms == first).nonzero()[0]
        if later:
            starts = starts[starts + len(later) < edges[edges.searchsorted(starts, "right")]]
        for step, number in enumerate(later, 1):
            starts = starts[all_terms[starts + step] == number]
        return starts

    def find_among_forms(self, terms: Sequence[str]) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
        """As `find`, with how many terms each match spans, where words have added forms.

        Each term is later in the same word as the one before, or in the next word with any terms.
        """
        starts = ends = self.find(terms[:1])
        word_ends = np.unique(self._places.term_offsets)
        for term in terms[1:]:
            later = np.append(self.find([term]), len(self._places.terms))
            following = later[later.searchsorted(ends, "right")]
            steps = word_ends.searchsorted(following, "right") - word_ends.searchsorted(
                ends, "right"
            )
            text_ends = self._first_terms[self._first_terms.searchsorted(ends, "right")]
            goes_on = (steps <= 1) & (following < text_ends)
            starts, ends = starts[goes_on], following[goes_on]
        return starts, ends - starts + 1

    def first_uses(self, phrases: list[list[str]], texts: NDArray[np.int64]) -> NDArray[np.int64]:
        """Where each phrase first starts in the text beside it, or -1."""
        data, bounds, offsets = Groups.of(phrases)
        # As bytes, one call searches a text for a whole phrase.
        wanted, terms = self._lane.interner.add(data, bounds), self._places.terms.tobytes()
        width, starts = wanted.itemsize, []
        edges = (width * self._first_terms).tolist()
        for text, (first, last) in zip(texts.tolist(), pairwise(offsets.tolist()), strict=True):
            phrase = wanted[first:last].tobytes()
            at = terms.find(phrase, edges[text], edges[text + 1])
            while at > 0 and at % width:
                at = terms.find(phrase, at + 1, edges[text + 1])
            starts.append(at // width)
        return np.array(starts, np.int64)

    def document_at(self, starts: NDArray[np.int64]) -> NDArray[np.int64]:
        return self.documents[self._first_terms.searchsorted(starts, "right") - 1]

    def quote(
        self, starts: NDArray[np.int64], sizes: NDArray[np.int64] | int, window: int
    ) -> Quotes:
        """The matches of so many terms at `starts`, with `window` words before and after."""
        places, spans = self._places, self._spans
        first, last = places.term_offsets.searchsorted([starts, starts + sizes - 1], "right") - 1
        text = places.offsets.searchsorted(first, "right") - 1
        # Places count characters, and the spans count bytes.
        edges, leads = spans.bounds.astype(np.int64), None
        if spans.data[edges[0] : edges[-1]].max(initial=0) >= 0x80:
            leads = character_edges(spans.data, edges[0], edges[-1])
            edges = leads.searchsorted(edges)
        origin, length = edges[2 * text], edges[2 * text + 1] - edges[2 * text]

        start = places.starts[first].astype(np.int64)
        end, reach = np.maximum(places.ends[last], start), window * _LETTERS_A_WORD
        earlier, later = first - window, last + window
        left = np.where(earlier > places.offsets[text], places.starts.take(earlier, mode="clip"), 0)
        is_inside = later < places.offsets[text + 1] - 1
        right = np.where(is_inside, places.ends.take(later, mode="clip"), length)
        cuts = origin + np.stack(
            [left.clip(start - reach, start), start, end, right.clip(end, end + reach)]
        )
        cuts = cuts if leads is None else leads[cuts]
        parts = (_on_one_line(spans.data, cuts[part], cuts[part + 1]) for part in range(3))
        return Quotes(self.documents[text], start, *parts)


def map_passages(
    work: Callable[[Passages], Result],
    collection: Collection,
    documents: NDArray[np.int64] | None = None,
) -> list[Result]:
    """`work` on these documents, or on all, a batch at a time."""
    texts = collection.texts if documents is None else collection.texts.take(documents)
    documents = np.arange(len(texts)) if documents is None else documents
    batches = list(texts.batches())
    shares = np.split(documents, np.cumsum([len(batch) for batch in batches], dtype=np.int64))
    lanes = Lanes(collection.analyzer_for("weights").recipe, collection.threads)

    def in_a_lane(at: int) -> Result:
        return lanes.lend(lambda lane, batch: work(Passages(lane, batch, shares[at])), batches[at])

    return parallel_map(in_a_lane, range(len(batches)), lanes.threads)


def _on_one_line(
    data: NDArray[np.uint8], starts: NDArray[np.int64], ends: NDArray[np.int64]
) -> pa.Array:
    """The pieces of UTF-8, with one space for each run of spaces, line ends and control codes."""
    pieces = Strings.from_spans(
        Spans(data, np.column_stack([starts, ends]).astype(np.uint32).ravel())
    )
    text, offsets = np.maximum(pieces.data[:-PADDING], ord(" ")), pieces.offsets
    is_space = text == ord(" ")
    repeats = np.append(False, is_space[1:] & is_space[:-1])
    repeats[offsets[offsets < len(text)]] = False
    dropped = np.flatnonzero(repeats)
    return Strings(np.delete(text, dropped), offsets - dropped.searchsorted(offsets)).to_arrow()
