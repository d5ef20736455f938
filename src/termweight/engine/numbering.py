"""The quick way from a batch to its numbered words, which nearly every batch can take."""

import numpy as np

from termweight import limits
from termweight.engine import texts
from termweight.engine.code_units import source_of
from termweight.engine.interner import Interner
from termweight.engine.recipe import Recipe
from termweight.engine.tallies import Stream
from termweight.kernels.counting.numbering import DECLINED, number_words
from termweight.kernels.text.fold import ENTRIES_WANTED

# A full table means starting a text again, which takes too long for one of many batches' size.
_MOST_BATCHES = 8


def numbered_words(
    batch: texts.Texts, recipe: Recipe, interner: Interner
) -> tuple[Stream, int] | None:
    """As `recipe.split` and then `interner.add`, with the traits. None if it cannot be done."""
    if recipe.ngrams != (1, 1) or recipe.text_grams or recipe.tokenizer or batch.tokenized:
        return None
    held, folding = batch.held(), recipe.folding
    most = min(_MOST_BATCHES * texts.BATCH_BYTES, limits.DOCUMENT_BYTES)
    source, earlier, seen = source_of(held), None, 0
    while source:
        numbers, offsets, interner.size, traits = number_words(
            source, most, folding.tables, recipe.splitting, interner.table, interner.size
        )
        if traits == DECLINED:
            break
        if traits == ENTRIES_WANTED:
            folding.fill_wanted()
        elif (done := len(offsets) - 1) == source.texts:
            return _joined(earlier, Stream(numbers, offsets)), seen | traits
        else:
            earlier, seen = _joined(earlier, Stream(numbers[: offsets[-1]], offsets)), seen | traits
            source = source.after(done)
            interner.make_room(len(numbers))
    return None


def _joined(earlier: Stream | None, later: Stream) -> Stream:
    if earlier is None or len(earlier.offsets) == 1:
        return later
    offsets = np.append(earlier.offsets[:-1], later.offsets + len(earlier.numbers))
    return Stream(np.append(earlier.numbers, later.numbers), offsets)
