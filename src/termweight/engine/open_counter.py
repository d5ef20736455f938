"""Counts again and again with one recipe, and keeps every term."""

import numpy as np

from termweight.engine.counting import count
from termweight.engine.counts import Counts
from termweight.engine.interner import grown
from termweight.engine.lane import Lane
from termweight.engine.recipe import Recipe
from termweight.engine.tally import block_rows, copy_counts
from termweight.engine.texts import Texts

_FEW_TEXTS = 16
_MOST_STRINGS_KEPT = 1 << 16


class OpenCounter:
    """Gives what `count` gives, but small calls pass their lane on. Threads may share one."""

    def __init__(self, recipe: Recipe) -> None:
        self._recipe = recipe
        self._idle: list[Lane] = []

    def count(self, texts: Texts, threads: int | None = None) -> Counts:
        if len(texts) > _FEW_TEXTS or not texts.is_one_batch():
            return count(texts, self._recipe, threads)
        try:
            lane = self._idle.pop()
        except IndexError:
            lane = Lane(self._recipe)
        stream = lane.read(texts)
        terms, numbers = lane.strings().sorted(list(set(stream.numbers.tolist())))
        if len(lane.columns) < lane.interner.size:
            lane.columns = grown(lane.columns, lane.interner.capacity)
        lane.columns[numbers] = np.arange(len(terms))
        rows = block_rows(lane.count(stream, tally=False), len(terms), copy_counts, np.int32)
        if lane.interner.size <= _MOST_STRINGS_KEPT:
            self._idle.append(lane)
        return Counts(*rows, terms)
