"""Where each word of a text lies, and which terms it became."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from termweight.engine.folding import Folding
from termweight.engine.lane import Lane
from termweight.engine.recipe import SPLITTING
from termweight.engine.spans import Groups, Spans
from termweight.engine.tallies import Stream
from termweight.engine.texts import Texts
from termweight.kernels.arrays import Packed
from termweight.kernels.text.characters import SCRIPT_CHANGE
from termweight.kernels.text.places import place_pieces, unfold

# A user's token is looked for this many bytes past the one before, which keeps the time linear.
_TOKEN_REACH = 1 << 14


class Word(NamedTuple):
    start: int
    end: int
    terms: list[int]


class Places(NamedTuple):
    """The words of some texts, in the order in which they are counted.

    Text `i` has the words from `offsets[i]` to `offsets[i + 1]`. Word `w` is written
    `text[starts[w]:ends[w]]`, and has the terms from `term_offsets[w]` to `term_offsets[w + 1]`:
    none for a stop word, several for character n-grams. A word n-gram is successive terms.

    Places can overlap: ½ is two words, and each gram of a script without spaces is a word.
    """

    offsets: NDArray[np.int64]
    starts: NDArray[np.int32]
    ends: NDArray[np.int32]
    words: NDArray[np.uint32]  # Normalised, but not yet removed or stemmed.
    term_offsets: NDArray[np.int64]
    terms: NDArray[np.uint32]  # Like `words`, these are positions in the lane's `strings()`.

    def of_text(self, text: int) -> list[Word]:
        first, last = self.offsets[text : text + 2]
        edges = self.term_offsets[first : last + 1]
        terms = self.terms[edges[0] : edges[-1]].tolist()
        groups = [terms[start:end] for start, end in pairwise((edges - edges[0]).tolist())]
        starts, ends = self.starts[first:last].tolist(), self.ends[first:last].tolist()
        return list(map(Word, starts, ends, groups))


def locate(lane: Lane, batch: Texts) -> Places:
    """Reads a batch as `lane.read` does, short of word n-grams, and keeps every word's place."""
    assert not lane.recipe.text_grams, "n-grams of whole texts come from no words"
    interner, folding, texts = lane.interner, lane.recipe.folding, batch.spans()
    (text, bounds, offsets), steps, traits = lane.words(batch)
    words = interner.add(text, bounds)
    if lane.recipe.tokenizer or batch.tokenized:
        text, bounds = _find_tokens(Groups(text, bounds, offsets), texts, folding)

    # A step says where each document's terms start, so each word goes in as a document.
    stream = Stream(words, np.arange(len(words) + 1))
    for rewriter in steps.needed(traits):
        before, stream = stream, rewriter.apply(stream)
        if rewriter.step.name == SPLITTING and stream is not before:
            strings = Packed(interner.data, interner.offsets)
            bounds = place_pieces(text, bounds, words, *stream, strings, folding.table)
            words, offsets = stream.numbers, stream.offsets[offsets]
            stream = Stream(words, np.arange(len(words) + 1))
    starts, ends = unfold(*texts, folding.table, len(text), bounds)
    return Places(offsets, starts, ends, words, stream.offsets, stream.numbers)


def _find_tokens(tokens: Groups, texts: Spans, folding: Folding) -> Spans:
    """Where a user's tokens are in the folded texts: each at its first match after the last.

    One that is not there, such as a lemma, has an empty place.
    """
    text, ends, _ = folding.apply(texts)
    whole = text.tobytes().lower()
    folded, token_ends, _ = folding.apply(Spans(tokens.data, tokens.bounds))
    spelled, edges = folded.tobytes().lower(), [-1, *token_ends.tolist()]
    bounds: list[int] = []
    at = 0
    for end, (first, last) in zip(ends.tolist(), pairwise(tokens.offsets.tolist()), strict=True):
        for before, after in pairwise(edges[first : last + 1]):
            token = spelled[before + 1 : after].lstrip(bytes([SCRIPT_CHANGE]))
            found = whole.find(token, at, min(at + len(token) + _TOKEN_REACH, end))
            start, at = (at, at) if found < 0 else (found, found + len(token))
            bounds += start, at
        at = end + 1
    return Spans(text, np.array(bounds, np.uint32))
