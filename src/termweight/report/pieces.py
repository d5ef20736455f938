"""Texts as numbered pieces, which hold both what was written and what the engine made of it.

A piece runs from the start of one word to the start of the next. Each text begins with a piece
that has no word. So the page has every text and every term's place in about half the bytes of the
texts alone, and needs no analyzer of its own. scripts/corpus.js reads this.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from termweight.engine.interner import Interner
from termweight.engine.lane import Lane
from termweight.engine.places import locate
from termweight.engine.recipe import Recipe
from termweight.engine.shelf import grown
from termweight.engine.spans import Spans, character_edges
from termweight.engine.strings import PADDING, Strings
from termweight.engine.texts import Texts

# These stand where a piece's term would: for its own word in lower case, a stop word, and no word.
_AS_WRITTEN, _STOPPED, _OPENING = 0, -1, -2
_FIELDS = 3


def cut_into_pieces(texts: Texts, recipe: Recipe) -> dict[str, Any]:
    """`pieces` counts from 1 into the lists `spellings`, `wordLengths` and `terms`.

    The pieces that occur once end those lists, in order, so that `pieces` can have 0 for each.
    """
    lane, spellings, distinct = Lane(recipe), Interner(), Interner()
    parts = [np.empty(0, np.uint32)]
    for batch in texts.batches():
        records = _records(lane, batch, spellings)
        data = grown(records.ravel().view(np.uint8), records.nbytes + PADDING)
        edges = np.arange(len(records) + 1) * _FIELDS * records.itemsize
        parts.append(distinct.add(*Spans.between(data, edges)))
    numbers = np.concatenate(parts)
    uses = np.bincount(numbers)
    commonest = np.argsort(-uses, kind="stable")
    codes = np.where(uses > 1, commonest.argsort() + 1, 0).astype(np.uint32)

    table = distinct.data[: distinct.offsets[distinct.size]].view(np.int32).reshape(-1, _FIELDS)
    spelling, lengths, term = table[commonest].T
    written = Strings.from_interner(spellings).take(spelling).tolist()
    known, terms = lane.strings().tolist(), []
    for piece, length, number in zip(written, lengths.tolist(), term.tolist(), strict=True):
        found = number if number < 0 else known[number]
        terms.append(_AS_WRITTEN if found == piece[:length].lower() else found)
    return {"pieces": codes[numbers], "spellings": written, "wordLengths": lengths, "terms": terms}


def _records(lane: Lane, batch: Texts, spellings: Interner) -> NDArray[np.int32]:
    """For each piece: the number of its spelling, the length of its word, and its term."""
    places, (data, bounds) = locate(lane, batch), batch.spans()
    # A word with several terms has a piece for each, and all but the last are empty.
    sizes = np.diff(places.term_offsets)
    copies = np.maximum(sizes, 1)
    terms = np.full(copies.sum(), _STOPPED)
    terms[(sizes > 0).repeat(copies)] = places.terms
    firsts = np.append(0, copies.cumsum())[places.offsets]
    starts, ends = (
        np.insert(side.repeat(copies), firsts[:-1], 0) for side in (places.starts, places.ends)
    )
    terms = np.insert(terms, firsts[:-1], _OPENING)

    # Places count the characters of one text, and spans count the bytes of the batch.
    leads = character_edges(data, int(bounds[0]), int(bounds[-1]))
    pieces_of_text = np.diff(firsts) + 1
    origins = leads.searchsorted(bounds[::2]).repeat(pieces_of_text)
    cuts = np.maximum.accumulate(origins + starts)
    spans = np.column_stack([leads[cuts], np.roll(leads[cuts], -1)]).astype(np.uint32)
    spans[pieces_of_text.cumsum() - 1, 1] = bounds[1::2]
    lengths = np.maximum(origins + ends - cuts, 0)
    return np.column_stack([spellings.add(data, spans.ravel()), lengths, terms]).astype(np.int32)
