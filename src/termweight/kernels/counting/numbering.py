"""Copies, folds, splits and interns a batch in one call, a small part at a time.

So threads seldom wait for the GIL, and each step's output needs little memory.
"""

from typing import NamedTuple

import numpy as np

from termweight.kernels.arrays import Bytes, Int64s, UInt32s, signed
from termweight.kernels.compile import kernel, nested
from termweight.kernels.counting.interning import HashTable, intern
from termweight.kernels.text.fold import ENTRIES_WANTED, OUT_OF_ROOM, Tables, fold, usual_room
from termweight.kernels.text.objects import Layout, copy_strings, stored_size
from termweight.kernels.text.splitting import Splitting, split_words

DECLINED = OUT_OF_ROOM
_PART_BYTES = 1 << 16

_copy_strings, _fold = nested(copy_strings), nested(fold)
_split_words, _intern = nested(split_words), nested(intern)


class Source(NamedTuple):
    """Spans of UTF-8 or, unless `items` is 0, the `str` objects whose addresses lie there."""

    data: Bytes
    bounds: UInt32s
    items: int
    texts: int
    layout: Layout

    def after(self, count: int) -> "Source":
        items = self.items and self.items + 8 * count
        return self._replace(bounds=self.bounds[2 * count :], items=items, texts=self.texts - count)


@kernel
def number_words(
    source: Source, most: int, tables: Tables, rules: Splitting, table: HashTable, size: int
) -> tuple[UInt32s, Int64s, int, int]:
    """The words' numbers, where each text's start, the table's size, and the words' traits.

    If the table fills up, only the first texts have a start, and the other numbers are not set.
    In place of the traits there may be ENTRIES_WANTED, or DECLINED: for over `most` bytes, for an
    object that is no string, or for text that folding makes much longer.
    """
    items, texts = source.items, source.texts
    total = stored_size(items, texts, source.layout) if items else len(source.data)
    if not 0 <= total <= most:
        return np.empty(0, np.uint32), np.empty(0, np.int64), size, DECLINED
    numbers, offsets = np.empty(0, np.uint32), np.zeros(texts + 1, np.int64)
    step, traits = max(texts * _PART_BYTES // (total + 1), 1), 0
    for first in range(0, texts, step):
        count, at = min(step, texts - first), offsets[first]
        ends = np.empty(count, np.int64)
        if items:
            copied, bounds, units = _copy_strings(items + 8 * first, count, source.layout, most)
            text = np.empty(usual_room(len(copied), count), np.uint8)
            flags = _fold(copied, bounds, units, tables, text, ends)
        else:
            spans = source.bounds[2 * first : 2 * (first + count)]
            text = np.empty(usual_room(signed(spans[-1]) - spans[0], count), np.uint8)
            flags = _fold(source.data, spans, source.data[:0], tables, text, ends)
        if flags == OUT_OF_ROOM:
            return numbers, offsets, size, DECLINED
        if ENTRIES_WANTED in (flags, traits):  # The other parts may want some too.
            traits = ENTRIES_WANTED
            continue
        words, starts, own = _split_words(text, ends, flags, rules, tables.entries)
        end, traits = at + len(words) // 2, traits | own
        if end > len(numbers):
            expected = end * texts // (first + count)
            earlier, numbers = numbers, np.empty(expected + expected // 4, np.uint32)
            for index in range(at):
                numbers[index] = earlier[index]
        done, size = _intern(table, size, text, words, numbers[at:end], True)
        if at + done < end:
            return numbers, offsets[: first + 1], size, traits
        for index in range(1, count + 1):
            offsets[np.uint64(first + index)] = at + starts[index]
    return numbers[: offsets[texts]], offsets, size, traits
