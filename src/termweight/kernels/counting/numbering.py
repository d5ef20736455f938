"""Copies, folds, splits and interns a batch in one call, a small part at a time.

So threads seldom wait for the GIL, and each step's output needs little memory.
"""

from typing import NamedTuple

import numpy as np

from termweight.kernels.arrays import Bytes, Int64s, UInt32s, signed
from termweight.kernels.compile import helper, kernel, nested
from termweight.kernels.counting.interning import HashTable, intern
from termweight.kernels.text.fold import ENTRIES_WANTED, OUT_OF_ROOM, Tables, fold, usual_room
from termweight.kernels.text.objects import UTF8, Layout, copy_strings, stored_size
from termweight.kernels.text.splitting import Splitting, split_words
from termweight.kernels.text.stretches import Stretch, code_at

DECLINED = OUT_OF_ROOM
_PART_BYTES = 1 << 16
_SPACE = ord(" ")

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


@helper
def _end_of_part(data: Bytes, start: int, end: int, unit: int, rules: Splitting) -> int:
    """At a space, unless words may have them: no rule of folding or splitting looks past one."""
    width = max(unit, 1)
    if end - start > 2 * _PART_BYTES and rules.runs.separators[_SPACE % 16] >> _SPACE // 16 & 1:
        for position in range(start + _PART_BYTES, end, width):
            if code_at(Stretch(data, position, 1, width), 0) == _SPACE:
                return position
    return end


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
    step, traits, at, bytes_done = max(texts * _PART_BYTES // (total + 1), 1), 0, 0, 0
    window = np.empty(2, np.uint32)
    for first in range(0, texts, step):
        count = min(step, texts - first)
        data, bounds, units = source.data, source.bounds[2 * first :][: 2 * count], source.data[:0]
        if items:
            data, bounds, units = _copy_strings(items + 8 * first, count, source.layout, most)
        ends, start, stop = np.empty(count, np.int64), signed(bounds[0]), signed(bounds[-1])
        while True:
            if count == 1:  # A long text goes a part at a time too.
                unit, bounds = signed(units[0]) if items else UTF8, window
                window[0], window[1] = start, _end_of_part(data, start, stop, unit, rules)
            length, start = bounds[-1] - start, signed(bounds[-1])
            text, bytes_done = np.empty(usual_room(length, count), np.uint8), bytes_done + length
            flags = _fold(data, bounds, units, tables, text, ends)
            if flags == OUT_OF_ROOM:
                return numbers, offsets, size, DECLINED
            if ENTRIES_WANTED in (flags, traits):  # The other parts may want some too.
                traits = ENTRIES_WANTED
            else:
                words, starts, own = _split_words(text, ends, flags, rules, tables.entries)
                end, traits = at + len(words) // 2, traits | own
                if end > len(numbers):
                    expected = max(end * total // bytes_done, end)
                    earlier, numbers = numbers, np.empty(expected + expected // 4, np.uint32)
                    for index in range(at):
                        numbers[index] = earlier[index]
                done, size = _intern(table, size, text, words, numbers[at:end], True)
                if at + done < end:
                    return numbers, offsets[: first + 1], size, traits
                for index in range(1, count + 1):
                    offsets[np.uint64(first + index)] = at + starts[index]
                at = end
            if start == stop:
                break
    return numbers[:at], offsets, size, traits
