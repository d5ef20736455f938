"""The quick way from a batch to its numbered words, which nearly every batch can take."""

from termweight import limits
from termweight.engine import texts
from termweight.engine.code_units import source_of
from termweight.engine.interner import Interner
from termweight.engine.recipe import Recipe
from termweight.engine.tallies import Stream
from termweight.kernels.counting.numbering import DECLINED, TABLE_FULL, number_words
from termweight.kernels.text.fold import ENTRIES_WANTED

# A full table means starting again, which would take too long for a text of many batches' size.
_MOST_BATCHES = 8


def numbered_words(
    batch: texts.Texts, recipe: Recipe, interner: Interner
) -> tuple[Stream, int] | None:
    """As `recipe.split` and then `interner.add`, with the traits. None if it cannot be done."""
    if recipe.ngrams != (1, 1) or recipe.text_grams or recipe.tokenizer or batch.tokenized:
        return None
    held, folding = batch.held(), recipe.folding
    most = min(_MOST_BATCHES * texts.BATCH_BYTES, limits.DOCUMENT_BYTES)
    source = source_of(held)
    while source:
        numbers, offsets, interner.size, traits = number_words(
            source, most, folding.tables, recipe.splitting, interner.table, interner.size
        )
        if traits == ENTRIES_WANTED:
            folding.fill_wanted()
        elif traits == TABLE_FULL:
            interner.make_room(len(numbers))
        else:
            return None if traits == DECLINED else (Stream(numbers, offsets), traits)
    return None
